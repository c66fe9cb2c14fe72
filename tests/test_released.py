"""What users wrote or stored with a release keeps working. `released/record.py` records one."""

import ast
import inspect
import json
import pickle
import pkgutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

from hfslab._files import SOURCES
from hfslab.classification import Filer
from hfslab.course.build import execute
from hfslab.course.editions import solved
from hfslab.exercises import tutor
from hfslab.exercises.catalogue import CHECK_CALL

RELEASED = Path(__file__).parent / "released"


def each(pattern):
    paths = sorted(RELEASED.glob(f"*/**/{pattern}"))
    return pytest.mark.parametrize(
        "path", paths, ids=lambda p: "-".join(p.relative_to(RELEASED).with_suffix("").parts)
    )


def code_of(notebook):
    """Its statements, without their comments and layout."""
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    lines = [line for cell in cells for line in cell.splitlines() if not line.startswith("%")]
    return ast.parse("\n".join(lines)).body


def today(path):
    """Today's edition of a recorded notebook, with its answers."""
    name = Path(*path.relative_to(RELEASED).parts[1:])
    return solved(SOURCES / name.with_suffix(".py"))


@pytest.mark.parametrize("release, notebooks", [("5e49c21", 20), ("41df6b9", 34)])
def test_all_the_notebooks_of_a_release_are_recorded(release, notebooks):
    assert len(list((RELEASED / release).rglob("*.ipynb"))) == notebooks


@each("*.ipynb")
def test_what_a_released_notebook_imports_and_checks_is_still_there(path):
    notebook = nbformat.read(path, 4)
    imports = [line for line in code_of(notebook) if isinstance(line, ast.ImportFrom)]
    assert imports
    for line in imports:
        for name in line.names if line.module.startswith("hfslab") else []:
            assert pkgutil.resolve_name(f"{line.module}:{name.name}") is not None
    for cell in notebook.cells:
        for exercise, _ in CHECK_CALL.findall(cell.source):
            assert tutor.solution_code(exercise)


@pytest.mark.slow
@each("*.ipynb")
def test_a_released_lesson_runs_and_its_answers_are_right(path):
    notebook = nbformat.read(path, 4)
    if list(map(ast.dump, code_of(notebook))) == list(map(ast.dump, code_of(today(path)))):
        pytest.skip("its code is today's, which test_notebooks.py runs")
    checks = [cell for cell in execute(notebook).cells if CHECK_CALL.match(cell.source)]
    assert {cell.outputs[0].data["text/plain"][0] for cell in checks} <= {"✓"}
    assert checks or path.stem == "00_start_here"


@each("estimators.pickle")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_released_pickles_load_give_the_same_results_and_can_be_fitted_again(path):
    def plain(result):
        return (result.toarray() if sparse.issparse(result) else np.asarray(result)).ravel()

    for name, (model, X, y, method, expected) in pickle.loads(path.read_bytes()).items():
        assert repr(model)
        # A quantised network's last digits depend on the processor.
        same = pytest.approx(plain(expected), abs=0.05 if name == "sentences" else 1e-6)
        assert plain(getattr(model, method)(X)) == same
        again = getattr(clone(model).fit(X, y), method)(X)
        if name == "tree":  # its training is free to improve
            assert again.argmax(axis=1).tolist() == expected.argmax(axis=1).tolist()
        else:
            assert plain(again) == same


def test_a_released_selector_can_choose_again_and_learn_more():
    selector, X, y, *_ = pickle.loads((RELEASED / "5e49c21/estimators.pickle").read_bytes())[
        "selector"
    ]
    assert len(selector.reselect(k=2).selected_) == 2
    assert selector.partial_fit(X, y).class_counts_[1].sizes.sum() == 2 * len(y)


@each("model.npz")
def test_a_saved_model_loads_and_answers_as_it_did(path):
    then = pd.read_csv(path.with_suffix(".csv"))
    now = Filer.load(path).suggest(then.text.unique().tolist(), level=3, screen=False)
    assert now.symbol.tolist() == then.symbol.tolist()
    assert now.confidence.tolist() == pytest.approx(then.confidence.tolist(), abs=1e-5)


@each("names.json")
def test_released_names_are_where_they_were_and_take_what_they_took(path):
    broken = []
    for name, took in json.loads(path.read_text(encoding="utf-8")).items():
        try:
            value = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            broken.append(name)
            continue
        takes = list(inspect.signature(value).parameters) if took else []
        if [parameter for parameter in takes if parameter in took.split()] != took.split():
            broken.append(f"{name}({took})")
    assert not broken
