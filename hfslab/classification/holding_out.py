"""Which training documents are set aside, to calibrate on."""

import warnings
from typing import NamedTuple

import numpy as np

from hfslab.classification.targets import Targets

#: A fifth of the documents, but seven coefficients a level need no more than 3,000.
_ONE_IN, _MOST = 5, 3000
#: Calibration keeps each document's evidence for all of a node's siblings. Under a very wide node
#: it takes fewer documents, down to 100, so as to keep to this many cells.
_MOST_CELLS, _FEWEST = 2_000_000, 100


class HeldOut(NamedTuple):
    """The documents that the trial models do not learn from, and the ones to calibrate on."""

    mask: np.ndarray
    calibrating: np.ndarray  # the rows among them that have no relative in the rest


def hold_out(
    targets: Targets, families: np.ndarray, drift: bool, rng: np.random.Generator
) -> HeldOut:
    """The last documents if there is drift, or else whole families from all over the tree."""
    n = targets.n_documents
    main = targets.main[:n]
    levels = range(1, targets.tree.depth + 1)
    cells_each = max(targets.tree.n_siblings(main, level).mean() for level in levels)
    wanted = min(n // _ONE_IN, _MOST, max(_FEWEST, int(_MOST_CELLS / cells_each)))
    held_out = _choose(wanted, main, families, drift, rng)
    if len(held_out.calibrating) < wanted // _ONE_IN:
        warnings.warn(
            "Nearly all of these documents are relatives of each other, so the probabilities were "
            "calibrated as if none were, and may be too bold. Check the column family, "
            "or the groups that were given.",
            stacklevel=3,
        )
        held_out = _choose(wanted, main, np.arange(n), drift, rng)
    return held_out._replace(mask=np.pad(held_out.mask, (0, len(targets.main) - n)))


def _choose(
    wanted: int, main: np.ndarray, families: np.ndarray, drift: bool, rng: np.random.Generator
) -> HeldOut:
    if drift:
        mask = np.arange(len(main)) >= len(main) - wanted
    else:
        mask = np.isin(families, _families_across_the_tree(wanted, main, families, rng))
    has_relative = np.isin(families, families[~mask])
    return HeldOut(mask, np.flatnonzero(mask & ~has_relative))


def _families_across_the_tree(
    wanted: int, main: np.ndarray, families: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Line the families up by class, and take them at even steps.

    A purely random draw would take more from some classes than from others. In a small corpus,
    calibration would then learn that the classes with the least training are the likeliest.
    """
    names, first_rows, sizes = np.unique(families, return_index=True, return_counts=True)
    small = np.flatnonzero(sizes <= max(wanted // 2, 1))  # no family may fill the sample
    if not (wanted and len(small)):
        return names[:0]
    shuffled = rng.permutation(small)
    in_line = shuffled[np.argsort(main[first_rows[shuffled]], kind="stable")]
    step = max(sizes[small].sum() / wanted, 2)  # and half of them, at least, stay in training
    places = np.arange(rng.uniform(0, step), len(in_line), step).astype(int)
    return names[in_line[places]]
