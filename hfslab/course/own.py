"""An instructor's own lesson or assignment: starting one, and building its editions."""

import json
import re
from pathlib import Path

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell

from hfslab._writing import whole_file
from hfslab.course.assignments import handout, master
from hfslab.course.build import build, execute, refuse_if_edited, save
from hfslab.course.copies import write_new
from hfslab.course.editions import solved
from hfslab.course.graded import GRADED_CONFIG
from hfslab.course.register import Register
from hfslab.course.sources import data_of, exercises, read
from hfslab.exercises import Investigation
from hfslab.exercises.catalogue import CHECK_CALL, CHECKS, built_in, checks_of, key_of, load

_TEMPLATES = Path(__file__).with_name("templates")


def start(source: Path, assignment: bool = False) -> str:
    """Write a source and its checks from a template."""
    source = source.with_name(source.name.removesuffix(".py") + ".py")
    key, template = _key(source), _TEMPLATES / ("assignment.txt" if assignment else "lesson.txt")
    for path in (source, checks_of(source)):
        if path.exists():
            raise FileExistsError(f"{path} is already there: choose another name")
    texts = {
        source.name: template.read_text(encoding="utf-8"),
        checks_of(source).name: template.with_suffix(".checks.txt").read_text(encoding="utf-8"),
    }
    write_new(source.parent, {name: t.replace("KEY", key).encode() for name, t in texts.items()})
    return f"Wrote {source} and {checks_of(source)}. Edit them, then run: hfslab build {source}"


def build_editions(source: Path, folder: Path) -> str:
    """Write the learner's edition, the solved one and nbgrader's, each in a folder of `folder`."""
    name, course = f"{source.stem}.ipynb", folder / "nbgrader"
    learner, answers = (folder / edition / source.stem / name for edition in ("learner", "solved"))
    marked = course / "source" / source.stem / name
    for target in (learner, answers, marked):
        refuse_if_edited(target)
    verify(source)
    lesson, data, checks = load(source), data_of(source), _checks_to_hand_out(source)
    public = data if lesson.assignment else data | checks
    if lesson.assignment:
        save(handout(source, None, public=False), learner)
    else:
        try:
            build(source, learner, public)
        except CellExecutionError as error:
            raise ValueError(
                f"with its answers blank, {source.name} stops at {_cause(error)}. "
                "Where later cells need an answer, check it with check_or_borrow"
            ) from error
    save(solved(source), answers)
    save(master(source, None, public=not lesson.assignment), marked)

    place = Path("masters", source.stem)
    files = {path.name: path.read_bytes() for path in (source, checks_of(source)) if path.exists()}
    for target, content in {learner: public, answers: data | checks, marked: public}.items():
        (target.parent / checks_of(source).name).unlink(missing_ok=True)  # from an earlier build
        _replace(target.parent, content)
    _replace(course / place, files | data)
    write_new(course, {"nbgrader_config.py": GRADED_CONFIG.encode()})
    register = Register.of(course)
    register.sources[source.stem] = (place / source.name).as_posix()
    register.save(course)
    return f"Wrote {learner}, {answers} and {marked}. Hand out {learner.parent}."


def verify(source: Path) -> None:
    """Refuse a source unless it fits its checks, and its solutions pass every check and test."""
    if source.suffix != ".py" or source.name.endswith(CHECKS):
        raise ValueError(f"{source} is no source: give the .py file that `hfslab new` wrote")
    key = _key(source)
    try:
        lesson = load(source)
    except Exception as error:
        raise ValueError(f"{checks_of(source)}: {type(error).__name__}: {error}") from error
    notebook = read(source)
    tasks = exercises(notebook)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    names = [task.name for task in tasks]
    for name in lesson.exercises:
        if not name.startswith(f"{key}."):
            raise ValueError(f"the id {name} must start with '{key}.', after its file's name")
    for name, _ in CHECK_CALL.findall(code):
        if name not in names:
            raise ValueError(f'{name} is checked, but no cell starts with # %% exercise="{name}"')
    for task in tasks:
        judged = type(lesson.exercises.get(task.name)) not in (Investigation, type(None))
        if names.count(task.name) > 1:
            raise ValueError(f"two cells of {source.name} have the id {task.name}")
        if "BEGIN SOLUTION" not in task.cell.source:
            raise ValueError(
                f"the answer to {task.name} must be between ### BEGIN SOLUTION and ### END SOLUTION"
            )
        if task.check and not judged:
            raise ValueError(
                f"{task.name} is checked, but {checks_of(source).name} has no check for it"
            )
        if judged and not task.check:
            raise ValueError(f'{task.name} needs a cell of its own with check("{task.name}", ...)')
    for setting, values in lesson.variants.items():
        if not _plain(values):
            raise ValueError(f"the variants of {setting} must be a list of numbers or strings")
    for task in tasks:
        if task.check:
            test = f"from hfslab.exercises import grade\ngrade({task.name!r}, {task.variable})"
            notebook.cells.insert(notebook.cells.index(task.check), new_code_cell(test))
    try:
        execute(notebook, data_of(source) | _checks_to_hand_out(source))
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise ValueError(f"with its solutions, {source.name} stops at {_cause(error)}") from error


def _key(source: Path) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", source.stem, re.ASCII):
        raise ValueError(f"{source.stem!r} cannot name a lesson: use letters, digits, _ and -")
    key = key_of(Path(source.name))
    if key in built_in() or key.isdecimal() and int(key) < 50:
        raise ValueError(
            f"the ids of {source.name} would start with {key}, which is the course's own: "
            "start its name with a word, or with a number from 50 up"
        )
    return key


def _plain(values: object) -> bool:
    """Whether the values come back the same from the register."""
    try:
        return bool(values) and json.loads(json.dumps(values, allow_nan=False)) == values
    except (TypeError, ValueError):
        return False


def _checks_to_hand_out(source: Path) -> dict[str, bytes]:
    """The checks with the solutions added, since the source has hidden tests and stays behind."""
    lesson, path = load(source), checks_of(source)
    if not path.exists():
        return {}
    text = path.read_text(encoding="utf-8-sig")
    solutions = {name: code for name, code in lesson.solutions.items() if name in lesson.exercises}
    added = f"SOLUTIONS = {solutions!r}\nVARIABLES = {lesson.variables!r}"
    return {path.name: f"{text}\n\n{added}\n".encode()}


def _cause(error: Exception) -> str:
    if not isinstance(error, CellExecutionError):
        return f"{type(error).__name__}: {error}"
    line = re.search(r"-+> *\d+ (.*)", re.sub(r"\x1b\[[\d;]*m", "", error.traceback))
    return f"{f'`{line[1].strip()}`, with ' if line else ''}{error.ename} {error.evalue}".strip()


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with whole_file(folder / name) as file:
            file.write(content)
