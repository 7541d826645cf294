"""Describes the variables. Only the attributes of known libraries are asked for."""

from __future__ import annotations

import contextlib
import re
import sys
from types import ModuleType

from .. import origins

MAX_COLUMNS = 200
SHELL_NAME = re.compile(r"_(_*|i+|i?\d+|[iod]h|exit_code|_\w+__)")
SIZED = (str, bytes, list, tuple, set, frozenset, dict)
SHAPED = {
    "numpy": ("ndarray",),
    "pandas": ("DataFrame", "Series"),
    "polars": ("DataFrame", "Series"),
}


def is_variable(name: str, value: object) -> bool:
    """The shell keeps its history and its helpers in the namespace too."""
    return not SHELL_NAME.fullmatch(name) and origins.namespace.get(name, origins) is not value


def describe(name: str, value: object) -> dict[str, object]:
    kind = type(value)
    description: dict[str, object] = {"name": name, "type": kind.__name__}
    with contextlib.suppress(Exception):
        if kind in SIZED:
            description["shape"] = [vars(kind)["__len__"](value)]
        elif kind.__name__ in SHAPED.get(kind.__module__.partition(".")[0], ()):
            description["shape"] = list(object.__getattribute__(value, "shape"))
            columns, types = (getattr(value, part)[:MAX_COLUMNS] for part in ("columns", "dtypes"))
            description["columns"] = [
                {"name": str(column), "type": str(each)} for column, each in zip(columns, types)
            ]
    return description


def list_variables() -> list[dict[str, object]]:
    return [
        describe(name, value)
        for name, value in list(vars(sys.modules["__main__"]).items())
        if is_variable(name, value) and type(value) is not ModuleType
    ]
