import numpy as np

from hfslab.evaluation import margin
from hfslab.exercises import Entry
from hfslab.teach.marking.bakeoff import score_entry


def test_a_lead_earns_marks_only_if_it_is_larger_than_its_margin():
    rival = np.full(1000, 0.5)
    noise = np.tile([-0.4, 0.4], 500)
    chance = margin(noise)
    assert score_entry(rival + noise + 0.9 * chance, rival, Entry()).points == 0
    assert score_entry(rival + noise + 1.1 * chance, rival, Entry()).points > 0
