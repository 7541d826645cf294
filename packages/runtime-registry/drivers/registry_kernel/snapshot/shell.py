"""What cells changed in IPython itself, and the results that it remembers."""

from __future__ import annotations

import builtins
import io
import pickle
import re
import sys
from typing import TYPE_CHECKING, Iterator, Mapping, Sequence

from . import mentions
from .arrays import Reduction
from .definitions import is_from_cells
from .libraries import is_plain
from .pickler import Pickler, is_a, reason_of
from .rebuild import Call

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Configurable

RESULT = "Out["
RECENT = ("_", "__", "___")
DRAWING = "it is part of a figure that was only shown"

# By id, each result that has been tried, and why it is not kept, if it is not.
tried: dict[int, tuple[object, str | None]] = {}


def current() -> InteractiveShell | None:
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


class Trial(Pickler):
    """Gives up at a figure: every cell that draws leaves one, and they are slow to pickle."""

    def reducer_override(self, value: object) -> Reduction:
        if is_a(value, "matplotlib.artist", "Artist"):
            raise pickle.PicklingError(DRAWING)
        return super().reducer_override(value)


def objection_to(value: object, anchors: Sequence[object]) -> str | None:
    if id(value) not in tried:
        tried[id(value)] = value, None
        try:
            Trial(io.BytesIO(), anchors).dump(value)
        except Exception as error:
            tried[id(value)] = value, reason_of(error)
    return tried[id(value)][1]


def of_results(
    anchors: Sequence[object], variables: Mapping[str, object], skipped: dict[str, str]
) -> Iterator[tuple[str, Call]]:
    """A lost figure raises when it is used, and is reported only if cells look results up."""
    shell = current()
    if not shell:
        results = {"_": vars(builtins)["_"]} if "_" in vars(builtins) else {}
    else:
        history = shell.history_manager
        results = {**history.output_hist}
        results.update({name: getattr(shell.displayhook, name) for name in RECENT})
        yield "In", (set_inputs, (history.input_hist_parsed[:], history.input_hist_raw[:]))
    for gone in tried.keys() - map(id, results.values()):
        del tried[gone]
    names = {id(value): name for name, value in variables.items()}
    is_consulted = any(re.fullmatch(r"Out|_oh|_\d+", word) for word in mentions.words)
    for key, value in results.items():
        name = names.setdefault(id(value), f"{RESULT}{key}]")
        objection = name not in variables and objection_to(value, anchors)
        if not objection:
            yield name, (set_result, (key, value))
        elif objection != DRAWING or is_consulted:
            skipped[name] = objection


def set_inputs(parsed: list[str], raw: list[str]) -> None:
    if shell := current():
        history = shell.history_manager
        history.input_hist_parsed[:], history.input_hist_raw[:] = parsed, raw
        history._iii, history._ii, history._i, history._i00 = [*[""] * 4, *raw][-4:]
        for number, code in enumerate(raw):
            set_hidden(shell, f"_i{number}", code)
        # They start as empty strings, which would pass for a result that was not kept.
        for name in RECENT:
            if type(shell.user_ns.get(name)) is str and not shell.user_ns[name]:
                del shell.user_ns[name]


def set_hidden(shell: InteractiveShell, name: str, value: object) -> None:
    if name not in shell.user_ns:
        shell.push({name: value}, interactive=False)


def set_result(key: int | str, value: object) -> None:
    shell = current()
    if not shell:
        vars(builtins)["_"] = value
    elif isinstance(key, int):
        shell.history_manager.output_hist[key] = value
        set_hidden(shell, f"_{key}", value)
    else:
        setattr(shell.displayhook, key, value)
        set_hidden(shell, key, value)


def of_extensions() -> Iterator[tuple[str, Call]]:
    shell = current()
    for name in sorted(shell.extension_manager.loaded - {"storemagic"}) if shell else ():
        yield f"%load_ext {name}", (run_magic, ("load_ext", name))


def of_shell() -> Iterator[tuple[str, Call]]:
    shell = current()
    if not shell:
        return
    for each in configurables():
        traits = {name: getattr(each, name) for name in each.trait_names(config=True)}
        plain = {name: value for name, value in traits.items() if is_plain(value)}
        if changed := {
            name: value
            for name, value in plain.items()
            if name in mentions.words | {"float_precision"}
        }:
            yield f"%config {type(each).__name__}", (set_traits, (type(each).__name__, changed))
    if reloading := shell.magics_manager.registry.get("AutoreloadMagics"):
        mode = "2" if reloading._reloader.check_all else "1"
        yield (
            "%autoreload",
            (run_magic, ("autoreload", mode if reloading._reloader.enabled else "0")),
        )
    for mime_type, formatter in shell.display_formatter.formatters.items():
        printers = {
            kind: printer
            for kind, printer in formatter.type_printers.items()
            if not getattr(printer, "__module__", "").startswith("IPython.")
        }
        yield f"IPython's {mime_type} forms", (set_printers, (mime_type, printers))
    for kind, magics in shell.magics_manager.magics.items():
        for name, magic in magics.items():
            if is_from_cells(magic) or is_from_cells(getattr(magic, "__self__", None)):
                yield f"%{name}", (set_magic, (kind, name, magic))
    for event, callbacks in shell.events.callbacks.items():
        for callback in callbacks:
            if is_from_cells(getattr(callback, "__func__", callback)):
                yield f"IPython's {event} event", (add_callback, (event, callback))
    aliases = shell.alias_manager.aliases if "alias" in mentions.words else []
    yield (
        "IPython's settings",
        (set_shell, (shell.compile.flags, shell.InteractiveTB.mode, aliases, shell.config)),
    )


def configurables() -> list[Configurable]:
    return [*running().configurables, *running().display_formatter.formatters.values()]


def run_magic(name: str, line: str) -> None:
    running().run_line_magic(name, line)


def set_traits(class_name: str, traits: Mapping[str, object]) -> None:
    for each in configurables():
        for name, value in traits.items() if type(each).__name__ == class_name else ():
            if getattr(each, name) != value:
                setattr(each, name, value)


def set_printers(mime_type: str, printers: Mapping[type, object]) -> None:
    table = running().display_formatter.formatters[mime_type].type_printers
    if mime_type != "text/plain":
        table.clear()
    table.update(printers)


def set_magic(kind: str, name: str, magic: object) -> None:
    running().magics_manager.magics[kind][name] = magic


def add_callback(event: str, callback: object) -> None:
    running().events.register(event, callback)


def set_shell(flags: int, mode: str, aliases: list[tuple[str, str]], config: object) -> None:
    running().compile.flags = flags  # The `__future__` imports.
    running().InteractiveTB.set_mode(mode)
    running().config.merge(config)
    for name, command in aliases:
        running().alias_manager.soft_define_alias(name, command)


def running() -> InteractiveShell:
    return sys.modules["IPython"].get_ipython()
