"""Checks, after loading, the objects whose own code made their pickles.

Each is described when it is saved and again when it has loaded, by another route than its pickle.
Python's containers, arrays and what `instances` copies need no check.
"""

from __future__ import annotations

import contextlib
import gc
import sys
import types
import zlib
from typing import Dict, Iterable, Mapping

from ..objects import ATOMS, attributes_of
from . import definitions, mentions
from .instances import built_in_base, content_of, pickling_classes, slots_of
from .libraries import HOUSEKEEPING, holds_definition

Description = Dict[str, object]
MAX_DEPTH, SHALLOW = 8, 3
CONTAINERS = (list, tuple, dict, set, frozenset)


def fields_of(value: object) -> dict[str, object]:
    return {**attributes_of(value), **{name: each for _, name, each in slots_of(value)}}


def digest(value: object, depth: int, seen: dict[int, object]) -> object:
    """Equal for equal values in any process. A library's object counts only by its class."""
    kind = type(value)
    if kind in ATOMS or kind is complex:
        return repr(value) if kind is not int else hex(value)  # type: ignore[arg-type]
    if not depth or id(value) in seen:
        return kind.__name__
    if kind is getattr(sys.modules.get("numpy"), "ndarray", None):
        content = b"" if value.dtype.hasobject else value.tobytes()  # type: ignore[attr-defined]
        return value.shape, str(value.dtype), zlib.crc32(content)  # type: ignore[attr-defined]
    if isinstance(value, type) and definitions.is_users_class(value):
        data = {name: vars(value)[name] for name in sorted(vars(value)) if not name.endswith("__")}
        return digest(data, depth, {**seen, id(value): value})
    if kind in CONTAINERS:
        items: Iterable[object] = value.items() if isinstance(value, dict) else value  # type: ignore[assignment]
    elif definitions.is_users_class(kind) or kind.__module__ in (
        "collections",
        "datetime",
        "decimal",
    ):
        items = (content_of(value, built_in_base(kind)), sorted(fields_of(value).items()))
    else:
        return kind.__name__
    if kind in (set, frozenset):
        # Their order differs between processes, so no member may affect another's digest.
        parts = sorted(repr(digest(each, 2, {})) for each in items)
    else:
        # A tuple may come back as two equal ones.
        if kind is not tuple:
            seen[id(value)] = value
        parts = [repr(digest(each, depth - 1, seen)) for each in items]
    return kind.__name__, zlib.crc32(ascii(parts).encode())


def describe(value: object, is_users: bool) -> Description:
    """Of a library's object only a sole field or the public ones: the rest may be caches."""
    if not is_users:
        own = attributes_of(value) or fields_of(value)
        if len(own) == 1 and type(sole := next(iter(own.values()))) in (*ATOMS, tuple):
            return {"": digest(sole, 2, {})}
        return {
            name: each if type(each) in (str, int, bool) else summary(each)
            for name, each in own.items()
            if name[0] != "_" and each is not None and not callable(each)
        }
    fields = {**fields_of(value), "": content_of(value, built_in_base(type(value)))}
    fields["__class__"] = type(value).__qualname__
    return {name: digest(each, MAX_DEPTH, {id(value): value}) for name, each in fields.items()}


def describe_private(value: object) -> Description:
    """A library's lists and tables that hold a cell's callback, or that its constructor refills."""
    is_rebuilt = any("__reduce__" in vars(base) for base in pickling_classes(type(value)))
    return {
        name: "callback" if has_callback else digest(each, MAX_DEPTH, {})
        for name, each in attributes_of(value).items()
        if name[0] == "_" and type(each) in (list, dict) and each
        for has_callback in [holds_definition(each)]
        if has_callback or is_rebuilt
    }


def bystanders(kinds: Iterable[type], variables: Mapping[str, object]) -> Description:
    """The variables that these classes' code could change as it loads an object, with digests."""
    names = set()
    for base in {base for kind in kinds for base in kind.__mro__}:
        if definitions.is_from_cells(base):
            names.add(base.__name__)
            for function in filter(None, map(mentions.function_in, vars(base).values())):
                names |= mentions.names_reached(function, base, 1)
    return {name: digest(variables[name], SHALLOW, {}) for name in sorted(names & variables.keys())}


def summary(value: object) -> object:
    return (repr(value),) if type(value) is float else ()


def difference(value: object, is_users: bool, saved: Description) -> str | None:
    try:
        now = describe(value, is_users)
        if not is_users and any(name[:1] == "_" for name in saved):
            now.update(describe_private(value))
    except Exception:
        now = {}
    if not is_users and ("" in saved) != ("" in now):
        # It has gained or lost a cache.
        saved = {
            name: each for name, each in saved.items() if name and name not in fields_of(value)
        }
    for name in {**saved, **now} if is_users else saved:
        if now.get(name) != saved.get(name) and (is_users or not HOUSEKEEPING.search(name)):
            part = f"the attribute {name}" if name else "the content"
            return f"it came back changed: {type(value).__name__}'s own pickle does not keep {part}"
    return None


def holders_of(faults: Mapping[int, str], variables: Mapping[str, object]) -> dict[str, str]:
    """For each variable that reaches an object with a fault, that fault."""
    found = {}
    clean = {
        id(each) for module in [*sys.modules.values()] for each in (module, attributes_of(module))
    }
    for name, value in variables.items():
        seen: set[int] = set()
        waiting = [value]
        while waiting and id(waiting[-1]) not in faults:
            each = waiting.pop()
            is_library = issubclass(type(each), type) and not definitions.is_from_cells(each)
            if id(each) not in seen and id(each) not in clean and not is_library:
                seen.add(id(each))
                waiting += gc.get_referents(each)
        if waiting:
            found[name] = faults[id(waiting[-1])]
        else:
            clean |= seen
    return found


def refile_keys(loaded: Iterable[object]) -> dict[int, str]:
    """In a cycle, a key is hashed before it has its attributes. Gives what cannot be mended."""
    faults = {}
    for value in loaded:
        base = next(
            (each for each in (dict, set, frozenset) if issubclass(type(value), each)), None
        )
        methods = vars(base or object)
        with contextlib.suppress(Exception):
            if base and not all(
                map(types.MethodType(methods["__contains__"], value), methods["__iter__"](value))
            ):
                faults[id(value)] = "it came back changed: a set or dictionary cannot find its keys"
                if isinstance(value, (dict, set)) and type(value) in (dict, set):
                    items = [*(value.items() if isinstance(value, dict) else value)]
                    value.clear()
                    value.update(items)
                    if len(value) == len(items):
                        del faults[id(value)]
    return faults
