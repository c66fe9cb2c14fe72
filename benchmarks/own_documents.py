"""Names, promises and suspects on each table in $HFSLAB_TABLES, and the built-in model's screen.

A table is as for `public`. Its taxonomy is made of all its labels' paths.
"""

import io
import os
import tomllib
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from hfslab import evaluate, read_documents, read_taxonomy
from hfslab.corpus import families_of
from hfslab.filing import Filer, filing_model
from hfslab.hierarchy import Taxonomy

PLANTED = 0.05


def tables() -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, Taxonomy]]:
    if not (folder := os.environ.get("HFSLAB_TABLES")):
        print("Skipped: set HFSLAB_TABLES to a folder of tables, as docs/performance.md describes.")
        return
    warnings.simplefilter("ignore")
    for path in sorted(Path(folder).expanduser().glob("*.parquet")):
        documents = read_documents(path)
        paths = documents.label.drop_duplicates().rename("path").to_csv(index=False)
        taxonomy = read_taxonomy(io.BytesIO(paths.encode()), separator="/")
        train, test = (documents[documents.split == part] for part in ("train", "test"))
        yield path.stem, train.assign(family=families_of(train)), test, taxonomy


def names_and_promises() -> None:
    for name, train, test, taxonomy in tables():
        examples = test.label.map(train.label.value_counts()).fillna(0)
        for way, hierarchy in (("without names", "/"), ("with names", taxonomy)):
            filer = Filer.train(train, hierarchy, verbose=False)  # type: ignore[arg-type]
            best = filer.triage(test, 0.5, screen=False)
            right = best.symbol == test.label
            bands = pd.DataFrame({"right": right, "confidence": best.confidence})
            totals = bands.groupby((best.confidence * 10).round()).sum()
            error = (totals.right - totals.confidence).abs().sum() / len(test)
            few, none = right[examples.between(1, 4)], right[examples == 0]
            print(
                f"{name}, {way}: all {right.mean():.1%}; 1 to 4 examples {few.mean():.1%} of "
                f"{len(few)}; none {none.mean():.1%} of {len(none)}; calibration error {error:.1%}"
            )
        for precision in (0.8, 0.9, 0.95):
            filed = filer.triage(test, precision).automatic
            print(
                f"  promised {precision:.0%}: filed {filed.mean():.1%} at {right[filed].mean():.1%}"
            )


def planted_errors() -> None:
    """One label in twenty is replaced by that of another document."""
    for name, train, _, taxonomy in tables():
        rng = np.random.default_rng(0)
        others = rng.permutation(train.label.to_numpy())
        is_planted = (rng.random(len(train)) < PLANTED) & (train.label != others)
        spoilt = train.drop(columns="labels").assign(label=train.label.mask(is_planted, others))
        suspects = evaluate(filing_model(), spoilt, taxonomy).suspects(int(is_planted.sum()))
        found = is_planted[suspects.index]
        print(
            f"{name}: of {is_planted.sum()} planted, {found[:20].sum()} are among the first 20 "
            f"suspects, and {found.mean():.0%} among the first {len(found)}"
        )


def screen() -> None:
    filer = Filer.builtin()
    texts = tomllib.loads(Path(__file__).with_name("screen_texts.toml").read_text(encoding="utf-8"))
    for kind, examples in texts.items():
        unseen = examples[1::2]
        refused = sum(bool(filer.objection(text)) for text in unseen)
        print(f"{kind}: {refused} of {len(unseen)} turned away")


BENCHMARKS = [names_and_promises, planted_errors, screen]
