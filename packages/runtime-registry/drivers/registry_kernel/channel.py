"""The pipes to the host.

A request comes on descriptor 3: a line with a byte count and a cell's number or a verb, then the
text. Replies go to descriptor 4 as JSON lines. Pipes are not ordered against each other, so each
reply is announced by a marker on both stdout and stderr.
"""

from __future__ import annotations

import binascii
import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable, Mapping

from .interrupts import Interrupts

MARKER = b"\x1e" + sys.argv[1].encode()
MAX_TEXT = int(sys.argv[2])
SCRATCH = sys.argv[3]
KERNEL_PID = os.getpid()
REQUESTS, REPLIES = 3, 4
# Longer than the host keeps of an error, so that it sees the need to cut and says so.
MAX_ERROR_TEXT = 2**17
FROM_CHILD = ".reply"
CHILD_WAIT_MS = 200

os.set_inheritable(REQUESTS, False)
os.set_inheritable(REPLIES, False)
_requests, _replies = os.fdopen(REQUESTS, "rb"), os.fdopen(REPLIES, "wb")
# Private copies, which still work after a cell has closed or redirected 1 and 2.
OUTPUT_COPIES = {1: os.dup(1), 2: os.dup(2)}
_lock = threading.RLock()
_relaying = threading.Lock()


def _plain(value: object) -> object:
    if isinstance(value, (bytes, bytearray, memoryview)):
        return binascii.b2a_base64(value, newline=False).decode()
    for method in ("tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else str(value)


_encode = json.JSONEncoder(default=_plain, separators=(",", ":"), allow_nan=False).encode
_encode_with_nan = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
_decode_nan_as_null = json.JSONDecoder(parse_constant=lambda _: None).decode


def read_request() -> tuple[str, str] | None:
    header = _requests.readline()
    if not header:
        return None
    size, verb = header.decode().split()
    return _requests.read(int(size)).decode("utf-8-sig"), verb


def hand_to_parent(line: bytes) -> None:
    """A forked child may be killed halfway through a reply, so the kernel sends it instead."""
    path = os.path.join(SCRATCH, f"{time.monotonic_ns():020}-{os.getpid()}")
    with contextlib.suppress(OSError):
        with open(path, "wb") as file:
            file.write(line)
        os.rename(path, path + FROM_CHILD)
        # Waiting keeps the reply in order with what the child prints next.
        for _ in range(CHILD_WAIT_MS):
            os.kill(KERNEL_PID, signal.SIGURG)
            time.sleep(0.001)
            if not os.path.exists(path + FROM_CHILD):
                return


def send_for_children(*_: object) -> None:
    if Interrupts.replying or os.getpid() != KERNEL_PID or not _relaying.acquire(blocking=False):
        return
    try:
        for name in sorted(os.listdir(SCRATCH)):
            if name.endswith(FROM_CHILD):
                with open(os.path.join(SCRATCH, name), "rb") as file:
                    send_line(file.read())
                os.unlink(file.name)
    finally:
        _relaying.release()


def send_line(line: bytes) -> None:
    if os.getpid() != KERNEL_PID:
        return
    on_main_thread = threading.current_thread() is threading.main_thread()
    with _lock:
        Interrupts.replying = on_main_thread
        try:
            for descriptor in OUTPUT_COPIES.values():
                os.write(descriptor, MARKER)
            _replies.write(line + b"\n")
            _replies.flush()
        finally:
            Interrupts.replying = False
    if Interrupts.pending and on_main_thread:
        Interrupts.handle()


def send(kind: str, **content: object) -> None:
    message = {"type": kind, **content}
    try:
        line = _encode(message)
    except ValueError:
        line = _encode(_decode_nan_as_null(_encode_with_nan(message)))
    for name in ("stdout", "stderr"):
        # A cell may have replaced the stream with anything.
        with contextlib.suppress(Exception):
            getattr(sys, name).flush()
    if os.getpid() != KERNEL_PID and kind in (
        "display_data",
        "update_display_data",
        "clear_output",
    ):
        hand_to_parent(line.encode())
    send_line(line.encode())


def send_bundle(kind: str, data: Mapping[str, object], **content: object) -> None:
    forms = dict(data)
    for mime_type, form in data.items():
        if isinstance(form, bytes) and mime_type.startswith(("text/", "image/svg")):
            forms[mime_type] = form = form.decode(errors="replace")
        if isinstance(form, str) and mime_type.startswith("text/"):
            forms[mime_type] = form[: MAX_TEXT + 1]
    send(kind, data=forms, **content)


def send_error(error: BaseException, traceback: list[str]) -> None:
    try:
        message = str(error)
    except Exception:
        message = "<exception str() failed>"
    entries = [str(entry) for entry in traceback]
    if sum(map(len, entries)) > 2 * MAX_ERROR_TEXT:
        text = "\n".join(entries)
        entries = [text[:MAX_ERROR_TEXT], text[-MAX_ERROR_TEXT:]]
    send("error", ename=type(error).__name__, evalue=message[:MAX_ERROR_TEXT], traceback=entries)
