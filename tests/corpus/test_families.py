import numpy as np
import pandas as pd
import pytest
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


def test_a_column_names_the_families_and_without_one_they_are_found():
    table = pd.DataFrame(
        {"title": ["Lock", "LOCK ", "", ""], "abstract": ["Key", "Pin", "Ox", "Elk"]}
    )
    assert len(set(families_of(table, guess=False))) == 4
    assert (
        families_of(table).tolist() == families_of(table.assign(family="")).tolist() == [0, 0, 1, 2]
    )
    assert families_of(table.assign(family=[" ", " ", 7, 7]), guess=False).tolist() == [1, 2, 0, 0]


def words(rng, n):
    return " ".join(f"w{number}" for number in rng.integers(5000, size=n))


def same_partition(found, expected):
    return np.array_equal(pd.factorize(np.asarray(found))[0], pd.factorize(np.asarray(expected))[0])


@pytest.mark.parametrize("share", [0, 0.4, 1])
@pytest.mark.parametrize("kind", ["near-copies", "openings"])
def test_relatives_are_found_under_boilerplate_that_joins_nothing(kind, share):
    rng = np.random.default_rng(0)
    notice = f"Dear customer. {words(rng, 150)}. "
    texts = []
    for family in range(100):
        lead = notice if family < 100 * share else ""
        name, body = words(rng, 2), words(rng, 30)
        for _ in range(3):
            own = f"{name}. {words(rng, 30)}" if kind == "openings" else f"{words(rng, 3)} {body}"
            texts.append(lead + own)
    assert same_partition(find_families(pd.DataFrame({"text": texts})), np.arange(300) // 3)


def test_near_copies_are_found_in_a_script_without_spaces():
    rng = np.random.default_rng(0)
    bodies = ["".join(map(chr, rng.integers(0x4E00, 0x5E00, 30))) for _ in range(50)]
    texts = [chr(0x6000 + 2 * n + copy) + body for n, body in enumerate(bodies) for copy in (0, 1)]
    assert same_partition(find_families(pd.DataFrame({"text": texts})), np.arange(100) // 2)


def test_exact_copies_are_one_family_however_many_and_blank_texts_are_none():
    rng = np.random.default_rng(0)
    texts = ["It is so."] * 300 + ["", " "] + [words(rng, 9) for _ in range(50)]
    assert same_partition(find_families(pd.DataFrame({"text": texts})), [0] * 300 + [*range(1, 53)])


def test_a_blank_in_the_column_does_not_hide_a_relative_and_names_are_trusted():
    texts = ["a steel lock", "a steel lock!", "a blue laser", "a blue laser!", "a kite"]
    table = pd.DataFrame({"text": texts, "family": ["a", None, "b", "c", "a"]})
    assert same_partition(families_of(table), [0, 0, 1, 2, 0])


@pytest.mark.parametrize("kind", ["new titles", "footers", "excerpts"])
def test_one_body_is_found_whatever_surrounds_it(kind):
    rng = np.random.default_rng(0)
    footers, rows = [words(rng, 60) for _ in range(8)], []
    for _ in range(60):
        body = words(rng, 7 if kind == "new titles" else 20)
        for _ in range(3):
            after = footers[rng.integers(8)] if kind == "footers" else words(rng, 40)
            surrounded = {"text": f"{words(rng, 3)} {body} {after}"}
            rows.append(
                {"title": words(rng, 5), "text": body} if kind == "new titles" else surrounded
            )
    found = find_families(pd.DataFrame(rows))
    assert (found.groupby(np.arange(180) // 3).nunique() == 1).mean() > 0.95
    assert found.nunique() > 5
