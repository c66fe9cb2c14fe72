"""Labels as people keep them come back as they were meant, or the reader stops and asks."""

import inspect
import io
import json
import re

import pandas as pd
import pytest

from hfslab import read_documents, read_patents
from hfslab.exports import save_table

pytestmark = pytest.mark.filterwarnings("ignore:Read ")


def csv_of(**columns):
    n = len(next(iter(columns.values())))
    table = pd.DataFrame({"text": [f"The text of row {row}" for row in range(n)], **columns})
    return table.to_csv(index=False).encode()


def read(content, **options):
    return read_documents(io.BytesIO(content), **options)


@pytest.mark.parametrize(
    "yes, no", [(1, 0), (1.0, 0.0), (True, False), ("x", ""), ("WAHR", "FALSCH")]
)
def test_columns_of_marks_give_their_headers(yes, no):
    content = csv_of(saws=[yes, no, yes, no], wool=[no, yes, yes, no], id=list("abcd"))
    found = read(content, label_column=["saws", "wool"]).labels.tolist()
    assert found == [["saws"], ["wool"], ["saws", "wool"], []]


def test_a_stray_value_among_marks_is_refused_and_one_column_is_two_classes():
    with pytest.raises(ValueError, match="'wool' has '2'"):
        read(csv_of(saws=[1, 0], wool=[0, 2]), label_column=["saws", "wool"])
    with pytest.raises(ValueError, match="must hold 0 and 1, but 'saws' has 'oui'"):
        read(csv_of(saws=["oui", "non"], wool=["non", "oui"]), label_column=["saws", "wool"])
    with pytest.raises(ValueError, match="'topic', 'wool' say yes or no"):
        read(csv_of(topic=[1, 0], wool=[0, 1]))
    assert read(csv_of(label=[1, 0])).label.tolist() == ["1", "0"]


@pytest.mark.parametrize(
    "cells, cause",
    [
        (["[1, 0, 0]", "[0, 1, 1]"], "lists of 0 and 1"),
        (["[1. 0.]", "[0. 1.]"], "lists of 0 and 1"),
        (["1;0", "0;1"], "lists of 0 and 1"),
        ([json.dumps([{"id": 1, "name": "Saws"}])], "JSON objects"),
        ([str({"name": "Saws"})], "JSON objects"),
        (["Bars; sale of wine", "Bars; sale of wine", "Mining"], "';' may stand between"),
        (["Food/Baking; dough"], "';' may stand between"),
        (["Doors, oak", "Doors, steel", "Chairs, oak", "Chairs, steel"], "',' may stand between"),
        (["saws", "wool", "oak", "saws wool", "oak wool"], "' ' may stand between"),
        (["EU", "NA"], "'NA' may be a class"),
    ],
)
def test_a_doubtful_column_is_refused_with_advice_that_works(cells, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        read(csv_of(label=cells))
    for argument, value in re.findall(r"(\w+)='(.*?)'", str(refusal.value)):
        found = read(csv_of(label=cells), **{argument: value}).labels.tolist()
        assert (found == [[cell] for cell in cells]) == (value == "")


@pytest.mark.parametrize(
    "cells",
    [
        ["250", "250.0", "250.00", "038.0"],
        ["none", "None", "mild"],
        ["Na", "K"],
        ["Nuts, dried", "Nuts, dried", "Fruit"],
        ["Science", "Fiction", "Science Fiction"],
        ["Home, Garden/Saws", "Home, Garden/Paint"],
    ],
)
def test_labels_come_back_as_written_and_survive_saving(cells, tmp_path):
    documents = read(csv_of(label=cells))
    assert documents.labels.tolist() == [[cell] for cell in cells]
    save_table(documents, tmp_path / "saved.csv")
    assert read_documents(tmp_path / "saved.csv").labels.tolist() == documents.labels.tolist()


def test_whole_numbers_with_a_gap_lose_the_point_that_pandas_gave_them():
    assert read(csv_of(label=[8471, None, 101])).labels.tolist() == [["8471"], [], ["101"]]


@pytest.mark.parametrize("joint", [", ", ",", "; ", ";", " | ", "、", "；", "، "])
def test_parts_that_are_labels_elsewhere_are_split(joint):
    labels = [["Saws"], ["Wool", "Seeds"], ["Saws", "Seeds"], ["Wool"], ["Saws", "Wool"]]
    assert read(csv_of(tags=list(map(joint.join, labels)))).labels.tolist() == labels


@pytest.mark.parametrize(
    "cells", [["[b, a]", "[a]"], ["{b,a}", "{a}"], ["<b><a>", "<a>"], ["{'b', 'a'}", 'c("a")']]
)
def test_lists_as_other_programs_write_them(cells):
    assert read(csv_of(tags=cells)).labels.tolist() == [["b", "a"], ["a"]]


@pytest.mark.parametrize(
    "tops, labels",
    [(["Training", "val", "x-test"], {"wool"}), (["train", "bus"], {"train/wool", "bus/wool"})],
)
def test_top_folders_are_splits_only_if_all_are(tmp_path, tops, labels):
    for top in tops:
        (tmp_path / top / "wool").mkdir(parents=True)
        (tmp_path / top / "wool/1.txt").write_text("It is soft")
    assert set(read_documents(tmp_path).label) == labels


def test_texts_in_another_encoding_are_refused():
    content = "text,label\n木を切る,a\n羊の毛,b\n".encode("shift-jis")
    with pytest.raises(ValueError, match="not utf-8.*encoding="):
        read(content)
    assert read(content, encoding="shift-jis").text[0] == "木を切る"


def test_the_items_of_a_list_are_never_split():
    labels = [["Bars; wine"], ["a, b"], ["a"], ["b"]]
    table = pd.DataFrame({"text": "It is a text", "labels": labels})
    lines = table.to_json(orient="records", lines=True).encode()
    for content in (table.to_parquet(), lines, table.to_csv().encode()):
        assert read(content).labels.tolist() == labels


def test_a_class_may_have_the_name_of_its_column():
    content = b"message\turgent\nCall me now\turgent\nSee you soon\tcalm\n"
    found = read(content, text_column="message", label_column="urgent")
    assert found.label.tolist() == ["urgent", "calm"]


def test_fasttexts_lines_are_read():
    found = read(b"__label__saws It cuts, fast\n\n__label__wool __label__red It is soft\n")
    assert found.text.tolist() == ["It cuts, fast", "It is soft"]
    assert found.labels.tolist() == [["saws"], ["wool", "red"]]


def test_a_folder_is_labelled_by_its_subfolders(tmp_path):
    for name in ("train/tools/saws/1.txt", "test/wool; red/2.txt", ".git/x/3", "test/.DS_Store"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"The text\nof {name[-5]}")
    found = read_documents(tmp_path)[["text", "label", "split"]].to_numpy().tolist()
    assert found == [
        ["The text of 2", "wool; red", "test"],
        ["The text of 1", "tools/saws", "train"],
    ]
    (tmp_path / "train/tools/scan.pdf").write_bytes(b"%PDF-1.7")
    with pytest.raises(ValueError, match="scan.pdf is not utf-8 text"):
        read_documents(tmp_path)


@pytest.mark.parametrize("header", ["title,text,label", "Titel,Inhalt,Kategorie", "标题,正文,类别"])
def test_a_title_is_kept_and_leads_the_text_once(header, tmp_path):
    documents = read(f"{header}\nKites,They fly.,toy\n".encode())
    save_table(documents, tmp_path / "saved.csv")
    for found in (documents, read_documents(tmp_path / "saved.csv")):
        assert (found.title[0], found.text[0]) == ("Kites", "Kites. They fly.")


@pytest.mark.parametrize("reader", [read_documents, read_patents])
def test_both_readers_keep_a_family_column(reader):
    rows = "\n1,A kite,A63H,7\n2,A peg,E04H,n/a\n3,A red kite,A63H,7.0\n"
    for header, options in (("Family ID", {}), ("client", {"family_column": "client"})):
        found = reader(io.BytesIO(f"id,abstract,label,{header}{rows}".encode()), **options)
        assert found.family.fillna("").tolist() == ["7", "", "7"]


def test_a_number_that_only_some_patents_have_is_no_id():
    rows = ["Kite,A63H,", "Peg,E04H,WO2099-000001", "Peg,E04B,WO2099-000001", "Saw,B27B,"]
    found = read_patents(io.BytesIO("\n".join(["title,ipc,earlier", *rows]).encode()))
    assert found.id.tolist() == ["1", "2", "3", "4"]


@pytest.mark.parametrize("reader", [read_documents, read_patents])
@pytest.mark.parametrize(
    "header",
    [
        "Title and maker,Title,Abstract,label",
        "Title,Abstract,Abstract (old),label",
        "Title A,Title B,Abstract,label",
        "Title,family,Family,label",
        "Title,id,ID,label",
        "Title,category,subcategory,label",
        "Title,one,two,three",
        "one,two,three,label",
    ],
)
def test_every_argument_that_a_message_advises_is_the_readers_own(reader, header):
    content = f"{header}\nA red kite,A blue kite,A big kite,A63H\n".encode()
    try:
        said = " ".join(reader(io.BytesIO(content)).attrs["notes"])
    except ValueError as refusal:
        said = str(refusal)
    assert set(re.findall(r"(\w+)=", said)) <= set(inspect.signature(reader).parameters)


def test_following_the_advice_on_a_title_chooses_the_other():
    content = b"Title and maker,Title,Summary,Category\nSaw by Ace,Saw,It cuts,tools\n"
    assert "title_column= chooses" in read(content).attrs["notes"][0]
    assert read(content, title_column="Title and maker").text[0] == "Saw by Ace. It cuts"
