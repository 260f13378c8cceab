"""Runs first in every process of the bundle."""

import os
import sys

if sys.platform == "linux":
    # The file manager or player that the app opens must load the system's libraries, not the bundle's. This process
    # has its search path already, and the second variable makes each worker set up its own.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
