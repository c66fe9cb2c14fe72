"""The reader joins no rows and invents no symbol on a guess, and its notes give usable advice."""

import io
import random
import warnings

import pandas as pd
import pytest

from hfslab import IPC, read_documents, read_patents, tidy_patents
from hfslab.exports.cells import read_codes
from hfslab.exports.codes import read_column
from hfslab.hierarchy.titles import _titles

KITE, PEG, REEL = "A63H 27/08", "E04H 15/62", "B65H 75/30"


def read(content, reader=read_patents, **options):
    content = content.encode() if isinstance(content, str) else content
    with warnings.catch_warnings(action="ignore"):
        return reader(io.BytesIO(content), **options)


def notes(table):
    return " ".join(table.attrs["notes"])


@pytest.mark.parametrize(
    "number",
    [
        "XX700000{}A1",
        "XX 2099/000000{} A1",
        "XX-700000{}-B2",
        "WO/2099/00000{}",
        "特開2099-00000{}",
    ],
)
@pytest.mark.parametrize("untitled", ["", "Kein Titel verfügbar"])
def test_publication_numbers_are_ids_under_any_header(number, untitled):
    ids = [number.format(n) for n in (1, 2, 3)]
    patents = read(
        "Lfd.;Priorität;Titel;Schrift;IPC\n"
        f"1;XX9000001;Kite;{ids[0]};{KITE}\n"
        f"2;XX9000001;{untitled};{ids[1]};{PEG}\n"
        f"3;XX9000002;{untitled};{ids[2]};\n"
    )
    assert patents.id.tolist() == ids and patents.labels.tolist() == [[KITE], [PEG], []]
    assert "'Schrift'" in notes(patents)


@pytest.mark.parametrize(
    "content",
    [
        "title,ipc\nKite,{}\n,{}\n",
        "Nummer,title,ipc\n9900001,Kite,{}\n9900002,,{}\n",
        "id,Schrift,title,ipc\n1,XX7000001A,Kite,{}\n,XX7000002A,,{}\n",
        "id,Schrift,title,ipc\n1,XX7000001A,Kite,{}\n1,XX7000002A,,{}\n",
        "id,Schrift,title,ipc\n1,XX7000001A,Kite,{}\n1,XX7000002A,Kite,{}\n",
        "Application Id,Publication Number,title,ipc\nX1,7000001,Kite,{}\nX1,7000002,Kite,{}\n",
        "id,date,title,ipc\n1,2099-01-01,Kite,{}\n,2099-02-02,,{}\n",
        "id,title,ipc\nn/a,Kite,{}\nn/a,,{}\n",
        "id,title,ipc\n1.02E+12,Kite,{}\n1.02E+12,,{}\n",
    ],
)
def test_rows_stay_apart_without_evidence(content):
    assert read(content.format(KITE, PEG)).labels.tolist() == [[KITE], [PEG]]


@pytest.mark.parametrize("second", ["XX7000001A,Kite,{},", "XX7000001A,,{},", ",,{},B65H 75/34"])
def test_numbers_under_an_unknown_header_are_evidence(second):
    patents = read(f"Schrift,title,ipc,cpc\nXX7000001A,Kite,{KITE},\n{second.format(REEL)}\n")
    assert patents.labels.tolist() == [[KITE, REEL]]


@pytest.mark.parametrize(
    ("summary", "full"),
    [
        ("Main class", "CPC"),
        ("Main CPC", "CPC list"),
        ("Main class", "Classes"),
        ("Main IPC", "Classes"),
        ("IPC", "All IPC"),
        ("Classification", "IPC분류"),
    ],
)
@pytest.mark.parametrize("cells", [["A63H 27/00", PEG, "F21S 2/00"], ["A63H;B65H", "E04H", "B65H"]])
def test_the_full_list_wins_over_a_column_that_sums_it_up(summary, full, cells):
    lists = [[KITE, REEL], [PEG], [REEL, PEG]]
    table = pd.DataFrame({"title": list("abc"), summary: cells, full: map(";".join, lists)})
    assert read(table.to_csv(index=False)).labels.tolist() == lists


@pytest.mark.parametrize("header", ["CPC", "Cited classes"])
def test_a_longer_list_of_other_codes_does_not_win_over_the_ipc(header):
    patents = read(f"title,IPC,{header}\nKite,{KITE},{KITE};{REEL}\n")
    assert patents.labels[0] == [KITE] and header in notes(patents)


def test_of_two_unknown_headers_the_one_without_cpc_symbols_wins():
    assert read(f"title,Eins,Zwei\nKite,{PEG};Y02B 40/00,{KITE};{REEL}\n").label[0] == KITE


@pytest.mark.parametrize(
    ("cell", "symbols"),
    [
        ("G05D1/02@W,G05D1/02@Z", ["G05D 1/02"]),
        ("G05D1/02,501", ["G05D 1/02"]),
        ("B65G1/00,501@C,G05D1/43,G05D105:20", ["B65G 1/00", "G05D 1/43", "G05D 105/20"]),
        ("H01L 21/30 502R; Ｇ０５Ｄ　１／０２　Ｗ", ["H01L 21/30", "G05D 1/02"]),
        ("G06F17/30W1F G06F3/01", ["G06F 17/30", "G06F 3/01"]),
        ("G06F-003/0488/6\nH04N-005/232/93", ["G06F 3/04886", "H04N 5/23293"]),
    ],
)
def test_a_symbol_with_a_national_tail_is_that_symbol(cell, symbols):
    assert read_codes(cell) == (symbols, [])


def test_a_tail_does_not_swallow_the_next_code():
    assert read_codes("C07D 277/20, 417/14") == (["C07D 277/20"], ["417/14"])
    assert read_codes("C07D 277/20 A61K") == (["C07D 277/20", "A61K"], [])


@pytest.mark.parametrize("odd_ones", [1, 2, 5, 30, 100])
@pytest.mark.parametrize(("usual", "odd"), [(3, 4), (4, 3)])
def test_mixed_widths_are_read_or_reported_and_never_invented(usual, odd, odd_ones):
    listed = [symbol for symbol in _titles() if len(symbol) == 14]
    truth = list(map(IPC.parse, random.Random(odd_ones).sample(listed, 200)))
    widths = [odd] * odd_ones + [usual] * (200 - odd_ones)
    cells = [f"{s.stem}{s.group:0{w}}{s.subgroup}" for s, w in zip(truth, widths, strict=True)]
    codes = read_column(cells)
    for symbol, found, unread in zip(truth, codes.symbols, codes.unread, strict=True):
        assert found == [str(symbol)] or unread and not found
    assert sum(map(len, codes.symbols)) > 190


def test_one_code_of_another_width_is_reported_and_two_are_read():
    usual = [f"C07D277{subgroup}" for subgroup in range(20, 50, 2)]
    assert read_column([*usual, "C12N001509"]).unread[-1] == ["C12N001509"]
    both = read_column([*usual, "C12N001509;G01N003353"])
    assert both.symbols[-1] == ["C12N 15/09", "G01N 33/53"]


def test_an_inferred_symbol_that_the_ipc_lacks_is_named():
    assert "IPC (such as 'F24J 2/10')" in read_column(["G06K0019077", "F24J000210"]).notes[-1]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("명칭,분류,번호,,", {"title_column": "명칭", "code_column": "분류"}),
        ("명칭,분류,,,", {"title_column": "명칭"}),
        ("명칭,,,,", {"title_column": "명칭"}),
        ("title,,,,", {}),
    ],
)
def test_a_header_with_blank_cells_is_a_header(header, names):
    patents = read(f"{header}\nKite,{KITE},1,x,y\nPeg,{PEG},2,x,y\n", **names)
    assert patents.title.tolist() == ["Kite", "Peg"] and patents.label.tolist() == [KITE, PEG]


def test_a_strange_header_with_blank_cells_is_asked_for_its_names():
    with pytest.raises(ValueError, match="name the text column.*'명칭', '분류'"):
        read(f"명칭,분류,,,\nKite,{KITE},1,x,y\nPeg,{PEG},2,x,y\n")


@pytest.mark.parametrize(
    "content",
    [
        "submitter,text,categories\nuser1,We count knots.,math.GT\n",
        'text,category\nA pan.,"[""Home >> Pots, Pans & Kettles >> Pans""]"\n',
        'text,category\nA pan.,"Home > Pots, Pans"\nA lead.,Pets > Leads\n',
        "text,category\nA pan.,Home &amp; Kitchen\n",
    ],
)
def test_no_note_gives_advice_that_would_harm(content):
    documents = read(content, read_documents)
    assert len(documents.labels[0]) == 1 and not notes(documents)


def test_paths_with_arrows_part_where_a_new_one_starts():
    content = 'text,category\nA bowl.,"Home > Bowls, Pets > Bowls"\nA lead.,Pets > Leads\n'
    assert read(content, read_documents).labels[0] == ["Home > Bowls", "Pets > Bowls"]


@pytest.mark.parametrize(
    "content", ["title,abstract,area\nKnots,We count.,math.GT\n", "text,code\nPonies,010121\n"]
)
def test_a_table_of_other_labels_is_told_of_hierarchy(content):
    with pytest.raises(ValueError, match="--hierarchy") as caught:
        read(content)
    assert "Export again" not in str(caught.value)


def test_patents_without_codes_are_told_to_export_again():
    with pytest.raises(ValueError, match="Export again with the IPC"):
        read("Schrift,title\nXX7000001A,Kite\n")


def test_a_benchmark_keeps_its_levels_and_its_split():
    table = pd.DataFrame(
        {
            "text": ["Oaks grow.", "Stars shine."],
            "level2": ["trees", None],
            "level1": ["life", "space"],
            "split": ["train", "test"],
        }
    )
    documents = read(table.to_parquet(), read_documents)
    assert documents.label.tolist() == ["life/trees", "space"] and not notes(documents)
    assert documents.split.tolist() == ["train", "test"]


def test_levels_that_give_way_to_a_label_column_are_named():
    documents = read("text,label,level1,level2\nOaks grow.,7,life,trees\n", read_documents)
    assert documents.label[0] == "7" and "not 'level1', 'level2'" in notes(documents)


def test_a_level_called_family_is_no_family_of_documents():
    content = "text,order,family\nIt purrs.,Carnivora,Felidae\n"
    assert "family" not in read(content, read_documents, level_columns=["order", "family"])


def test_codes_of_digits_keep_their_zeros_and_are_cut_by_width():
    content = 'code,description\n010121,Ponies\n"[090111, 090210]",Coffee and tea\n'
    documents = read(content, read_documents)
    assert documents.labels.tolist() == [["010121"], ["090111", "090210"]]
    for widths in ("2,4,6", (2, 4, 6)):
        tidy, report = tidy_patents(documents, level=2, hierarchy=widths)
        assert tidy.labels.tolist() == [["0101"], ["0901", "0902"]] and "documents" in report[-1]
