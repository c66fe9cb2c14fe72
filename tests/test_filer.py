import io
import json
import pickle
import sys

import numpy as np
import pandas as pd
import pytest

from hfslab.cli import main
from hfslab.filing import Filer
from hfslab.filing import filer as filer_module
from hfslab.views import filing_card

BATTERY = (
    "Lithium battery with a solid electrolyte. A secondary battery has a cathode, an anode of "
    "lithium metal, and a solid electrolyte layer that is disposed between the electrodes."
)
OUT_OF_SCOPE = {
    "": "no words",
    " 12 ... 7 ": "no words",
    "Eine Batterie umfasst ein Gehäuse, in dem mehrere Zellen angeordnet sind.": "language",
    "Sensor de control para un motor de metal con cable interior flexible": "language",
    "一种锂电池，包括正极、负极和电解质。": "language",
    "We walked down to the river after dinner, and she told me about her father.": "",
    "He said that they would not go home before it was light, and so we had to wait.": "read like",
    "a the": "no term",
}
TOPICS = {
    "cs/vision": "pixel image camera segmentation",
    "cs/language": "sentence grammar translation parser",
    "math/algebra": "ring module ideal homomorphism",
}


@pytest.fixture(scope="module")
def filer(patents):
    return Filer.train(patents[::2])


@pytest.fixture(scope="module")
def saved(filer, tmp_path_factory):
    filer.save(path := tmp_path_factory.mktemp("model") / "patents.model")
    return path


@pytest.fixture
def papers():
    rng = np.random.default_rng(0)
    rows = [
        (f"We study a {' and a '.join(rng.choice(words.split(), 3))}.", label)
        for label, words in list(TOPICS.items()) * 20
    ]
    return pd.DataFrame(rows, columns=["text", "label"])


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return main(["classify", *map(str, words)]), *capsys.readouterr()

    return run


def test_a_suggestion_has_a_title_a_confidence_and_the_texts_own_words(filer):
    found = filer.suggest(BATTERY, level=3)
    assert found["rank"].tolist() == [1, 2, 3] and found.confidence.is_monotonic_decreasing
    assert found.symbol[0] == "H01M" and "batteries" in found.title[0]
    reasons = found.reasons[0].split(", ")
    assert "battery" in reasons and all(reason in BATTERY.lower() for reason in reasons)


def test_it_backs_off_and_says_so(filer):
    path = filer.classifier.back_off(filer.vectors(BATTERY), 0.97)[0]
    best = filer.suggest(BATTERY, confidence=0.97).iloc[0]
    assert best.symbol == path[-1] and best.confidence >= 0.97
    assert best.note.startswith(f"{path[-1]}, but I cannot tell the ")
    assert filer.suggest(BATTERY, confidence=0).level.tolist() == [5, 5, 5]
    assert filer.suggest(BATTERY, confidence=1).note.item().endswith("no section is 100% likely")


@pytest.mark.parametrize(("text", "why"), OUT_OF_SCOPE.items())
def test_a_text_out_of_scope_gets_no_symbol(filer, text, why):
    answer = filer.suggest([BATTERY, text], 1, level=5).iloc[1]
    assert answer.symbol == "" and answer.note.startswith("I cannot tell") and why in answer.note


def test_patents_and_keywords_are_in_scope(filer, patents):
    assert sum(bool(filer.objection(text)) for text in patents.abstract[1::8]) <= 2
    assert not filer.objection("lithium anode")


def test_the_screen_can_be_lifted(run, saved):
    text = "My battery keeps dying, and I am so tired of it."
    assert run(text, "--model", saved, "--level", 3)[1].startswith("I cannot tell")
    assert run(text, "--model", saved, "--level", 3, "--no-screen")[1].startswith("H01M")


def test_line_breaks_and_capitals_change_nothing(filer):
    pasted = "\ufeff  " + BATTERY.upper().replace(" WITH ", "\r\nWITH ").replace(". ", ".\n\n")
    pd.testing.assert_frame_equal(filer.suggest(pasted), filer.suggest(BATTERY))


def test_the_card_lights_the_sure_path_and_escapes_the_text(filer):
    card = filing_card(filer, f"{BATTERY} <script>", 0.9)
    [path] = filer.classifier.back_off(filer.vectors(f"{BATTERY} <script>"), 0.9)
    assert card.count("font-weight:600") == 2 * len(path) and f"What spoke for {path[-1]}" in card
    assert "<script>" not in card and "I cannot tell" in filing_card(filer, "")


def test_a_cpc_subgroup_is_described_by_the_class_above(filer):
    _, title = filer.describe(("H", "H01", "H01L", "H01L 27", "H01L 27/14601"))
    assert title.startswith("(Not in the 2020 IPC.) Under H01L 27: Devices")


@pytest.mark.parametrize("n_neighbors", [0, 5])
def test_a_saved_model_gives_the_same_answers(papers, tmp_path, n_neighbors):
    filer = Filer.train(papers, "/", n_neighbors=n_neighbors)
    filer.save(tmp_path / "model")
    texts = [*TOPICS.values(), *OUT_OF_SCOPE]
    found = Filer.load(tmp_path / "model").suggest(texts, 1)
    pd.testing.assert_frame_equal(found, filer.suggest(texts, 1))
    assert found.symbol[:3].tolist() == list(TOPICS)


class Mark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_damaged_and_foreign_files_are_refused_and_no_code_runs(saved, tmp_path):
    whole, path, mark = saved.read_bytes(), tmp_path / "bad.npz", Mark(tmp_path / "ran")
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for content in (b"", b"id,text\n", whole[:middle], flipped, pickle.dumps(mark)):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="bad.npz is damaged"):
            Filer.load(path)
    with np.load(saved) as file:
        arrays = dict(file)
    for change in (
        {"header": np.array([mark])},
        {"weights.indices": arrays["weights.indices"].astype(int) + 10**6},
        {"sizes": arrays["sizes"][1:]},
        {"calibration": arrays["calibration"][1:]},
        {"intercepts": arrays["intercepts"] * np.nan},
    ):
        np.savez(path, **{**arrays, **change})
        with pytest.raises(ValueError, match="bad.npz is damaged"):
            Filer.load(path)
    assert not mark.path.exists()


def test_another_version_is_named(tmp_path):
    header = json.dumps({"format": "hfslab model", "version": 99}).encode()
    np.savez(tmp_path / "new.npz", header=np.frombuffer(header, np.uint8))
    with pytest.raises(ValueError, match="format 99, and this hfslab reads formats 1 to 2"):
        Filer.load(tmp_path / "new.npz")


def test_the_builtin_model_is_trained_once_and_again_if_damaged(run, few, monkeypatch, tmp_path):
    loads = []
    monkeypatch.setenv("HFSLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(filer_module, "load_patents", lambda name: loads.append(name) or few)
    first = run(BATTERY)[:2]
    assert first[0] == 0 and run(BATTERY)[:2] == first and loads == ["all"]
    [cached] = tmp_path.glob("filer-*")
    cached.write_bytes(cached.read_bytes()[:-99])
    assert run(BATTERY)[:2] == first and loads == ["all", "all"]


def test_a_text_comes_as_one_argument_as_words_or_on_standard_input(run, saved):
    status, out, err = run(BATTERY, "--model", saved, "--level", 3)
    assert (status, err) == (0, "") and out.startswith("H01M") and "because of: " in out
    assert run(*BATTERY.split(), "--model", saved, "--level", 3)[1] == out
    assert run("--model", saved, "--level", 3, stdin=BATTERY.encode())[1] == out
    assert run("--model", saved)[1] == "I cannot tell: the text has no words.\n"


def test_an_export_without_codes_gets_rows_for_every_patent(run, saved):
    new = {"id": ["=A1", "B2"], "title": ["Battery", "Zelle"], "abstract": [BATTERY, "Ein Gehäuse"]}
    pd.DataFrame(new).to_csv("new.csv", index=False)
    assert run("new.csv", "--model", saved, "-n", 2, "--csv", "out.csv")[0] == 0
    out = pd.read_csv("out.csv")
    assert out.id.tolist() == ["'=A1", "'=A1", "B2"] and out.note[2].startswith("I cannot tell")
    assert "B2  Zelle. Ein Gehäuse\nI cannot tell" in run("new.csv", "--model", saved)[1]


def test_training_on_documents_and_using_the_saved_model(run, papers):
    papers.to_csv("papers.csv", index=False)
    papers[["text"]][:3].to_csv("new.csv", index=False)
    assert run("--train", "papers.csv", "--hierarchy", "/", "--save-model", "m.npz")[:2] == (0, "")
    assert run("new.csv", "--model", "m.npz", "-n", 1, "--csv", "out.csv")[0] == 0
    assert pd.read_csv("out.csv").symbol.tolist() == list(TOPICS)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.csv", "missing.csv"),
        ("a.csv a.csv", "a.csv is a file: give one file"),
        ("abstract.txt", "hfslab classify < abstract.txt"),
        ("lamp --confidence 80", "from 0 to 1"),
        ("lamp -n 0", "-n is 0"),
        ("lamp --level 6", "--level is 6"),
        ("lamp --hierarchy /", "add --train"),
        ("lamp --model a.csv", "a.csv is damaged, or is not a model"),
        ("a.csv --csv a.csv", "would overwrite a.csv"),
        ("--train a.csv --save-model a.csv", "would overwrite a.csv"),
        ("--save-model no/model", "no folder no"),
        ("lamp --train a.csv", "one label"),
    ],
)
def test_bad_input_is_refused_before_the_long_training(run, tmp_path, monkeypatch, words, message):
    monkeypatch.delattr(Filer, "builtin")
    (tmp_path / "a.csv").write_text("title,abstract,ipc\nLamp,A lamp folds.,F21S 6/00\n")
    (tmp_path / "abstract.txt").write_text(BATTERY)
    status, out, err = run(*words.split())
    assert (status, out) == (2, "") and message in err.splitlines()[-1]
