"""Prints one tagged line about this interpreter. Old Pythons must get as far as their version.

It is run with -S, and reads what `site` would run: .pth files and sitecustomize can import from
an editable project, which a sandboxed cell can write.
"""

import glob
import json
import os
import re
import site
import sys
import sysconfig


def text_of(path):  # type: (str) -> str
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8-sig", "replace")
    except OSError:
        return ""


def site_folders():  # type: () -> list[str]
    """Also sets sys.prefix to a venv's, as `site` does before Python 3.14."""
    base, own, shares = sys.prefix, [], True
    scripts = os.path.dirname(os.path.abspath(sys.executable))
    prefix = os.path.dirname(scripts)
    config = text_of(os.path.join(scripts, "pyvenv.cfg")) or text_of(os.path.join(prefix, "pyvenv.cfg"))
    if config:
        base = getattr(sys, "base_prefix", base)
        sys.prefix = sys.exec_prefix = prefix
        own = site.getsitepackages([prefix])
        shares = not re.search(r"(?im)^\s*include-system-site-packages\s*=(?!\s*true)", config)
    # The user's folder joins the path as soon as something is installed there.
    user = [site.getusersitepackages()] if shares and site.check_enableusersite() else []
    system = site.getsitepackages([base]) if shares and config else []
    everyone = [] if config else site.getsitepackages()
    return [folder for folder in own + user + system + everyone if folder in user or os.path.isdir(folder)]


def added_by(folder):  # type: (str) -> list[str]
    """The paths that a folder's .pth files put on the search path."""
    paths = []
    for file in sorted(glob.glob(os.path.join(glob.escape(folder), "*.pth"))):
        for line in text_of(file).splitlines():
            if re.match(r"import\s", line):
                paths += re.findall(r"""addsitedir\(["']([^"']+)["']\)""", line)
            elif line.strip() and not line.startswith("#"):
                paths.append(line.rstrip())
    return [os.path.abspath(os.path.join(folder, path)) for path in paths]


def mapped_by(folder):  # type: (str) -> list[str]
    """What the import hooks of editable projects name inside those projects."""
    from urllib.parse import unquote

    paths = []
    for origin in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "direct_url.json")):
        project = re.search(r'"url":\s*"file://([^"]+)"', text_of(origin))
        if not project or not re.search(r'"editable":\s*true', text_of(origin)):
            continue
        record = text_of(os.path.join(os.path.dirname(origin), "RECORD"))
        for hook in re.findall(r"(?m)^([^/,]+\.py),", record):
            quoted = r"""["'](%s/[^"']+)["']""" % re.escape(unquote(project.group(1)).rstrip("/"))
            for path in re.findall(quoted, text_of(os.path.join(folder, hook))):
                paths += [re.sub(r"/__init__\.py$", "", path), path + ".py"]
    return paths


def cache_kernel():  # type: () -> None
    """Compiles the kernel's files for this Python. In the sandbox, the kernel could not keep that."""
    from importlib.machinery import SourceFileLoader

    folder = os.path.join(os.path.dirname(os.path.realpath(__file__)), "registry_kernel")
    if os.access(folder, os.W_OK):
        for file in glob.glob(os.path.join(glob.escape(folder), "**", "*.py"), recursive=True):
            SourceFileLoader("kernel", file).get_code("kernel")


version = sys.version.split()[0].rstrip("+")
answer = {"version": version, "home": sys.prefix, "libraries": []}  # type: dict[str, object]
if sys.version_info >= (3, 8):
    cache_kernel()
    # The first entry is this script's directory.
    libraries = [entry for entry in sys.path if entry != os.path.dirname(os.path.realpath(__file__))]
    stdlib = sysconfig.get_path("stdlib")
    sites, editable = site_folders(), []
    for folder in sites:
        added = [path for path in added_by(folder) if os.path.exists(path)]
        libraries += [folder] + added
        editable += added + [path for path in mapped_by(folder) if os.path.exists(path)]
    wheel_folders = [sysconfig.get_config_var("WHEEL_PKG_DIR"), os.path.join(stdlib, "ensurepip", "_bundled")]
    pip_wheels = [
        os.path.join(folder, name)
        for folder in wheel_folders
        if folder and os.path.isdir(folder)
        for name in os.listdir(folder)
        if name.startswith("pip-") and name.endswith(".whl")
    ]
    in_venv = sys.prefix != sys.base_prefix
    answer.update(
        home=sys.prefix,
        libraries=list(dict.fromkeys(libraries)),
        editable=[path for path in editable if not any((path + os.sep).startswith(top + os.sep) for top in sites)],
        externallyManaged=not in_venv and os.path.isfile(os.path.join(stdlib, "EXTERNALLY-MANAGED")),
        bundledPip=pip_wheels[0] if pip_wheels else None,
    )
print("\nruntime-probe " + json.dumps(answer))
