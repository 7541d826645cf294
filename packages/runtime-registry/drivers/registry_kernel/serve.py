"""Takes cells from the host one at a time, and leaves the process fit for the next."""

from __future__ import annotations

import contextlib
import functools
import importlib
import json
import os
import signal
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Callable

from . import channel, event_loop, origins, streams
from .bare import BareShell
from .display import show_error
from .imports import after_import, own_imports
from .interrupts import Interrupts

if TYPE_CHECKING:
    from .inspection.effects import Tracker

# Takes the code and the cell's number, and tells whether the cell succeeded.
RunCell = Callable[[str, int], bool]


def start_shell() -> RunCell:
    # Cells get a __main__ of their own, where pickle can find their classes.
    main = ModuleType("__main__")
    sys.modules["_kernel_driver"], sys.modules["__main__"] = sys.modules["__main__"], main
    try:
        importlib.import_module("IPython")
        with own_imports():
            from .hosted import HostedShell
        return HostedShell(main).run_cell
    except Exception as failure:
        return BareShell(main, failure).run_cell


def fork_by_default(multiprocessing: ModuleType) -> None:
    """Only forked workers see what cells defined, and Python 3.14 stopped forking by default."""
    # set_start_method would use up the one choice that a cell may make.
    multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")


@functools.lru_cache(maxsize=None)
def tracker() -> Tracker:
    with own_imports():
        from .inspection.effects import Tracker
    return Tracker()


def watch_libraries(code: str) -> None:
    """Starts with the first import, so that a kernel is as quick to start as it can be."""
    if "import" in code:
        with own_imports():
            from . import baseline
        baseline.before_cell(code)


def answer(verb: str, request: str) -> bool:
    """Lists the variables, or saves or loads a snapshot."""
    with own_imports():
        if verb == "variables":
            from .inspection.variables import list_variables

            channel.send("report", report=list_variables())
            return True
        from .snapshot import parts, state
    try:
        report = getattr(state, verb)(**json.loads(request))
    except parts.RefusalError as refusal:
        report = dict(zip(("code", "detail"), refusal.args))
    channel.send("report", report=report)
    return True


def run_interruptibly(run_cell: RunCell, text: str, verb: str) -> bool:
    # Packages may have been installed, or modules written, since the last cell.
    importlib.invalidate_caches()
    try:
        try:
            Interrupts.allowed = True
            channel.send("started")
            if not verb.isdigit():
                return answer(verb, text)
            origins.cells.append(text)
            watch_libraries(text)
            return run_cell(text, int(verb))
        finally:
            Interrupts.allowed = False
    except BaseException as error:
        Interrupts.allowed = False
        show_error(error)
        return False


def run_tracked(run_cell: RunCell, text: str, number: str) -> tuple[bool, object]:
    """Whatever goes wrong in the tracking leaves the cell's effects unknown, and no more."""
    effects = None
    with contextlib.suppress(Exception):
        tracker().begin()
    succeeded = run_interruptibly(run_cell, text, number)
    with contextlib.suppress(Exception):
        effects = tracker().end(succeeded)
    return succeeded, effects


def repair_folder(workspace: str) -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        with contextlib.suppress(OSError):
            os.makedirs(workspace, exist_ok=True)
            os.chdir(workspace)
            print(f"The working folder was deleted. Cells now run in {workspace}.", file=sys.stderr)


def serve() -> None:
    workspace = os.getcwd()
    sys.argv[:] = [""]
    # Plotly's default renderer sends megabytes of script with its first figure.
    os.environ.setdefault("PLOTLY_RENDERER", "plotly_mimetype")
    for name in streams.DESCRIPTORS:
        streams.replace(name)
    after_import("asyncio", event_loop.adopt)
    if sys.platform == "linux":
        after_import("multiprocessing", fork_by_default)
    if hasattr(os, "fork"):
        signal.signal(signal.SIGURG, channel.send_for_children)
    run_cell = start_shell()
    origins.modules.update(sys.modules)
    origins.environment.update(os.environ)
    origins.namespace.update(vars(sys.modules["__main__"]))
    succeeded, effects = True, None
    while True:
        signal.signal(signal.SIGINT, Interrupts.handle)
        channel.send("idle", failed=not succeeded, effects=effects)
        event_loop.run_until_readable(channel.REQUESTS)
        request = channel.read_request()
        if request is None:
            return
        repair_folder(workspace)
        text, verb = request
        if verb.endswith("+"):
            succeeded, effects = run_tracked(run_cell, text, verb[:-1])
        else:
            succeeded, effects = run_interruptibly(run_cell, text, verb), None
        if os.getpid() != channel.KERNEL_PID:
            os._exit(0)  # A forked child must not take the next request.
        streams.repair()
        repair_folder(workspace)
