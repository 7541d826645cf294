"""Looks into any object without running its code."""

from __future__ import annotations

import types
from _thread import _local
from typing import Mapping, cast

HEAP_TYPE = 1 << 9
ATOMS = {str, bytes, int, float, bool, type(None)}


def attributes_of(value: object) -> Mapping[str, object]:
    """A lazy module would load on any ordinary access."""
    if issubclass(type(value), (_local, type)):
        return vars(value)
    try:
        return cast("Mapping[str, object]", object.__getattribute__(value, "__dict__"))
    except AttributeError:
        return {}


def is_written_in_c(kind: type) -> bool:
    new = vars(kind).get("__new__")
    return not kind.__flags__ & HEAP_TYPE or isinstance(new, types.BuiltinFunctionType)
