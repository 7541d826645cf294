"""Prints one tagged line about this interpreter. Old Pythons must get as far as their version."""

import json
import os
import site
import sys
import sysconfig

# The first entry is this script's directory.
libraries = [entry for entry in sys.path if entry != os.path.dirname(os.path.realpath(__file__))]
if site.ENABLE_USER_SITE and site.USER_SITE not in libraries:
    # It joins the path as soon as something is installed there.
    libraries.insert(0, site.USER_SITE)

stdlib = sysconfig.get_path("stdlib")
in_venv = sys.prefix != getattr(sys, "base_prefix", sys.prefix)
wheel_folders = [sysconfig.get_config_var("WHEEL_PKG_DIR"), os.path.join(stdlib, "ensurepip", "_bundled")]
pip_wheels = [
    os.path.join(folder, name)
    for folder in wheel_folders
    if folder and os.path.isdir(folder)
    for name in os.listdir(folder)
    if name.startswith("pip-") and name.endswith(".whl")
]

answer = {
    "version": sys.version.split()[0].rstrip("+"),
    "home": sys.prefix,
    "libraries": libraries,
    "externallyManaged": not in_venv and os.path.isfile(os.path.join(stdlib, "EXTERNALLY-MANAGED")),
    "bundledPip": pip_wheels[0] if pip_wheels else None,
}
print("\nruntime-probe " + json.dumps(answer))
