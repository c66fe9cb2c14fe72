"""A trained `Filer` as plain arrays, so that loading one runs no code.

The array ``header`` holds JSON: the format's name and version, the settings, and all the text.
The other arrays hold numbers, and a sparse matrix is four of them.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hfslab.classification.cascade import Cascade
from hfslab.classification.classifier import TreeClassifier
from hfslab.classification.neighbours import Neighbours
from hfslab.classification.record import Record
from hfslab.classification.second_opinion import SecondOpinion
from hfslab.classification.tree import Tree
from hfslab.classification.upgrading import upgraded_classifier
from hfslab.filing.catalogue import Catalogue
from hfslab.filing.scope import Scope
from hfslab.filing.words import Words
from hfslab.hierarchy.taxonomy import Class, Taxonomy
from hfslab.text.tokens import STORED_ENGLISH

FORMAT = "hfslab model"
#: Raise this when the arrays change, or what they mean: the terms of a text, for one.
VERSION = 3
_READABLE = (1, 2, 3)

Arrays = Mapping[str, np.ndarray]
Header = dict[str, Any]
_SETTINGS = ("hierarchy", "decision", "credit", "n_neighbors", "epochs", "learning_rate", "drift")
#: The two large matrices are saved turned, so that their indices are terms, which fit in 16 bits.
_TURNED = ("weights", "index")
#: The classifier's attributes that are plain arrays.
_PLAIN = ("calibration", "sizes", "firsts", "thresholds", "labelled")


class Parts(NamedTuple):
    """What a `Filer` is made of."""

    words: Words
    scope: Scope
    classifier: TreeClassifier
    catalogue: Catalogue | None
    columns: dict[str, Any]


def to_arrays(parts: Parts, *, small: bool = True) -> dict[str, np.ndarray]:
    """Everything that filing a text needs: either `small`, or quick to load."""
    header = json.dumps(_header(parts), default=_plain, separators=(",", ":"))
    arrays = {"header": np.frombuffer(header.encode(), dtype=np.uint8)}
    for name, value in _numbers(parts).items():
        if not sparse.issparse(value):
            arrays[name] = value
        elif name not in _TURNED:
            arrays.update(_packed(name, value))
        elif small:
            arrays.update(_packed(name, sparse.csc_array(value).T))
        else:
            fields = "data", "indices", "indptr", "shape"
            arrays.update({f"unturned_{name}.{field}": getattr(value, field) for field in fields})
    return arrays


def from_arrays(arrays: Arrays, name: object) -> Parts:
    """The reverse of `to_arrays`. Whatever else is given raises a ValueError about `name`."""
    try:
        header = json.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT:
            raise ValueError("another program's file")
        if (version := header["version"]) in _READABLE:
            return _checked(_parts(*_in_todays_format(header, arrays)))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(name) from error
    raise ValueError(
        f"{name} is a model in format {version!r}, and this hfslab reads formats 1 to {VERSION}: "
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


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """Refuse to save over a file that holds anything but a model."""
    file = Path(path).expanduser()
    if not (file.is_file() and file.stat().st_size):
        return
    try:
        with file.open("rb") as opened, np.load(opened, allow_pickle=False) as saved:
            is_model = json.loads(saved["header"].tobytes())["format"] == FORMAT
    except Exception:  # as in `read_arrays`
        is_model = False
    if not is_model:
        raise ValueError(f"saving would overwrite {path}, which is no model: choose another name")


def _damaged(name: object) -> ValueError:
    return ValueError(f"{name} is damaged, or is not a model that hfslab saved: train it again")


def _header(parts: Parts) -> Header:
    words, scope, model, catalogue, columns = parts
    if callable(model.credit):
        raise ValueError(
            "a saved model holds no code, so its credit cannot be a function: give a list of "
            "scores, with filer.classifier.set_params(credit=...)"
        )
    settings = {name: getattr(model, name) for name in _SETTINGS}
    classes = None
    if isinstance(model.hierarchy, Taxonomy):
        settings["hierarchy"], classes = None, list(model.hierarchy.classes.values())
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": settings,
        "taxonomy": classes,
        "classes": model.classes_.tolist(),
        "paths": [model.tree_.paths[leaf] for leaf in np.argsort(model.tree_.order)],
        "scale": model.scale_,
        "terms": words.terms.tolist(),
        "titled": words.titled,
        "language": words.language,
        "scope": {**scope._asdict(), "known": sorted(scope.known)},
        "catalogue": catalogue,
        "columns": columns,
    }


def _plain(value: object) -> object:
    """What JSON holds in place of a value that it does not know."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _numbers(parts: Parts) -> dict[str, np.ndarray | sparse.csr_array]:
    model = parts.classifier
    numbers = {"idf": parts.words.weights}
    numbers.update(model.cascade_._asdict())
    if model.neighbours_:
        numbers.update(model.neighbours_._asdict())
    if model.second_opinion_:
        for name, value in model.second_opinion_._asdict().items():
            numbers[f"second_{name}"] = value
    if model.record_:
        numbers.update(model.record_._asdict())
    if model.descriptions_ is not None:
        numbers["descriptions"] = model.descriptions_
    for name in _PLAIN:
        numbers[name] = getattr(model, f"{name}_")
    return numbers


def _packed(name: str, matrix: sparse.csr_array) -> dict[str, np.ndarray]:
    """A matrix as four arrays, each in the narrowest type that loses nothing."""
    halved = matrix.data.astype(np.float16)
    return {
        f"{name}.data": halved if np.array_equal(halved, matrix.data) else matrix.data,
        f"{name}.indices": matrix.indices.astype(np.min_scalar_type(matrix.shape[1])),
        f"{name}.indptr": matrix.indptr.astype(np.min_scalar_type(matrix.nnz)),
        f"{name}.shape": np.array(matrix.shape),
    }


def _unpacked(name: str, arrays: Arrays) -> sparse.csr_array:
    data = arrays[f"{name}.data"]
    if data.dtype == np.float16:
        data = data.astype(np.float32)
    entries = data, arrays[f"{name}.indices"], arrays[f"{name}.indptr"]
    matrix = sparse.csr_array(entries, shape=tuple(arrays[f"{name}.shape"]))
    matrix.check_format()  # SciPy's products trust the indices
    return matrix


def _in_todays_format(header: Header, arrays: Arrays) -> tuple[Header, Arrays]:
    """Convert a model of an earlier format, so that it answers as it did."""
    if header["version"] < 3:
        header = header | {"language": STORED_ENGLISH}
    if header["version"] == 1:  # no catalogue, a title in every text, and no matrix turned
        header, arrays = header | {"titled": True, "catalogue": None}, dict(arrays)
        for name in _TURNED:
            if f"{name}.data" in arrays:
                arrays.update(_packed(name, _unpacked(name, arrays).T.tocsr()))
    return header, arrays


def _parts(header: Header, arrays: Arrays) -> Parts:
    words = Words(header["terms"], arrays["idf"], header["titled"], header["language"])
    scope = Scope(**{**header["scope"], "known": frozenset(header["scope"]["known"])})
    catalogue = Catalogue(*header["catalogue"]) if header["catalogue"] else None
    return Parts(words, scope, _classifier(header, arrays), catalogue, header.get("columns", {}))


def _classifier(header: Header, arrays: Arrays) -> TreeClassifier:
    def take(name: str) -> np.ndarray | sparse.csr_array:
        if name in arrays:
            return arrays[name]
        if f"unturned_{name}.data" in arrays:
            return _unpacked(f"unturned_{name}", arrays)
        return _unpacked(name, arrays).T.tocsr() if name in _TURNED else _unpacked(name, arrays)

    model = TreeClassifier(**header["settings"])
    if classes := header.get("taxonomy"):
        model.hierarchy = Taxonomy(Class(tuple(path), *rest) for path, *rest in classes)
    model.record_ = Record(*map(take, Record._fields)) if "right" in arrays else None
    model.descriptions_ = take("descriptions") if "descriptions.data" in arrays else None
    model.classes_ = np.array(header["classes"], dtype=object)
    model.tree_ = Tree(list(map(tuple, header["paths"])))
    model.n_features_in_, model.scale_ = len(header["terms"]), header["scale"]
    model.cascade_ = Cascade(*map(take, Cascade._fields))
    model.neighbours_ = Neighbours(*map(take, Neighbours._fields)) if model.n_neighbors else None
    model.second_opinion_ = None
    if "second_intercepts" in arrays:
        second = [take(f"second_{name}") for name in SecondOpinion._fields]
        model.second_opinion_ = SecondOpinion(*second)
    plain = {f"{name}_": arrays[name] for name in _PLAIN if name in arrays}
    for name, value in upgraded_classifier(vars(model) | plain).items():
        setattr(model, name, value)
    return model


def _checked(parts: Parts) -> Parts:
    """Parts that do not fit together fail now, and not on somebody's first text."""
    words, _, model, catalogue, _ = parts
    vector = words.vectors(words.terms[:1])
    if not np.isfinite(model.predict_proba(vector)).all():
        raise ValueError("the model's numbers are not finite")
    if model.thresholds_.shape != (model.depth_,):
        raise ValueError("the thresholds are not those of these levels")
    if catalogue and model.neighbours_:
        last_row = model.labelled_[model.neighbours_.targets.shape[0] - 1]
        if model.descriptions_ is None and last_row >= min(
            len(catalogue.ids), len(catalogue.titles), len(catalogue.labels)
        ):
            raise ValueError("the catalogue lacks some of the documents")
    return parts
