"""For every checked exercise: the solution passes, and blanks and likely mistakes do not."""

import ast
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from hfslab.exercises import (
    ByHand,
    Function,
    Investigation,
    Report,
    check,
    grade,
    hint,
    quiz,
    solution,
)
from hfslab.exercises.catalogue import key_of, load
from hfslab.exercises.compare import same
from hfslab.exercises.tutor import find, solution_code
from hfslab.teach.course.editions import for_learner
from hfslab.teach.course.sources import exercises, lesson_sources, project_sources, runnable_sources

SOURCES = {key_of(source): source for source in runnable_sources()[1:]}
ALL = [name for source in SOURCES.values() for name in load(source).exercises]
WRITTEN = Investigation, Report
CHECKED = [name for name in ALL if type(find(name)) not in WRITTEN]
JUDGED = [name for name in CHECKED if isinstance(find(name), ByHand | Function)]


@cache
def learners(key):
    return for_learner(SOURCES[key])


def tasks(name):
    return {task.name: task for task in exercises(learners(name.split(".")[0]))}


def answer_in(code, name):
    """What a cell defines, given only the notebook's imports and its earlier checked steps."""
    names, found = {"np": np, "pd": pd, "__name__": "__main__"}, tasks(name)
    for cell in learners(name.split(".")[0]).cells:
        if (earlier := cell.metadata.get("exercise")) == name:
            break
        if earlier and found[earlier].check:
            exec(solution_code(earlier), names)
        elif cell.cell_type == "code":
            imports = [s for s in ast.parse(cell.source).body if "Import" in type(s).__name__]
            exec(compile(ast.Module(imports, []), name, "exec"), names)
    exec(code, names)
    return names[found[name].variable]


@pytest.mark.parametrize("key", SOURCES)
def test_cells_and_checks_are_tied_by_id(key):
    lesson, found = load(SOURCES[key]), exercises(learners(key))
    assert found and len({task.name for task in found}) == len(found)
    assert {task.name for task in found} == lesson.exercises.keys() == lesson.solutions.keys()
    assert all(name.startswith(f"{key}.") for name in lesson.exercises)
    for task in found:
        assert (task.check is None) == (type(find(task.name)) in WRITTEN)
    assert all(len(exercise.hints) >= 2 for exercise in lesson.exercises.values())
    assert quiz(key).count("✓") == len(lesson.quiz)
    assert len(lesson.quiz) >= 5 or SOURCES[key] not in lesson_sources()
    assert lesson.quiz or SOURCES[key] in project_sources()


@pytest.mark.parametrize("name", CHECKED)
def test_the_solution_passes_the_check_and_the_hidden_tests(name):
    grade(name, answer_in(solution_code(name), name))


@pytest.mark.parametrize("name", CHECKED)
def test_the_blank_is_not_yet_tried(name):
    blank = answer_in(tasks(name)[name].cell.source, name)
    assert check(name, blank).status == "not yet tried"
    with pytest.raises(AssertionError):
        grade(name, blank)


@pytest.mark.parametrize("name", JUDGED)
def test_each_usual_mistake_gets_its_own_message(name):
    exercise = find(name)
    assert exercise.mistakes
    if isinstance(exercise, Function):  # a mistake may be written with the library
        exercise = replace(exercise, forbidden=())
    for message, mistake in exercise.mistakes.items():
        feedback = exercise.judge(mistake)
        assert (feedback.status, feedback.message) == ("wrong", message)


@pytest.mark.parametrize("name", [name for name in CHECKED if isinstance(find(name), Function)])
def test_a_constant_cannot_pass(name):
    exercise, rng = find(name), np.random.default_rng(0)
    first, *rest = (
        exercise.result(exercise.reference, exercise.case(rng)) for _ in range(exercise.cases)
    )
    assert not all(same(result, first, exercise.tolerance) for result in rest)


@pytest.mark.parametrize("junk", ["text", [], {"a": 1}, object(), [[1, 2], [3]], float("nan")])
def test_an_answer_of_any_type_gets_a_verdict(junk):
    for name in CHECKED:
        assert check(name, junk).status == "wrong"
        assert check(name, lambda *case, **settings: junk).status in ("wrong", "error")


@pytest.mark.parametrize(
    "name, answer, says",
    [
        (
            "7.1",
            {"coverage": 0.25, "accuracy": 0.8, "recall": 0.2},
            "wrong form. That is a dict. Give a list of 3.",
        ),
        ("4.1", {"3": 2, "4": 4, "5": 4}, "△"),
        ("4.1", "4, 4, 2", "△"),
        ("4.1", {"5": 5, "4": 4, "3": 2}, "Round down first. That is a dict."),
        ("4.1", {3: 2, 4: 4, 5: 5}, "Round down first."),
        ("4.1", [4, 4], "✗ Not yet. That is a list of 2. Give a list of 3."),
        ("4.1", [3, 3, 4], "[3, 3, 4] is not the answer"),
        ("9.1", 1600, "100 times too large"),
        ("9.1", "16", "△ Right values, wrong form. That is text. Give a number, without quotes."),
        ("9.1", [16], "△"),
        ("2.1", 75, "percentage"),
        ("7.1", [25, 80, 20], "percentage"),
        ("9.1", 0.16, "100 times too small"),
        ("3.4", lambda *case: [find("3.4").reference(*case)], "△"),
        ("3.4", lambda *case: [1, 2], "gives a list of 2. It should give a number."),
    ],
)
def test_a_wrong_form_is_told_from_a_wrong_value(name, answer, says):
    assert not check(name, answer) and says in repr(check(name, answer))


@pytest.mark.parametrize("answer", [[4, 4, 2], {5: 4, 4: 4, 3: 2}, {3: 2, 4: 4, 5: 4}])
def test_quotas_may_be_given_as_a_list_or_by_level(answer):
    assert check("4.1", answer) and not check("4.1", {3: 4, 4: 4, 5: 2})


def test_an_error_is_shown_as_the_learners():
    def mine(with_term, class_sizes):
        return with_term / misspelt  # noqa: F821

    feedback = check("3.4", mine)
    assert feedback.status == "error" and "in mine" in feedback.details
    assert "NameError" in feedback.details and "kinds.py" not in feedback.details


def test_hints_come_one_at_a_time_and_the_solution_on_request():
    first, second = hint("3.4"), hint("3.4")
    assert "Hint 1" in first and "Hint 2" not in first and "Hint 2" in second
    assert "np.log2" in solution("3.4").data and "###" not in solution("3.4").data


@pytest.mark.parametrize("name", ["3.9", "99.1", "three"])
def test_an_unknown_exercise_is_refused(name):
    with pytest.raises(ValueError, match="exercise"):
        check(name, 1)


def test_a_rounded_result_is_told_so():
    def rounded(*case):
        return round(find("3.4").reference(*case), 3)

    assert "If you round" in repr(check("3.4", rounded))


def test_an_id_that_is_gone_says_how_to_get_todays_lesson():
    with pytest.raises(ValueError, match="no 3.2.*hfslab lab --newer"):
        check("3.2", 1)
