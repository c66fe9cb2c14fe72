"""A course's record of its assignments, and of the variant that each student was set."""

import hashlib
import hmac
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

from hfslab._writing import whole_file

_FILE = "register.json"


@dataclass
class Register:
    """What marking needs to know. It holds what follows from the secret, and not the secret."""

    seal: str = ""  # tells whether a secret is the one that the course was written with
    students: list[str] = field(default_factory=list)
    #: From an assignment to its source, below the course's folder.
    sources: dict[str, str] = field(default_factory=dict)
    #: From an assignment and a student to the arguments of `mark`. Empty if all have one task.
    papers: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)

    @classmethod
    def of(cls, course: Path) -> Self:
        """The course's register, or an empty one."""
        path = course / _FILE
        return cls(**json.loads(path.read_bytes())) if path.exists() else cls()

    def save(self, course: Path) -> None:
        """Write it in the course's folder."""
        with whole_file(course / _FILE) as file:
            file.write(json.dumps(asdict(self), indent=1).encode())

    def unlock(self, secret: str) -> None:
        """Refuse a secret that is not the course's. A new course takes the one that it is given."""
        if not secret.strip():
            raise ValueError("the secret is empty: give a phrase that students cannot guess")
        self.seal = self.seal or derive(secret, "seal")
        if self.seal != derive(secret, "seal"):
            raise ValueError("that is not the secret that this course was written with")


def derive(secret: str, *purpose: object) -> str:
    """A key for one purpose, which tells nothing of the secret or of any other key."""
    return hmac.new(_stretched(secret), repr(purpose).encode(), "sha256").hexdigest()


@cache
def _stretched(secret: str) -> bytes:
    # Slow on purpose: a student could test guesses at the secret against their own variant.
    return hashlib.scrypt(secret.encode(), salt=b"hfslab", n=2**14, r=8, p=1)


def deal(variants: Mapping[str, Sequence[Any]], place: int, key: str) -> dict[str, Any]:
    """The settings of the student at this place on the register.

    Each setting's values are dealt like cards, without the first, which is for practice. No value
    comes again until all have been dealt.

    >>> sorted(deal({"smoothing": [1, 2, 3, 4]}, place, "key")["smoothing"] for place in range(3))
    [2, 3, 4]
    """
    settings = {}
    for name, values in variants.items():
        pack = list(values[1:] or values)
        round_, card = divmod(place, len(pack))
        random.Random(f"{key} {name} {round_}").shuffle(pack)
        settings[name] = pack[card]
    return settings
