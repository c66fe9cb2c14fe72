"""Which names a piece of code needs, and which it gives a value."""

import ast
from collections.abc import Iterator

_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def needed(code: ast.Module) -> set[str]:
    """The names that the code reads, and nowhere binds itself.

    >>> sorted(needed(ast.parse("total = sum(n * k for n in sizes)")))
    ['k', 'sizes', 'sum']
    """
    read, bound = set(), set()
    for node in ast.walk(code):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        else:
            bound.update(_bound_by(node))
    return read - bound


def assigned(code: ast.AST) -> set[str]:
    """The notebook's variables that a cell sets, in whole or in part.

    >>> sorted(assigned(ast.parse("table.loc[3] = row = [n for n in sizes]")))
    ['row', 'table']
    """
    names = set(_bound_by(code))
    if isinstance(code, ast.Subscript | ast.Attribute) and isinstance(code.ctx, ast.Store):
        whole: ast.expr = code
        while isinstance(whole, ast.Subscript | ast.Attribute):
            whole = whole.value
        if isinstance(whole, ast.Name):
            names.add(whole.id)
    if not isinstance(code, (ast.FunctionDef, ast.ClassDef, *_OWN_SCOPE)):
        for part in ast.iter_child_nodes(code):
            names |= assigned(part)
    return names


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
