"""Arithmetic on runs of neighbouring columns. A run is given by the column at which it starts."""

import numpy as np


def sums(table: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The sum of each run.

    >>> sums(np.array([[1, 2, 3]]), np.array([0, 2]))
    array([[3, 3]])
    """
    return np.add.reduceat(table, starts, axis=-1)


def spread(table: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
    """Copy a value for each run to all of its columns.

    >>> spread(np.array([[7, 9]]), np.array([0, 2]), 3)
    array([[7, 7, 9]])
    """
    return np.repeat(table, np.diff(starts, append=width), axis=-1)


def log_softmax(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Log-probabilities whose probabilities add up to 1 within each run."""
    width = scores.shape[-1]
    scores = scores - spread(np.maximum.reduceat(scores, starts, axis=-1), starts, width)
    return scores - spread(np.log(sums(np.exp(scores), starts)), starts, width)
