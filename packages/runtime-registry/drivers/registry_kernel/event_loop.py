"""One event loop, which runs while a cell awaits and between cells.

A cell without `await` runs outside the loop, so that `asyncio.run()` works in it. Jupyter's cells
can also call `asyncio.create_task()`, so that function falls back on this loop.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Coroutine, TypeVar

from .interrupts import Interrupts

if TYPE_CHECKING:
    import asyncio

T = TypeVar("T")

_loop: asyncio.AbstractEventLoop | None = None


def current() -> asyncio.AbstractEventLoop:
    import asyncio

    global _loop
    if _loop is None or _loop.is_closed():
        _loop = asyncio.new_event_loop()
    # asyncio.run() leaves the thread without a loop.
    asyncio.set_event_loop(_loop)
    return _loop


def pending_tasks() -> list[str]:
    return [task.get_name() for task in sys.modules["asyncio"].all_tasks(_loop)] if _loop else []


def adopt(module: ModuleType) -> None:
    loop_of_caller = module._get_running_loop
    create_task = module.create_task

    @functools.wraps(create_task)
    def create_task_anywhere(coro: object, **options: object) -> object:
        create = create_task if loop_of_caller() else module.get_event_loop().create_task
        return create(coro, **options)

    vars(module)["create_task"] = create_task_anywhere
    current()


def run(coroutine: Coroutine[object, object, T]) -> T:
    """Runs a cell to its end. An interrupt cancels it, or it would resume under a later cell."""
    import asyncio

    loop = current()
    task = loop.create_task(coroutine)

    def cancel_if_waiting() -> bool:
        if asyncio.current_task(loop):
            return False
        loop.call_soon_threadsafe(task.cancel)
        return True

    Interrupts.cancel = cancel_if_waiting
    try:
        while not task.done():
            try:
                loop.run_until_complete(task)
            except BaseException:
                # Either the cell's own error, which `result` raises, or a stop in another task.
                task.cancel()
    finally:
        Interrupts.cancel = None
    return task.result()


def run_until_readable(descriptor: int) -> None:
    # Windows' loop cannot watch a pipe.
    if _loop is None or sys.platform == "win32":
        return
    loop = current()
    readable = False

    def stop() -> None:
        nonlocal readable
        readable = True
        loop.stop()

    loop.add_reader(descriptor, stop)
    while not readable:
        # A task that calls sys.exit() ends only itself.
        with contextlib.suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()
    loop.remove_reader(descriptor)
    current()
