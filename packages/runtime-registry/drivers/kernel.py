"""Runs cells in one persistent namespace. Needs only the standard library of Python 3.8.

Requests come on descriptor 3 as a byte count, a newline and the code. Replies go to descriptor 4
as JSON lines. Pipes are not ordered against each other, so each reply is announced by a marker on
both stdout and stderr.
"""

from __future__ import annotations

import ast
import binascii
import builtins
import contextlib
import importlib.machinery
import io
import json
import linecache
import os
import signal
import sys
import threading
import traceback
import types

MARKER = b"\x1e" + sys.argv[1].encode()
MAX_TEXT, MAX_FIGURE = int(sys.argv[2]), int(sys.argv[3])
KERNEL_PID = os.getpid()

os.set_inheritable(3, False)
os.set_inheritable(4, False)
requests, replies = open(3, "rb"), open(4, "wb")
# Private copies, which still work after a cell has closed or redirected 1 and 2.
marked_descriptors = os.dup(1), os.dup(2)
reply_lock = threading.RLock()
encode_json = json.JSONEncoder().encode


class Interrupts:
    """SIGINT raises only inside a cell, and never halfway through a reply."""

    allowed = False
    replying = False
    pending = False

    @classmethod
    def handle(cls, *_: object) -> None:
        cls.pending = cls.allowed and cls.replying
        if cls.allowed and not cls.replying:
            raise KeyboardInterrupt


def reply(**message: object) -> None:
    if os.getpid() != KERNEL_PID:
        return
    line = encode_json(message).encode() + b"\n"
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except Exception:
            pass  # A cell may have closed or replaced it.
    with reply_lock:
        Interrupts.replying = threading.current_thread() is threading.main_thread()
        try:
            for descriptor in marked_descriptors:
                os.write(descriptor, MARKER)
            replies.write(line)
            replies.flush()
        finally:
            Interrupts.replying = False
    if Interrupts.pending:
        Interrupts.handle()


def send_figure(mime_type: str, image: bytes) -> None:
    if len(image) > MAX_FIGURE:
        reply(type="truncated")
    elif mime_type == "image/png":
        reply(type="figure", mimeType=mime_type, data=binascii.b2a_base64(image, newline=False).decode())
    else:
        reply(type="figure", mimeType=mime_type, data=image.decode(errors="replace"))


def rich_form(value: object, method: str) -> bytes | None:
    # Asked of the type, as mocks and proxies claim to have every attribute.
    try:
        form = getattr(value, method)() if hasattr(type(value), method) else None
    except NotImplementedError:
        return None  # How a class declines a form, by Jupyter's convention.
    if isinstance(form, tuple):
        form = form[0]  # The rest is metadata.
    if isinstance(form, str):
        return binascii.a2b_base64(form) if method == "_repr_png_" else form.encode(errors="replace")
    return form if isinstance(form, bytes) else None


def send_plot(figure: object) -> None:
    image = io.BytesIO()
    try:
        figure.savefig(image, format="png", bbox_inches="tight")
    finally:
        if "matplotlib.pyplot" in sys.modules:
            sys.modules["matplotlib.pyplot"].close(figure)
    send_figure("image/png", image.getvalue())


def display(*values: object) -> None:
    """Shows each value as a figure if it can draw itself, and otherwise as text."""
    for value in values:
        if isinstance(value, getattr(sys.modules.get("matplotlib.figure"), "Figure", ())):
            send_plot(value)
        elif svg := rich_form(value, "_repr_svg_"):
            send_figure("image/svg+xml", svg)
        elif png := rich_form(value, "_repr_png_"):
            send_figure("image/png", png)
        else:
            html = rich_form(value, "_repr_html_")
            extra = {"html": html.decode(errors="replace")} if html and len(html) <= MAX_TEXT else {}
            reply(type="result", text=repr(value)[: MAX_TEXT + 1], **extra)


def show_plots(*_: object, **__: object) -> None:
    """Sends and closes every open pyplot figure."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if not pyplot:
        return
    try:
        for number in pyplot.get_fignums():
            send_plot(pyplot.figure(number))
    finally:
        # After a failed or interrupted drawing, the rest would show under the next cell.
        pyplot.close("all")


class PyplotFinder:
    """Makes plt.show() end a figure, as in a notebook, without importing matplotlib unasked."""

    @staticmethod
    def find_spec(name: str, path: list[str] | None, _: object = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name == "matplotlib.pyplot" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_patch(module: types.ModuleType) -> None:
                load(module)
                module.show = show_plots

            spec.loader.exec_module = load_and_patch
        return spec


def evaluate(code: str, filename: str, namespace: dict[str, object]) -> None:
    # str.splitlines also cuts at form feeds and U+2028, which the compiler does not count.
    linecache.cache[filename] = (len(code), None, io.StringIO(code, newline=None).readlines(), filename)
    # dont_inherit keeps this file's __future__ import out of the cell.
    tree = compile(code, filename, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, filename, "exec", dont_inherit=True), namespace)
    if last is None:
        return
    value = eval(compile(ast.Expression(last.value), filename, "eval", dont_inherit=True), namespace)
    rest_of_line = code.encode().splitlines()[last.end_lineno - 1][last.end_col_offset :]
    if value is not None and not rest_of_line.lstrip().startswith(b";"):
        builtins._ = value
        display(value)


def send_error(error: BaseException) -> None:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    lines = "".join(report.format())[-65536:].splitlines()
    reply(type="error", name=type(error).__name__[:200], message=str(report)[:16384], traceback=lines)


def run_cell(code: str, filename: str, namespace: dict[str, object]) -> None:
    # Packages may have been installed, or modules written, since the last cell.
    importlib.invalidate_caches()
    try:
        try:
            Interrupts.allowed = True
            reply(type="started")
            try:
                evaluate(code, filename, namespace)
            except BaseException:
                # A figure that the cell left half made must not hide the cell's own error.
                with contextlib.suppress(Exception):
                    show_plots()
                raise
            show_plots()
        finally:
            Interrupts.allowed = False
    except BaseException as error:
        Interrupts.allowed = False
        send_error(error)
    if os.getpid() != KERNEL_PID:
        os._exit(0)  # A forked child must not take the next request.


def serve() -> None:
    # Cells get a __main__ of their own, where pickle can find their classes.
    main = types.ModuleType("__main__")
    sys.modules["_kernel_driver"], sys.modules["__main__"] = sys.modules["__main__"], main
    sys.argv[:], sys.path[0] = [""], ""
    sys.meta_path.insert(0, PyplotFinder)
    builtins.display = display
    cells = 0
    while True:
        signal.signal(signal.SIGINT, Interrupts.handle)
        reply(type="idle")
        header = requests.readline()
        if not header:
            return
        cells += 1
        run_cell(requests.read(int(header)).decode("utf-8-sig"), f"<cell {cells}>", main.__dict__)


serve()
