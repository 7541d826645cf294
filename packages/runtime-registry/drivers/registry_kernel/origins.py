"""What a snapshot needs to tell the cells' changes from how the kernel began."""

from __future__ import annotations

import os

workspace = os.path.realpath(os.getcwd())
environment: dict[str, str] = {}
namespace: dict[str, object] = {}
modules: set[str] = set()
# Code that no snapshot has read yet.
cells: list[str] = []


def file_mask() -> int:
    mask = os.umask(0o077)
    os.umask(mask)
    return mask


mask = file_mask()
