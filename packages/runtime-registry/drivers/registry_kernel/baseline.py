"""Notes what each library holds just after its import, so that a snapshot can find the changes.

Only references are kept: a shallow copy of each module, and of the classes, containers and
objects within a few steps of it.
"""

from __future__ import annotations

import collections
import contextlib
import contextvars
import gc
import os
import re
import sys
import types
import weakref
from _thread import _local
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec
from itertools import chain, compress
from operator import is_
from typing import Callable, Tuple, cast

from . import origins
from .objects import HEAP_TYPE, attributes_of

# A module's name, then a string for each attribute and a tuple of the key for each item.
Path = Tuple[object, ...]

MAX_STEPS = 5
MAX_SEARCHED_ITEMS = 300
MAX_SEARCHED_IN_LIST = 16
MAX_ARRAY_BYTES = 2**16
SEQUENCES = (list, set, collections.deque)
STANDARD_LIBRARY = os.path.dirname(os.__file__)
# These change with every cell. What cells set in IPython is saved by `snapshot.shell`.
KERNEL_PACKAGES = {"__main__", "__mp_main__", "_kernel_driver", "IPython", __name__.split(".")[0]}
UNSEARCHED = {"typing", "typing_extensions", "weakref", "_weakrefset", "enum", "_frozen_importlib"}
UNSEARCHED_CLASSES = {
    "Logger",
    "RootLogger",
    "Manager",
    "RcParams",
    "_Environ",
    "ZMQInteractiveShell",
}


def is_standard(module: object) -> bool:
    file = attributes_of(module).get("__file__")
    return not isinstance(file, str) or (
        file.startswith(STANDARD_LIBRARY) and "-packages" not in file
    )


def read_sealed(value: object) -> object:
    """The state of an object that keeps it in neither attributes nor items."""
    if isinstance(value, contextvars.ContextVar):
        return value.get(None)
    if isinstance(value, weakref.WeakValueDictionary):
        return {key: each for key, each in value.items() if isinstance(each, type)}
    if isinstance(value, types.CellType):
        return value.cell_contents
    if hasattr(value, "getstate"):
        return value.getstate()
    array = memoryview(value)  # type: ignore[arg-type]
    if array.readonly or array.nbytes > MAX_ARRAY_BYTES or "O" in array.format:
        raise ValueError
    return array.tobytes()


class Roles(dict):  # type: ignore[type-arg]
    """For each class, how its objects are searched. Empty for those that are not."""

    def __missing__(self, kind: type) -> str:
        names = {(base.__module__, base.__name__) for base in kind.__mro__}
        if any(issubclass(kind, base) and kind.__iter__ is base.__iter__ for base in SEQUENCES):
            role = "sequence"
        elif issubclass(kind, (type, tuple)):
            role = "class" if issubclass(kind, type) else "tuple"
        elif kind in (contextvars.ContextVar, weakref.WeakValueDictionary, types.CellType) or (
            names & {("_random", "Random"), ("numpy", "ndarray"), ("builtins", "bytearray")}
        ):
            role = "sealed"
        elif kind.__module__ in UNSEARCHED or kind.__name__ in UNSEARCHED_CLASSES:
            role = ""
        elif issubclass(kind, dict):
            role = "dict"
        elif issubclass(kind, types.ModuleType) or kind.__module__ in ("builtins", "numpy"):
            role = ""
        else:
            role = "object" if kind.__dictoffset__ or issubclass(kind, _local) else ""
        self[kind] = role
        return role


class UsersRoles(Roles):
    """In the workspace's modules, functions are searched, and compiled objects are saved whole."""

    def __missing__(self, kind: type) -> str:
        is_inert = kind.__module__ in ("builtins", "_thread", "re", "typing", "types", "_abc")
        is_compiled = not kind.__dictoffset__ and not any(
            "__call__" in vars(base) for base in kind.__mro__
        )
        is_opaque = hasattr(kind, "__next__") or (is_compiled and not is_inert)
        self[kind] = super().__missing__(kind) or ("opaque" if is_opaque else "")
        return str(self[kind])


ROLES = Roles()
USERS_ROLES = UsersRoles({types.FunctionType: "function"})


class Watch:
    """One module as it was. Each holder is its path, the object, a role, and a copy."""

    def __init__(self, name: str, module: object) -> None:
        self.module = module
        self.holders: list[tuple[Path, object, str, object]] = []
        self.sealed: list[tuple[Path, object, str, object]] = []
        self.opaque: list[tuple[Path, object]] = []
        self.views: list[Collection[object]] = []
        self.roles = USERS_ROLES if is_users_module(module) else ROLES
        self.package = name.partition(".")[0]
        self.waiting: list[tuple[Path, object]] = []
        self.attributes = self.add_table((name,), module, "attributes", attributes_of(module))
        for path, value in self.waiting:
            if id(value) not in paths:
                try:  # noqa: SIM105
                    self.add(path, value)
                except Exception:
                    pass
        self.waiting.clear()
        self.values = [*chain.from_iterable(self.views)]

    def add(self, path: Path, value: object) -> None:
        role = self.roles[type(value)]
        if isinstance(value, type) and role == "class":
            is_own = value.__module__.partition(".")[0].strip("_") == self.package.strip("_")
            if not is_own or not value.__flags__ & HEAP_TYPE:
                return
        if role == "opaque":
            self.opaque.append((path, value))
            return
        if role == "sealed":
            try:
                self.sealed.append((path, value, role, read_sealed(value)))
                paths[id(value)] = path, value
            except ValueError:
                self.opaque += [(path, value)] if self.roles is USERS_ROLES else []
            return
        paths[id(value)] = path, value
        if role in ("sequence", "tuple"):
            items = cast("Collection[object]", value)
            if role == "sequence":
                self.holders.append((path, value, role, [*items]))
                self.views.append(items)
            if type(value) in (list, tuple) and len(items) <= MAX_SEARCHED_IN_LIST:
                self.search(path, enumerate(items), items, False)
        else:
            if role == "dict":
                self.add_table(path, value, "items", cast("Mapping[object, object]", value))
            if type(value) is not dict:
                self.add_table(path, value, "attributes", attributes_of(value))
            if role == "function":
                for name in ("__defaults__", "__kwdefaults__", "__closure__"):
                    if getattr(value, name):
                        self.waiting.append(((*path, name), getattr(value, name)))

    def add_table(
        self, path: Path, owner: object, role: str, table: object
    ) -> dict[object, object]:
        copy, view = copy_of(table), values_of(table)
        self.holders.append((path, owner, role, copy))
        self.views.append(view)
        if role == "attributes" or len(copy) <= MAX_SEARCHED_ITEMS:
            self.search(path, iter(copy.items()), view, role == "attributes")
        return copy

    def search(
        self,
        path: Path,
        items: Iterator[tuple[object, object]],
        values: Collection[object],
        are_attributes: bool,
    ) -> None:
        if len(path) <= MAX_STEPS:
            for key, value in compress(items, map(self.roles.__getitem__, map(type, values))):
                if are_attributes and type(key) is str:
                    if key[:2] != "__":
                        self.waiting.append(((*path, key), value))
                elif type(key) in (str, int):
                    self.waiting.append(((*path, (key,)), value))

    def changed_holders(self) -> Iterator[tuple[Path, object, str, object]]:
        now = chain.from_iterable(self.views)
        if sum(map(len, self.views)) != len(self.values) or not all(map(is_, now, self.values)):
            for holder, view in zip(self.holders, self.views):
                copy = holder[3]
                before = copy if isinstance(copy, list) else values_of(copy)
                if len(view) != len(before) or not all(map(is_, view, before)):
                    yield holder
        for holder in self.sealed:
            with contextlib.suppress(Exception):
                state = read_sealed(holder[1])
                if state is not holder[3] and state != holder[3]:
                    yield holder


def copy_of(table: object) -> dict[object, object]:
    if type(table) is dict or isinstance(table, types.MappingProxyType):
        return table.copy()
    return dict(dict.items(table))  # type: ignore[arg-type]


def values_of(table: object) -> Collection[object]:
    return table.values() if isinstance(table, types.MappingProxyType) else dict.values(table)  # type: ignore[arg-type]


def is_users_module(module: object) -> bool:
    file = attributes_of(module).get("__file__")
    return (
        isinstance(file, str)
        and file.startswith(origins.workspace + os.sep)
        and module is not sys.modules["__main__"]
        and not file.startswith((sys.prefix + os.sep, os.path.dirname(__file__)))
    )


watches: dict[str, Watch] = {}
# By id, each object that is watched, and where it was first found.
paths: dict[int, tuple[Path, object]] = {}
# The packages that cells have named in an import. The standard library is watched only if named.
wanted: set[str] = set()
passed_over = {*sys.modules}


@contextlib.contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes many objects and frees few, where seeking garbage only takes time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@without_collection()
def watch_modules(names: Collection[str]) -> None:
    for name in names:
        module, package = sys.modules.get(name), name.partition(".")[0]
        is_named = package.lstrip("_") in wanted
        if name in watches or package in KERNEL_PACKAGES or not attributes_of(module):
            continue
        if is_named or not (name in passed_over or is_standard(module)):
            with contextlib.suppress(Exception):
                watches[name] = Watch(name, module)
        passed_over.add(name)


def watch_named(words: set[str]) -> None:
    if not words <= wanted:
        wanted.update(words)
        watch_modules([name for name in [*sys.modules] if name.split(".")[0].lstrip("_") in words])


def before_cell(code: str) -> None:
    watch_named({*re.findall(r"\w+", " ".join(re.findall(r"(?m)^.*import.*", code)))})


class OutermostImport(ModuleSpec):
    """Learns when its import ends. Wrapping the loader would add a frame to tracebacks."""

    is_running = False

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name == "_initializing":
            OutermostImport.is_running = bool(value)
            if not value:
                self.__class__ = ModuleSpec  # type: ignore[assignment]
                fresh = sys.modules.keys() - passed_over
                # In order, so that each object is found under the module that made it.
                watch_modules([*filter(fresh.__contains__, [*sys.modules])])


class WatchingFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        if OutermostImport.is_running:
            return None
        for finder in sys.meta_path[sys.meta_path.index(WatchingFinder) + 1 :]:
            find: Callable[..., ModuleSpec | None] | None = getattr(finder, "find_spec", None)
            spec = find and find(name, path, target)
            if spec:
                if type(spec) is ModuleSpec:
                    spec.__class__ = OutermostImport
                return spec
        return None


sys.meta_path.insert(0, WatchingFinder)
