"""For every checked exercise: the solution passes, and blanks and likely mistakes do not."""

import pytest

from hfslab.course.editions import exercises, for_learner, lesson_sources, read
from hfslab.exercises import check, grade, hint, quiz, solution
from hfslab.exercises.kinds import ByHand, Function, Investigation
from hfslab.exercises.tutor import find, lesson_module, solution_code

LESSONS = {int(source.name[:2]): source for source in lesson_sources()[1:]}
CHECKED = [
    f"{lesson}.{place}"
    for lesson in LESSONS
    for place, exercise in enumerate(lesson_module(lesson).EXERCISES, 1)
    if type(exercise) is not Investigation
]


def answer_in(code):
    """What a cell defines, given only the imports that every lesson has."""
    names = {}
    exec(f"import numpy as np\nimport pandas as pd\n{code}", names)
    return list(names.values())[-1]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_rises_from_by_hand_to_an_investigation_and_has_a_quiz(lesson):
    found, module = exercises(read(LESSONS[lesson])), lesson_module(lesson)
    kinds = {"by hand": ByHand, "function": Function, "investigation": Investigation}
    assert (
        [kinds[kind] for kind, _, _ in found]
        == list(map(type, module.EXERCISES))
        == list(kinds.values())
    )
    assert all(
        f'"{lesson}.{place}"' in cell.source for place, (_, _, cell) in enumerate(found[:2], 1)
    )
    assert all(len(exercise.hints) >= 2 for exercise in module.EXERCISES)
    assert len(module.QUIZ) >= 5 and quiz(lesson).count("✓") == len(module.QUIZ)


@pytest.mark.parametrize("name", CHECKED)
def test_the_solution_passes_the_check_and_the_hidden_tests(name):
    answer = answer_in(solution_code(name))
    assert check(name, answer).status == "right"
    grade(name, answer)


@pytest.mark.parametrize("name", CHECKED)
def test_the_blank_is_not_yet_tried(name):
    cells = for_learner(LESSONS[int(name.split(".")[0])]).cells
    at = next(i for i, cell in enumerate(cells) if cell.source.startswith(f'check("{name}"'))
    blank = answer_in(cells[at - 1].source)
    assert check(name, blank).status == "not yet tried"
    with pytest.raises(AssertionError):
        grade(name, blank)


@pytest.mark.parametrize("name", CHECKED)
def test_each_usual_mistake_gets_its_own_message(name):
    assert find(name).mistakes
    for message, mistake in find(name).mistakes.items():
        feedback = check(name, mistake)
        assert (feedback.status, feedback.message) == ("wrong", message)


@pytest.mark.parametrize("name", [name for name in CHECKED if isinstance(find(name), Function)])
def test_a_constant_cannot_pass(name):
    exercise, seen = find(name), []
    assert not check(name, lambda *case: (seen.append(exercise.reference(*case)), seen[0])[1])


@pytest.mark.parametrize("junk", ["text", [], {"a": 1}, object(), [[1, 2], [3]], float("nan")])
def test_an_answer_of_any_type_gets_a_verdict(junk):
    for name in CHECKED:
        assert check(name, junk).status == check(name, lambda *case: junk).status == "wrong"


def test_an_error_is_shown_as_the_learners():
    def mine(with_term, class_sizes):
        return with_term / misspelt  # noqa: F821

    feedback = check("3.2", mine)
    assert feedback.status == "error" and "in mine" in feedback.details
    assert "NameError" in feedback.details and "kinds.py" not in feedback.details


def test_hints_come_one_at_a_time_and_the_solution_on_request():
    first, second = hint("3.2"), hint("3.2")
    assert "Hint 1" in first and "Hint 2" not in first and "Hint 2" in second
    assert "np.log2" in solution("3.2").data and "###" not in solution("3.2").data


@pytest.mark.parametrize("name", ["3.9", "99.1", "three"])
def test_an_unknown_exercise_is_refused(name):
    with pytest.raises(ValueError, match="exercise"):
        check(name, 1)


def test_a_rounded_result_is_told_so():
    def rounded(with_term):
        return round(find("10.2").reference(with_term), 3)

    assert "If you round" in repr(check("10.2", rounded))
