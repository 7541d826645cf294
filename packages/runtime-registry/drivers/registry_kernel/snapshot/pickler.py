"""Chooses how each object is pickled, and refuses those that would come back wrong."""

from __future__ import annotations

import contextlib
import enum
import functools
import gc
import io
import linecache
import pickle
import re
import struct
import sys
import types
import typing
import weakref
from typing import Callable, Optional, Sequence

from .. import baseline
from ..objects import HEAP_TYPE, attributes_of
from . import checks, definitions, instances, libraries, rebuild
from .arrays import Reduction, foreign_memory, reduce_array
from .definitions import is_importable, with_state

if typing.TYPE_CHECKING:
    from numpy import ndarray

Reducer = Callable[..., Optional[Reduction]]

FILES = (io.TextIOWrapper, io.BufferedReader, io.BufferedWriter, io.BufferedRandom)
DICT_VIEWS = {
    type(view({})): view for name in ("keys", "values", "items") for view in [vars(dict)[name]]
}
CACHED_FUNCTION = type(functools.lru_cache(len))
# The interpreter's own classes, which cannot be found under their names.
NAMELESS = {value: name for name, value in vars(types).items() if isinstance(value, type)}
UNCACHED = "its cached results are not kept, and will be computed again"
UNSHARED = "it shares its memory with another value, and comes back as a copy"


def is_a(value: object, module: str, name: str) -> bool:
    """Asks without importing the module, and without trusting a proxy's `__class__`."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and kind in type(value).__mro__


def reason_of(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if refused := re.fullmatch(r"can(?:no|')t pickle '?([\w.]+)'? (object|instance)s?", str(error)):
        return f"it holds an object that cannot be saved: a {refused[1].rpartition('.')[2]}"
    plain = isinstance(error, (pickle.PicklingError, TypeError))
    return (str(error) if plain else f"{type(error).__name__}: {error}")[:300]


class Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, anchors: Sequence[object]) -> None:
        # The variable's own value, which is checked more closely than its parts.
        self.top: object = None
        # The first part is the stream itself.
        self.parts: list[memoryview] = [memoryview(b"")]
        self.buffers: list[int] = []
        self.sources: dict[str, object] = {}
        self.sharers: dict[int, list[tuple[object, int | None]]] = {}
        # The name being saved, and for each name what will not come back with it.
        self.entry = ""
        self.caveats: dict[str, str] = {}
        # Each object that pickles itself, with its entry and how it looks now.
        self.described: list[tuple[str, object, bool, checks.Description]] = []
        # The users' classes whose code may run as their objects load.
        self.self_pickling: list[type] = []
        self.canvases: list[tuple[type, object]] = []
        # For the id of an object that lends its memory, the entry that borrows it.
        self.borrowed: dict[int, str] = {}
        self.storages: set[int] = set()
        self.has_own_hashes = False
        self.nans: dict[int, Nan] = {}
        self.reducers: dict[type, Reducer | None] = {}
        super().__init__(file, 5, buffer_callback=self.add_buffer)
        # Objects that the new kernel has too. Loading fills its memo with those.
        self.memo = {id(each): (index, each) for index, each in enumerate(anchors)}

    def add_part(self, content: memoryview) -> int:
        self.parts.append(content)
        return len(self.parts) - 1

    def add_buffer(self, buffer: pickle.PickleBuffer) -> None:
        self.buffers.append(self.add_part(buffer.raw()))

    def persistent_id(self, value: object) -> Nan | None:
        """Containers find a NaN only by its identity, which pickle does not keep for a float."""
        if type(value) is float and value != value:
            return self.nans.setdefault(id(value), Nan(value))
        return None

    def reducer_override(self, value: object) -> Reduction:
        kind = type(value)
        if id(value) in baseline.paths and (path := library_path(value)):
            return rebuild.found_at, (path,)
        if id(value) in libraries.originals:
            return libraries.original, libraries.originals[id(value)]
        if kind not in self.reducers:
            self.reducers[kind] = self.definition_reducer(kind) or self.instance_reducer(value)
        reducer = self.reducers[kind]
        return (reducer and reducer(value)) or NotImplemented

    def definition_reducer(self, kind: type) -> Reducer | None:
        if issubclass(kind, type):
            return reduce_class
        if issubclass(kind, types.ModuleType):
            return self.reduce_module
        own: dict[object, Reducer] = {
            types.FunctionType: self.reduce_function,
            types.MethodType: reduce_method,
            CACHED_FUNCTION: self.reduce_cached,
            typing.TypeVar: definitions.reduce_type_variable,
            re.Match: reduce_match,
            **dict.fromkeys(DICT_VIEWS, reduce_dict_view),
        }
        return own.get(kind) or definitions.REDUCERS.get(kind)

    def instance_reducer(self, value: object) -> Reducer | None:
        """Chosen once for each class. None leaves its objects to pickle, which copies them."""
        kind = type(value)
        is_users = any(map(definitions.is_users_class, kind.__mro__))
        own = instances.pickling_classes(kind)
        self.has_own_hashes |= is_users and isinstance(kind.__hash__, types.FunctionType)
        if is_a(value, "numpy", "ndarray"):
            return self.reduce_array
        if kind is object or (kind.__module__ == "dataclasses" and kind.__name__ != "Field"):
            return find_sentinel
        if kind in (Nan, definitions.ScopeOf):
            return None
        if kind in FILES:
            return reduce_file
        if issubclass(kind, enum.Enum):
            return None if is_importable(kind) else reduce_member
        if issubclass(kind, BaseException):
            is_plain = kind.__reduce__ is BaseException.__reduce__ or (is_users and not own)
            if is_plain or not is_users:
                return functools.partial(self.reduce_error, is_plain)
        if kind in (weakref.WeakKeyDictionary, weakref.WeakValueDictionary):
            return lambda each: (kind, (), None, None, iter([*each.items()]))
        if kind is weakref.finalize:
            raise pickle.PicklingError("it holds something that is cleaned up when the kernel ends")
        if is_a(value, "IPython.core.interactiveshell", "InteractiveShell"):
            return lambda _: (rebuild.found_at, (("IPython", "get_ipython", "()"),))
        if is_a(value, "logging", "Handler"):
            return reduce_handler
        if is_users and instances.can_copy(kind):
            is_plain = not (own or instances.trips_pickle(kind) or instances.may_share_fields(kind))
            return None if is_plain else instances.reduce_by_fields
        is_strict = is_users and all(
            definitions.is_users_class(base)
            or baseline.is_standard(sys.modules.get(base.__module__))
            for base in own
        )
        if is_users:
            self.self_pickling.append(kind)
        notes: list[Callable[[object], None]] = []
        if is_strict or own or (kind.__dictoffset__ and instances.trips_pickle(kind)):
            notes.append(functools.partial(self.describe, is_strict))
        if str(kind.__module__).startswith("pandas."):
            notes.append(self.note_sharing)
        if is_a(value, "matplotlib.figure", "Figure"):
            notes.append(self.note_canvas)
        if hasattr(kind, "untyped_storage"):
            notes.append(self.note_tensor)

        def take_notes(each: object) -> None:
            for note in notes:
                note(each)

        return take_notes if notes else None

    def describe(self, is_strict: bool, value: object) -> None:
        description = checks.describe(value, is_strict)
        if value is self.top and not is_strict:
            description.update(checks.describe_private(value))
        if description:
            self.described.append((self.entry, value, is_strict, description))

    def reduce_function(self, function: types.FunctionType) -> Reduction | None:
        if is_importable(function):
            return None
        filename = function.__code__.co_filename
        if filename in linecache.cache:
            self.sources[filename] = linecache.cache[filename]
        return definitions.reduce_function(function)

    def reduce_cached(self, wrapper: functools._lru_cache_wrapper[object]) -> Reduction | None:
        if is_importable(wrapper):
            return None
        if wrapper.cache_info().currsize:
            self.caveats[self.entry] = UNCACHED
        return definitions.reduce_cached(wrapper)

    def reduce_error(self, is_plain: bool, error: BaseException) -> Reduction | None:
        if error.__traceback__:
            self.caveats[self.entry] = "it holds an exception, whose traceback is not kept"
        return reduce_error(error) if is_plain else None

    def reduce_module(self, module: types.ModuleType) -> Reduction:
        name = module.__name__
        if name == "__main__":
            return rebuild.module, (name, [])
        if sys.modules.get(name) is not module or not getattr(module, "__spec__", None):
            raise pickle.PicklingError(f"the module {name} cannot be imported by its name")
        # `import a.b` binds only `a`.
        return rebuild.module, (
            name,
            [each for each in [*sys.modules] if each.startswith(f"{name}.")],
        )

    def reduce_array(self, array: ndarray) -> Reduction | None:
        lender = foreign_memory(array)
        if lender is not None:
            self.borrowed[id(lender)] = self.entry
            if hasattr(lender, "untyped_storage"):
                self.note_tensor(lender)
        reduction = reduce_array(array, self.add_part)
        if not reduction and attributes_of(array):
            self.describe(definitions.is_users_class(type(array)), array)
        return reduction

    def note_tensor(self, tensor: object) -> None:
        with contextlib.suppress(Exception):
            address = tensor.untyped_storage().data_ptr()  # type: ignore[attr-defined]
            if address and address in self.storages:
                self.caveats[self.entry] = UNSHARED
            self.storages.add(address)

    def note_canvas(self, figure: object) -> None:
        """A figure's pickle leaves out the canvas, without which it cannot give its pixels."""
        canvas = attributes_of(figure).get("canvas")
        if type(canvas).__name__ == "FigureCanvasAgg":
            self.canvases.append((type(canvas), figure))

    def note_sharing(self, value: object) -> None:
        """pandas copies on write only while it knows who else shows the same data."""
        holders: list[tuple[object, int | None]] = []
        if is_a(value, "pandas.core.internals.managers", "BaseBlockManager"):
            blocks = value.blocks  # type: ignore[attr-defined]
            holders = [(getattr(block, "refs", None), at) for at, block in enumerate(blocks)]
        elif is_a(value, "pandas", "Index"):
            holders = [(getattr(value, "_references", None), None)]
        for references, position in holders:
            if hasattr(references, "add_index_reference"):
                self.sharers.setdefault(id(references), []).append((value, position))


class Nan:
    def __init__(self, value: float) -> None:
        self.value = value

    def __reduce__(self) -> Reduction:
        for name in ("math", "numpy"):
            if getattr(sys.modules.get(name), "nan", None) is self.value:
                return rebuild.attribute, (name, "nan")
        return rebuild.number, (struct.pack("<d", self.value),)


def library_path(value: object) -> baseline.Path | None:
    """Where a new kernel has this object too, if it is a library's own. Those are not copied."""
    path = baseline.paths[id(value)][0]
    # Further inside, containers are copied. An object may be a marker, compared by identity.
    is_object = baseline.ROLES[type(value)] == "object"
    if not (len(path) == 2 or is_object) or issubclass(type(value), definitions.KINDS):
        return None
    is_lasting = libraries.is_at(path, value) and not is_a(value, "numpy", "ndarray")
    return path if is_lasting and not baseline.is_users_module(sys.modules[str(path[0])]) else None


def reduce_class(kind: type) -> Reduction | None:
    if is_importable(kind):
        return None
    if kind.__flags__ & HEAP_TYPE and kind.__module__ != "builtins":
        return definitions.reduce_class(kind)
    return (rebuild.attribute, ("types", NAMELESS[kind])) if kind in NAMELESS else None


def reduce_method(bound: types.MethodType) -> Reduction | None:
    if isinstance(bound.__func__, types.FunctionType) and not is_importable(bound.__func__):
        return rebuild.method, (bound.__func__, bound.__self__)
    return None


def reduce_file(file: typing.IO[bytes]) -> Reduction:
    if not file.closed:
        raise pickle.PicklingError("it holds an open file")
    return rebuild.closed_file, (file.name, getattr(file, "mode", "r"))


def reduce_match(found: re.Match[str]) -> Reduction | None:
    arguments = found.string, found.pos, found.endpos
    for find in (found.re.search, found.re.fullmatch):
        if getattr(find(*arguments), "regs", None) == found.regs:
            return find, arguments
    return None


def reduce_dict_view(view: object) -> Reduction:
    return DICT_VIEWS[type(view)], (*gc.get_referents(view),)


def reduce_member(member: enum.Enum) -> Reduction:
    base = vars(type(member))["_member_type_"]
    content = instances.content_of(member, instances.built_in_base(base))
    making = rebuild.instance, (instances.built_in_base(base), type(member), *content)
    return with_state(making, vars(member), rebuild.update_dict)


def reduce_error(error: BaseException) -> Reduction:
    """pickle would call __init__ with `args`, which many classes do not take."""
    names = ("args", "__cause__", "__context__", "__suppress_context__")
    state = {**vars(error), **{name: getattr(error, name) for name in names}}
    base = instances.built_in_base(type(error))
    if base is type(error):
        return with_state((base, error.args), state)
    # Such as an OSError's `errno` and `filename`.
    for name, field in [item for each in base.__mro__ for item in vars(each).items()]:
        if type(field) is types.MemberDescriptorType and field.__get__(error) is not None:
            state[name] = field.__get__(error)
    return with_state((rebuild.instance, (base, type(error))), state)


def reduce_handler(handler: object) -> Reduction:
    fields = {name: value for name, value in vars(handler).items() if name != "lock"}
    return with_state((rebuild.handler, (type(handler),)), fields, rebuild.update_dict)


@functools.lru_cache(maxsize=1)
def sentinels(_module_count: int) -> dict[int, tuple[str, str]]:
    found: dict[int, tuple[str, str]] = {}
    for name, module in [*sys.modules.items()]:
        attributes = attributes_of(module)
        has_any = name == "dataclasses" or object in map(type, attributes.values())
        if has_any and name not in ("__main__", "__mp_main__", "builtins"):
            for key, value in [*attributes.items()]:
                found.setdefault(id(value), (name, key))
    return found


def find_sentinel(value: object) -> Reduction | None:
    """Saves a library's marker object by name, since the library compares it by identity."""
    place = sentinels(len(sys.modules)).get(id(value))
    return (rebuild.attribute, place) if place and libraries.is_at(place, value) else None
