import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

from hfslab.corpus import families_of, find_families
from hfslab.text import texts_of


def test_the_search_finds_what_comparing_every_pair_does(patents):
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(
        texts_of(patents)
    )
    title = pd.factorize(patents.title.str.lower())[0]
    related = ((vectors @ vectors.T).toarray() > 0.6) | (title[:, None] == title)
    expected = pd.factorize(connected_components(related)[1])[0]
    assert np.array_equal(find_families(patents), expected)
    assert np.array_equal(patents.family, expected)


def test_blank_titles_make_no_family_and_a_text_table_needs_none():
    texts = ["a steel lock", "a blue laser", "A steel lock!"]
    blank = pd.DataFrame({"title": ["", None, " "], "abstract": texts}, index=[7, 8, 9])
    assert find_families(blank).to_dict() == {7: 0, 8: 1, 9: 0}
    assert find_families(pd.DataFrame({"text": texts})).tolist() == [0, 1, 0]


def test_a_blank_is_no_family_and_a_title_is_only_a_guess():
    table = pd.DataFrame({"title": ["Lock", "LOCK ", "", ""], "abstract": "A key."})
    assert len(set(families_of(table))) == 4
    assert families_of(table, guess=True).tolist() == [0, 0, 1, 2]
    named = table.assign(family=[" ", " ", 7, 7])
    assert families_of(named, guess=True).tolist() == [1, 2, 0, 0]
