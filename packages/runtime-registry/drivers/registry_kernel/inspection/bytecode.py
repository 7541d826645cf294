"""Reads from compiled code which global names it uses, and how."""

from __future__ import annotations

import dis
import functools
import re
from types import CodeType
from typing import NamedTuple

CO_OPTIMIZED = 0x1
# Attributes of modules that change how the module behaves from then on.
SETTER = re.compile(
    r"set|set_\w+|seterr|setlocale|use|rc|rcdefaults|reset_\w+|register\w*|enable\w*|init_\w+"
    r"|filterwarnings|simplefilter|basicConfig|load_dotenv|manual_seed|update|append|insert"
)
EDITOR = re.compile(r"inplace|out|append|extend|insert|update|add|pop|remove|sort|fill|put|fit")
EDITING_STEPS = ("STORE_SUBSCR", "STORE_SLICE", "STORE_ATTR", "DELETE_SUBSCR", "DELETE_ATTR")
CHAIN_STEPS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_CONST", "PUSH_NULL", "EXTENDED_ARG")


class Usage(NamedTuple):
    # In order: "load", "store", or "maybe-store" after a branch.
    steps: list[tuple[str, str]]
    # Names through which it sets something, as `pd` in `pd.options.mode.copy_on_write = True`.
    configures: set[str]
    # Its attribute names and text constants.
    words: set[str]
    # It has a step that can change an object in place.
    edits: bool


@functools.lru_cache(maxsize=1024)
def usage_of(code: CodeType) -> Usage:
    """The bodies of named functions are left out, since they run only when they are called."""
    steps: list[tuple[str, str]] = []
    configures: set[str] = set()
    words = set(code.co_names)
    edits = branched = False
    root = ""
    for step in dis.get_instructions(code):
        kind, value = step.opname, step.argval
        branched = branched or "JUMP" in kind or kind == "FOR_ITER"
        edits = edits or kind in EDITING_STEPS or kind.startswith("INPLACE")
        edits = edits or (kind == "BINARY_OP" and step.argrepr.endswith("="))
        if kind in ("LOAD_NAME", "LOAD_GLOBAL"):
            steps.append(("load", value))
            root = value
        elif kind in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL"):
            if kind.startswith("DELETE"):
                steps.append(("load", value))
            steps.append(("maybe-store" if branched else "store", value))
        elif isinstance(value, CodeType) and (
            value.co_name.startswith("<") or not value.co_flags & CO_OPTIMIZED
        ):
            inner = usage_of(value)
            steps += [each for each in inner.steps if each[0] == "load"]
            words |= inner.words
            edits = edits or inner.edits
        is_name = kind.startswith("LOAD") and kind != "LOAD_CONST" and isinstance(value, str)
        if root and (kind in EDITING_STEPS or (is_name and SETTER.fullmatch(value))):
            configures.add(root)
        if kind not in (*CHAIN_STEPS, "LOAD_NAME", "LOAD_GLOBAL"):
            root = ""
    for constant in code.co_consts:
        parts = constant if isinstance(constant, (tuple, frozenset)) else (constant,)
        words.update(part for part in parts if isinstance(part, str))
    return Usage(steps, configures, words, edits or any(map(EDITOR.fullmatch, words)))


def function_usage(code: CodeType) -> list[Usage]:
    """That of a function, and of the functions inside it."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [usage_of(code), *(usage for each in inner for usage in function_usage(each))]
