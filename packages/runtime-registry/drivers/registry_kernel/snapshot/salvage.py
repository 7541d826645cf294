"""A slower way to load, for when some value fails to. It loses only what shares with that value."""

from __future__ import annotations

import pickle
import types
from typing import Callable

from .definitions import is_importable
from .parts import RefusalError

Step = Callable[["Salvager"], None]
STEPS: dict[int, Step] = vars(pickle._Unpickler)["dispatch"]
# For each step that runs a value's own code: how many items it takes from the stack.
OPERANDS = {
    pickle.REDUCE: 2,
    pickle.NEWOBJ: 2,
    pickle.NEWOBJ_EX: 3,
    pickle.STACK_GLOBAL: 2,
    pickle.BUILD: 2,
    pickle.BINPERSID: 1,
}


class Lost:
    """Stands for a value that could not be made, and takes whatever is added to it."""

    def __setitem__(self, *_: object) -> None:
        pass

    extend = append = add = __setitem__


class Salvager(pickle._Unpickler):
    """`failure` is set when a pickle fails, or uses something that a failed one made."""

    dispatch: dict[int, Step] = dict(STEPS)  # type: ignore[assignment, misc]
    failure: BaseException | None
    stack: list[object]
    metastack: list[list[object]]
    memo: dict[int, object]
    # Additions to containers that failed, as when a key's hash needs what is not loaded yet.
    postponed: list[tuple[object, Step, list[object]]]

    def load(self) -> object:
        spoiled = vars(self).setdefault("spoiled", {})
        self.failure, start = None, len(self.memo)
        self.postponed = []
        value = super().load()
        for target, step, items in self.postponed:
            try:
                self.metastack, self.stack = [[target]], items
                step(self)
            except Exception as error:
                self.failure = self.failure or error
        if self.failure:
            for made in map(self.memo.get, range(start, len(self.memo))):
                if not is_whole(made):
                    spoiled[id(made)] = self.failure
        return value


def is_whole(value: object) -> bool:
    """Goes by type first, since asking a half-made object for an attribute may never return."""
    kind = type(value)
    if issubclass(kind, (type, types.FunctionType, types.BuiltinFunctionType)):
        return is_importable(value)
    return issubclass(kind, (str, bytes, types.ModuleType))


def tolerant(step: Step, operands: int) -> Step:
    def attempt(self: Salvager) -> None:
        below = len(self.stack) - operands
        try:
            step(self)
        except (RefusalError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            self.failure = self.failure or error
            self.stack[below:] = [Lost()]

    return attempt


def patient(step: Step) -> Step:
    """For the steps that add what follows a mark to the container before it."""

    def attempt(self: Salvager) -> None:
        items, outer = self.stack, self.metastack[-1]
        try:
            step(self)
        except Exception:
            self.postponed.append((outer[-1], step, items))

    return attempt


def marking(step: Step, operands: int) -> Step:
    """Turns a step that adds one item into the step that adds many."""

    def attempt(self: Salvager) -> None:
        items = [self.stack.pop() for _ in range(operands)]
        Salvager.dispatch[pickle.MARK[0]](self)
        self.stack += reversed(items)
        step(self)

    return attempt


def freeze(self: Salvager) -> None:
    try:
        STEPS[pickle.FROZENSET[0]](self)
    except Exception as error:
        self.failure = self.failure or error
        self.stack.append(Lost())


def watchful(fetch: Step) -> Step:
    def attempt(self: Salvager) -> None:
        fetch(self)
        self.failure = self.failure or vars(self)["spoiled"].get(id(self.stack[-1]))

    return attempt


for (code,), count in OPERANDS.items():
    Salvager.dispatch[code] = tolerant(Salvager.dispatch[code], count)
for (code,) in (pickle.BINGET, pickle.LONG_BINGET):
    Salvager.dispatch[code] = watchful(Salvager.dispatch[code])
for (code,) in (pickle.ADDITEMS, pickle.SETITEMS, pickle.APPENDS):
    Salvager.dispatch[code] = patient(STEPS[code])
Salvager.dispatch[pickle.SETITEM[0]] = marking(Salvager.dispatch[pickle.SETITEMS[0]], 2)
Salvager.dispatch[pickle.APPEND[0]] = marking(Salvager.dispatch[pickle.APPENDS[0]], 1)
Salvager.dispatch[pickle.FROZENSET[0]] = freeze
