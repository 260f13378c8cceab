"""Runs the tests, installing what they need the first time: python3 packaging/test.py [PYTEST ARGS...]

Paths are relative to the top of the clone.
"""

import os
import sys

from environment import ROOT, become, plain_failures, prepare, provide_system

if __name__ == "__main__":
    with plain_failures():
        if not provide_system(for_tests=True):
            sys.exit(1)
        python = prepare("test")
        for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
            os.environ.setdefault(variable, "1")  # there is a test process on every core already
        os.chdir(ROOT)
        become(python, "-m", "pytest", "-n", "auto", *sys.argv[1:])
