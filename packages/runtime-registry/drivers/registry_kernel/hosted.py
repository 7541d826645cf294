"""Runs cells in IPython's own shell, with its output sent to the host instead of a terminal."""

from __future__ import annotations

import builtins
import contextlib
import functools
import os
import site
import sys
from types import ModuleType
from typing import Callable, ContextManager, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError, UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from . import channel, event_loop
from .display import Bundle, show_plots
from .imports import after_import, own_imports

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
READING_VERBS = {"list", "show", "freeze", "info", "check", "--version", "-V"}
MAX_PADDED_HISTORY = 100_000


class Publisher(DisplayPublisher):
    def publish(
        self,
        data: Bundle,
        metadata: Bundle | None = None,
        source: object = None,
        *,
        transient: Bundle | None = None,
        update: bool = False,
        **_: object,
    ) -> None:
        self._validate_data(data, metadata)
        kind = "update_display_data" if update else "display_data"
        channel.send_bundle(kind, data, metadata=metadata, transient=transient)

    def clear_output(self, wait: bool = False) -> None:
        channel.send("clear_output", wait=bool(wait))


class ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Bundle, md_dict: Bundle | None = None) -> None:
        channel.send_bundle("execute_result", format_dict, metadata=md_dict)


class ZMQInteractiveShell(InteractiveShell):
    """pandas, rich and others recognise a notebook by this name and by the `kernel` attribute."""

    kernel = None
    parent_header: object = {"header": {"msg_id": "cell"}}

    def get_parent(self) -> object:
        """In ipykernel, the request that output belongs to. Here it is always the running cell."""
        return self.parent_header

    def set_parent(self, parent: object) -> None:
        self.parent_header = parent

    def _showtraceback(self, _: object, evalue: BaseException, stb: list[str]) -> None:
        channel.send_error(evalue, stb)

    def showtraceback(self, *arguments: object, **options: object) -> None:
        """An interrupt is raised by the driver's handler, whose frames are not the cell's."""
        _, error, entry = sys.exc_info()
        last_of_cell = None
        while entry and isinstance(error, KeyboardInterrupt):
            if not entry.tb_frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
                last_of_cell = entry
            entry = entry.tb_next
        if last_of_cell:
            last_of_cell.tb_next = None
        super().showtraceback(*arguments, **options)

    def _tee(self, channel: str) -> ContextManager[None]:
        """IPython 9 would keep a copy of all that is printed."""
        return contextlib.nullcontext()

    def init_virtualenv(self) -> None:
        """IPython would add the packages of VIRTUAL_ENV, even another interpreter's."""

    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib` calls this, and there is no window to drive."""

    def ask_exit(self) -> NoReturn:
        raise SystemExit


def show_page(_: InteractiveShell, data: Bundle | str, **__: object) -> None:
    channel.send_bundle("page", data if isinstance(data, dict) else {"text/plain": data})


def refuse_input(*_: object, **__: object) -> NoReturn:
    raise StdinNotImplementedError("This kernel cannot ask for input.")


def guard_installer(name: str, original: Callable[[str], object] | None, line: str) -> object:
    if original and READING_VERBS.intersection(line.split()[:1]):
        return original(line)
    with own_imports():
        from .requirements import check_installed
    if lacking := check_installed(name, line):
        raise UsageError(
            f"{lacking} %{name} changes no packages, because that needs the user's consent. Ask "
            "the user to allow installs into this runtime (`runtime-registry authorize`), then "
            "install through the application that runs this notebook."
        )
    return None


def report_captures(module: ModuleType) -> None:
    """Tells the host what an Output widget captures, since a clear there takes only that."""
    widget = module.Output
    entered: list[str] = []
    enter, leave = widget.__enter__, widget.__exit__

    def capture(self: object) -> object:
        entered.append(str(id(self)))
        channel.send("capture", widget=entered[-1])
        return enter(self)

    def release(self: object, *error: object) -> object:
        try:
            return leave(self, *error)
        finally:
            entered.pop()
            channel.send("capture", widget=entered[-1] if entered else None)

    widget.__enter__, widget.__exit__ = capture, release


def show_agg_plots() -> None:
    """Scripts often choose Agg, which shows nothing. Their figures are sent, as without IPython."""
    if "matplotlib.pyplot" in sys.modules:
        backend = dict.get(sys.modules["matplotlib"].rcParams, "backend")
        if str(backend).lower() == "agg":
            show_plots()


class HostedShell:
    def __init__(self, main: ModuleType) -> None:
        os.makedirs(channel.SCRATCH, exist_ok=True)
        self.shell = shell = ZMQInteractiveShell.instance(
            config=Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}}),
            ipython_dir=channel.SCRATCH,
            user_module=main,
            displayhook_class=ResultHook,
            display_pub_class=Publisher,
        )
        shell.loop_runner = event_loop.run
        shell.set_hook("show_in_pager", show_page, 99)
        shell.events.register("post_execute", show_agg_plots)
        shell.extension_manager.load_extension("storemagic")
        for name in INSTALLERS:
            guard = functools.partial(guard_installer, name, shell.find_line_magic(name))
            shell.register_magic_function(guard, magic_name=name)
        # Old notebooks open with this magic of ipykernel's, and failing would skip their imports.
        shell.register_magic_function(lambda _: None, magic_name="autosave")
        # IPython sets get_ipython only during cells. A snapshot imports libraries between them, and
        # pandas would then take this for a terminal.
        vars(builtins).update(input=refuse_input, get_ipython=shell.get_ipython)
        after_import("getpass", lambda module: vars(module).update(getpass=refuse_input))
        after_import("ipywidgets.widgets.widget_output", report_captures)
        os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        os.environ.update(PAGER="cat", GIT_PAGER="cat")
        # As in Jupyter, the workspace comes after the standard library, which IPython loads late.
        packages = {*site.getsitepackages(), site.getusersitepackages()}
        places = [index for index, entry in enumerate(sys.path) if entry in packages]
        sys.path.insert(min(places, default=len(sys.path)), "")

    def run_cell(self, code: str, number: int) -> bool:
        self.shell.execution_count = number
        history = self.shell.history_manager
        # In[n] is a position in these lists.
        if 0 < number < MAX_PADDED_HISTORY:
            for inputs in (history.input_hist_parsed, history.input_hist_raw):
                inputs[number:] = [""] * (number - len(inputs))
        return bool(self.shell.run_cell(code, store_history=True).success)
