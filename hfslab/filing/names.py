"""A taxonomy's names as evidence: each class gets two short texts to learn from."""

from collections.abc import Hashable, Sequence

from hfslab.hierarchy.paths import Hierarchy
from hfslab.hierarchy.taxonomy import Taxonomy


def name_texts(
    hierarchy: Hierarchy | None, labels: Sequence[Sequence[Hashable]]
) -> list[tuple[str, Hashable]]:
    """Texts and their labels, for each class that could be an answer. Only a taxonomy has any.

    Those are the classes that are labels, and the others at which the tree ends. Labels may be
    coarser than the tree, so it is cut at the deepest one, and below any that has none under it.
    """
    used = list(dict.fromkeys(label for row in labels for label in row))
    if not (isinstance(hierarchy, Taxonomy) and used):
        return []
    label_of = {hierarchy(label): label for label in used}
    depth = max(map(len, label_of))
    above_a_label = {path[:end] for path in label_of for end in range(1, len(path))}
    lowest_labels = label_of.keys() - above_a_label
    kept = [
        path
        for path in hierarchy.classes
        if len(path) <= depth and not any(path[:end] in lowest_labels for end in range(len(path)))
    ]
    parents = {path[:-1] for path in kept}
    texts = []
    for path in kept:
        if path in label_of or path not in parents:
            label = label_of[path] if path in label_of else hierarchy.label(path, like=used[0])
            own_name, *ancestors = reversed(hierarchy.names(path))
            parts = [own_name, hierarchy.classes[path].description, *ancestors]
            # Alone as well, or siblings' texts would be mostly the same.
            texts += [(own_name, label), (". ".join(filter(None, parts)), label)]
    return texts
