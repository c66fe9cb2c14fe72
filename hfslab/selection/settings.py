"""The eleven settings of the paper's Table 2."""

from collections.abc import Sequence
from typing import TypedDict


class Setting(TypedDict):
    """Keyword arguments of `HierarchicalSelector`."""

    strategy: str
    weights: dict[int, float]


def table_2(depth: int = 5) -> dict[str, Setting]:
    """Each setting as keyword arguments of `HierarchicalSelector`.

    The paper has five levels. For any other `depth` each setting keeps its shape, in our reading.

    >>> table_2()["P-5"]
    {'strategy': 'proportional', 'weights': {5: 400, 4: 300, 3: 300}}
    """
    levels = range(depth, 0, -1)
    # The paper's own rounding of 5:4:3:2:1, which it doubles for its larger corpus.
    sloping = [333, 267, 200, 133, 67] if depth == 5 else list(levels)
    halving = [0.5**step for step in range(depth)]
    rows: dict[str, Sequence[float]] = {
        "Traditional": [1],
        "P-1": sloping,
        "P-2": sloping[::-1],
        "P-3": [200] * depth,
        "P-4": [500, 500],
        "P-5": [400, 300, 300],
        "W-1": [1] * depth,
        "W-2": halving,
        "W-3": halving[::-1],
        "W-4": [1, 1],
        "W-5": [1, 1, 1],
    }
    strategies = {"T": "traditional", "P": "proportional", "W": "weighted"}
    return {
        name: {"strategy": strategies[name[0]], "weights": dict(zip(levels, row, strict=False))}
        for name, row in rows.items()
    }
