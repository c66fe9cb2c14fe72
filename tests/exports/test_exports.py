"""Invented exports in the image of each service's, built here so that their bytes are in view."""

import csv
import io
import warnings

import openpyxl
import pandas as pd
import pytest
import xlwt

from hfslab import read_patents, tidy_patents
from hfslab.exports import save_table, sheets

TITLES = ["Kite reel, with a brake", "Théière à bascule", "Tent peg"]
ABSTRACTS = ['A "soft" brake; it slows the line.', "Pours at 80 °C.", "A peg glows."]
CODES = [["A63H 27/08", "B65H 75/30"], ["A47J 27/21", "B05B", "G11B 5/012"], []]
IDS = ["EP8800001A1", "EP8800002A1", "EP8800003A1"]
PLAIN = [
    ["id", "title", "abstract", "ipc"],
    *map(list, zip(IDS, TITLES, ABSTRACTS, map("; ".join, CODES), strict=True)),
]


def text(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def xlsx(**tables):
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def xls(rows):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("ResultSet")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    book.save(buffer)
    return buffer.getvalue()


def columns(named):
    return [list(named), *map(list, zip(*named.values(), strict=True))]


def read(content, **options):
    with warnings.catch_warnings(action="ignore"):
        return read_patents(
            io.BytesIO(content.encode() if isinstance(content, str) else content), **options
        )


LENS = columns(
    {
        "#": [1, 2, 3],
        "Display Key": IDS,
        "Lens ID": ["0-1", "0-2", "0-3"],
        "Title": TITLES,
        "Abstract": ABSTRACTS,
        "Has Full Text": ["yes"] * 3,
        "CPC Classifications": ["Y02B40/00"] * 3,
        "IPCR Classifications": [
            "A63H27/08;;B65H75/30;;A63H27/08",
            "A47J27/21;;B05B;;G11B5/012",
            "",
        ],
    }
)
ESPACENET = [
    ["Espacenet"],
    ['3 results for ti any "kite"; ipc = A63H'],
    [],
    *columns(
        {
            "No": [1, 2, 3],
            "Title": TITLES,
            "Abstract": ABSTRACTS,
            "Publication number": [f"{number} \r\n{number[:-2]}B1" for number in IDS],
            "IPC": ["A63H27/08 \r\nB65H75/30", "A47J27/21 \r\nB05B \r\nG11B5/012", ""],
            "CPC": ["A63H27/002 (EP,US)"] * 3,
        }
    ),
]
PATENTSCOPE = [
    [],
    ["Query:", "FP:(kite)"],
    ["SortBy:", "Relevance"],
    [],
    *columns(
        {
            "Application Id": IDS,
            "Publication Number": ["same"] * 3,
            "Title": TITLES,
            "Abstract": [
                '<p num="0001">A &quot;soft&quot; brake;<br/>it slows\nthe line.</p>',
                "Pours at <b>8</b>0&nbsp;°C.",
                "A peg glows.",
            ],
            "I P C": ["A63H 27/08; B65H 075/30", "A47J 27/21; B05B; G11B 5/012; B05B", ""],
        }
    ),
]
FRAME = pd.DataFrame(
    {"patent_id": IDS, "title": TITLES, "abstract": ABSTRACTS, "classifications_ipcr": CODES}
)
FILES = {
    "lens": "\ufeff" + text(LENS),
    "older lens": text(LENS).replace("Display Key", "Publication Number"),
    "espacenet csv": text(ESPACENET, delimiter=";"),
    "espacenet xlsx": xlsx(filters=[["Filters", "none"]], nothing=[], results=ESPACENET),
    "patentscope": xls(PATENTSCOPE),
    "list cells": FRAME.to_csv(),
    "parquet": FRAME.to_parquet(),
    "tsv": text(PLAIN, delimiter="\t", lineterminator="\n"),
    "old mac lines": text(PLAIN, delimiter="|", lineterminator="\r"),
    "shouted header": text([[" ID", "TITLE ", "Abstract (EN)", "Main_IPC"], *PLAIN[1:]]),
    "title and blank rows": 'sep=,\n"My" search\n\n'
    + text([PLAIN[0], [], ["", ""], *PLAIN[1:], []]),
    "two exports joined": text([*PLAIN[:2], PLAIN[0], *PLAIN[2:], ["Total: 3"]]),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_patents(name):
    patents = read(FILES[name])
    assert patents.drop(columns="label").to_dict("list") == {
        "id": IDS,
        "title": TITLES,
        "abstract": ABSTRACTS,
        "labels": CODES,
    }
    assert patents.label.dropna().tolist() == ["A63H 27/08", "A47J 27/21"]


def test_one_warning_counts_everything_with_examples(tmp_path):
    rows = [*PLAIN, ["D1", "", "", "14-02; H01L2718; a61k"]]
    (tmp_path / "mine.csv").write_text(text(rows), encoding="utf-8", newline="")
    with pytest.warns(UserWarning) as caught:
        assert read_patents(tmp_path / "mine.csv").labels[3] == ["A61K"]
    [message] = (str(warning.message) for warning in caught)
    assert "1 row without text (such as 'D1')" in message and "1 row without codes" in message
    assert "2 codes could not be read (such as '14-02', 'H01L2718')" in message


def test_a_clean_file_gives_no_warning():
    with warnings.catch_warnings(action="error"):
        assert len(read_patents(io.BytesIO(text(PLAIN[:3]).encode()))) == 2


def test_cpc_is_used_only_without_ipc_and_says_so():
    patents = read("id,abstract,cpc\n1,A lamp.,\"['G06T2207/30128', 'Y02B40/00']\"\n")
    assert patents.labels[0] == ["G06T 2207/30128", "Y02B 40/00"] and patents.title[0] == ""
    assert "CPC" in patents.attrs["notes"][0]


def test_mixed_encoding_loses_no_row_or_code():
    mixed = FILES["espacenet csv"].encode().replace("°".encode(), "°".encode("cp1252"))
    patents = read(mixed)
    assert patents.labels.tolist() == CODES and patents.title.tolist() == TITLES
    assert "damaged" in patents.attrs["notes"][0] and IDS[1] in patents.attrs["notes"][0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encoding_can_be_named(encoding):
    assert read(text(PLAIN).encode(encoding), encoding=encoding).title.tolist() == TITLES


def test_arguments_name_the_columns_and_join_texts():
    claims = "claim " * 40_000
    rows = [
        ["My search"],
        ["Nr", "Name", "Gist", "Claims", "Klasse"],
        [7.0, "Peg", "A peg.", "1. A peg", "E04H15/62"],
    ]
    names = {"id_column": "nr", "title_column": "Name", "code_column": "klasse"}
    assert read(xlsx(a=rows), text_column=["Gist", "Claims"], **names).iloc[0, :4].tolist() == [
        "7",
        "Peg",
        "A peg. 1. A peg",
        "E04H 15/62",
    ]
    rows[2][3] = claims
    assert read(text(rows), text_column="Claims", **names).abstract[0] == claims.strip()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "search URL:,https://example.com\nid,title,assignee\nUS-1-B2,Kite,Works\n",
            "no IPC column",
        ),
        ("id,title,ipc\n1,Kite,\n", "no codes"),
        ("id,title,ipc\n", "empty"),
        (" \n", "empty"),
        ("%PDF-1.7", "PDF"),
        (b"PK\x03\x04 cut short", "not a readable"),
        (b"PAR1 cut short", "not a readable"),
        (text(PLAIN).encode("utf-16"), "utf-16"),
        ("id,ipc\n1,A61K\n", "no title or abstract"),
        ("id,title,ipc\n1,Kite,A61K\n2,Reel, brake,A61K\n", "line 3 has 4 cells"),
        ('id,title,ipc\n1,"Kite,A61K\n2,Reel,A61K\n', "line 2.*quotation"),
        ("id,title,Main IPC,Other IPC\n1,Kite,A61K,B05B\n", "could each hold"),
        (xlsx(a=PLAIN, b=PLAIN), "name one as the sheet"),
    ],
    ids=lambda value: "" if len(value) > 30 else None,
)
def test_a_refusal_names_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_size_limits_hold_before_and_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_BYTES", 20_000)
    (tmp_path / "big.csv").write_bytes(b"x" * 20_001)
    with pytest.raises(ValueError, match="exceeds the size limit"):
        read_patents(tmp_path / "big.csv")
    with pytest.raises(ValueError, match="unpacks to more"):
        read(xlsx(a=[*PLAIN, ["x" * 30_000]]))


def test_tidying_reports_all_that_it_leaves_out(ragged):
    before = ragged.copy(deep=True)
    tidy, report = tidy_patents(ragged, level=4, min_class_size=5, drop_duplicates=True)
    assert tidy.label.value_counts().to_dict() == {"H01M 8": 15, "H01M 10": 15}
    assert report == [
        "Left out 1 without codes.",
        "Left out 1 as duplicates of an earlier patent.",
        "Kept 30 of 32 patents, in 2 classes.",
    ]
    assert ragged.equals(before)
    assert "Dropped 29 of 30 classes" in tidy_patents(ragged, min_class_size=2)[1][1]
    with pytest.raises(ValueError, match="no patent is left"):
        tidy_patents(ragged, min_class_size=5)


def test_saved_text_is_never_a_formula(tmp_path):
    cells = ["=1+1", "+a", " @b", "-c", "plain"]
    save_table(pd.DataFrame({"=name": cells, "score": -1.5}), tmp_path / "terms.csv")
    saved = pd.read_csv(tmp_path / "terms.csv")
    assert saved["'=name"].tolist() == ["'=1+1", "'+a", "' @b", "'-c", "plain"]
    assert (saved.score == -1.5).all()


def test_a_saved_corpus_keeps_each_patents_own_label(patents, tmp_path):
    save_table(patents, tmp_path / "saved.csv")
    again = read_patents(tmp_path / "saved.csv")
    assert list(again.label) == list(patents.label) != list(patents.labels.str[0])
    assert list(again.labels.str[0]) == list(again.label)


def test_a_header_that_says_abstract_beats_a_summary():
    found = read("id,Abstract (English),Summary,ipc\n1,A door lock.,my note,E05B\n")
    assert list(found.abstract) == ["A door lock."]
    assert list(read("id,Summary,ipc\n1,A lock.,E05B\n").abstract) == ["A lock."]


@pytest.mark.parametrize("second", ["Secondary IPC", "IPC2"])
def test_further_code_columns_are_reported_and_can_be_joined(second):
    content = f"id,title,abstract,IPC,{second}\n1,Lock,It locks.,E05B,G06F\n"
    assert second in read(content).attrs["notes"][0]
    joined = read(content, code_column=["IPC", second])
    assert joined.labels[0] == ["E05B", "G06F"] and not joined.attrs["notes"]


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("E05B 47/00 (A); G06F 3/01 (B)", ["E05B 47/00", "G06F 3/01"]),
        ("E05B 47/00 (2006.01) A F", ["E05B 47/00"]),
        ("E05B 47/00 (2006.01) (F, I)", ["E05B 47/00"]),
        ("E05B 47/00 (2006.01) A61K", ["E05B 47/00", "A61K"]),
        ("E05B 47/00; A", ["E05B 47/00", "A"]),
    ],
)
def test_a_flag_is_not_a_section(cell, labels):
    assert read(f'id,title,ipc\n1,Lock,"{cell}"\n').labels[0] == labels


def test_two_exports_joined_end_to_end_gain_no_row():
    assert list(read(2 * f"\ufeff{text(PLAIN)}").id) == 2 * IDS


def test_a_design_code_does_not_block_the_cpc_column():
    found = read("id,title,ipc,cpc\n1,Chair,06-01,\n2,Lock,,E05B47/00\n")
    assert list(found.labels) == [[], ["E05B 47/00"]]


def test_tidying_takes_one_label_for_a_list_and_refuses_what_is_no_symbol(ragged):
    expected, _ = tidy_patents(ragged)
    for variant in (ragged.assign(labels=ragged.label), ragged.drop(columns="labels")):
        assert list(tidy_patents(variant)[0].labels) == list(expected.labels)
    with pytest.raises(ValueError, match="not an IPC symbol"):
        tidy_patents(ragged.assign(labels=ragged.labels.map(str)))


def test_a_carriage_return_cannot_start_a_row(tmp_path):
    save_table(pd.DataFrame({"term": ["a\r=1+1"], "score": 2}), tmp_path / "terms.csv")
    with open(tmp_path / "terms.csv", newline="") as file:
        assert list(csv.reader(file)) == [["term", "score"], ["a\r=1+1", "2"]]


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.csv.gz", "t.csv.zip"])
def test_a_saved_file_is_what_its_name_says(tmp_path, name):
    save_table(FRAME[["patent_id", "title"]], tmp_path / name)
    saved = pd.read_csv(tmp_path / name, sep="\t" if "tsv" in name else ",")
    assert saved.title.tolist() == TITLES
    with pytest.raises(ValueError, match="name it t.csv"):
        save_table(FRAME, tmp_path / "t.xlsx")
