"""Sums up a value, to tell later whether it has changed. Large values are sampled."""

from __future__ import annotations

import collections
import functools
import gc
import itertools
import os
import sys
import types
import weakref
import zlib
from collections.abc import Collection, Iterable, Mapping

from ..objects import ATOMS, attributes_of, is_written_in_c
from .bytecode import Usage, function_usage

MAX_OBJECTS = 3000
MAX_ITEMS = 300
MAX_ARRAY_BYTES = 2**18
MAX_PATH = 1000
CONTAINERS = (list, tuple, set, frozenset, dict, collections.deque)
UNCHANGING_LIBRARIES = ("pyarrow", "polars", "_thread")


@functools.lru_cache(maxsize=1024)
def hides_state(kind: type) -> bool:
    """Whether its objects can change in ways that the garbage collector cannot see."""
    if any(vars(base).get("__hash__") for base in kind.__mro__[:-1]):
        return False
    if kind.__module__ in ("builtins", "functools", "types"):
        return hasattr(kind, "__next__")
    return any(is_written_in_c(base) for base in kind.__mro__[:-1] if base not in CONTAINERS)


class Fingerprint:
    def __init__(self, value: object, namespace: dict[str, object]) -> None:
        self.identity = id(value)
        # Ids of the changeable objects in it. Two names that share one are aliases.
        self.parts: set[int] = set()
        # Ids of those that cannot be looked into, such as a generator.
        self.sealed: set[int] = set()
        self.is_sampled = False
        # Of the functions in it that cells defined.
        self.usages: list[Usage] = []
        self.texts: set[str] = set()
        self._namespace = namespace
        self._marks: list[object] = []
        waiting = [value]
        for each in itertools.islice(waiting, MAX_OBJECTS):
            try:
                waiting += self._visit(each)
            except Exception:
                self.sealed.add(id(each))
        self.is_sampled |= len(waiting) > MAX_OBJECTS
        self.digest = hash(tuple(self._marks))
        self._marks.clear()

    def _visit(self, value: object) -> Iterable[object]:
        """Notes the value's own state, and gives the objects that it holds."""
        kind = type(value)
        if kind in ATOMS or kind is complex:
            self._marks.append(value)
            if isinstance(value, str) and len(value) < MAX_PATH:
                self.texts.add(value)
            return ()
        if id(value) in self.parts:
            return ()
        self._marks.append(id(value))
        library = str(kind.__module__).partition(".")[0]
        if library == "pathlib" and isinstance(value, os.PathLike):
            return (os.fspath(value),)
        if issubclass(kind, (types.ModuleType, weakref.ref)) or library in UNCHANGING_LIBRARIES:
            return ()
        if issubclass(kind, type) and value.__module__ != "__main__":
            return ()
        self.parts.add(id(value))
        return self._contents(value, kind, library)

    def _contents(self, value: object, kind: type, library: str) -> Iterable[object]:
        if kind is types.FunctionType and isinstance(value, types.FunctionType):
            if value.__globals__ is not self._namespace:
                return (vars(value).get("__wrapped__"),)
            self.usages += function_usage(value.__code__)
            return (value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value))
        if issubclass(kind, type) and isinstance(value, type):
            return (*value.__bases__, *vars(value).values())
        numpy = sys.modules.get("numpy")
        if numpy and issubclass(kind, numpy.ndarray):
            return self._array(value, numpy)
        if kind is bytearray and isinstance(value, bytearray):
            self.is_sampled |= len(value) > MAX_ARRAY_BYTES
            return (len(value), zlib.crc32(value[:MAX_ARRAY_BYTES]))
        attributes = attributes_of(value)
        if library == "pandas" and "_mgr" in attributes:
            return self._frame(attributes)
        if library == "pandas" and "Index" in kind.__name__:
            return ()
        if library == "pandas" and hasattr(kind, "_ndarray"):
            return (object.__getattribute__(value, "_ndarray"),)
        if hides_state(kind):
            self.sealed.add(id(value))
        # Reading fills caches, which is no change.
        held = [each for name, each in attributes.items() if "cache" not in name]
        container = next((base for base in CONTAINERS if issubclass(kind, base)), None)
        if container:
            return (*held, *self._items(value, container))
        return (kind, *held) if attributes else gc.get_referents(value)

    def _items(self, value: object, container: type[Collection[object]]) -> Iterable[object]:
        # Through the built-in class, since a subclass may override these methods.
        methods = vars(container)
        size = methods["__len__"](value)
        self.is_sampled |= size > MAX_ITEMS
        items = list(itertools.islice(methods["__iter__"](value), MAX_ITEMS))
        values = itertools.islice(methods["values"](value), MAX_ITEMS) if container is dict else ()
        return (size, *items, *values)

    def _array(self, value: object, numpy: types.ModuleType) -> Iterable[object]:
        array = owner = numpy.ndarray.view(value, numpy.ndarray)
        while isinstance(owner.base, numpy.ndarray):
            owner = owner.base
        self.parts.add(id(owner))
        shape = array.shape
        if array.nbytes > MAX_ARRAY_BYTES:
            self.is_sampled = True
            array = array.flat[:: max(1, array.size // MAX_ITEMS)]
        self._marks.append((shape, zlib.crc32(array.tobytes())))
        return ()

    def _frame(self, attributes: Mapping[str, object]) -> Iterable[object]:
        """Only the data and labels, since pandas also notes who else has looked at them."""
        blocks, axes = (getattr(attributes["_mgr"], name) for name in ("blocks", "axes"))
        labels = (name for axis in axes for name in axis.names)
        return (attributes.get("_name"), *axes, *labels, *(block.values for block in blocks))
