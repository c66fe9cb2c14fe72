"""From a table and a taxonomy to a saved model with a promise, and the audit."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from hfslab import Explorer, GreedySelector, evaluate, read_documents, read_taxonomy
from hfslab.cli import main
from hfslab.filing import Filer, filing_model
from hfslab.filing.promise import promise_from
from hfslab.filing.vocabulary import learn_words

CLASSES = """id,parent,name,description
P,,Pets,
P1,P,Cats,
P2,P,Dogs,
P3,P,Parrots,cage perch
T,,<b>Tools</b>,
T1,T,Saws,
T11,T1,Fret saws,
"""
WORDS = {
    "P1": "pet fur litter whisker purr",
    "P2": "pet fur leash bark kennel",
    "T1": "steel blade timber tooth handle",
}


def documents(n, seed=0):
    rng = np.random.default_rng(seed)
    labels = [list(WORDS)[row % 3] for row in range(n)]
    texts = [
        " ".join([*rng.choice(WORDS[label].split(), 3), f"w{row}x"])
        for row, label in enumerate(labels)
    ]
    return pd.DataFrame({"text": texts, "label": labels, "family": range(n)})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "classes.csv").write_text(CLASSES)
    return folder


@pytest.fixture(scope="module")
def taxonomy(folder):
    return read_taxonomy(folder / "classes.csv")


@pytest.fixture(scope="module")
def filer(taxonomy):
    return Filer.train(documents(240), taxonomy)


def test_a_class_with_no_example_is_found_by_its_name_also_after_saving(filer, folder):
    filer.save(folder / "model.npz")
    loaded, texts = Filer.load(folder / "model.npz"), ["a perch for parrots", "pet fur"]
    found = loaded.suggest(texts, level=2, screen=False)
    assert (found.symbol[0], found.title[0]) == ("P3", "Parrots")
    pd.testing.assert_frame_equal(found, filer.suggest(texts, level=2, screen=False))
    assert loaded.promise(0.9) == filer.promise(0.9) and loaded.similar("parrots").empty
    assert loaded.classifier.classes_.tolist() == [
        "P1",
        "P2",
        "P3",
        "T1",
    ]  # no finer than the labels


def test_a_class_is_spelt_as_the_table_spells_its_labels(taxonomy):
    table = documents(30)
    by_name = Filer.train(table.assign(label=table.label.map(taxonomy.title)), taxonomy)
    texts = ["parrots", "litter"]
    assert by_name.suggest(texts, 1, level=2, screen=False).symbol.tolist() == ["Parrots", "Cats"]
    assert by_name.suggest(texts, 1, level=1, screen=False).symbol.tolist() == ["Pets", "Pets"]


def test_even_a_further_label_must_be_in_the_taxonomy(taxonomy):
    table = documents(30).assign(labels=lambda rows: [[label, "P9"] for label in rows.label])
    for use in (
        lambda: Filer.train(table, taxonomy),
        lambda: evaluate(filing_model(), table, taxonomy),
    ):
        with pytest.raises(ValueError, match="'P9' is not in the taxonomy"):
            use()


def test_reasons_tell_rivals_apart(filer):
    found = filer.suggest("pet fur litter whisker leash", 2, level=2, screen=False)
    cats, dogs = (set(reasons.split(", ")) for reasons in found.reasons)
    assert {"litter", "whisker"} <= cats and "leash" in dogs and not cats & dogs


def test_triage_files_what_is_sure_and_nothing_that_it_cannot_read(filer):
    texts = pd.Series(["litter whisker purr", "", "zebra"], index=list("acd"))
    filed = filer.triage(texts, precision=0.95)
    assert list(filed.columns) == ["symbol", "title", "confidence", "automatic"]
    assert filed.automatic.to_dict() == {"a": True, "c": False, "d": False}
    assert filer.triage(texts, 0.95, level=1).symbol["a"] == "P"
    with pytest.raises(ValueError, match="between 0 and 1"):
        filer.triage(texts, 90)


def test_with_too_little_data_nothing_is_filed_and_copies_are_no_more_data(taxonomy):
    for table in (documents(3), documents(18), pd.concat([documents(18)] * 20)):
        with pytest.warns(UserWarning, match="Nothing can be filed.*needs"):
            assert not Filer.train(table, taxonomy).triage("litter purr").automatic.any()


@pytest.mark.parametrize("n", [100, 1000])
@pytest.mark.parametrize(
    "truth", [lambda c: c, lambda c: 0 * c + 0.895], ids=["calibrated", "just short"]
)
def test_a_promise_is_false_no_more_than_one_time_in_twenty(n, truth):
    rng, everyone, broken, made = np.random.default_rng(0), np.linspace(0.6, 1, 2000), 0, 0
    for _ in range(200):
        confidence = rng.uniform(0.6, 1, n)
        right = rng.random(n) < truth(confidence)
        # Each answer comes three times, as in a family.
        promise = promise_from(
            *(np.tile(part, 3) for part in (confidence, right, np.arange(n))), 0.9
        )
        if promise.share:
            made += 1
            broken += truth(everyone[everyone >= promise.threshold]).mean() < 0.9
    assert broken <= 10 and (made > 150) == (n == 1000 and truth(1) == 1)


@pytest.mark.parametrize("large", [[50] * 10, [100] * 3, [20] * 40])
def test_large_families_that_are_wrong_together_seldom_fool_a_promise(large):
    rng, families = np.random.default_rng(0), np.repeat(np.arange(len(large)), large)
    # With 95% of 1,000 lone documents right, the truth over all documents is 89.5%.
    chance = (0.895 * (1000 + len(families)) - 950) / len(families)
    made = 0
    for _ in range(200):
        right = np.append((rng.random(len(large)) < chance)[families], rng.random(1000) < 0.95)
        confidence, everyone = rng.uniform(0.6, 1, len(right)), np.append(families, range(99, 1099))
        made += promise_from(confidence, right, everyone, 0.9).share > 0
    assert made <= 20


def test_sure_answers_do_not_carry_a_toss_up():
    confidence, right = np.repeat([0.99, 0.4], [990, 10]), np.arange(1000) < 990
    promise = promise_from(confidence, right, np.arange(1000), 0.9)
    assert (promise.threshold, promise.share) == (0.5, 0.99)


def test_the_estimate_of_the_data_needed_is_enough():
    def promise(times):
        right = np.tile(np.arange(20) > 0, times)
        return promise_from(np.ones(len(right)), right, np.arange(len(right)), 0.9)

    times = float(promise(1).advice.split("about ")[1].split()[0])
    assert promise(int(np.ceil(times))).share == 1 and not promise(int(times / 2)).share


@pytest.mark.parametrize("model", [filing_model(), make_pipeline(TfidfVectorizer(), LinearSVC())])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_suspects_are_the_wrong_labels_under_the_tables_own_index(model, taxonomy):
    table = documents(90).set_axis(range(1000, 910, -1))
    table.loc[[998, 950], "label"] = "P1"
    table.loc[1000, "label"] = None
    table.loc[999, "label"] = "P3"  # its only example, which no fold could have learnt
    suspects = evaluate(model, table, taxonomy).suspects(2)
    assert set(suspects.index) == {998, 950} and set(suspects.suggested) == {"T1"}
    assert set(suspects.id) == {3, 51} and suspects.text.equals(table.text[suspects.index])


def test_three_commands_lead_from_a_table_to_filed_documents(folder, monkeypatch, capsys):
    def run(line):
        return main(line.split())

    monkeypatch.chdir(folder)
    table = documents(240)
    table.loc[2, ["text", "label"]] = "<script>alert(1)</script> steel blade timber", "P1"
    table.to_csv("mine.csv", index=False)
    documents(9, 1)[["text"]].to_csv("new.csv", index=False)
    assert run("audit mine.csv --taxonomy classes.csv --to report.html") == 0
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 2 and "P3 Parrots" in page and "&lt;b&gt;Tools" in page
    assert "<script" not in page and "http" not in page.replace("http-equiv", "")
    cats = page.partition("P1 Cats</b>")[2].partition("</div>")[0]
    assert "litter" in cats and "leash" not in cats

    assert run("classify --train mine.csv --taxonomy classes.csv --save-model m.npz") == 0
    assert run("classify new.csv --model m.npz --precision 0.9 --csv filed.csv") == 0
    filed = pd.read_csv("filed.csv")
    assert filed.automatic.any() and (filed.symbol == documents(9).label)[filed.automatic].all()
    assert "only for new texts like the old" in capsys.readouterr().err
    assert run("audit mine.csv --taxonomy classes.csv --to mine.csv") == 2
    assert run("select mine.csv --taxonomy classes.csv --strategy greedy -k 3") == 0


def test_a_model_reads_new_texts_from_the_column_that_it_learnt_from(folder, monkeypatch, taxonomy):
    monkeypatch.chdir(folder)
    table = documents(90)[["text", "label"]]
    table.to_csv("plain.csv", index=False)
    desk = table.rename(columns={"text": "message"}).assign(description="steel blade timber tooth")
    desk.to_csv("desk.csv", index=False)
    training = "classify --train desk.csv --text-column message --taxonomy classes.csv"
    assert main([*training.split(), "--save-model", "desk.npz"]) == 0
    for name in ("desk.csv", "plain.csv"):
        assert main(f"classify {name} --model desk.npz --precision 0.6 --csv out.csv".split()) == 0
        filed = pd.read_csv("out.csv")
        assert (filed.symbol == table.label).mean() > 0.8
        assert filed.text[0] == table.text[0][:70]
    filer = Filer.load("desk.npz")
    with pytest.raises(ValueError, match=r"text_column=\['message'\]"):
        filer.suggest(read_documents("desk.csv"))
    assert len(filer.triage(read_documents("desk.csv", text_column="description"), 0.6)) == 90
    plain = Filer.train(read_documents("plain.csv", text_column="text"), taxonomy)
    assert len(plain.suggest(read_documents("plain.csv"), n=1)) == 90


def test_the_explorer_offers_the_greedy_selector(few):
    explorer = Explorer(few, k=20)
    before = explorer.result
    explorer.strategy.value = "greedy"
    names = {"patents": few}
    exec(explorer.code, names)
    assert (
        isinstance(explorer.selector, GreedySelector)
        and names["result"] == explorer.result != before
    )


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_one_reading_counts_what_a_later_one_would(language):
    texts = [
        "Die Gärten. Hafenstadt und Gärten, 电池充电器",
        "Solid anodes. The solid anode 电池",
        "",
    ] * 3
    words, vectors = learn_words(texts, True, language)
    assert np.allclose(vectors.toarray(), words.vectors(texts).toarray()) and " " in "".join(
        words.terms
    )
