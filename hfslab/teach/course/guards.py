"""Asserts that only guard the prose: run in the build and the tests, and never shown."""

import ast
import re
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from hfslab.teach.course.notebooks import tagged
from hfslab.teach.course.sources import is_test

SHOWN = re.compile(r" +# shown\b:?")


def without_guards(notebook: NotebookNode) -> NotebookNode:
    """Take the guards out of a notebook, whether or not it has been run."""
    for cell in filter(may_have_guards, notebook.cells):
        cell.source = split_guards(cell.source)[0]
    notebook.cells = [c for c in notebook.cells if c.source.strip() and not tagged(c, "guard")]
    return notebook


def may_have_guards(cell: NotebookNode) -> bool:
    """Whether the cell's asserts are guards. In an answer or a test they are not."""
    exempt = "exercise" in cell.metadata or is_test(cell) or tagged(cell, "guard")
    return cell.cell_type == "code" and not exempt


def split_guards(code: str) -> tuple[str, str, str]:
    """A cell without its guards; the cell up to its closing guards; and those closing guards.

    The last two run as cells of their own, so the first of them displays what the learner's does.

    >>> split_guards("x = 1\\nassert x\\nx\\nassert x < 2")
    ('x = 1\\nx', 'x = 1\\nassert x\\nx', 'assert x < 2')
    """
    if "assert" not in code:
        return code, code, ""
    lines = code.split("\n")
    body = parse(code).body
    hidden = {n for guard in _guards(body, lines) for n in _span(guard, lines)}
    end = len(lines)
    while end and (end - 1 in hidden or not lines[end - 1].strip()):
        end -= 1
    # A guard at the end of a block that stays must stay in its block.
    end = max([end, *(s.end_lineno or 0 for s in body if not _is_guard(s, lines))])
    kept: list[str] = []
    for number, line in enumerate(lines):
        doubled = number - 1 in hidden and not line.strip() and not (kept and kept[-1].strip())
        if number not in hidden and not doubled:
            kept.append(SHOWN.sub(lambda m: "  #" * m[0].endswith(":"), line))
    return "\n".join(kept).strip(), "\n".join(lines[:end]), "\n".join(lines[end:]).strip()


def parse(code: str) -> ast.Module:
    """The syntax tree of a cell."""
    try:
        return ast.parse(code)
    except SyntaxError:  # as for a line of IPython's, such as %time
        dropped = len(code) - len(code.lstrip("\n"))  # IPython drops the blank lines at the top
        return ast.parse("\n" * dropped + TransformerManager().transform_cell(code))


def _is_guard(statement: ast.stmt, lines: list[str]) -> bool:
    """An unmarked assert, or a loop or condition with nothing else in it."""
    if isinstance(statement, ast.For | ast.If):
        return all(_is_guard(inner, lines) for inner in statement.body + statement.orelse)
    if not isinstance(statement, ast.Assert):
        return False
    own = lines[statement.lineno - 1 : statement.end_lineno]
    before, after = (
        own[0].encode()[: statement.col_offset],
        own[-1].encode()[statement.end_col_offset :],
    )
    # One that shares a line with other code cannot be cut out.
    return not (before.strip() or after.strip().startswith(b";") or any(map(SHOWN.search, own)))


def _guards(block: list[ast.stmt], lines: list[str]) -> Iterator[ast.stmt]:
    for statement in block:
        if _is_guard(statement, lines):
            yield statement
            continue
        for part in ("body", "orelse", "finalbody"):
            inner = getattr(statement, part, [])
            if not all(_is_guard(s, lines) for s in inner):  # a block cannot be left empty
                yield from _guards(inner, lines)


def _span(statement: ast.stmt, lines: list[str]) -> range:
    """The statement's lines, with the comment just above it."""
    start = statement.lineno - 1
    while start and lines[start - 1].lstrip().startswith("# "):
        start -= 1
    return range(start, statement.end_lineno or 0)
