"""Redraw the manifests exp1.csv and exp2.csv. README.md, beside this file, describes the draw.

Usage: python data/draw_corpora.py [FOLDER]
"""

import hashlib
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from hfslab import IPC, load_patents
from hfslab._files import installed_file
from hfslab.corpus import find_families
from hfslab.corpus.builtin import SOURCE
from hfslab.text import texts_of

HERE = Path(__file__).parent
SOURCE_SHA256 = "9c925a930404fd056d4e1e73810390ecdc8fe51a43c4f1359354be96cee88de7"
SEED = 0
NEAR_DUPLICATE = 0.9


def in_tree(patents: pd.DataFrame) -> pd.DataFrame:
    """The patents that have a code in the tree, labelled with the tree's subgroups."""
    spans = defaultdict(list)
    for start, end in pd.read_csv(HERE / "tree.csv", keep_default_na=False).itertuples(index=False):
        first = IPC.parse(start)
        spans[first.cut(4)].append((first, IPC.parse(end) if end else None))

    @cache
    def subgroup_of(code: str) -> str | None:
        symbol = IPC.parse(code)
        for first, end in spans.get(symbol.cut(4), ()):
            if first <= symbol and (end is None or symbol < end):
                return str(first)
        return None

    labels = [list(dict.fromkeys(filter(None, map(subgroup_of, c)))) for c in patents.labels]
    return patents.assign(labels=labels)[list(map(bool, labels))]


def shuffled(patents: pd.DataFrame) -> pd.DataFrame:
    """A random order that no library's random generator can change."""
    keys = [hashlib.sha256(f"{SEED}:{number}".encode()).hexdigest() for number in patents.id]
    return patents.iloc[np.argsort(keys)]


def without_near_duplicates(patents: pd.DataFrame) -> pd.DataFrame:
    """Drop each patent that is nearly a copy of an earlier one."""
    vectors = TfidfVectorizer(stop_words="english").fit_transform(texts_of(patents))
    keep = np.ones(len(patents), dtype=bool)
    for start in range(0, len(patents), 500):
        cosines = (vectors[start : start + 500] @ vectors[: start + 500].T).tocoo()
        close = (cosines.data >= NEAR_DUPLICATE - 1e-9) & (cosines.col < cosines.row + start)
        keep[cosines.row[close] + start] = False
    return patents[keep]


def draw(patents: pd.DataFrame, per_section: int) -> pd.DataFrame:
    """Fill the rarest subgroup first. What a subgroup cannot supply, the later ones make up."""
    candidates = defaultdict(list)
    for row, labels in enumerate(patents.labels):
        for position, label in enumerate(labels):
            candidates[label].append((position, row))
    waiting = sorted(candidates, key=lambda label: (len(candidates[label]), label))
    room = dict.fromkeys({label[0] for label in waiting}, per_section)
    label_of: dict[int, str] = {}
    for done, label in enumerate(waiting):
        share = room[label[0]] // sum(other[0] == label[0] for other in waiting[done:])
        rows = [row for _, row in sorted(candidates[label]) if row not in label_of][:share]
        label_of.update(dict.fromkeys(rows, label))
        room[label[0]] -= len(rows)
    drawn = patents.iloc[sorted(label_of)]
    labels = [label_of[row] for row in sorted(label_of)]
    columns = {"id": drawn.id, "label": labels, "labels": drawn.labels.str.join(";")}
    return pd.DataFrame(columns).assign(family=find_families(drawn))


def main(folder: Path) -> None:
    if hashlib.sha256(installed_file(*SOURCE).read_bytes()).hexdigest() != SOURCE_SHA256:
        sys.exit("the source file differs from the pinned one: install er-evaluation==2.3.0")
    everything = load_patents("all")
    labelled = shuffled(in_tree(everything))
    pool = without_near_duplicates(labelled)
    print(f"{len(everything)} patents, {len(labelled)} in the tree, {len(pool)} distinct")
    for name, per_section in {"exp1": 1200, "exp2": 4800}.items():
        draw(pool, per_section).to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HERE)
