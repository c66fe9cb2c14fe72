"""The `hierarchy` parameters of a model and of its steps."""

from contextlib import suppress
from typing import Any

from sklearn.base import clone

from hfslab.hierarchy.labels import Labels, labels_are_paths
from hfslab.hierarchy.paths import Hierarchy, flat, widths_of


def with_hierarchy(model: Any, hierarchy: Hierarchy | None) -> Any:
    """The model, with `hierarchy` for each of its parts that takes one and has none."""
    unset = [name for name, own in _parameters(model).items() if own is None]
    if hierarchy is None or not unset:
        return model
    return clone(model).set_params(**dict.fromkeys(unset, hierarchy))


def hierarchy_for(model: Any, y: Any) -> Hierarchy | None:
    """The hierarchy to score a model by: the IPC if `y` holds IPC symbols, or else the model's.

    A step may have a flat or shuffled tree as a control, and is still judged by the real one.
    """
    found: list[Hierarchy] = []
    for own in _parameters(model).values():
        if own is not None and (own := widths_of(own) or own) not in found:
            found.append(own)
    trees = [own for own in found if own is not flat]
    if not any(map(labels_are_paths, trees)):
        with suppress(ValueError, TypeError):
            # A code as short as A01 is an IPC symbol too, but may well be of the model's tree.
            if not found or Labels(y).depth > 2 or not trees:
                return None
    if len(trees) > 1:
        raise ValueError(f"the model's steps have the hierarchies {trees}: name one as hierarchy=")
    return trees[0] if trees else flat


def _parameters(model: Any) -> dict[str, Hierarchy | None]:
    params = model.get_params() if hasattr(model, "get_params") else {}
    return {name: value for name, value in params.items() if name.split("__")[-1] == "hierarchy"}
