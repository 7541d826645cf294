"""Finds what has changed inside libraries since their import, and keeps what is the cells' doing.

Libraries also fill caches and set themselves up on first use, which a new kernel does again. A
change counts as the cells' if it is in a module of the workspace, if they named it or a function
that does, if it holds something that they defined, or if it replaces one plain value by another.
"""

from __future__ import annotations

import abc
import collections
import contextlib
import contextvars
import gc
import importlib
import re
import sys
import types
import weakref
from typing import Iterator, Mapping, cast

from .. import baseline
from ..baseline import Path, copy_of, is_users_module
from ..objects import ATOMS, attributes_of
from . import definitions, mentions, rebuild
from .rebuild import Call

ABSENT = object()
HOUSEKEEPING = re.compile(
    r"(?i)cache|memo(?!ry)|lock|pool|^_*last|instances?$|(^|_)(is|has|was)_|init(ed|iali)"
    r"|loaded|imported|ready|installed|checked|warned|(^|_)(pid|fd)$"
)
PYTHONS_OWN = re.compile(
    r"__(warningregistry|slotnames|annotat\w+|abstractmethods|doc|spec|loader|all|path)__|_abc_|_$"
)
# Saved by `settings`, or the interpreter's own business.
ELSEWHERE = {
    *[
        ("sys", name)
        for name in ("modules", "path", "meta_path", "path_hooks", "__stdout__", "__stderr__")
    ],
    *[(module, "filters") for module in ("warnings", "_warnings")],
    ("logging", "_handlerList"),
    *[(f"numpy._core.{name}", "_extobj_contextvar") for name in ("_multiarray_umath", "umath")],
}
SAVED_SETTERS = re.compile(
    r"(random|numpy\.random[.\w]*)\.\w+|gc\.(en|dis)able|torch\.manual_seed"
    r"|.*\.(field_size_limit|setlocale|setrlimit)"
)
CONFIGURING_CALLS = 3

# By id, the functions and classes that cells have replaced in a module, and where they were.
originals: dict[int, Path] = {}


def label_of(path: Path) -> str:
    steps = (f".{step}" if isinstance(step, str) else repr([*step]) for step in path[1:])  # type: ignore[misc]
    return f"{path[0]}{''.join(steps)}"


def is_plain(value: object, depth: int = 3) -> bool:
    if type(value) in (tuple, list, set, frozenset, dict) and depth:
        return all(is_plain(each, depth - 1) for each in gc.get_referents(value))
    return type(value) in ATOMS


def holds_definition(value: object) -> bool:
    """Whether a function or class of the cells is within a few references."""
    level = [value]
    for _ in range(5):
        level = [*filter(gc.is_tracked, level)]
        if any(map(definitions.is_from_cells, level)):
            return True
        closures = [each.__closure__ for each in level if type(each) is types.FunctionType]
        inner = (each for each in level if not issubclass(type(each), definitions.KINDS))
        level = gc.get_referents(*inner, *closures)[:100]
    return False


class Evidence:
    """What the cells' code says about which changes are theirs."""

    def __init__(self, namespace: Mapping[str, object]) -> None:
        self.named: set[int] = set()
        self.edited: set[int] = set()
        # The names that configuring functions reach, and by package those in any other function.
        self.configured: set[str] = set()
        self.used: dict[str, set[str]] = collections.defaultdict(set)
        for use, chain, objects in mentions.resolved(namespace):
            self.named.update(map(id, objects))
            if use == "edit":
                self.edited.add(id(objects[-1]))
            called = objects[-1]
            # Some classes are called for their effect, as joblib's `parallel_config` is.
            if type(called) is type and mentions.CONFIGURES.search(chain[-1]):
                called = mentions.look_up(called, "__init__")
            function = mentions.function_in(called) if use in ("call", "store") else None
            if not function or definitions.is_from_cells(function):
                continue
            owner = objects[-2] if chain[1:] else None
            is_shared = type(owner) is types.ModuleType or id(owner) in baseline.paths
            if owner is not None and not is_shared:
                continue
            if use == "store" or mentions.CONFIGURES.search(chain[-1]):
                self.configured |= mentions.names_reached(function, owner, CONFIGURING_CALLS)
            else:
                package = str(function.__module__).partition(".")[0]
                self.used[package] |= mentions.names_in(function.__code__)

    def is_news(self, place: Path, owner: object, old: object, new: object) -> bool:
        """`place` is an attribute or item of `owner`, or the container itself."""
        names = [step for step in place[1:] if isinstance(step, str)]
        is_submodule = issubclass(type(new), types.ModuleType) and old is ABSENT
        if is_submodule or place[:2] in ELSEWHERE or PYTHONS_OWN.match(names[-1]):
            # Libraries fill in each other's docstrings.
            return names[-1] == "__doc__" and self.is_direct(place, owner)
        key = place[-1][0] if isinstance(place[-1], tuple) else None
        if isinstance(key, type) and not definitions.is_importable(key):
            return definitions.is_from_cells(key)  # Otherwise a library has registered its own.
        if self.is_direct(place, owner):
            return True
        if type(owner) is weakref.WeakValueDictionary:
            return holds_definition(new)  # A class made from a cell's, as by `Model[int]`.
        if any(map(HOUSEKEEPING.search, names)):
            return False
        if self.is_reached(place, names, owner, old, new):
            return True
        if type(old) is list and type(new) is list and len(old) != len(new):
            earlier = {*map(id, old)}
            return holds_definition([each for each in new if id(each) not in earlier])
        is_replaced = old is not None and is_plain(old) and is_plain(new) and old != new
        # Such a flag often means that something has been set up, which a new kernel has yet to do.
        is_flag = old is False and place[-1] == names[-1] and names[-1].startswith("_")
        return (is_replaced and not is_flag) or holds_definition(new)

    def is_direct(self, place: Path, owner: object) -> bool:
        """The module is the user's, or the cells named this very place."""
        if is_users_module(sys.modules.get(str(place[0]))) or id(owner) in self.edited:
            return True
        is_container = type(owner) is dict or isinstance(owner, baseline.SEQUENCES)
        is_container |= not isinstance(place[-1], str)
        return id(owner) in self.named and (is_container or place[-1] in mentions.words)

    def is_reached(
        self, place: Path, names: list[str], owner: object, old: object, new: object
    ) -> bool:
        """The cells called a function that names it, or named the object that it is part of."""
        if issubclass(type(owner), type):
            if new is ABSENT:
                return False  # A lazy attribute that has done its work.
            # One library may extend another's class.
            if old is ABSENT and any(names[-1] in each for each in self.used.values()):
                return callable(new)
        if names[-1] in self.used[str(place[0]).partition(".")[0]]:
            return True
        top = attributes_of(sys.modules[str(place[0])]).get(names[0])
        is_in_named = id(top) in self.named and names[0] in mentions.words and not callable(top)
        is_configured = not self.configured.isdisjoint((names[0], names[-1]))
        return is_configured or (is_in_named and is_plain(new))


def changes(namespace: Mapping[str, object]) -> Iterator[tuple[Path, Call]]:
    evidence = Evidence(namespace)
    definitions.replaced.clear()
    originals.clear()
    for watch in [*baseline.watches.values()]:
        for path, value in watch.opaque:
            if is_at(path, value):
                yield path, (put, (path, value))
        for path, owner, role, before in [*watch.changed_holders()]:
            if not is_at(path, owner):
                continue  # What has taken its place is a change of its own.
            if role in ("sequence", "sealed"):
                now = [*owner] if role == "sequence" else baseline.read_sealed(owner)  # type: ignore[misc]
                if evidence.is_news(path, owner, before, now):
                    yield path, (put_content, (path, now))
                continue
            table = copy_of(attributes_of(owner) if role == "attributes" else owner)
            earlier = cast("dict[object, object]", before)
            for key in {**earlier, **table}:
                old, new = earlier.get(key, ABSENT), table.get(key, ABSENT)
                place = (*path, key if role == "attributes" else (key,))
                if old is not new and evidence.is_news(place, owner, old, new):
                    if old is not ABSENT:
                        definitions.replaced.add(label_of(place))
                    if len(place) == 2 and callable(old) and not is_users_module(watch.module):
                        originals[id(old)] = place
                    yield place, (put, (place,) if new is ABSENT else (place, new))


def original(module: str, name: str) -> object:
    importlib.import_module(module)
    return baseline.watches[module].attributes[name]


def is_at(path: Path, value: object) -> bool:
    try:
        return path[0] in sys.modules and rebuild.found_at(path) is value
    except Exception:
        return False


def put(place: Path, *value: object) -> None:
    """Sets an attribute or an item, or without a value deletes it."""
    owner, step = rebuild.found_at(place[:-1]), place[-1]
    if isinstance(owner, type):
        with contextlib.suppress(AttributeError):
            (type.__setattr__ if value else type.__delattr__)(owner, step, *value)  # type: ignore[arg-type]
        return
    table, key = (owner, step[0]) if isinstance(step, tuple) else (attributes_of(owner), step)
    base = vars(collections.OrderedDict if isinstance(table, collections.OrderedDict) else dict)
    if value:
        # A dictionary's own method may clear a cache, but may also convert the value.
        with contextlib.suppress(Exception):
            table[key] = value[0]  # type: ignore[index]
        base["__setitem__"](table, key, *value)
    else:
        base["pop"](table, key, None)


def put_content(path: Path, content: object) -> None:
    owner = rebuild.found_at(path)
    if base := next((vars(each) for each in baseline.SEQUENCES if isinstance(owner, each)), None):
        base["clear"](owner)
        base["update" if isinstance(owner, set) else "extend"](owner, content)
    elif isinstance(owner, weakref.WeakValueDictionary):
        owner.update(content)  # type: ignore[call-overload]
    elif isinstance(owner, contextvars.ContextVar):
        owner.set(content)
    elif isinstance(owner, types.CellType):
        owner.cell_contents = content
    elif hasattr(owner, "setstate"):
        owner.setstate(content)
    else:
        memoryview(owner).cast("B")[:] = content  # type: ignore[arg-type, call-overload]


def assignments(namespace: Mapping[str, object]) -> Iterator[tuple[str, Call]]:
    """What cells set through a property, a slot or an abstract class, where no copy can see it."""
    for use, chain, objects in mentions.resolved(namespace):
        root, owner = objects[0], objects[-2:][0]
        is_assigned = use == "store" and (owner is not None or "()" in chain)
        if use == "call" and chain[-1] == "register" and isinstance(owner, abc.ABCMeta):
            registered = [each() for each in vars(abc)["_get_dump"](owner)[0]]
            yield (
                ".".join(chain),
                (
                    rebuild.fill_class,
                    (owner, ({}, [*filter(definitions.is_users_class, registered)])),
                ),
            )
        if not is_assigned or chain[-1] in attributes_of(owner) or issubclass(type(owner), type):
            continue
        if type(root) is types.ModuleType and root.__name__ != "__main__":
            start: Path = (root.__name__,)
        elif id(root) in baseline.paths:
            start = baseline.paths[id(root)][0]
        else:
            continue
        with contextlib.suppress(Exception):
            path = (*start, *chain[1:-1])
            value = getattr(rebuild.found_at(path), chain[-1])
            yield ".".join(chain), (assign, (path, chain[-1], value))


def assign(path: Path, name: str, value: object) -> None:
    owner = rebuild.found_at(path)
    if not is_same(getattr(owner, name, ABSENT), value):
        setattr(owner, name, value)


def is_same(one: object, other: object) -> bool:
    try:
        return one is other or repr(one) == repr(other) or bool(one == other)
    except Exception:
        return False


def setter_calls(
    namespace: Mapping[str, object],
) -> Iterator[tuple[tuple[str, mentions.Chain], str, Call | None]]:
    """Compiled code hides its settings. A `set_x` is saved through its `get_x`, or else is None."""
    for use, chain, objects in mentions.resolved(namespace):
        function = objects[-1]
        if use != "call" or not callable(function) or issubclass(type(function), type):
            continue
        module, name = objects[-2:][0], chain[-1]
        if not chain[1:] and isinstance(function, (types.BuiltinFunctionType, types.FunctionType)):
            module, name = sys.modules.get(function.__module__), function.__name__
        if type(module) is not types.ModuleType or module.__name__ == "__main__":
            continue
        if not mentions.CONFIGURES.search(name) or is_users_module(module):
            continue
        label = f"{module.__name__}.{name}"
        if SAVED_SETTERS.fullmatch(label):
            continue
        try:
            value = getattr(module, re.sub("^set", "get", name) if name[:3] == "set" else "")()
        except Exception:
            if is_compiled(function) or wraps_setter(function):
                yield (use, chain), label, None
        else:
            yield (use, chain), label, (call_setter, (module.__name__, name, value))


def is_compiled(value: object) -> bool:
    return type(value).__name__ in ("builtin_function_or_method", "cython_function_or_method")


def wraps_setter(value: object) -> bool:
    """It hands its work to a compiled function of an installed package, as polars' seed does."""
    function = mentions.function_in(value)
    return function is not None and any(
        mentions.CONFIGURES.search(getattr(callee, "__name__", ""))
        for callee in filter(is_compiled, mentions.callees(function, None))
        for home in [sys.modules.get(callee.__module__)]
        if not home or not baseline.is_standard(home)
    )


def call_setter(module_name: str, name: str, value: object) -> None:
    module = importlib.import_module(module_name)
    setter, getter = getattr(module, name), getattr(module, f"g{name[1:]}")
    # A getter may give the setter's arguments, its options, or its one argument.
    spread = value if isinstance(value, tuple) else (), value if isinstance(value, dict) else {}
    for arguments, options in [*filter(any, [spread]), ((value,), {})]:
        if not is_same(getter(), value):
            with contextlib.suppress(Exception):
                setter(*arguments, **options)
    if not is_same(getter(), value):
        raise TypeError(f"{name} does not take what g{name[1:]} gave")
