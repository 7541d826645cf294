"""What the cells' code names. It tells a setting that they made from a library's housekeeping."""

from __future__ import annotations

import ast
import contextlib
import re
import sys
import types
import warnings
from typing import Iterator, Mapping, Tuple

from .. import origins
from ..objects import attributes_of

Chain = Tuple[str, ...]
# How the names of functions that change a library's behaviour are made.
CONFIGURES = re.compile(
    r"(?i)^(re|un)?set(?!attr|item|diff|xor|default$|p$)|^(un)?register|^(en|dis)able|^init|^add_"
    r"|^use$|^use_|config|^install|patch|seed$|hook$|_limit$|^putenv$|^nice$"
)
MAGIC_LINE = re.compile(r"(?m)^([ \t]*)(?:%time\s+(.*)|[%!].*|[\w, ]+=\s*[%!].*)")

words: set[str] = set()
# Each dotted name, with its use: "load", "call", "store", "edit" (by setattr) or "import".
chains: set[tuple[str, Chain]] = set()


def read_cells() -> None:
    while origins.cells:
        code = origins.cells.pop()
        words.update(re.findall(r"\w+", code))
        python = MAGIC_LINE.sub(lambda line: line[1] + (line[2] or "pass"), code)
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for node in ast.walk(ast.parse(python)):
                chains.update(uses_in(node))


def uses_in(node: ast.AST) -> Iterator[tuple[str, Chain]]:
    if isinstance(node, (ast.Attribute, ast.Name)):
        is_store = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        yield "store" if is_store else "load", dotted(node)
    elif isinstance(node, ast.Call):
        yield "call", dotted(node.func)
        if dotted(node.func) in (("setattr",), ("delattr",)) and node.args:
            yield "edit", dotted(node.args[0])
    elif isinstance(node, ast.Import):
        yield from (("import", (alias.name,)) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield "import", (node.module,)


def dotted(node: ast.expr) -> Chain:
    if isinstance(node, ast.Attribute):
        return (*dotted(node.value), node.attr)
    # As in `get_context().precision = 9`. Calling a getter again does no harm.
    if isinstance(node, ast.Call) and not node.args and dotted(node.func)[-1].startswith("get"):
        return (*dotted(node.func), "()")
    return (node.id if isinstance(node, ast.Name) else "",)


def imported() -> list[str]:
    return sorted(name for use, (name, *_) in chains if use == "import" and name in sys.modules)


def look_up(owner: object, name: str) -> object:
    """Like getattr, but runs no code and leaves methods unbound."""
    bases = owner.__mro__ if issubclass(type(owner), type) else (owner, *type(owner).__mro__)  # type: ignore[attr-defined]
    for base in bases:
        if name in attributes_of(base):
            return attributes_of(base)[name]
    return None


def resolved(namespace: Mapping[str, object]) -> Iterator[tuple[str, Chain, list[object]]]:
    """Each chain, with the object at each of its steps."""
    for use, chain in sorted(chains):
        # A function may have imported the module for itself.
        objects = [namespace.get(chain[0], sys.modules.get(chain[0]))]
        if objects[0] is not None and use != "import":
            for name in chain[1:]:
                objects.append(look_up(objects[-1], name))
            yield use, chain, objects


def function_in(value: object) -> types.FunctionType | None:
    """The Python function behind a method, a property or a decorator."""
    for _ in range(5):
        if type(value) in (types.MethodType, classmethod, staticmethod):
            value = value.__func__  # type: ignore[attr-defined]
        elif type(value) is property:
            value = value.fset
        elif type(value) is types.FunctionType:
            if "__wrapped__" not in vars(value):
                return value
            value = vars(value)["__wrapped__"]
    return None


def names_in(code: types.CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return {*code.co_names}.union(*map(names_in, inner))


def callees(function: types.FunctionType, owner: object) -> list[object]:
    """What its names stand for among its globals, in their modules and on its owner."""
    names = names_in(function.__code__)
    values = [function.__globals__[name] for name in names & function.__globals__.keys()]
    modules = [vars(value) for value in values if type(value) is types.ModuleType]
    values += [module[name] for module in modules for name in names & module.keys()]
    return [*values, *(look_up(owner, name) for name in names)]


def names_reached(function: types.FunctionType, owner: object, calls: int) -> set[str]:
    """The names in a function, and in those that it may call, so many calls deep."""
    found: set[str] = set()
    level, seen = [function], {function}
    for _ in range(calls + 1):
        found.update(*(names_in(each.__code__) for each in level))
        called = {function_in(value) for each in level for value in callees(each, owner)}
        level = [*filter(None, called - seen)]
        seen.update(level)
    return found
