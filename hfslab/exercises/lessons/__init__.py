"""The earlier import paths of the checks, which are now beside each lesson's source."""

import sys
from types import ModuleType

from hfslab.exercises.catalogue import lesson


def _alias(number: int) -> None:
    module, found = ModuleType(f"{__name__}.lesson_{number:02}"), lesson(number)
    exercises = [found.exercises[f"{number}.{place}"] for place in (1, 2, 3)]
    vars(module).update(EXERCISES=exercises, QUIZ=found.quiz)
    sys.modules[module.__name__] = globals()[f"lesson_{number:02}"] = module


for _number in range(1, 20):
    _alias(_number)
