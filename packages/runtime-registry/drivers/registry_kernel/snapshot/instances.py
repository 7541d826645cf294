"""Copies the objects of users' classes field by field, without running any of their code.

pickle would pass a number through `__new__` again, and items through `__setitem__`.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import sys
import types
from typing import Callable, Iterator, Mapping, cast

from ..baseline import is_standard
from ..objects import attributes_of, is_written_in_c
from . import mentions, rebuild
from .arrays import Reduction
from .definitions import with_state

PICKLING = {"__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"}
# What pickle would call as it loads a plain object.
LOADING = {"__new__", "__getattr__", "__getattribute__", "__slots__"}
# For each built-in base, the arguments of its `__new__`.
FIXED: Mapping[type, Callable[..., object]] = {
    **{base: vars(base)["__getnewargs__"] for base in (int, float, complex, str, bytes, tuple)},
    frozenset: lambda value: ([*frozenset.__iter__(value)],),
}
REDUCED = {
    "decimal.Decimal",
    *(f"datetime.{name}" for name in ("date", "time", "datetime", "timedelta")),
}
FILLED = (
    list,
    set,
    bytearray,
    dict,
    collections.deque,
    collections.OrderedDict,
    collections.defaultdict,
)


def built_in_base(kind: type) -> type:
    """The nearest base that is written in C, and so decides how an object is laid out."""
    while kind.__base__ and not is_written_in_c(kind) and kind not in FILLED:
        kind = kind.__base__
    return kind


def pickling_classes(kind: type) -> list[type]:
    """Those among its bases whose Python code has a say in its pickle."""
    layout = built_in_base(kind).__mro__
    return [base for base in kind.__mro__ if base not in layout and PICKLING & vars(base).keys()]


def only_constructs(base: type) -> bool:
    """Like Fraction or Counter, whose pickles suppose that a subclass takes the same arguments."""
    is_stateless = not {"__getstate__", "__setstate__"} & vars(base).keys()
    home = base.__module__
    return is_stateless and home != "__main__" and is_standard(sys.modules.get(home))


def is_numpy_number(base: type) -> bool:
    return any((each.__module__, each.__name__) == ("numpy", "number") for each in base.__mro__)


def can_copy(kind: type) -> bool:
    base = built_in_base(kind)
    is_known = base in (object, *FIXED, *FILLED) or f"{base.__module__}.{base.__name__}" in REDUCED
    return (is_known or is_numpy_number(base)) and all(map(only_constructs, pickling_classes(kind)))


def may_share_fields(kind: type) -> bool:
    """pickle gives each object a `__dict__` of its own."""
    return kind.__module__ != "__main__" or not mentions.words.isdisjoint(("__dict__", "vars"))


def trips_pickle(kind: type) -> bool:
    return built_in_base(kind) is not object or any(
        LOADING & vars(base).keys()
        for base in kind.__mro__[:-1]
        if vars(base).get("__slots__") != ()
    )


@functools.lru_cache(maxsize=256)
def slots_in(kind: type) -> list[tuple[type, str, types.MemberDescriptorType]]:
    return [
        (base, name, slot)
        for base in kind.__mro__
        if "__slots__" in vars(base)
        for name, slot in vars(base).items()
        if type(slot) is types.MemberDescriptorType
    ]


def slots_of(value: object) -> Iterator[tuple[type, str, object]]:
    for base, name, slot in slots_in(cast(type, type(value))):
        with contextlib.suppress(AttributeError):
            yield base, name, slot.__get__(value)


def content_of(value: object, base: type) -> tuple[object, ...]:
    """The arguments that give an object of the built-in base the same content."""
    methods = vars(base)
    if base in FIXED:
        return FIXED[base](value)  # type: ignore[return-value]
    if issubclass(base, dict):
        items = [*methods.get("items", dict.items)(value)]
        is_default = base is collections.defaultdict
        return (methods["default_factory"].__get__(value), items) if is_default else (items,)
    if base in FILLED:
        limit = (methods["maxlen"].__get__(value),) if base is collections.deque else ()
        return ([*methods["__iter__"](value)], *limit)
    if f"{base.__module__}.{base.__name__}" in REDUCED:
        reduced = methods["__reduce_ex__"](value, 5) if "__reduce_ex__" in methods else None
        return tuple((reduced or methods["__reduce__"](value))[1])
    return (sys.modules["numpy"].asarray(value)[()],) if is_numpy_number(base) else ()


def reduce_by_fields(value: object) -> Reduction:
    base = built_in_base(type(value))
    content = content_of(value, base)
    early, late = ((), content) if base in FILLED else (content, ())
    state = (base, late, attributes_of(value), [*slots_of(value)])
    return with_state((rebuild.instance, (base, type(value), *early)), state, rebuild.fill_instance)
