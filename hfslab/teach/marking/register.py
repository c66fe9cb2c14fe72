"""A course's record of its students, its assignments, and the variants that were set."""

import hashlib
import hmac
import json
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self, TypedDict

from hfslab._writing import whole_file
from hfslab.teach.marking.people import Student, file_name_for, folded

_FILE = "register.json"
#: What the file calls the secret's hash, and the purpose that the hash is derived for.
_HASH = "seal"


class Paper(TypedDict):
    """What one student is set in one assignment, and the seed of its hidden inputs."""

    variant: dict[str, Any]
    seed: int


@dataclass
class Register:
    """What marking needs to know. It holds what follows from the secret, and not the secret."""

    #: It tells whether a secret is the one that the course was written with.
    secret_hash: str = ""
    students: list[str] = field(default_factory=list)
    #: From an assignment to its source, below the course's folder.
    sources: dict[str, str] = field(default_factory=dict)
    #: From an assignment and a student to their paper, where each has a variant of their own.
    papers: dict[str, dict[str, Paper]] = field(default_factory=dict)
    #: From an assignment to the whole class's paper, where there is one handout.
    shared: dict[str, Paper] = field(default_factory=dict)
    #: From a student to their name, their other ids and the name of their folders.
    people: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, course: Path) -> Self:
        """The course's register, or an empty one."""
        path = course / _FILE
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return cls(secret_hash=stored.pop(_HASH, ""), **stored)

    def save(self, course: Path) -> None:
        """Write it in the course's folder."""
        stored = asdict(self)
        stored[_HASH] = stored.pop("secret_hash")
        with whole_file(course / _FILE) as file:
            file.write(json.dumps(stored, indent=1).encode())

    def student(self, student_id: str) -> Student:
        """The student of that id."""
        person = self.people.get(student_id, {})
        name, aliases = person.get("name", ""), person.get("aliases", [])
        return Student(student_id, name, aliases, person.get("canvas_id", ""))

    def folder_of(self, student_id: str) -> str:
        """The name of a student's folders, which is also what nbgrader calls them."""
        return self.people.get(student_id, {}).get("folder", student_id)

    def paper_of(self, assignment: str, student_id: str) -> Paper | None:
        """A student's paper, or None if they were set none of an assignment's variants."""
        if assignment in self.papers:
            return self.papers[assignment].get(student_id)
        return self.shared.get(assignment, {"variant": {}, "seed": 0})

    def enrol(self, listed: Sequence[Student]) -> list[str]:
        """Add those who are new, and give each one's id on the register.

        Two lists mean the same student if they share an id, a login or an address. Names never
        count, and two Canvas ids are two people even if a login has passed from one to the other.
        """
        owners = self.owners()
        ids = [self._the_one(student, owners) for student in listed]
        enrolled = [found or student.id for found, student in zip(ids, listed, strict=True)]
        for student_id, times in Counter(enrolled).items():
            if times > 1:
                raise ValueError(f"two rows of the list both fit {student_id} on the register")
        for student_id, student in zip(enrolled, listed, strict=True):
            self._note(student_id, student)
        return enrolled

    def owners(self) -> dict[str, list[str]]:
        """From any identifier, folded, to the students who have it."""
        owners = defaultdict(list)
        for student_id in self.students:
            for identifier in self.student(student_id).identifiers() | {
                folded(self.folder_of(student_id))
            }:
                owners[identifier].append(student_id)
        return owners

    def find(self, identifier: str) -> str:
        """The student whom a person means by an id, a login or an address."""
        if identifier in self.students:
            return identifier
        fitting = self.owners()[folded(identifier)]
        if len(fitting) != 1:
            raise ValueError(f"{identifier!r} is no one student's id: copy it from marks.csv")
        return fitting[0]

    def _the_one(self, student: Student, owners: Mapping[str, list[str]]) -> str | None:
        """The student on the register who shares an identifier with this one."""
        fitting = sorted({one for name in student.identifiers() for one in owners.get(name, [])})
        if student.canvas_id:
            same = [one for one in fitting if self.student(one).canvas_id == student.canvas_id]
            fitting = same or [one for one in fitting if not self.student(one).canvas_id]
        if len(fitting) > 1:
            raise ValueError(f"{student.id} fits both {fitting[0]} and {fitting[1]}")
        if not fitting and student.id in self.students:
            raise ValueError(f"{student.id} is a newcomer's id in Canvas, but another's here")
        return fitting[0] if fitting else None

    def _note(self, student_id: str, student: Student) -> None:
        is_new = student_id not in self.students
        before = self.student(student_id)
        self.people[student_id] = {
            "name": student.name or before.name,
            "aliases": sorted({*before.aliases, student.id, *student.aliases} - {student_id}),
            "canvas_id": student.canvas_id or before.canvas_id,
            "folder": file_name_for(student_id) if is_new else self.folder_of(student_id),
        }
        if is_new:
            self.students.append(student_id)

    def unlock(self, secret: str) -> None:
        """Refuse a secret that is not the course's. A new course takes the one that it is given."""
        if not secret.strip():
            raise ValueError("the secret is empty: give a phrase that students cannot guess")
        self.secret_hash = self.secret_hash or derive(secret, _HASH)
        if self.secret_hash != derive(secret, _HASH):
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
