"""Each service's headers and spelling, on invented samples and on symbols drawn from the IPC."""

import io
import random
import warnings

import pandas as pd
import pytest

from hfslab import IPC, read_patents
from hfslab.exports.cells import read_codes
from hfslab.exports.services import SERVICES
from hfslab.hierarchy.titles import _titles

KITE = ["A63H 27/08", "G11B 5/012"]
#: One patent, as each service would write it.
SAMPLES = {
    "Lens": "Lens ID,Display Key,Title,Abstract,IPCR Classifications\n"
    "0-1,XX1,Kite,A reel.,A63H27/08;;G11B5/012",
    "Patentscope": "Application Id,Publication Number,Title,Abstract,I P C\n"
    "XX1,77,Kite,<p>A reel.</p>,A63H 27/8 A;G11B 5/012 B",
    "Espacenet": "Title;Abstract;Publication number;IPC\n"
    'Kite;A reel.;"XX1\nXX2";"A63H27/08\nG11B5/012"',
    "Classic Espacenet": "Title,Abstract,Publication number,International classification,"
    "Cooperative Patent Classification\nKite,Abstract of XX1000001 (A1) A reel.,XX1; XX2,"
    "A63H27/08; G11B5/012; (IPC1-7): A63H27/08,A63H27/002",
    "Derwent Innovation": "Publication Number,Title,Abstract,IPC - Current,IPC Subclass\n"
    "XX1,Kite,A reel.,A63H002708 (IPC 1-7) | G11B0005012,A63H | G11B",
    "Orbit": "Publication numbers,TITLES,ABSTRACTS,CPC\n"
    'XX1,(XX1000001) Kite,"(XX1000001)\nA reel.","A63H-027/08\nG11B-005/01/2"',
    "PatSnap": "序号,公开(公告)号,标题,标题(译)(English),摘要(译)(English),IPC分类号,IPC主分类号\n"
    "1,XX1,风筝,Kite,A reel.,A63H27/08 | G11B5/012,A63H27/08",
    "PatentsView": "patent_id\tpatent_title\tpatent_abstract\tipc_sequence\tsection\tipc_class\t"
    "subclass\tmain_group\tsubgroup\nXX1\tKite\tA reel.\t1\tG\t11\tB\t5\t012\n"
    "XX1\tKite\tA reel.\t0\tA\t63\tH\t27\t08",
    "PATSTAT": "appln_id;appln_title;appln_abstract;ipc_class_symbol\n"
    "XX1;Kite;A reel.;A63H  27/08\nXX1;Kite;A reel.;G11B   5/012\nXX1;Kite;A reel.;G11B   5/012",
    "Any table": "id,title,abstract,Label,Int. Cl.\nXX1,Kite,A reel.,B,A63H 2708;G11B  5012",
    "Derwent's tags": "PN\tTI\tAB\tIP\nXX1; XX2\tKite\tA reel.\tA63H-027/08; G11B-005/012",
}


def read(content):
    with warnings.catch_warnings(action="ignore"):
        return read_patents(io.BytesIO(content.encode()))


@pytest.mark.parametrize("name", [service.name for service in SERVICES])
def test_every_service_has_a_sample_that_reads_right(name):
    assert read(SAMPLES[name]).values.tolist() == [["XX1", "Kite", "A reel.", KITE[0], KITE]]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["E05D  312", "A47D  900;A47C 1912"], [["E05D 3/12"], ["A47D 9/00", "A47C 19/12"]]),
        (["E05D 312", "A47C 1912", "A61K 31425"], [["E05D 3/12"], ["A47C 19/12"], ["A61K 31/425"]]),
        (["C07D 277", "A61K 31"], [["C07D 277"], ["A61K 31"]]),
        # F24J has been withdrawn, so only the rest of the column can vouch for it.
        (["G06K0019077", "F24J000210 | G06F"], [["G06K 19/077"], ["F24J 2/10", "G06F"]]),
        (["C07D27720 | A61K031425", "A61K9/20"], [["C07D 277/20", "A61K 31/425"], ["A61K 9/20"]]),
        (["G06F-003/01/3", "G02B-027/01/72"], [["G06F 3/013"], ["G02B 27/0172"]]),
        (["A21D 13/0;A21D 15/2", "A23L 3/36"], [["A21D 13/00", "A21D 15/02"], ["A23L 3/36"]]),
        (["H01L 27/18; A", "G06F 3/01; B"], [["H01L 27/18"], ["G06F 3/01"]]),
    ],
)
def test_a_spelling_is_settled_for_the_column(cells, labels):
    patents = read("title,ipc\n" + "".join(f"Kite {i},{cell}\n" for i, cell in enumerate(cells)))
    assert patents.labels.tolist() == labels


def test_an_inference_is_noted_and_a_guess_is_not_made():
    notes = read("id,title,abstract,ipc\n1,Bun,A bun.,A21D 15/2; E05D 9912\n").attrs["notes"]
    assert "'E05D 9912'" in notes[0] and "'A21D 15/2' is read as A21D 15/02" in notes[1]


@pytest.mark.parametrize(
    "cell",
    [
        "H01L 27/18 (2006.01), A",
        "H01L 27/18 (2006.01); A",
        "H01L 27/18 A",
        "H01L 27/18 | B",
        "H01L 27/18 [A]",
        "H01L 27/18 (2006.01)i",
        "H01L 27/18 20060101 A I",
        "H01L  27/18       20060101A I20051008RMEP",
        "A H01L 27/18",
        "7H 01L 27/18 A",
    ],
)
def test_a_flag_is_dropped_wherever_it_stands(cell):
    assert read_codes(cell) == (["H01L 27/18"], [])


SPELLERS = {
    "canonical": lambda s: str(s),
    "tight": lambda s: f"{s.stem}{s.group}/{s.subgroup}".lower(),
    "versioned": lambda s: f"{s} (2006.01) A",
    "WIPO": lambda s: f"{s.stem}{s.group:04}{s.subgroup:0<6}",
    "PATSTAT": lambda s: f"{s.stem}{s.group:4}/{s.subgroup}",
    "Derwent's tags": lambda s: f"{s.stem}-{s.group:03}/{s.subgroup}",
    "Orbit": lambda s: f"{s.stem}-{s.group:03}/{s.subgroup[:2]}/{s.subgroup[2:]}".rstrip("/"),
    "older Patentscope": lambda s: str(s).replace("/0", "/") if len(s.subgroup) == 2 else str(s),
    "Derwent Innovation": lambda s: f"{s.stem}{s.group:04}{s.subgroup}",
    "three digits": lambda s: f"{s.stem}{s.group:03}{s.subgroup}",
    "fixed width": lambda s: f"{s.stem}{s.group:3}{s.subgroup}",
    "squeezed": lambda s: " ".join(f"{s.stem}{s.group:3}{s.subgroup}".split()),
}


@pytest.fixture(scope="module")
def symbols():
    return [symbol for symbol in _titles() if len(symbol) == 14]


def lay_out(cells, rng):
    """A file of these patents' codes, in a cell, a row or a column for each."""
    layout, joiner = rng.choice("crw"), rng.choice(["; ", ";;", " | ", "\n", ", "])
    rows = []
    for number, codes in enumerate(cells):
        ends = {"c": [[joiner.join(codes)]], "r": [[code] for code in codes], "w": [codes]}[layout]
        rows += [[f"XX{number}", f"Kite {number}", *end] for end in ends]
    table = pd.DataFrame(map(dict, map(enumerate, rows)))
    header = ["id", "title", "IPC"] + [""] * (table.shape[1] - 3)
    return table.to_csv(index=False, header=header, sep=rng.choice(",;\t"))


@pytest.mark.parametrize("spelling", SPELLERS)
def test_any_symbol_comes_back_as_itself_or_is_reported(spelling, symbols):
    rng, drawn, returned = random.Random(spelling), 0, 0
    for size in [1] * 12 + [2, 3, 5, 60]:
        truth = [list(map(IPC.parse, rng.sample(symbols, rng.randint(1, 3)))) for _ in range(size)]
        content = lay_out([list(map(SPELLERS[spelling], row)) for row in truth], rng)
        drawn += sum(map(len, truth))
        try:
            patents = read(content)
        except ValueError as error:
            assert "no codes" in str(error)
            continue
        for labels, row in zip(patents.labels, truth, strict=True):
            assert labels == [str(symbol) for symbol in row if str(symbol) in labels], content
            assert len(labels) == len(row) or "could not be read" in str(patents.attrs["notes"])
        returned += patents.labels.map(len).sum()
    assert returned > 0.9 * drawn  # reporting everything would be safe, and useless
