"""Notes which variables and files a cell read, and which variables it wrote."""

from __future__ import annotations

import os
import re
import sys
from pathlib import PurePath
from types import CodeType
from typing import Callable

from .. import origins
from .bytecode import Usage, usage_of
from .fingerprint import MAX_PATH, Fingerprint
from .variables import is_variable

# The working folder and the options of libraries. Every cell depends on them.
SETTINGS = "<settings>"
MAX_FILES = 10_000
CELL_FILES = ("<cell ", "<ipython-input-", "<timed ")
# Code that uses one of these can reach variables through text.
READS_BY_TEXT = {"get_ipython", "globals", "vars", "exec", "eval", "query", "sql", "execute"}
RUNS_TEXT = {"get_ipython", "subprocess", "system", "sql", "execute"}
SETTING_MAGICS = {"env", "set_env", "config", "matplotlib", "load_ext", "precision", "pylab"}
CACHED_MODULE = re.compile(r"__pycache__/([^/.]+)\.[^/]*pyc$")


def random_state() -> dict[str, int]:
    """Of the shared generators, under names that no variable can have."""
    state: dict[str, int] = {}
    if hasattr(sys.modules.get("random"), "getstate"):
        state["<random>"] = hash(sys.modules["random"].getstate())
    if hasattr(sys.modules.get("numpy.random"), "get_state"):
        values = sys.modules["numpy.random"].get_state(legacy=False)["state"].values()
        state["<numpy.random>"] = hash(tuple(v if type(v) is int else bytes(v) for v in values))
    return state


def in_workspace(paths: set[str]) -> list[str]:
    found = set()
    for path in paths:
        if os.path.isfile(path):
            found.add(os.path.relpath(os.path.abspath(path), origins.workspace))
    return sorted(path for path in found if not path.startswith("../"))[:MAX_FILES]


def holds_settings(value: object) -> bool:
    return type(value).__name__ in ("module", "function", "RcParams", "_Environ")


class Tracker:
    def __init__(self) -> None:
        self.namespace = vars(sys.modules["__main__"])
        self.prints: dict[str, Fingerprint] = {}
        # The prints that the present cell has outdated. None stands for a name that was free.
        self.earlier: dict[str, Fingerprint | None] = {}
        self.codes: list[CodeType] = []
        self.opened: set[str] = set()
        self.emptied: set[str] = set()
        self.is_watching = False
        for name in list(self.namespace):
            self.refresh(name)
        sys.addaudithook(self.make_hook())

    def make_hook(self) -> Callable[[str, tuple[object, ...]], None]:
        # Python calls this for each `id()` too, and a plain function is quicker than a method.
        def hook(event: str, arguments: tuple[object, ...]) -> None:
            if event in ("exec", "open") and self.is_watching:
                self.note(*arguments)

        return hook

    def note(self, subject: object = None, _mode: object = None, flags: object = 0) -> None:
        if isinstance(subject, CodeType):
            if subject.co_filename.startswith(CELL_FILES):
                self.codes.append(subject)
        elif isinstance(subject, (str, bytes, PurePath)) and isinstance(flags, int):
            try:
                path = CACHED_MODULE.sub(r"\1.py", os.path.abspath(os.fsdecode(subject)))
            except OSError:
                return
            if not path.startswith(origins.workspace) or "-packages/" in path:
                return
            if flags & os.O_TRUNC:
                self.emptied.add(path)
            elif path not in self.emptied:
                self.opened.add(path)

    def begin(self) -> None:
        self.codes, self.opened, self.emptied, self.earlier = [], set(), set(), {}
        self.random, self.folder = random_state(), os.getcwd()
        self.is_watching = True

    def end(self, succeeded: bool) -> dict[str, list[str]]:
        self.is_watching = False
        usages = [usage_of(code) for code in self.codes]
        steps = [step for usage in usages for step in usage.steps]
        words = {word for usage in usages for word in usage.words}
        called = (self.prints[name].usages for _, name in steps if name in self.prints)
        evaluates = any(usage.words & READS_BY_TEXT for each in called for usage in each)
        # A tilde marks a model's formula, and a star an import of everything.
        if evaluates or words & {*READS_BY_TEXT, "*"} or any("~" in word for word in words):
            steps = self.hidden_steps(words, {name for _, name in steps}) + steps
        first_uses, loaded = self.follow(steps, usages)

        writes = self.changed_in_place(loaded, any(usage.edits for usage in usages))
        made_anew = {name for kind, name in steps if kind == "store" and succeeded}
        for name, earlier in self.earlier.items():
            now = self.prints.get(name)
            if (earlier and earlier.identity) != (now and now.identity):
                made_anew.add(name)
            if name in made_anew or first_uses.get(name) == "maybe-store":
                writes.add(name)
        own = {name for name in made_anew if first_uses.get(name) != "load"}
        reads = {name for name in (loaded | writes) - own if self.earlier.get(name)}
        self.add_outer_state(usages, reads, writes)
        return {
            "reads": sorted(reads),
            "writes": sorted(writes),
            "opened": in_workspace(self.opened),
            "named": in_workspace(self.texts_in(usages, loaded)),
        }

    def refresh(self, name: str) -> None:
        if name in self.earlier or not is_variable(name, self.namespace.get(name)):
            return
        self.earlier[name] = self.prints.pop(name, None)
        if name in self.namespace:
            self.prints[name] = Fingerprint(self.namespace[name], self.namespace)

    def hidden_steps(self, words: set[str], visible: set[str]) -> list[tuple[str, str]]:
        spoken = self.prints.keys() & re.findall(r"\w+", " ".join(words))
        known = {name: each.identity for name, each in self.prints.items()}
        now = {name: id(value) for name, value in list(self.namespace.items())}
        replaced = {name for name, _ in known.items() ^ now.items()}
        loads = [("load", name) for name in spoken - visible]
        return loads + [("store", name) for name in replaced - visible]

    def follow(
        self, steps: list[tuple[str, str]], usages: list[Usage]
    ) -> tuple[dict[str, str], set[str]]:
        """Gives how each name was first used, and those that were loaded, through functions too."""
        first_uses: dict[str, str] = {}
        loaded: set[str] = set()
        waiting = steps[::-1]
        while waiting:
            kind, name = waiting.pop()
            first_uses.setdefault(name, kind)
            self.refresh(name)
            if kind != "load" or name in loaded:
                continue
            loaded.add(name)
            found = self.prints.get(name) or self.earlier.get(name)
            for usage in found.usages if found else ():
                usages.append(usage)
                waiting += [(how if how == "load" else "maybe-store", n) for how, n in usage.steps]
        return first_uses, loaded

    def changed_in_place(self, loaded: set[str], may_edit: bool) -> set[str]:
        reached = [each for each in map(self.earlier.get, loaded) if each]
        parts = {part for each in reached for part in each.parts}
        sealed = {part for each in reached for part in each.sealed}
        changed = set()
        sharing = (name for name, each in self.prints.items() if not parts.isdisjoint(each.parts))
        for name in list(sharing) if parts else ():
            self.refresh(name)
            earlier, now = self.earlier[name], self.prints.get(name)
            if not earlier or not now or earlier.digest != now.digest:
                changed.add(name)
            elif now.sealed & sealed or (now.is_sampled and may_edit):
                changed.add(name)  # It cannot be seen to be the same.
        return changed

    def add_outer_state(self, usages: list[Usage], reads: set[str], writes: set[str]) -> None:
        words = {word for usage in usages for word in usage.words}
        # A generator that this cell imported has no earlier state, and matters only if seeded.
        now = random_state()
        for name, earlier in self.random.items():
            if now.get(name) != earlier:
                writes.add(name)
                reads.update(() if "seed" in words else (name,))
        writes.update(now.keys() - self.random.keys() if "seed" in words else ())
        roots = (self.namespace.get(name) for usage in usages for name in usage.configures)
        if (
            os.getcwd() != self.folder
            or any(map(holds_settings, roots))
            or ("run_line_magic" in words and words & SETTING_MAGICS)
        ):
            writes.add(SETTINGS)
        reads.add(SETTINGS)

    def texts_in(self, usages: list[Usage], loaded: set[str]) -> set[str]:
        """Whatever may name a file that compiled code or another program opened."""
        texts = {text for usage in usages for text in usage.words}
        if texts & RUNS_TEXT:
            texts.update(re.findall(r"[^\s'\"<>|;()]+", " ".join(texts)))
        texts.update(*(self.prints[name].texts for name in loaded if name in self.prints))
        return {text for text in texts if "." in text and len(text) < MAX_PATH}
