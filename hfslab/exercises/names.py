"""Which of a notebook's variables a piece of code reads, and which it sets or changes."""

import ast
import symtable
from typing import NamedTuple

DEFINITION = ast.FunctionDef | ast.ClassDef


class Names(NamedTuple):
    """The notebook's names in some code. A function's own variables are not among them."""

    read: set[str]
    assigned: set[str]  # by =, def, class or import
    changed: set[str]  # as in rows[key] = 1
    called_on: set[str]  # as in rows.append(1), which may change them too

    @property
    def needed(self) -> set[str]:
        """Those that must come from another cell."""
        return self.read - self.assigned


def names_in(code: ast.Module | ast.stmt) -> Names:
    """What a cell, or one statement, does with the notebook's names.

    >>> names = names_in(ast.parse("table.loc[3] = total = sum(n * k for n in sizes)"))
    >>> sorted(names.needed), names.assigned, names.changed
    (['k', 'sizes', 'sum', 'table'], {'total'}, {'table'})
    """
    top = symtable.symtable(ast.unparse(code), "<cell>", "exec")
    names = Names(_read_in(top), set(), set(), set())
    for symbol in top.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            names.assigned.add(symbol.get_name())
    for statement in code.body if isinstance(code, ast.Module) else [code]:
        for node in [] if isinstance(statement, DEFINITION) else ast.walk(statement):
            match node:
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    names.changed.update(_owner_of(node))
                case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name)))):
                    names.called_on.add(name)
    return names


def _read_in(scope: symtable.SymbolTable) -> set[str]:
    read = set()
    for symbol in scope.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            read.add(symbol.get_name())
    return read.union(*map(_read_in, scope.get_children()))


def _owner_of(part: ast.expr) -> list[str]:
    """The name that stands first in ``table.loc[3]``, if one does."""
    while isinstance(part, ast.Subscript | ast.Attribute):
        part = part.value
    return [part.id] if isinstance(part, ast.Name) else []
