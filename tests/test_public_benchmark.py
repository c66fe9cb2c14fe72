"""The public benchmark, on a small invented table."""

import random
from importlib.util import find_spec

import pandas as pd
import pytest
from sklearn.pipeline import Pipeline

from benchmarks import public
from hfslab import evaluate, read_documents
from hfslab.filing import filing_model

WORDS = {
    ("tool", "saw"): "blade teeth timber",
    ("tool", "drill"): "chuck bore masonry",
    ("tool", ""): "handle workshop steel",
    ("cloth", "wool"): "fleece sheep yarn",
}


@pytest.fixture
def folder(tmp_path):
    rng, noise = random.Random(0), " ".join(WORDS.values()).split()
    rows = [
        (" ".join([rng.choice(words.split()), *rng.choices(noise, k=4)]), *path, split)
        for path, words in WORDS.items()
        for split in ["train"] * 20 + ["test"] * 10
    ]
    table = pd.DataFrame(rows, columns=["text", "level1", "level2", "split"])
    table.to_parquet(tmp_path / "shop.parquet")
    table.drop(columns="split").to_csv(tmp_path / "whole.csv", index=False)
    return tmp_path


@pytest.mark.slow
def test_sharing_the_features_scores_as_the_whole_pipeline_does(folder):
    documents = read_documents(folder / "shop.parquet")
    words = public.shared(filing_model()[:-1], documents)
    figures = public.race({"ours": filing_model()[-1]}, words, documents).loc["ours"]
    whole = evaluate(Pipeline(filing_model().steps), documents, "/", split="split").scores()
    assert 0.3 < figures.exact == whole["exact"] < 1
    assert figures.hierarchical == pytest.approx(whole["hierarchical"])


@pytest.mark.slow
@pytest.mark.skipif(not (find_spec("omikuji") and find_spec("napkinxc")), reason="no bench extra")
def test_every_table_is_raced_or_its_fault_is_named(folder, monkeypatch, capsys):
    monkeypatch.setenv("HFSLAB_TABLES", str(folder))
    monkeypatch.setattr(public, "SIZES", (5,))
    public.public()
    printed = capsys.readouterr().out
    assert printed.count("±") == 2 * 10 and "5 terms, information gain" in printed
    assert "whole.csv is left out: it has no column called split" in printed
