"""State that lives outside the namespace. Each entry is a call that brings a setting back.

Stored snapshots make those calls by name, so keep the functions' names and arguments.
"""

from __future__ import annotations

import collections
import functools
import gc
import importlib
import os
import sys
import time
import types
import warnings
import zlib
from typing import Iterator, Mapping

from .. import baseline, origins
from ..objects import ATOMS
from . import mentions, rebuild
from .pickler import is_a
from .rebuild import Call

CONTAINERS = (list, dict, set, tuple, bytearray, collections.deque)


class ChangedError(Exception):
    """Something came back, but not as it was."""


def call(
    module: str, path: str, arguments: tuple[object, ...], options: Mapping[str, object]
) -> None:
    rebuild.attribute(module, path)(*arguments, **options)  # type: ignore[operator]


def set_environment(changes: Mapping[str, str | None]) -> None:
    for name, value in changes.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    if "TZ" in changes and hasattr(time, "tzset"):
        time.tzset()


def set_search_path(entries: list[str]) -> None:
    sys.path[:] = entries


def import_from(name: str, folder: str) -> None:
    sys.path.insert(0, folder)
    try:
        importlib.import_module(name)
    finally:
        sys.path.remove(folder)


def set_warnings(filters: list[object]) -> None:
    warnings.resetwarnings()
    vars(warnings)["filters"][:] = filters


def set_log_levels(levels: Mapping[str, int]) -> None:
    for name, level in levels.items():
        importlib.import_module("logging").getLogger(name).setLevel(level)


def set_logger(name: str, handlers: list[object], fields: Mapping[str, object]) -> None:
    logger = importlib.import_module("logging").getLogger(name)
    kinds = {*map(type, handlers)}
    others = [each for each in logger.handlers if type(each) not in kinds]
    vars(logger).update(fields, handlers=[*others, *handlers])


def start_backend(name: str, is_interactive: bool) -> None:
    """IPython learns to draw figures only when pyplot first needs its backend."""
    importlib.import_module("matplotlib.pyplot").switch_backend(name)
    sys.modules["matplotlib"].interactive(is_interactive)


def reopen_figures(_figures: list[object], current: object) -> None:
    """A figure that was open gives itself back to pyplot as it loads."""
    sys.modules["matplotlib.pyplot"].figure(current)


def check_code(name: str, digest: int) -> None:
    if code_digest(sys.modules[name]) != digest:
        raise ChangedError("its file has changed since it was imported, and the new code is in use")


# Only stored snapshots of format 1 call these two.
def patch(owner: object, name: str, value: object, path: tuple[str, ...]) -> None:
    setattr(owner, name, value)
    mentions.chains.add(("store", path))
    mentions.words.update(path)


def refill(container: object, content: object) -> None:
    if isinstance(container, list) and isinstance(content, list):
        container[:] = content
    elif isinstance(container, (dict, set)):
        container.clear()
        container.update(content)  # type: ignore[arg-type, call-overload]


def of_process(own_modules: Mapping[str, object]) -> Iterator[tuple[str, Call]]:
    """Imports depend on these, so they are loaded first."""
    before, now = origins.environment, os.environ
    changes = {name: now.get(name) for name in {*before, *now} if now.get(name) != before.get(name)}
    yield "os.environ", (set_environment, (dict(sorted(changes.items())),))
    yield "sys.path", (set_search_path, ([*sys.path],))
    for name, module in own_modules.items():
        # The working directory may have moved since the import.
        if "." not in name:
            location = [*vars(module).get("__path__", []), vars(module)["__file__"]][0]
            yield f"import {name}", (import_from, (name, os.path.dirname(location)))
    # An import may matter for its side effects alone, even one that a library made on first use.
    # One that fails is reported only through the variables that need it.
    packages = [name for name in baseline.watches if "." not in name and name not in own_modules]
    yield "sys.modules", (rebuild.module, ("sys", [*mentions.imported(), *packages]))
    folder = os.path.realpath(os.getcwd())
    inside = (folder + os.sep).startswith(origins.workspace + os.sep)
    yield (
        "os.getcwd()",
        (os.chdir, (os.path.relpath(folder, origins.workspace) if inside else folder,)),
    )
    main = sys.modules["__main__"]
    yield "__doc__", (setattr, (main, "__doc__", main.__doc__))
    yield "sys.getrecursionlimit()", (sys.setrecursionlimit, (sys.getrecursionlimit(),))
    if origins.file_mask() != origins.mask:
        yield "os.umask()", (os.umask, (origins.file_mask(),))


def of_backend() -> Iterator[tuple[str, Call]]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and vars(pyplot).get("_backend_mod"):
        yield (
            "matplotlib's backend",
            (start_backend, (pyplot.get_backend(), pyplot.isinteractive())),
        )


def of_open_figures() -> Iterator[tuple[str, Call]]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and pyplot.get_fignums():
        managers = sorted(sys.modules["matplotlib._pylab_helpers"].Gcf.figs.items())
        figures = [manager.canvas.figure for _, manager in managers]
        yield "pyplot's open figures", (reopen_figures, (figures, pyplot.gcf()))


def setter(module: str, path: str, *arguments: object, **options: object) -> tuple[str, Call]:
    return f"{module}.{path}", (call, (module, path, arguments, options))


def of_generators() -> Iterator[tuple[str, Call]]:
    """Loaded last of all, since an import may draw from them."""
    loaded = sys.modules.get
    if numpy_random := loaded("numpy.random"):
        yield setter("numpy.random", "set_state", numpy_random.get_state(legacy=False))
    if random := loaded("random"):
        yield setter("random", "setstate", random.getstate())
    if torch := loaded("torch"):
        yield setter("torch", "set_rng_state", torch.get_rng_state())


def of_libraries() -> Iterator[tuple[str, Call]]:
    """Imports change these, so they are loaded after the variables."""
    loaded = sys.modules.get
    if numpy := loaded("numpy"):
        yield setter("numpy", "seterr", **numpy.geterr())
        yield setter("numpy", "set_printoptions", **numpy.get_printoptions())
    if decimal := loaded("decimal"):
        yield setter("decimal", "setcontext", decimal.getcontext())
    if config := loaded("pandas._config.config"):
        for key, option in config._registered_options.items():
            value = functools.reduce(dict.get, key.split("."), config._global_config)
            if value is not option.defval and value != option.defval:
                yield setter("pandas", "set_option", key, value)
    if matplotlib := loaded("matplotlib"):
        defaults = sorted(mentions.words & {"rcParamsDefault", "rcParamsOrig"})
        # Once cells have reached for the defaults, there is nothing fixed to compare with.
        original = {} if defaults else matplotlib.rcParamsOrig
        for table in (*defaults, "rcParams"):
            changed = {
                key: value
                for key, value in dict.items(getattr(matplotlib, table))
                if key not in ("backend", "interactive") and value != original.get(key, ...)
            }
            yield setter("matplotlib", f"{table}.update", changed)
    if logging := loaded("logging"):
        loggers = {"": logging.root, **logging.root.manager.loggerDict}
        levels = {name: each.level for name, each in loggers.items() if getattr(each, "level", 0)}
        yield "logging levels", (set_log_levels, (levels,))
        yield setter("logging", "disable", logging.root.manager.disable)
        for name, logger in loggers.items() if "logging" in mentions.words else ():
            yield from of_logger(name, logger)
    named = {name: loaded(name) for name in mentions.imported()}.get
    if locale := named("locale"):
        yield setter("locale", "setlocale", locale.LC_ALL, locale.setlocale(locale.LC_ALL))
    if csv := named("csv"):
        yield setter("csv", "field_size_limit", csv.field_size_limit())
    if (resource := named("resource")) and "setrlimit" in mentions.words:
        for name in sorted(mentions.words & vars(resource).keys()):
            if name.startswith("RLIMIT_"):
                limit = getattr(resource, name)
                yield setter("resource", "setrlimit", limit, resource.getrlimit(limit))
    if signal := named("signal"):
        for name in sorted(mentions.words & signal.Signals.__members__.keys() - {"SIGINT"}):
            number = signal.Signals[name]
            if name not in ("SIGKILL", "SIGSTOP") and signal.getsignal(number) is not None:
                yield setter("signal", "signal", number, signal.getsignal(number))
    if not gc.isenabled():
        yield setter("gc", "disable")
    yield "warnings.filters", (set_warnings, ([*warnings.filters],))


def of_logger(name: str, logger: object) -> Iterator[tuple[str, Call]]:
    """The root's handlers, and of other loggers those of a class that cells named."""
    if "handlers" in vars(logger):
        handlers = [
            each
            for each in vars(logger)["handlers"]
            if not name or type(each).__name__ in mentions.words
        ]
        fields = {key: vars(logger)[key] for key in ("propagate", "disabled", "filters")}
        if handlers or [*fields.values()] != [True, False, []]:
            yield f"logging.getLogger({name!r})", (set_logger, (name, handlers, fields))


def is_data(value: object) -> bool:
    return (
        issubclass(type(value), (*ATOMS, *CONTAINERS))
        or is_a(value, "numpy", "ndarray")
        or is_a(value, "pandas.core.generic", "NDFrame")
    )


def code_digest(module: object) -> int:
    """Of the functions and methods that the module's file defines."""

    def flatten(code: object) -> object:
        if isinstance(code, types.CodeType):
            return code.co_code, code.co_names, [*map(flatten, code.co_consts)]
        return sorted(map(repr, code)) if isinstance(code, frozenset) else code

    values = [*vars(module).values()]
    values += [each for kind in values if isinstance(kind, type) for each in vars(kind).values()]
    functions = filter(None, map(mentions.function_in, values))
    own = {
        ascii(
            (
                each.__qualname__,
                flatten(each.__code__),
                [one for one in each.__defaults__ or () if type(one) in ATOMS],
            )
        )
        for each in functions
        if each.__globals__ is vars(module)
    }
    return zlib.crc32("".join(sorted(own)).encode())


def of_own_modules(modules: Mapping[str, object]) -> Iterator[tuple[str, Call]]:
    """All the data of the workspace's modules, since importing them again may give other values."""
    for module_name, module in modules.items():
        for name, value in vars(module).items():
            is_own = type(value).__module__ == module_name
            if not name.startswith("__") and (is_own or is_data(value)):
                yield f"{module_name}.{name}", (setattr, (module, name, value))
