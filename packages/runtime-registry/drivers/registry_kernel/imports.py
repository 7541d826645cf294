"""Adjusts a module when a cell imports it, so that the kernel starts without loading it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Callable

_adjustments: dict[str, Callable[[ModuleType], None]] = {}


class AdjustingFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, _: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _adjustments else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_adjust(module: ModuleType) -> None:
                load(module)
                # The loader of a ZIP file serves every module in it.
                if module.__name__ == name:
                    _adjustments[name](module)

            vars(spec.loader)["exec_module"] = load_and_adjust
        return spec


def after_import(name: str, adjust: Callable[[ModuleType], None]) -> None:
    if name in sys.modules:
        adjust(sys.modules[name])
        return
    if not _adjustments:
        sys.meta_path.insert(0, AdjustingFinder)
    _adjustments[name] = adjust


@contextlib.contextmanager
def own_imports() -> Iterator[None]:
    """A file of the user's, such as queue.py, must not stand in for the standard library's."""
    search_path = sys.path[:]
    sys.path[:] = filter(None, search_path)
    try:
        yield
    finally:
        sys.path[:] = search_path
