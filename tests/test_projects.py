"""The projects' form, and the answers that have the right values but would break a later cell."""

import ast

import numpy as np
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier

from hfslab.course.sources import project_sources
from hfslab.exercises import tutor
from hfslab.exercises.catalogue import load
from hfslab.exercises.compare import same


@pytest.mark.parametrize("source", project_sources(), ids=lambda path: path.stem)
def test_a_project_has_six_to_ten_short_typed_and_documented_steps(source):
    project = load(source)
    assert 6 <= len(project.variables) <= 10
    for name in project.variables:
        [step] = ast.parse(project.solutions[name]).body
        assert ast.get_docstring(step) and step.end_lineno <= 25
        for function in (node for node in ast.walk(step) if isinstance(node, ast.FunctionDef)):
            assert function.returns or function.name == "__init__"
            assert all(given.annotation or given.arg == "self" for given in function.args.args)


def marks_as_true_and_false(*case):
    return tutor.find("P3.6").reference(*case) == 1


def spoils_the_scores(scores, k, taken):
    best = tutor.find("P2.2").reference(scores, k, taken)
    scores[taken] = 99
    return best


def spoils_the_dict(scores, weights, k):
    chosen = tutor.find("P2.5").reference(scores, weights, k)
    scores[1] *= 2
    return chosen


def has_no_rows_to_index(documents, vocabulary):
    return tutor.find("P1.5").reference(documents, vocabulary).tocoo()


@pytest.mark.parametrize(
    "name, answer, says",
    [
        ("P3.6", marks_as_true_and_false, "not True and False"),
        ("P2.2", spoils_the_scores, "changes `scores`"),
        ("P2.5", spoils_the_dict, "changes `scores`"),
        ("P1.5", has_no_rows_to_index, "not a `coo_array`"),
    ],
)
def test_an_answer_that_would_break_a_later_cell_is_told_why(name, answer, says):
    step = tutor.find(name)
    assert step.judge(answer) and says in step.judge_container(answer).message
    assert step.judge_container(step.reference) is None


@pytest.mark.parametrize("source", project_sources(), ids=lambda path: path.stem)
def test_each_worked_case_can_be_pasted_and_gives_what_it_says(source):
    project = load(source)
    for name, variable in project.variables.items():
        if getattr(step := tutor.find(name), "example", None):
            block = project.filled("{{" + name + "}}", project.practice)
            call, said = block.removeprefix("```python").removesuffix("```").split("# gives")
            names = {"np": np, "sparse": sparse, "DummyClassifier": DummyClassifier}
            assert same(eval(call, names | {variable: step.reference}), eval(said, names), 1e-4)
