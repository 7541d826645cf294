"""Tells whether an installer's command has anything to do, without running the installer."""

from __future__ import annotations

import contextlib
import glob
import importlib
import os
import re
import shlex
import sys
from importlib import metadata
from types import ModuleType
from typing import Iterator

# Options that make no difference to a package that is there already.
IDLE_FLAGS = re.compile(r"-[qUvy]+|--(quiet|upgrade|user|yes|pre|system|no-[\w-]+|disable-[\w-]+)")
IDLE_OPTIONS = {"-c", "--channel", "-i", "--index-url", "--extra-index-url", "--progress-bar"}


def requirement_parser() -> ModuleType | None:
    for name in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        with contextlib.suppress(ImportError):
            return importlib.import_module(name)
    return None


def requirements_in(arguments: list[str], installer: str) -> Iterator[str]:
    rest = iter(arguments)
    for argument in rest:
        if argument in ("-r", "--requirement", "--file"):
            with open(next(rest, ""), encoding="utf-8-sig") as file:
                yield from filter(None, (line.split("#")[0].strip() for line in file))
        elif argument in IDLE_OPTIONS:
            next(rest, None)
        elif not IDLE_FLAGS.fullmatch(argument):
            # conda's `name=1.2` means any 1.2.
            is_conda = installer not in ("pip", "uv")
            yield re.sub(r"(?<=\w)=([\d.]*\d)$", r"==\1.*", argument) if is_conda else argument


def version_of(name: str) -> str:
    with contextlib.suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    for path in glob.glob(os.path.join(glob.escape(sys.prefix), "conda-meta", f"{name}-*.json")):
        found, version, _ = os.path.basename(path).rsplit("-", 2)
        if found == name:
            return version
    raise LookupError(f"{name} is not installed.")


def satisfying_version(text: str, extra: str = "") -> str | None:
    """Raises if the requirement is not met. None if it does not apply to this runtime."""
    if re.fullmatch(r"\w[\w.-]*", text):
        return version_of(text)
    parser = requirement_parser()
    if not parser:
        raise LookupError(f'Checking {text} needs the package "packaging".')
    wanted = parser.Requirement(text)
    if wanted.marker and not wanted.marker.evaluate({"extra": extra}):
        return None
    version = version_of(wanted.name)
    if wanted.url or not wanted.specifier.contains(version, prereleases=True):
        raise LookupError(f"{wanted.name} {version} is installed, which is not {text}.")
    for name in wanted.extras:
        for dependency in metadata.requires(wanted.name) or ():
            satisfying_version(dependency, name)
    return version


def check_installed(installer: str, line: str) -> str | None:
    """Prints what is there already. Gives the reason if the command would do more than that."""
    try:
        arguments = shlex.split(line, comments=True)
        verb, *rest = [each for each in arguments if not IDLE_FLAGS.fullmatch(each)] or [""]
        if installer == "uv" and verb == "pip":
            verb, *rest = rest
        if verb not in ("install", "add") or not rest:
            return "This would change packages."
        found = {text: satisfying_version(text) for text in requirements_in(rest, installer)}
    except (LookupError, OSError) as error:
        return str(error)
    except ValueError:
        return "This would change packages."
    is_upgrade = any(re.fullmatch(r"-\w*U\w*|--upgrade", each) for each in arguments)
    if is_upgrade or not any(re.fullmatch(r"-q+|--quiet", each) for each in arguments):
        note = ", not upgraded" if is_upgrade else ""
        for text, version in found.items():
            print(f"Requirement already satisfied: {text} ({version or 'not needed'}{note})")
    return None
