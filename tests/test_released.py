"""What users wrote or stored with a release keeps working. `released/record.py` records one."""

import inspect
import json
import pickle
import pkgutil
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone

from hfslab.course.build import execute

RELEASED = Path(__file__).parent / "released"


def each(pattern):
    paths = sorted(RELEASED.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}-{p.stem}")


def test_all_twenty_lessons_of_the_first_release_are_recorded():
    assert len(list(RELEASED.glob("5e49c21/*.ipynb"))) == 20


@each("*.ipynb")
def test_a_released_lesson_runs_and_its_answers_are_right(path):
    cells = execute(nbformat.read(path, 4)).cells
    checks = [cell for cell in cells if cell.source.startswith("check(")]
    assert {cell.outputs[0].data["text/plain"][0] for cell in checks} <= {"✓"}
    assert checks or path.stem == "00_start_here"


@each("estimators.pickle")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_released_pickles_load_give_the_same_results_and_can_be_fitted_again(path):
    def plain(result):
        return (result.toarray() if sparse.issparse(result) else np.asarray(result)).ravel()

    for model, X, y, method, expected in pickle.loads(path.read_bytes()).values():
        assert repr(model)
        for fitted in (model, clone(model).fit(X, y)):
            assert plain(getattr(fitted, method)(X)) == pytest.approx(plain(expected))


def test_a_released_selector_can_choose_again_and_learn_more():
    selector, X, y, *_ = pickle.loads((RELEASED / "5e49c21/estimators.pickle").read_bytes())[
        "selector"
    ]
    assert len(selector.reselect(k=2).selected_) == 2
    assert selector.partial_fit(X, y).class_counts_[1].sizes.sum() == 2 * len(y)


@each("names.json")
def test_released_names_are_where_they_were_and_take_what_they_took(path):
    broken = []
    for name, took in json.loads(path.read_text(encoding="utf-8")).items():
        try:
            value = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            broken.append(name)
            continue
        takes = list(inspect.signature(value).parameters) if took else []
        if [parameter for parameter in takes if parameter in took.split()] != took.split():
            broken.append(f"{name}({took})")
    assert not broken
