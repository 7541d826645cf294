"""Makes the objects that pickle cannot. Stored snapshots call these by name, so keep them."""

from __future__ import annotations

import abc
import collections
import contextlib
import functools
import importlib
import marshal
import os
import pickle
import struct
import sys
import types
from typing import Callable, Dict, Sequence, Tuple, cast

from ..baseline import Path
from ..objects import attributes_of
from .parts import Piece, read_into, read_part

Attributes = Dict[str, object]
Shape = Tuple[int, ...]
# A function that brings a setting back, and its arguments.
Call = Tuple[Callable[..., object], Tuple[object, ...]]

# The parts of the snapshot that is being loaded.
parts: list[list[Piece]] = []
# Installed last, or they would run a second time for every subclass.
subclass_hooks: list[tuple[type, object]] = []


def module(name: str, submodules: list[str]) -> types.ModuleType:
    for submodule in submodules:
        # Some exist only as a side effect of importing another.
        with contextlib.suppress(Exception):
            importlib.import_module(submodule)
    return importlib.import_module(name)


def attribute(module_name: str, path: str) -> object:
    return functools.reduce(getattr, path.split("."), importlib.import_module(module_name))


def found_at(path: Path) -> object:
    found: object = importlib.import_module(str(path[0]))
    for step in path[1:]:
        if isinstance(step, tuple):
            found = vars(dict if isinstance(found, dict) else type(found))["__getitem__"](
                found, *step
            )
        elif step == "()":
            found = found()  # type: ignore[operator]
        elif step in attributes_of(found):
            found = attributes_of(found)[str(step)]
        else:
            found = getattr(found, str(step))
    return found


def code(marshalled: bytes) -> object:
    return marshal.loads(marshalled)


def number(packed: bytes) -> object:
    return struct.unpack("<d", packed)[0]


def cell() -> object:
    return types.CellType()


def function(
    body: types.CodeType, scope: Attributes, closure: tuple[types.CellType, ...] | None
) -> object:
    return types.FunctionType(body, scope, None, None, closure)


def method(body: Callable[..., object], owner: object) -> object:
    return types.MethodType(body, owner)


def mapping_proxy(content: Attributes) -> object:
    return types.MappingProxyType(content)


def cached(body: Callable[..., object], parameters: dict[str, bool]) -> object:
    return functools.lru_cache(**parameters)(body)


def closed_file(name: object, mode: str) -> object:
    """Opening the file itself again could empty it."""
    with open(os.devnull, mode.replace("x", "w"), buffering=-1) as file:
        binary: object = getattr(file, "buffer", file)
        set_attributes(getattr(binary, "raw", binary), {"name": name})
    return file


def set_attributes(target: object, attributes: Attributes) -> None:
    for name, value in attributes.items():
        setattr(target, name, value)


def update_dict(target: object, attributes: Attributes) -> None:
    vars(target).update(attributes)


def bare_class(meta: type, name: str, bases: tuple[type, ...], body: Attributes) -> type:
    """Passes over the metaclass's own code, whose results are among the saved attributes."""
    made: type = type.__new__(meta, name, bases, body)
    if isinstance(made, abc.ABCMeta):
        vars(abc)["_abc_init"](made)
    return made


def fill_class(made: type, state: tuple[Attributes, list[type]]) -> None:
    attributes, registered = state
    for name, value in attributes.items():
        if name == "__init_subclass__":
            subclass_hooks.append((made, value))
        else:
            type.__setattr__(made, name, value)
    for subclass in registered:
        abc.ABCMeta.register(made, subclass)  # type: ignore[arg-type]


def instance(base: type, kind: type, *arguments: object) -> object:
    """Passes over the class's own `__new__` and `__init__`."""
    return base.__new__(kind, *arguments)


def fill_instance(
    made: object, state: tuple[type, tuple[object, ...], Attributes, list[tuple[type, str, object]]]
) -> None:
    base, content, attributes, slots = state
    if type(made).__dictoffset__:
        object.__setattr__(made, "__dict__", attributes)
    for owner, name, value in slots:
        vars(owner)[name].__set__(made, value)
    if base is collections.OrderedDict:
        # Its __init__ would go through the subclass's __setitem__.
        for key, value in cast("list[tuple[object, object]]", content[0]):
            vars(base)["__setitem__"](made, key, value)
    elif content:
        vars(base)["__init__"](made, *content)


def handler(kind: type) -> object:
    made = instance(object, kind)
    vars(sys.modules["logging"].Handler)["__init__"](made)
    return made


def array(kind: type, shape: Shape, dtype: object, strides: Shape, content: int | bytes) -> object:
    numpy = importlib.import_module("numpy")
    made = numpy.ndarray.__new__(kind, shape, dtype, strides=strides)
    memory = memoryview(numpy.asarray(made).ravel("K").view("u1"))
    if isinstance(content, int):
        read_into(memory, parts[content], check=False)
    else:
        memory[:] = content
    return made


def object_array(
    shape: Shape, order: str, part: int, nans: Sequence[tuple[float, list[int]]] = ()
) -> object:
    made = importlib.import_module("numpy").empty(shape, object, order)
    items = pickle.loads(read_part(parts[part]))
    for nan, positions in nans:
        for position in positions:
            items[position] = nan
    made.ravel("K")[:] = items
    return made


def view(
    kind: type, base: object, shape: Shape, dtype: object, offset: int, strides: Shape
) -> object:
    numpy = sys.modules["numpy"]
    memory = numpy.asarray(base).ravel("K") if isinstance(base, numpy.ndarray) else base
    return numpy.ndarray.__new__(kind, shape, dtype, memory, offset, strides)


def finish_array(made: object, state: tuple[bool, Attributes]) -> None:
    writeable, attributes = state
    if attributes:
        update_dict(made, attributes)
    sys.modules["numpy"].ndarray.setflags(made, write=writeable)


def share_frames(groups: list[list[tuple[object, int | None]]]) -> None:
    """Tells pandas again which blocks and indexes share data, so that a write copies first."""
    for group in groups:
        references = attribute("pandas._libs.internals", "BlockValuesRefs")()  # type: ignore[operator]
        for holder, position in group:
            if position is None and hasattr(holder, "_references"):
                set_attributes(holder, {"_references": references})
                references.add_index_reference(holder)
            elif position is not None:
                # A frame that failed to load has no blocks.
                for block in getattr(holder, "blocks", ())[position : position + 1]:
                    block.refs = references
                    references.add_reference(block)
