"""The part of a notebook that one of its names depends on."""

import ast
import symtable
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hfslab.course.guards import parse


def needed_for(name: str, cells: Iterable[str]) -> str:
    """The statements that define `name`, and those that they need in turn.

    >>> print(needed_for("make", ["k = 3\\nslow = load()", "def make():\\n    return k\\nmake()"]))
    k = 3
    def make():
        return k
    """
    statements: list[ast.stmt] = []
    for cell in cells:
        with suppress(SyntaxError):  # as in Jupyter, a cell that cannot be read defines nothing
            body = parse(cell).body
            compile(ast.Module(body, []), "cell", "exec")
            statements += body
    imports = [s for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    modules = {bound for statement in imports for bound in _bound(statement)}
    reads = [set(_read(symtable.symtable(ast.unparse(s), "cell", "exec"))) for s in statements]
    writes = [_bound(s) | (set(_changed(s)) - modules) for s in statements]
    # A function may use a name that is defined below it, so go round until nothing is added.
    needed, kept = {name, "*"}, set[int]()
    while more := {i for i, names in enumerate(writes) if names & needed} - kept:
        kept |= more
        needed = needed.union(*(reads[i] for i in more))
    return "\n".join(ast.unparse(statements[i]) for i in sorted(kept))


def _read(scope: symtable.SymbolTable) -> Iterator[str]:
    """The notebook's names that a scope reads, or any scope inside it."""
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for inner in scope.get_children():
        yield from _read(inner)


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
        return {"*"}
    symbols = symtable.symtable(ast.unparse(statement), "cell", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def _changed(node: ast.AST) -> Iterator[str]:
    """The names whose values a statement may change in place: `a[0] = 1`, or `a.append(1)`."""
    target: ast.expr | None = None
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        target = node.value.func if isinstance(node.value.func, ast.Attribute) else None
    elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        target = node
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            yield from _changed(child)
