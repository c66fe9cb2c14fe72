import subprocess
import sys

import pytest
from nltk.stem import PorterStemmer
from textblob.en import parser

from hfslab import TermVectorizer, load_patents
from hfslab._files import DATA
from hfslab.corpus import grant_years
from hfslab.text import split_sentences, tag


def test_exp1_has_the_papers_shape(patents):
    assert list(patents.columns) == ["id", "title", "abstract", "label", "labels", "family"]
    assert patents.label.value_counts().tolist() == [30] * 80
    assert patents.id.is_unique and patents.abstract.is_unique
    assert all(label in labels for label, labels in zip(patents.label, patents.labels, strict=True))


def test_exp2_has_the_papers_shape():
    patents = load_patents("exp2")
    assert patents.label.str[0].value_counts().tolist() == [4800, 4800]
    assert patents.label.nunique() == 80 and patents.label.value_counts().between(30, 290).all()


def test_all_has_every_section_and_no_cpc_only_code():
    patents = load_patents("all")
    labels = patents.labels.explode().dropna().drop_duplicates()
    assert len(patents) == 106_276 and 71_000 < len(labels) < 72_000
    assert set(labels.str[0]) == set("ABCDEFGH") and not labels.str.contains(r" \d{4}/").any()
    assert load_patents("all", limit=50).equals(patents[:50])


def test_the_script_redraws_the_manifests(tmp_path):
    subprocess.run([sys.executable, DATA / "draw_corpora.py", tmp_path], check=True)
    for name in ("exp1.csv", "exp2.csv"):
        assert (tmp_path / name).read_bytes() == (DATA / name).read_bytes()


def test_a_caller_cannot_change_the_next_load():
    first = load_patents()
    first.labels[0].append("changed")
    first.loc[0, "title"] = "changed"
    assert "changed" not in load_patents().labels[0] + [load_patents().title[0]]


def test_an_unknown_corpus_is_refused():
    with pytest.raises(ValueError, match="exp3.*exp1"):
        load_patents("exp3")


def test_terms_are_lemmas_of_content_words():
    analyze = TermVectorizer().build_analyzer()
    text = "The 2 accessories (12) are quickly cooled by a corresponding thin-film LED."
    assert analyze(text) == ["accessory", "cool", "corresponding", "thin-film", "led"]
    assert analyze("ROTATING BATTERIES") == analyze("rotating batteries")


def test_tagging_word_by_word_equals_textblob_on_the_sentence(patents):
    for tokens in split_sentences(" ".join(patents.abstract[:100])):
        assert tag(tokens) == [tuple(pair) for pair in parser.find_tags(tokens)]


def test_tagger_and_lemmatizer_are_arguments():
    vectorizer = TermVectorizer(
        tagger=lambda tokens: [(token, "NN") for token in tokens],
        lemmatizer=lambda word, part: PorterStemmer().stem(word),
    )
    assert list(vectorizer.fit(["quickly batteries"]).vocabulary_) == ["batteri", "quickli"]


def test_a_given_vocabulary_fixes_the_columns():
    counts = TermVectorizer(vocabulary=["valve", "anode"]).fit_transform(["anode cathode anode"])
    assert counts.toarray().tolist() == [[0, 2]]


def test_transform_counts_known_terms_only():
    vectorizer = TermVectorizer().fit(["anode cathode"])
    assert vectorizer.transform(["cathodes, valve, cathode", ""]).toarray().tolist() == [
        [0, 2],
        [0, 0],
    ]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [("one text", "list"), (["a cell", None], "row 1"), (["the"], "no terms"), ([], "empty")],
)
def test_bad_texts_are_refused(texts, cause):
    with pytest.raises(ValueError, match=cause):
        TermVectorizer().fit(texts)


def test_importing_the_package_loads_no_plotting_or_widget_library():
    script = "import sys, hfslab; print({'matplotlib', 'seaborn', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("vocabulary", [{"lock": 1, "door": 0}, frozenset({"lock", "door"})])
def test_a_vocabulary_that_is_not_a_list_has_one_order(vocabulary):
    vectorizer = TermVectorizer(vocabulary=vocabulary).fit(["A lock."])
    assert list(vectorizer.get_feature_names_out()) == ["door", "lock"]


def test_the_technical_recipe_keeps_what_engineers_search_for():
    text = "Fire Doors in a thin mill. A 5G H.264 3D codec at &thgr; ##STR2## STR3, 2nd 1.5 LEDs"
    terms = ["fire", "door", "thin", "mill", "5g", "h.264", "3d", "codec", "led"]
    assert TermVectorizer(recipe="technical").build_analyzer()(text) == terms
    assert TermVectorizer().build_analyzer()("A fire in a thin mill at &thgr;") == ["thgr"]


def test_stop_words_count_in_any_letter_case():
    assert TermVectorizer(stop_words=["Method"]).build_analyzer()("Methods of locks") == ["lock"]


def test_grant_years_follow_the_numbers(patents):
    years = grant_years(patents)
    assert years[patents.id.astype(int).sort_values().index].is_monotonic_increasing
    assert years.between(1976, 2022).all()
    with pytest.raises(ValueError, match="'X1' is not the id of a built-in patent"):
        grant_years(patents[:1].assign(id="X1"))
