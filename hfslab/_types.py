"""Names for what scikit-learn's conventions leave open."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

#: A table of numbers as a caller may give it: nested lists, an array, a DataFrame, or sparse.
MatrixLike: TypeAlias = ArrayLike | sparse.sparray | sparse.spmatrix
#: One that has been checked.
Matrix: TypeAlias = np.ndarray | sparse.sparray | sparse.spmatrix
#: For each document a label, a list of labels, or None.
LabelsLike: TypeAlias = Iterable[Hashable | Iterable[Hashable]]
Seed: TypeAlias = int | np.random.RandomState | None
