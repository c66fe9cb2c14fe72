"""How often a pasted or copied step would earn its marks in the graded edition."""

from collections import Counter
from pathlib import Path

import numpy as np

from hfslab.course.sources import project_sources
from hfslab.exercises import ByHand, Function, Investigation
from hfslab.exercises.catalogue import load
from hfslab.exercises.compare import same
from hfslab.grading.register import deal, derive


def passes(theirs: Investigation, mine: Investigation) -> bool:
    """Whether a right answer to their task would be marked right for mine."""
    if isinstance(mine, ByHand) and isinstance(theirs, ByHand):
        return bool(mine.judge(theirs.expected))
    assert isinstance(mine, Function) and isinstance(theirs, Function)
    rng = np.random.default_rng(0)
    for case in (mine.case(rng) for _ in range(3 * mine.cases)):
        expected = mine.result(mine.reference, case)
        if not same(mine.result(theirs.reference, case), expected, mine.tolerance):
            return False
    return True


def try_copying(source: Path, students: int) -> tuple[int, Counter[str], Counter[str]]:
    """Each student pastes each step from the practice edition, then from the next student.

    The copied step runs on the student's own earlier steps, so their settings do not differ.
    Gives the number of tries, and how many of the pasted and of the copied passed, by step.
    """
    lesson, key = load(source), derive("benchmark", source.stem)
    dealt = [deal(lesson.variants, place, key) for place in range(students)]
    tries, pasted, copied = 0, Counter[str](), Counter[str]()
    for name in lesson.variables:
        step, own = lesson.exercises[name], lesson.exercises[name].settings_used()
        for other, variable in lesson.variables.items():
            if other != name and f"{variable}(" in lesson.solution(name):
                own -= lesson.exercises[other].settings_used()
        if not isinstance(step, ByHand | Function) or not step.points:
            continue
        for mine, neighbours in zip(dealt, dealt[1:] + dealt[:1], strict=True):
            tries += 1
            for passed, theirs in ((pasted, lesson.practice), (copied, neighbours)):
                mixed = mine | {setting: theirs[setting] for setting in own & theirs.keys()}
                passed[name] += passes(step.under(mixed), step.under(mine))
    return tries, +pasted, +copied


def copying() -> None:
    print(
        "| Project | Tries | Pasted steps that pass | Copied steps that pass |\n|:--|--:|--:|--:|"
    )
    for source in project_sources():
        tries, pasted, copied = try_copying(source, 60)
        print(f"| {source.stem} | {tries} | {pasted.total()} | {copied.total()} |", flush=True)
        if pasted or copied:
            print(f"  pasted: {dict(pasted)}, copied: {dict(copied)}")


BENCHMARKS = [copying]
