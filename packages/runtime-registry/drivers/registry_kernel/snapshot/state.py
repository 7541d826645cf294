"""The two requests: save and load."""

from __future__ import annotations

import builtins
import contextlib
import gc
import io
import linecache
import os
import pickle
import struct
import sys
import types
import warnings
from typing import Dict, Iterable, Iterator, NamedTuple, Sequence, Tuple, cast

from .. import baseline, origins
from ..baseline import is_users_module, without_collection
from ..objects import ATOMS, attributes_of
from . import checks, definitions, leftovers, libraries, mentions, rebuild, settings, shell
from .parts import Piece, RefusalError, read_part, write_parts
from .pickler import UNSHARED, Pickler, is_a, reason_of
from .rebuild import Call
from .salvage import Salvager

Report = Dict[str, object]
# A name for the user, and either a variable's value or a call that brings a setting back.
Entry = Tuple[str, bool, object]
Anchors = Dict[Tuple[str, str], object]


class Trailer(NamedTuple):
    """The last pickle of the stream, stored as a plain tuple. Format 1 has the first two fields."""

    sharers: list[list[tuple[object, int | None]]]
    sources: dict[str, tuple[int, None, list[str], str]]
    described: Sequence[tuple[str, object, bool, checks.Description]] = ()
    canvases: Sequence[tuple[type, object]] = ()
    has_own_hashes: bool = False
    bystanders: Sequence[tuple[str, object]] = ()


SINGLETONS = [
    *[("sys", name) for name in ("__stdin__", "__stdout__", "__stderr__", "path", "modules")],
    ("builtins", "__dict__"),
    ("os", "environ"),
    ("random", "_inst"),
    ("numpy.random.mtrand", "_rand"),
    ("matplotlib", "rcParams"),
]
MODULE_FIELDS = {*vars(types.ModuleType("")), "__builtins__", "__builtin__", "__warningregistry__"}
# The stream is cut around a long pickle, so that a change elsewhere does not shift its chunks.
CUT_BYTES = 2**16


def variables_of(namespace: dict[str, object]) -> dict[str, object]:
    """What cells defined. IPython stops updating a name such as `_` that it did not set itself."""
    hidden = {**origins.namespace, **getattr(shell.current(), "user_ns_hidden", {})}
    return {
        name: value
        for name, value in [*namespace.items()]
        if name not in MODULE_FIELDS and not (name in hidden and hidden[name] is value)
    }


def anchors_of(variables: dict[str, object]) -> Anchors:
    """Libraries' own objects, by module and name. They are looked up again instead of copied."""
    found: Anchors = {
        (module, name): getattr(sys.modules[module], name)
        for module, name in SINGLETONS
        if module in sys.modules and hasattr(sys.modules[module], name)
    }
    held = {
        id(value)
        for value in variables.values()
        if type(value) not in ATOMS and not issubclass(type(value), definitions.KINDS)
    }
    for module_name in mentions.imported():
        module, watch = sys.modules[module_name], baseline.watches.get(module_name)
        for name, value in watch.attributes.items() if watch else ():
            if id(value) in held and attributes_of(module).get(str(name)) is value:
                is_large = is_a(value, "numpy", "ndarray") and id(value) not in baseline.paths
                if not is_users_module(module) and not is_large and name != "_":
                    found[module_name, str(name)] = value
    first_places = {id(value): place for place, value in reversed([*found.items()])}
    return {place: found[place] for place in sorted(first_places.values())}


def entries_of(
    variables: dict[str, object], anchored: list[object], skipped: dict[str, str]
) -> list[Entry]:
    def calls(found: Iterable[tuple[str, Call]]) -> list[Entry]:
        return [(name, False, each) for name, each in found]

    namespace = vars(sys.modules["__main__"])
    own = {name: module for name, module in [*sys.modules.items()] if is_users_module(module)}
    own_data = dict(settings.of_own_modules(own))
    changes = [
        (libraries.label_of(path), call)
        for path, call in libraries.changes(namespace)
        if libraries.label_of(path[:2]) not in own_data
    ]
    setters = []
    for _, name, call in libraries.setter_calls(namespace):
        if call:
            setters.append((name, call))
        else:
            skipped[f"{name}()"] = "what it set is inside compiled code, where it cannot be read"
    # An object's own __setstate__ or __hash__ may need the modules and functions beside it.
    ordered = sorted(
        variables.items(), key=lambda item: not issubclass(type(item[1]), definitions.KINDS)
    )
    return [
        *calls(settings.of_process(own)),
        *calls(shell.of_extensions()),
        *calls(settings.of_backend()),
        # A value may load differently under them, as mpmath's numbers do.
        *calls(each for each in changes if libraries.is_plain(each[1][1][1:])),
        *calls(settings.of_open_figures()),
        *[(name, True, value) for name, value in ordered],
        *calls(own_data.items()),
        *calls(libraries.assignments(namespace)),
        *calls(changes),
        *calls(settings.of_libraries()),
        *calls(setters),
        *calls(shell.of_shell()),
        *calls(shell.of_results(anchored, variables, skipped)),
        *calls(
            (name, (settings.check_code, (name, settings.code_digest(module))))
            for name, module in own.items()
        ),
        *calls(settings.of_generators()),
    ]


@contextlib.contextmanager
def main_hidden() -> Iterator[None]:
    """What pickle would find by name in __main__ must fail now, rather than when it is loaded."""
    main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def dump(entries: list[Entry], anchors: list[object]) -> tuple[Pickler, list[memoryview]]:
    stream = io.BytesIO()
    pickler = Pickler(stream, anchors)
    cuts = [0]
    for pickler.entry, _, pickler.top in entries:
        start = stream.tell()
        pickler.dump(pickler.top)
        if stream.tell() - start > CUT_BYTES:
            cuts += [start, stream.tell()]
    shared = [group for group in pickler.sharers.values() if len(group) > 1]
    notes = pickler.described[:], pickler.canvases[:], pickler.has_own_hashes
    variables = {name: value for name, is_variable, value in entries if is_variable}
    bystanders = [*checks.bystanders(pickler.self_pickling, variables).items()]
    pickler.dump((shared, pickler.sources, *notes, bystanders))
    content = stream.getbuffer()
    return pickler, [content[start:end] for start, end in zip(cuts, [*cuts[1:], len(content)])]


def failures_of(entries: list[Entry], anchors: list[object]) -> dict[str, str]:
    failures = {}
    pickler = Pickler(io.BytesIO(), anchors)
    for name, _, value in entries:
        try:
            pickler.dump(value)
        except MemoryError:
            raise
        except Exception as error:
            failures[name] = reason_of(error)
            # Its memo now holds objects that were only begun.
            pickler = Pickler(io.BytesIO(), anchors)
    return failures


def loaded_versions() -> dict[str, str]:
    """The versions that this kernel imported, which an upgrade on disk does not change."""
    versions = {
        name: attributes_of(module).get("__version__")
        for name, module in [*sys.modules.items()]
        if "." not in name and name != "__main__" and not is_users_module(module)
    }
    return {name: version for name, version in versions.items() if isinstance(version, str)}


def report_of(skipped: dict[str, str]) -> list[Report]:
    return [{"name": name, "reason": reason} for name, reason in skipped.items()]


def save(folder: str, known: list[str], max_bytes: float, temporary: list[str]) -> Report:
    main = sys.modules["__main__"]
    mentions.read_cells()
    variables = variables_of(vars(main))
    anchors = anchors_of(variables)
    anchored = [main, vars(main), *anchors.values()]
    skipped = dict(
        [*leftovers.running(), *leftovers.of_modules(), *leftovers.temporary_files(temporary)]
    )
    entries = entries_of(variables, anchored, skipped)
    with main_hidden(), without_collection(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            pickler, stream = dump(entries, anchored)
        except Exception:
            failures = failures_of(entries, anchored)
            skipped.update(failures)
            entries = [entry for entry in entries if entry[0] not in failures]
            pickler, stream = dump(entries, anchored)
        shown = {name for name, _, _ in entries if name.startswith(shell.RESULT)}
        if shown and sum(map(len, [*stream, *pickler.parts])) > max_bytes:
            skipped.update(dict.fromkeys(shown, "it was only shown, and there is no room for it"))
            entries = [entry for entry in entries if entry[0] not in shown]
            pickler, stream = dump(entries, anchored)
    skipped.update(pickler.caveats)
    for name, value in variables.items():
        if pickler.borrowed.get(id(value), name) != name:
            skipped[pickler.borrowed[id(value)]] = UNSHARED
    names = [(name, is_variable) for name, is_variable, _ in entries]
    mentioned = sorted(mentions.words), sorted(mentions.chains), sorted(baseline.wanted)
    header = (names, [*anchors], pickler.buffers, loaded_versions(), [*variables], mentioned)
    parts = [*stream, *pickler.parts[1:], memoryview(pickle.dumps(header, 5))]
    size = sum(map(len, parts))
    if size > max_bytes:
        raise RefusalError("SNAPSHOT_TOO_LARGE", str(size))
    written = write_parts(parts, folder, set(known))
    return {
        "parts": [sum(written[: len(stream)], []), *written[len(stream) :]],
        "names": [name for name, is_variable in names if is_variable],
        "skipped": report_of(skipped),
    }


def open_stream(base: type, anchors: list[tuple[str, str]], buffers: list[int]) -> Salvager:
    """An unpickler of that class, whose memo begins as the pickler's did."""
    main = sys.modules["__main__"]

    def persistent_load(_: object, at: float) -> object:
        if not isinstance(at, int):
            return at  # A NaN.
        return (main, vars(main))[at] if at < 2 else rebuild.attribute(*anchors[at - 2])

    # The memo cannot be set directly, so a first pickle fills it.
    steps = pickle.BINPERSID + pickle.MEMOIZE + pickle.POP
    numbers = [pickle.BININT + struct.pack("<i", at) + steps for at in range(len(anchors) + 2)]
    stream = b"".join([*numbers, pickle.NONE, pickle.STOP, read_part(rebuild.parts[0])])
    kind = type("Unpickler", (base,), {"persistent_load": persistent_load, "failure": None})
    contents = (read_part(rebuild.parts[part]) for part in buffers)
    unpickler: Salvager = kind(io.BytesIO(stream), buffers=contents)
    unpickler.load()
    return unpickler


def load_entries(unpickler: Salvager, names: list[tuple[str, bool]]) -> dict[str, str]:
    namespace = vars(sys.modules["__main__"])
    skipped: dict[str, str] = {}
    rebuild.subclass_hooks.clear()
    for name, is_variable in names:
        value = unpickler.load()
        try:
            if unpickler.failure:
                raise unpickler.failure
            if is_variable:
                namespace[name] = value
            else:
                action, arguments = cast(Call, value)
                action(*arguments)
        except (Exception, SystemExit) as error:
            is_news = isinstance(error, settings.ChangedError)
            skipped[name] = str(error) if is_news else f"it did not load: {reason_of(error)}"
    trailer = Trailer(*cast(Trailer, unpickler.load()))
    rebuild.share_frames(trailer.sharers)
    linecache.cache.update(trailer.sources)
    for made, hook in rebuild.subclass_hooks:
        type.__setattr__(made, "__init_subclass__", hook)
    for canvas, figure in trailer.canvases:
        with contextlib.suppress(Exception):
            if not figure.canvas.manager:  # type: ignore[attr-defined]
                canvas(figure)
    return {**differences(trailer, unpickler, {*skipped}), **skipped}


def differences(trailer: Trailer, unpickler: Salvager, failed: set[str]) -> dict[str, str]:
    """The names that loaded, but not as they were saved."""
    faults = checks.refile_keys(unpickler.memo.copy().values()) if trailer.has_own_hashes else {}
    found = {}
    for entry, value, is_strict, description in trailer.described:
        if entry not in failed and (fault := checks.difference(value, is_strict, description)):
            faults[id(value)] = found[entry] = fault
    variables = variables_of(vars(sys.modules["__main__"]))
    for name, digest in trailer.bystanders:
        if name in variables and checks.digest(variables[name], checks.SHALLOW, {}) != digest:
            found[name] = "it came back changed: a class's own code altered it while loading"
    return {**found, **checks.holders_of(faults, variables)} if faults else found


def load(parts: list[list[Piece]]) -> Report:
    rebuild.parts = parts
    # Before Python 3.10, a function whose globals lack this sees no built-in names.
    vars(sys.modules["__main__"]).setdefault("__builtins__", vars(builtins))
    names, anchors, buffers, versions, order, *more = pickle.loads(read_part(parts[-1]))
    for words, chains, packages in more:
        mentions.words.update(words)
        mentions.chains.update(chains)
        baseline.watch_named({*packages})
    skipped = None
    with without_collection():
        try:
            skipped = load_entries(open_stream(pickle.Unpickler, anchors, buffers), names)
        except (RefusalError, MemoryError):
            raise
        except (Exception, SystemExit):
            check_versions(versions)
        if skipped is None:
            os.chdir(origins.workspace)
            skipped = load_entries(open_stream(Salvager, anchors, buffers), names)
    check_versions(versions)
    if ("gc.disable", False) in names:
        gc.disable()
    namespace = vars(sys.modules["__main__"])
    namespace.update({name: namespace.pop(name) for name in order if name in namespace})
    # What these calls did is reported as lost, and so is no part of this kernel.
    mentions.chains -= {use for use, _, call in libraries.setter_calls(namespace) if not call}
    return {"skipped": report_of(skipped)}


def check_versions(saved: dict[str, str]) -> None:
    for name, version in loaded_versions().items():
        if saved.get(name, version) != version:
            raise RefusalError(
                "SNAPSHOT_INCOMPATIBLE", f"{name} was {saved[name]}, and is {version}"
            )
