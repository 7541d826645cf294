"""A snapshot's bytes: numbered parts, each cut into chunks that are named by their hash."""

from __future__ import annotations

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Sequence, Tuple, TypeVar

CHUNK_BYTES = 2**20
# Hashing and file access release the interpreter's lock.
THREADS = min(os.cpu_count() or 1, 8)

T = TypeVar("T")
R = TypeVar("R")
# A file's path, its size and its hash.
Piece = Tuple[str, int, str]


class RefusalError(Exception):
    """Its arguments are the host's error code and a message."""


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, items))


def write_parts(parts: list[memoryview], folder: str, known: set[str]) -> list[list[str]]:
    def write(chunk: memoryview) -> str:
        name = hashlib.sha256(chunk).hexdigest()
        if name not in known:
            known.add(name)
            with open(os.path.join(folder, name), "wb") as file:
                file.write(chunk)
        return name

    cut = [
        [part[at : at + CHUNK_BYTES] for at in range(0, len(part), CHUNK_BYTES)] for part in parts
    ]
    names = iter(in_parallel(write, [chunk for chunks in cut for chunk in chunks]))
    return [[next(names) for _ in chunks] for chunks in cut]


def read_into(target: memoryview, pieces: list[Piece], check: bool) -> None:
    """The host checks all hashes in parallel. Pickles run code, so they `check` before loading."""

    def read(job: tuple[memoryview, str, str]) -> None:
        view, path, digest = job
        with open(path, "rb") as file:
            whole = file.readinto(view) == len(view)
        if not whole or (check and hashlib.sha256(view).hexdigest() != digest):
            raise RefusalError("SNAPSHOT_DAMAGED", digest)

    jobs, offset = [], 0
    for path, size, digest in pieces:
        jobs.append((target[offset : offset + size], path, digest))
        offset += size
    in_parallel(read, jobs)


def read_part(pieces: list[Piece]) -> bytearray:
    content = bytearray(sum(size for _, size, _ in pieces))
    read_into(memoryview(content), pieces, check=True)
    return content
