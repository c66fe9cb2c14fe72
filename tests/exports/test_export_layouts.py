"""Whatever a file holds reaches the result, is named in a note, or has its refusal explained."""

import bz2
import gzip
import io
import warnings
import zipfile

import pandas as pd
import pytest

from hfslab import read_patents, tidy_patents

HEADER = "id,title,abstract,ipc\n"
KITE, PEG = "E1,Kite,A reel.,A63H 27/08\n", "E2,Peg,A peg.,E04H 15/62\n"
BOTH = [["E1", "Kite", "A reel.", ["A63H 27/08"]], ["E2", "Peg", "A peg.", ["E04H 15/62"]]]


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    with warnings.catch_warnings(action="ignore"):
        return read_patents(io.BytesIO(content), **options)


def rows(patents):
    return patents.drop(columns="label").values.tolist()


def notes(patents):
    return " ".join(patents.attrs["notes"])


def workbook(separator=",", **sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as book:
        for name, text in sheets.items():
            cells = pd.Series(text.splitlines()).str.split(separator, expand=True)
            cells.to_excel(book, sheet_name=name, header=False, index=False)
    return buffer.getvalue()


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("export.csv", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "above",
    [
        "Searched in: title, abstract, IPC, CPC\n\n",
        "title, abstract, IPC, CPC\n",
        "Fields,id,title,abstract,IPC\nSort by,Title\n",
        'My "best" title, abstract\n"Unclosed, ipc\n',
    ],
)
def test_a_title_row_is_not_the_header(above):
    table = HEADER + KITE + PEG
    for content in (above + table, above + table.replace(",", ";"), workbook(a=above + table)):
        assert rows(read(content)) == BOTH


def test_a_shortlist_never_wins_over_the_full_sheet():
    book = workbook(All="title,ipc\nKite,A63H 27/08\nPeg,E04H 15/62", Shortlist=HEADER + KITE)
    with pytest.raises(ValueError, match=r"'All' \(3 rows\), 'Shortlist'.*sheet="):
        read(book)
    assert len(read(book, sheet="All")) == 2 and "'Shortlist'" in notes(read(book, sheet="All"))


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (workbook(Results=HEADER + KITE, Filters="IPC,CPC\nA63H27,Y02B40"), "'Filters'"),
        ("id,title,ipc,Also see\nE1,Kite,A63H 27/08,perhaps B65H 75/30\n", "'Also see'"),
        ("id,,title,ipc\nE1,B65H 75/30,Kite,A63H 27/08\n", "column 2 (no header)"),
        ("id,title,Klasse,CPC\nE1,Kite,A63H 27/08,A63H 27/002\n", "Those in 'CPC'"),
        (PEG + HEADER + KITE, "above the header"),
        ("title,abstract,IPC,CPC\n" + HEADER + KITE, "header, in line 2"),
        (HEADER + KITE + "E2,Peg,E04H 15/62\n", "codes where the text should be"),
        ("id,title,ipc\n1,Kite,A63H 27/08\n2,Kite,B65H 75/30\n", "id_column="),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_codes_that_are_passed_over_are_named(content, named):
    patents = read(content)
    assert patents.labels[0] == ["A63H 27/08"] and named in notes(patents)


@pytest.mark.parametrize("end", ["\n", ",,\n", ",Unnamed: 4,Unnamed: 5\n"])
def test_codes_that_run_on_into_columns_without_a_header_are_read(end):
    patents = read(HEADER.strip() + end + KITE.strip() + ",B05B 1/00,G11B 5/012\n" + PEG)
    assert patents.labels.tolist() == [["A63H 27/08", "B05B 1/00", "G11B 5/012"], ["E04H 15/62"]]


def test_grades_are_not_codes():
    assert read("id,title,Label,Klasse\nE1,Kite,B,A63H 27/08\n").labels[0] == ["A63H 27/08"]
    assert "grades of your own" in notes(read("id,title,Label\nE1,Kite,B\n"))


def test_english_wins_and_the_other_column_is_named():
    patents = read(
        "id,Title,Title (English),Abstract,Abstract - DWPI,IPC\n"
        "E1,风筝,Kite,一种风筝,A reel.,A63H 27/08\nE2,Peg,,ペグ,A peg.,E04H 15/62\n"
    )
    assert rows(patents) == BOTH and "not 'Title'" in notes(patents)


@pytest.mark.parametrize(
    "cells",
    [
        ['"Smart lock', "A lock.", 'Disk of 3.5"', "A disk."],
        ['"Smart" lock', "A lock.", "Disk", "A disk."],
        ["Lock", '"A lock.', 'Disk of 3.5"', "A disk."],
        ['"Smart lock', 'A lock of 2"', "Disk", '"A disk.'],
    ],
)
def test_stray_quotes_between_tabs_are_text(cells):
    patents = read("id\ttitle\tabstract\tipc\n1\t{}\t{}\tE05B\n2\t{}\t{}\tG11B\n".format(*cells))
    assert patents[["title", "abstract"]].values.ravel().tolist() == cells
    assert patents.label.tolist() == ["E05B", "G11B"] and "line 2" in notes(patents)


def test_brackets_that_are_not_markup_stay():
    patents = read(HEADER + "1,InP<Fe> or Si<P> or <B>-doped,<P>One.<BR>H<sub>2</sub>O,H01L\n")
    assert patents.iloc[0, 1:3].tolist() == ["InP<Fe> or Si<P> or <B>-doped", "One. H2O"]


@pytest.mark.parametrize(
    "second", ["E1,Kite,A reel.,B65H 75/30", "E1,,,B65H 75/30", ",,,B65H 75/30"]
)
def test_a_row_for_each_code_is_one_patent(second):
    patents = read(f"{HEADER}{KITE}{second}\n{PEG}{KITE}")
    assert patents.labels.tolist() == [["A63H 27/08", "B65H 75/30"], ["E04H 15/62"]]
    assert "4 rows are joined into 2 patents" in notes(patents)


def test_other_patents_with_one_id_stay_apart():
    patents = read(HEADER + KITE + PEG.replace("E2", "E1"))
    assert len(patents) == 2 and "1 id repeated" in notes(patents)


def test_dropping_a_duplicate_keeps_its_codes():
    family = read(HEADER + KITE + "U1,Reel for a kite,a reel,A63H 27/00; B65H 75/30\n")
    tidy, _ = tidy_patents(family, drop_duplicates=True)
    assert tidy.labels.tolist() == [["A63H 27/08", "A63H 27/00", "B65H 75/30"]]


@pytest.mark.parametrize(
    ("abstract", "code"),
    [
        ("No abstract available", "A63H"),
        ("[Abstract not available for EP12]", "A63H"),
        ("Keine Zusammenfassung verfügbar.", "A63H"),
        ("See the original", "E04H"),
    ],
)
def test_a_stand_in_for_an_abstract_makes_no_duplicates(abstract, code):
    content = f"{HEADER}1,Kite,{abstract},A63H\n2,Peg,{abstract},{code}\n"
    by_hand = pd.read_csv(io.StringIO(content)).rename(columns={"ipc": "label"})
    for patents in (read(content), by_hand):
        assert len(tidy_patents(patents, drop_duplicates=True)[0]) == 2


REFUSED = {
    "no header row.*line 1": KITE + PEG,
    "no header row.*line 2": "My search\n" + KITE + PEG,
    "no header": "E0,Lamp,A lamp.,\n" + KITE + PEG,
    "no header ": "E0,Title search,An abstract machine.,G06F 16/00\n" + KITE,
    "JSON": '{"patents":[{"title":"Kite","ipc":"A63H"}]}',
    "JSON,": '[\n {"title": "Kite"}\n]',
    "XML": '<?xml version="1.0"?>\n<doc><title>Kite, red</title></doc>',
    "web page.*workbook": "<html><body><table><tr><th>id</th></tr></table></body></html>",
    "tagged records": "TY  - PAT\nTI  - Kite\nAB  - A reel, red.\nER  - \n",
    "gzip": gzip.compress(HEADER.encode(), mtime=0),
    "bzip2": bz2.compress(HEADER.encode()),
    r"\(zip\).*unpack": zipped(HEADER),
    "image": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "each whole line is in one column": f'"{HEADER.strip()}"\n"{KITE.strip()}"\n',
    "each whole line": workbook("\t", a=HEADER + KITE),
    "the whole of line 3": f'{HEADER}{KITE}"{PEG.strip()}"\n',
    "line 2.*quotation": f'{HEADER}1,"Smart lock,A lock.,E05B\n2,Disk of 3.5",A disk.,G11B\n',
    "line 4 is a second header": f"{HEADER}{KITE}{PEG}ipc,id,title,abstract\nA47J,E3,Pot,A pot.\n",
    "another encoding": "标题,IPC分类号\n风筝,A63H 27/08\n".encode("gbk"),
    "no IPC column.*'c39'": "title," + ",".join(f"c{i}" for i in range(40)) + "\nKite" + ",1" * 40,
    "over 16,384 columns": "title,ipc" + ",x" * 16_384,
    "read_documents": "text,label\nTrees vote.,cs/cs.LG\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_true_cause_and_no_other(cause):
    with pytest.raises(ValueError, match=cause) as caught:
        read(REFUSED[cause])
    for scapegoat in ("quotation", "encoding", "Google"):
        assert (scapegoat in str(caught.value)) == (scapegoat in cause)


def test_naming_cells_of_the_first_patent_as_columns_does_not_drop_it():
    with pytest.raises(ValueError, match="no header row"):
        read(KITE + PEG, code_column="A63H 27/08", title_column="Kite")


def test_new_patents_need_no_codes():
    patents = read("title,abstract\nKite,A reel.\nTent peg,\n", need_codes=False)
    assert patents.title.tolist() == ["Kite", "Tent peg"] and "codes" not in notes(patents)
