"""Pickles numpy's arrays so that views stay views and large data is kept out of the stream."""

from __future__ import annotations

import mmap
import pickle
import sys
from typing import TYPE_CHECKING, Callable, Tuple

from ..objects import ATOMS
from . import rebuild

if TYPE_CHECKING:
    from numpy import ndarray

Reduction = Tuple[object, ...]
OWN_PART_BYTES = 2**16


def is_dense(array: ndarray) -> bool:
    """Its memory has no gaps and runs forwards, in some order of the axes."""
    axes = sorted(range(array.ndim), key=lambda axis: -array.strides[axis])
    return bool(array.transpose(axes).flags.c_contiguous)


def owner_of(array: ndarray) -> object:
    """The outermost array or bytearray whose memory this one shows."""
    numpy = sys.modules["numpy"]
    owner, link = array, array.base
    while link is not None:
        if isinstance(link, mmap.mmap):
            raise pickle.PicklingError("it is mapped from a file")
        if isinstance(link, bytearray):
            return link
        if isinstance(link, numpy.ndarray) and is_dense(numpy.asarray(link)):
            owner = link
        link = link.obj if isinstance(link, memoryview) else getattr(link, "base", None)
    return owner


def foreign_memory(array: ndarray) -> object:
    """What holds the array's memory, if it cannot be saved as a view of that."""
    link: object = array.base
    if array.dtype.kind == "T" or link is None:
        return link
    while isinstance(link, (memoryview, sys.modules["numpy"].ndarray)):
        link = link.obj if isinstance(link, memoryview) else link.base
    return None if isinstance(link, (bytes, bytearray)) else link


def reduce_array(array: ndarray, add_part: Callable[[memoryview], int]) -> Reduction | None:
    numpy = sys.modules["numpy"]
    kind, plain = type(array), numpy.asarray(array)
    masked = (kind.__module__, kind.__name__) in {
        ("numpy.ma", "MaskedArray"),
        ("numpy.ma.core", "MaskedArray"),
    }
    pickles_itself = any(
        getattr(kind, name) is not getattr(numpy.ndarray, name)
        for name in ("__reduce__", "__reduce_ex__")
    )
    if (pickles_itself and not masked) or plain.dtype.kind == "T" or plain.nbytes == 0:
        return None

    owner = owner_of(array)
    making: Reduction
    if owner is not array:
        start = (
            numpy.frombuffer(owner, "u1") if isinstance(owner, bytearray) else numpy.asarray(owner)
        )
        offset = plain.ctypes.data - start.ctypes.data
        making = rebuild.view, (kind, owner, plain.shape, plain.dtype, offset, plain.strides)
    elif plain.dtype.hasobject:
        is_column = kind is numpy.ndarray and plain.dtype == object and plain.flags.forc
        if not is_column or plain.nbytes < OWN_PART_BYTES:
            return None
        items = plain.ravel("K").tolist()
        if not ATOMS.issuperset(map(type, items)):
            return None
        order = "C" if plain.flags.c_contiguous else "F"
        part = add_part(memoryview(pickle.dumps(items, 5)))
        # A NaN is found only by its identity, which the plain pickle of the part does not keep.
        nans: dict[int, tuple[object, list[int]]] = {}
        for at in numpy.flatnonzero((plain != plain).ravel(order)).tolist():
            nans.setdefault(id(items[at]), (items[at], []))[1].append(at)
        making = rebuild.object_array, (plain.shape, order, part, [*nans.values()])
    else:
        dense = plain if is_dense(plain) else plain.copy()
        memory = memoryview(dense.ravel("K").view("u1"))
        content = add_part(memory) if len(memory) >= OWN_PART_BYTES else bytes(memory)
        making = rebuild.array, (kind, dense.shape, dense.dtype, dense.strides, content)
    state = (plain.flags.writeable, getattr(array, "__dict__", {}))
    return (*making, state, None, None, rebuild.finish_array)
