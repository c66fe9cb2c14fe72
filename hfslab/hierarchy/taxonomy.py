"""A tree of your own, whose classes have names. `read_taxonomy` makes one from a file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from typing import NamedTuple, Self

import pandas as pd

from hfslab.hierarchy.paths import Path

#: What may stand between the levels of a path. `read_documents` writes a name's own slash as ∕.
_BETWEEN_LEVELS = re.compile(r"\s*(?:[/∕>»›→|\\]|->|::)\s*")
#: With a label that is in no class, in search of a near one.
_MOST_COMPARED = 5000


class Class(NamedTuple):
    """One node of a taxonomy."""

    path: Path  # the ids of its ancestors, top first, and then its own
    symbol: str  # what a label calls it
    name: str = ""
    description: str = ""


class Taxonomy:
    """A function from a label to its path, so it serves wherever a hierarchy does.

    A label is a class's id or its whole path, or else a name that no other class has. Letter case
    counts only where it tells two classes apart.

    >>> pets = Taxonomy([Class(("P",), "P", "Pets"), Class(("P", "P1"), "P1", "Cats")])
    >>> pets("P1"), pets("pets > cats"), pets.title("p1")
    (('P', 'P1'), ('P', 'P1'), 'Cats')
    """

    def __init__(self, classes: Iterable[Class]) -> None:
        self.classes = {each.path: each for each in classes}
        self._by_symbol = {each.symbol: each for each in self.classes.values()}
        # From the best way to call a class to the loosest.
        self._by_spelling: list[dict[str, list[Class]]] = [defaultdict(list) for _ in range(3)]
        for each in self.classes.values():
            whole_paths = {"/".join(map(str, each.path)), "/".join(self.names(each.path))}
            spellings = [{each.symbol}, whole_paths, {str(each.path[-1]), each.name}]
            for found, written in zip(self._by_spelling, spellings, strict=True):
                for key in set(map(_key, written)) - {""}:
                    found[key].append(each)

    def __call__(self, label: Hashable) -> Path:
        """The path of a label's class."""
        if isinstance(label, float) and label.is_integer():  # pandas, for whole numbers with a gap
            label = int(label)
        if len(fitting := self._meanings(str(label))) > 1:
            first, second = (each.symbol for each in fitting[:2])
            raise ValueError(f"{label!r} could be {first!r} or {second!r}: write one of those")
        if fitting:
            return fitting[0].path
        symbols = list(self._by_symbol)
        near = get_close_matches(str(label)[:100], symbols[:_MOST_COMPARED], n=1)
        advice = f"did you mean {near[0]!r}?" if near else f"its labels are like {symbols[-1]!r}"
        raise ValueError(f"{label!r} is not in the taxonomy: {advice}")

    def __repr__(self) -> str:
        depth = max(map(len, self.classes))
        return f"<Taxonomy of {len(self.classes):,} classes in {depth} levels>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Taxonomy) and self.classes == other.classes

    def __hash__(self) -> int:
        return hash(len(self.classes))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and scikit-learn would copy it for every fit

    def __reduce__(self) -> tuple[type, tuple[list[Class]]]:
        return Taxonomy, (list(self.classes.values()),)

    def title(self, label: Hashable) -> str:
        """The name of a label's class, or "" if it has none."""
        return self.classes[self(label)].name

    def names(self, path: Path) -> list[str]:
        """The names along a path, top first. A class without one is called by its id."""
        above = [self.classes[path[:end]] for end in range(1, len(path) + 1)]
        return [each.name or str(each.path[-1]) for each in above]

    def label(self, path: Path, like: Hashable) -> str:
        """A label for a class, spelt in the way that the label `like` is, if that is clear."""
        between = [*_BETWEEN_LEVELS.findall(str(like)), "/"][0]
        examples = self._spellings(self(like), between)
        for example, label in zip(examples, self._spellings(path, between), strict=True):
            is_clear = self._meanings(label) == [self.classes[path]]
            if _key(example) == _key(str(like)) and is_clear:
                return label
        return self.classes[path].symbol

    def table(self) -> pd.DataFrame:
        """A row for each class: ``id``, ``parent``, ``level``, ``name`` and ``description``."""
        rows = []
        for path, each in self.classes.items():
            parent = self.classes[path[:-1]].symbol if len(path) > 1 else None
            rows.append((each.symbol, parent, len(path), each.name, each.description))
        return pd.DataFrame(rows, columns=["id", "parent", "level", "name", "description"])

    def _meanings(self, label: str) -> list[Class]:
        if label in self._by_symbol:
            return [self._by_symbol[label]]
        key = _key(label)
        return next((found[key] for found in self._by_spelling if key in found), [])

    def _spellings(self, path: Path, between: str) -> list[str]:
        each = self.classes[path]
        paths = [between.join(map(str, path)), between.join(self.names(path))]
        is_a_path = _key(each.symbol) == _key(paths[0])
        return [paths[0] if is_a_path else each.symbol, *paths, str(path[-1]), each.name]


def folded(name: str) -> str:
    """A name without the differences of case, spacing and encoding that a reader overlooks."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _key(text: str) -> str:
    return _BETWEEN_LEVELS.sub("/", folded(text)).strip("/")
