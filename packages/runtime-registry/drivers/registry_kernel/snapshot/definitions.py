"""Pickles by value what cells define, since a new kernel has nowhere to import it from."""

from __future__ import annotations

import abc
import contextlib
import functools
import marshal
import pickle
import sys
import types
from typing import Callable, Mapping

from ..baseline import is_users_module
from ..objects import is_written_in_c
from . import rebuild
from .arrays import Reduction

FUNCTION_FIELDS = (
    *("__name__", "__qualname__", "__module__", "__doc__", "__dict__"),
    *("__defaults__", "__kwdefaults__", "__annotations__"),
)
# These shape a class as it is made, and cannot be set afterwards.
CLASS_BODY = ("__module__", "__doc__", "__slots__", "__orig_bases__")
# Python 3.14 keeps a function for annotations, which holds the class's raw dictionary.
LAZY_ANNOTATIONS = ("__annotate__", "__annotate_func__", "__annotations_cache__")
SLOTS = (types.MemberDescriptorType, types.GetSetDescriptorType)


KINDS = (types.ModuleType, types.FunctionType, type)

# The dotted names in libraries that hold something else than they will in a new kernel.
replaced: set[str] = set()


def is_from_cells(value: object) -> bool:
    if type(value) is types.FunctionType:
        return value.__globals__.get("__name__") == "__main__"
    kind = value if issubclass(type(value), type) else type(value)
    return vars(kind).get("__module__") == "__main__"


def is_users_class(kind: type) -> bool:
    """A cell or a module of the workspace defined it."""
    return is_from_cells(kind) or is_users_module(sys.modules.get(kind.__module__))


def is_importable(definition: object) -> bool:
    home = getattr(definition, "__module__", None) or ""
    path = str(getattr(definition, "__qualname__", None) or getattr(definition, "__name__", ""))
    try:
        found = functools.reduce(getattr, path.split("."), sys.modules[home])
    except (KeyError, AttributeError):
        return False
    return (
        found is definition
        and not is_from_cells(definition)
        and f"{home}.{path}" not in replaced
        and home != "__main__"
    )


def with_state(
    making: Reduction, state: object, setter: object = rebuild.set_attributes
) -> Reduction:
    """The state is pickled after the object is known, so it may refer back to it."""
    return (*making, state, None, None, setter)


class ScopeOf:
    def __init__(self, module: types.ModuleType) -> None:
        self.module = module

    def __reduce__(self) -> Reduction:
        return vars, (self.module,)


def reduce_function(function: types.FunctionType) -> Reduction:
    scope: object = function.__globals__
    home = sys.modules.get(function.__globals__.get("__name__", ""))
    if home and vars(home) is scope:
        scope = ScopeOf(home)
    fields = {}
    for name in FUNCTION_FIELDS:
        # Python 3.14 works out annotations when asked, and they may name what does not exist.
        with contextlib.suppress(NameError):
            fields[name] = getattr(function, name)
    return with_state((rebuild.function, (function.__code__, scope, function.__closure__)), fields)


def reduce_class(kind: type) -> Reduction:
    meta = type(kind)
    if any(map(is_written_in_c, type.mro(meta)[:-2])):
        raise pickle.PicklingError(f"its class is made by {meta.__name__}, which cannot be rebuilt")
    body = {name: vars(kind)[name] for name in CLASS_BODY if name in vars(kind)}
    attributes = {
        name: value
        for name, value in vars(kind).items()
        if name not in (*CLASS_BODY, *LAZY_ANNOTATIONS, "_abc_impl")
        and not (isinstance(value, SLOTS) and value.__objclass__ in (kind, object))
    }
    if any(vars(kind).get(name) for name in LAZY_ANNOTATIONS):
        with contextlib.suppress(NameError):
            attributes["__annotations__"] = kind.__annotations__
    registered = vars(abc)["_get_dump"](kind)[0] if isinstance(kind, abc.ABCMeta) else ()
    body["__qualname__"] = kind.__qualname__
    making = rebuild.bare_class, (meta, kind.__name__, kind.__bases__, body)
    return with_state(making, (attributes, [each() for each in registered]), rebuild.fill_class)


def reduce_cell(cell: types.CellType) -> Reduction:
    try:
        return with_state((rebuild.cell, ()), {"cell_contents": cell.cell_contents})
    except ValueError:  # Its variable has no value yet.
        return rebuild.cell, ()


def reduce_type_variable(variable: object) -> Reduction | None:
    if is_importable(variable):
        return None
    field = functools.partial(getattr, variable)
    options = {name: field(f"__{name}__") for name in ("bound", "covariant", "contravariant")}
    make = functools.partial(type(variable), **options)
    return make, (field("__name__"), *field("__constraints__"))


def reduce_cached(wrapper: functools._lru_cache_wrapper[object]) -> Reduction:
    fields = vars(wrapper)
    # Python 3.8 tells only the size.
    parameters = {**fields.get("cache_parameters", dict)(), "maxsize": wrapper.cache_info().maxsize}
    return rebuild.cached, (fields["__wrapped__"], parameters)


def reduce_cached_property(descriptor: functools.cached_property[object]) -> Reduction:
    return with_state((type(descriptor), (descriptor.func,)), {"attrname": descriptor.attrname})


REDUCERS: Mapping[type, Callable[..., Reduction]] = {
    types.CodeType: lambda code: (rebuild.code, (marshal.dumps(code),)),
    types.CellType: reduce_cell,
    types.MappingProxyType: lambda proxy: (rebuild.mapping_proxy, (dict(proxy),)),
    property: lambda each: (property, (each.fget, each.fset, each.fdel, each.__doc__)),
    staticmethod: lambda each: (staticmethod, (each.__func__,)),
    classmethod: lambda each: (classmethod, (each.__func__,)),
    functools.cached_property: reduce_cached_property,
}
