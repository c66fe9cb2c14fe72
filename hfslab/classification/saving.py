"""A trained `Filer` as plain arrays, so that loading one runs no code.

The array ``header`` holds JSON: the format's name and version, the settings, and all the text.
The other arrays hold numbers, and a sparse matrix is four of them.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from hfslab.classification.cascade import Cascade
from hfslab.classification.classifier import TreeClassifier
from hfslab.classification.neighbours import Neighbours
from hfslab.classification.scope import Scope
from hfslab.classification.tree import Tree
from hfslab.classification.words import Words

FORMAT = "hfslab model"
#: Raise this when the arrays change, or what they mean: the terms of a text, for one.
VERSION = 1

Parts = tuple[Words, Scope, TreeClassifier]
_MATRIX = ("data", "indices", "indptr", "shape")


def to_arrays(words: Words, scope: Scope, model: TreeClassifier) -> dict[str, np.ndarray]:
    """Everything that filing a text needs."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": {name: getattr(model, name) for name in ("hierarchy", "n_neighbors")},
        "classes": model.classes_.tolist(),
        "paths": [model.tree_.paths[leaf] for leaf in np.argsort(model.tree_.order)],
        "scale": model.scale_,
        "terms": words.terms.tolist(),
        "scope": scope._replace(known=sorted(scope.known))._asdict(),  # type: ignore[arg-type]
    }
    arrays = {"header": np.frombuffer(json.dumps(header, default=str).encode(), dtype=np.uint8)}
    numbers = {"idf": words.weights, "calibration": model.calibration_, "sizes": model.sizes_}
    numbers.update(model.cascade_._asdict())
    if model.neighbours_:
        numbers.update(model.neighbours_._asdict())
    for name, value in numbers.items():
        if sparse.issparse(value):
            arrays.update({f"{name}.{key}": np.asarray(getattr(value, key)) for key in _MATRIX})
        else:
            arrays[name] = value
    return arrays


def from_arrays(arrays: Mapping[str, np.ndarray], name: object) -> Parts:
    """The reverse of `to_arrays`. Whatever else is given raises a ValueError about `name`."""
    try:
        header = json.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT:
            raise ValueError("another program's file")
        if (version := header["version"]) == VERSION:
            return _parts(header, arrays)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(name) from error
    raise ValueError(
        f"{name} is a model in format {version!r}, and this hfslab reads format {VERSION}: "
        "train it again, or use the hfslab that saved it"
    )


def read_arrays(path: str | os.PathLike[str]) -> dict[str, np.ndarray]:
    """The arrays in a file. The archive's checksums tell if any byte of them has changed."""
    with Path(path).expanduser().open("rb") as file:
        try:
            with np.load(file, allow_pickle=False) as saved:
                return dict(saved)
        except Exception as error:  # zipfile and NumPy report damage in many unrelated types
            raise _damaged(path) from error


def _damaged(name: object) -> ValueError:
    return ValueError(f"{name} is damaged, or is not a model that hfslab saved: train it again")


def _parts(header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> Parts:
    def take(name: str) -> Any:
        if name in arrays:
            return arrays[name]
        *entries, shape = (arrays[f"{name}.{key}"] for key in _MATRIX)
        matrix = sparse.csr_array(tuple(entries), shape=tuple(shape))
        matrix.check_format()  # SciPy's products trust the indices
        return matrix

    words = Words(header["terms"], take("idf"))
    scope = Scope(**{**header["scope"], "known": frozenset(header["scope"]["known"])})
    model = TreeClassifier(**header["settings"])
    model.classes_ = np.array(header["classes"], dtype=object)
    model.tree_ = Tree(list(map(tuple, header["paths"])))
    model.n_features_in_, model.scale_ = len(words.terms), header["scale"]
    model.calibration_, model.sizes_ = take("calibration"), take("sizes")
    model.cascade_ = Cascade(*map(take, Cascade._fields))
    model.neighbours_ = Neighbours(*map(take, Neighbours._fields)) if model.n_neighbors else None
    # Parts that do not fit together fail now, and not on somebody's first text.
    if not np.isfinite(model.predict_proba(words.vectors(header["terms"][:1]))).all():
        raise ValueError("the model's numbers are not finite")
    return words, scope, model
