"""Tables of texts and labels that are not patents."""

import io
import warnings

import pandas as pd
import pytest

from hfslab import read_documents, tidy_patents
from hfslab.exports import save_table
from hfslab.hierarchy.icd import icd_path

TEXTS = ["Trees split, then vote.", "Primes thin out.", "Stars collapse."]
LABELS = [["cs/cs.LG", "stat/stat.ML"], ["math/math.NT"], ["physics/astro-ph"]]


def read(content, **options):
    with warnings.catch_warnings(action="ignore"):
        return read_documents(io.BytesIO(content.encode()), **options)


def table(joiner="; ", text="text", label="label", **options):
    columns = {text: TEXTS, label: [joiner.join(row) if joiner else row for row in LABELS]}
    return pd.DataFrame(columns).to_csv(**{"index": False} | options)


@pytest.mark.parametrize(
    "content",
    [
        table(),
        table(None, label="Labels"),
        table("\n", sep="\t"),
        table(", ", "Abstract", "Categories", sep=";"),
        table(" ", index=True),
        table(" | ", "Body", "Area"),
        table(text="What it says"),
        f"Fields: text, label\nExported today\n\n{table()}\nTotal: 3\n",
        table(None).replace("', '", "' '"),
    ],
)
def test_every_form_gives_the_same_documents(content):
    assert read(content).to_dict("list") == {
        "text": TEXTS,
        "label": [row[0] for row in LABELS],
        "labels": LABELS,
    }


def test_a_clean_table_gives_no_warning_and_survives_saving(tmp_path):
    with warnings.catch_warnings(action="error"):
        documents = read_documents(io.BytesIO(table().encode()))
        documents.loc[0, "label"] = "stat/stat.ML"
        save_table(documents, tmp_path / "saved.csv")
        assert read_documents(tmp_path / "saved.csv").label[0] == "stat/stat.ML"


def test_a_title_leads_its_abstract_and_ids_and_families_are_kept():
    documents = read("id,title,abstract,topic,family\n007,Kites,They fly.,toy/kite,4\n")
    assert documents.iloc[0].tolist() == [
        "Kites. They fly.",
        "toy/kite",
        ["toy/kite"],
        "007",
        "4",
        "Kites",
    ]


def test_a_comma_within_a_name_does_not_split_it():
    content = 'text,label\nPeel it.,"Food/Fruit, dried"\nOil it.,Home/Garden tools\n'
    documents = read(content)
    assert documents.labels.tolist() == [["Food/Fruit, dried"], ["Home/Garden tools"]]
    assert read(content, label_separator=",").labels[0] == ["Food/Fruit", "dried"]


def test_codes_part_at_spaces():
    assert read("text,label\nIt learns.,cs.LG stat.ML\n").labels[0] == ["cs.LG", "stat.ML"]


def test_a_column_for_each_level_makes_one_label():
    content = "text,category,subcategory\nIt cuts.,tool,saw\nIt hums.,AC/DC,\n"
    assert "'subcategory'" in read(content).attrs["notes"][0]
    levels = {"level_columns": ["category", "subcategory"]}
    assert read(content, **levels).label.tolist() == ["tool/saw", "AC∕DC"]
    with pytest.raises(ValueError, match="line 4 has a class below a blank in 'category'"):
        read(content + "It turns.,,drill\n", **levels)


def test_rows_without_labels_stay_and_are_counted():
    documents = read("text,label\nIt cuts.,tool/saw\nIt saws.,Tool/Saw\nIt is new.,\n")
    assert documents.labels.tolist() == [["tool/saw"], ["Tool/Saw"], []]
    assert "1 row without labels (such as 'line 4')" in documents.attrs["notes"][0]
    assert "only in case" in documents.attrs["notes"][1]
    assert read("text\nIt cuts.\nIt is new.\n", need_labels=False).labels.tolist() == [[], []]


def test_a_stray_quote_does_not_join_two_documents_in_silence():
    content = 'text\tlabel\n"Smart lock\ttool/lock\nDisk of 3.5"\ttool/disk\n'
    assert "line 2" in read(content).attrs["notes"][0]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (table(header=False), {}, "add a header row"),
        (
            table(header=False),
            {"text_column": TEXTS[0], "label_column": "; ".join(LABELS[0])},
            "no header",
        ),
        ("text,a,b\nIt cuts.,tool,saw\n", {}, "no label column.*'text', 'a', 'b'"),
        ("text,label\nIt cuts.,\n", {}, "no labels"),
        ("text,label\nIt cuts, then stops.,tool\n", {}, "line 2 has 3 cells"),
        ('[{"text": "It cuts.", "label": "tool"}]', {}, "JSON"),
    ],
)
def test_a_refusal_names_the_cause(content, options, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, **options)


def test_tidying_takes_texts_and_any_hierarchy():
    documents = read(table() + "trees split then vote,cs / cs.AI\n,cs/cs.LG\n")
    tidy, report = tidy_patents(documents, level=1, drop_duplicates=True, hierarchy="/")
    assert tidy.labels.tolist() == [["cs", "stat"], ["math"], ["physics"]]
    assert report[-1] == "Kept 3 of 5 documents, in 4 classes."
    assert tidy_patents(documents)[0].labels.tolist()[:3] == LABELS
    by_function = tidy_patents(documents, level=1, hierarchy=lambda label: label.split("/"))[0]
    assert by_function.label.tolist()[:3] == ["cs", "math", "physics"]
    with pytest.raises(ValueError, match="pass hierarchy="):
        tidy_patents(documents, level=1)


def test_a_cut_label_has_the_cut_path():
    cases = pd.DataFrame({"text": ["Wheezes."], "label": ["J45.20"]})
    cut = tidy_patents(cases, level=3, hierarchy=icd_path)[0].label[0]
    assert icd_path(cut) == icd_path("J45.20")[:3]
