"""Starts the Python kernel. It needs only the standard library of Python 3.8."""

import os
import sys


def main() -> None:
    if getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, os.path.dirname(__file__))
    from registry_kernel.serve import serve

    # Cells must not find the driver's files.
    del sys.path[0]
    serve()


main()
