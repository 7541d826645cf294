"""Names the work of cells that no variable need hold, and that ends with the kernel."""

from __future__ import annotations

import os
import re
import sys
import threading
from typing import Iterator

from .. import event_loop, origins
from ..baseline import is_users_module
from ..objects import attributes_of
from . import mentions
from .pickler import CACHED_FUNCTION, UNCACHED

ENDS = "it is still running, and ends with this kernel"


def running() -> Iterator[tuple[str, str]]:
    """Libraries keep workers of their own, so only those of a class that cells named count."""
    workers: list[object] = [*threading.enumerate()]
    if multiprocessing := sys.modules.get("multiprocessing"):
        workers += multiprocessing.active_children()
    for worker in workers:
        if type(worker).__name__ in mentions.words:
            yield f"{type(worker).__name__} {getattr(worker, 'name', '')}", ENDS
    for process in getattr(sys.modules.get("subprocess"), "_active", None) or ():
        if "Popen" in mentions.words and process.poll() is None:
            yield f"process {process.pid}", ENDS
    for name in event_loop.pending_tasks():
        yield f"task {name}", ENDS


def of_modules() -> Iterator[tuple[str, str]]:
    for name, module in [*sys.modules.items()]:
        for key, value in attributes_of(module).items() if is_users_module(module) else ():
            is_own = type(value) is CACHED_FUNCTION and value.__module__ == name
            if is_own and value.cache_info().currsize:  # type: ignore[attr-defined]
                yield f"{name}.{key}", UNCACHED
    for name in sorted(mentions.words & sys.modules.keys()) if "modules" in mentions.words else ():
        spec = attributes_of(sys.modules[name]).get("__spec__")
        if name not in origins.modules and getattr(spec, "name", None) != name:
            yield f"sys.modules[{name!r}]", "it was put there by hand, and cannot be imported"


def temporary_files(folders: list[str]) -> Iterator[tuple[str, str]]:
    """`folders` are the sandbox's, which a new kernel finds empty."""
    if not any(re.search("(?i)te?mp|shm|home|expanduser", word) for word in mentions.words):
        return
    own_words = mentions.words - sys.modules.keys()
    for top in folders:
        device = os.stat(top).st_dev
        for entry in os.scandir(top):
            # Other devices are the user's folders, mounted here. Libraries keep caches in the home.
            is_named = top.endswith("tmp") or entry.name.split(".")[0] in own_words
            if (
                is_named
                and entry.stat(follow_symlinks=False).st_dev == device
                and has_data(entry.path)
            ):
                yield entry.path, "it is in a temporary folder, which ends with this kernel"


def has_data(path: str) -> bool:
    files = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return os.path.isfile(path) or any(map(os.path.isfile, files))
