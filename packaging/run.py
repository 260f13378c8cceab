"""Runs Photo Tagger from this clone, installing what it needs the first time: python3 packaging/run.py [ARGS...]"""

import os
import sys

from environment import ROOT, become, plain_failures, prepare, provide_system


def opens_window(words: list[str]) -> bool:
    sys.path.insert(0, str(ROOT))
    from phototagger.cli.arguments import parse  # needs the standard library alone

    return parse(words).command is None


def needs_x11() -> bool:
    """Elsewhere the window may well open without the libraries that are missing."""
    chosen = os.environ.get("QT_QPA_PLATFORM")
    return chosen == "xcb" if chosen else "WAYLAND_DISPLAY" not in os.environ


if __name__ == "__main__":
    with plain_failures():
        python = prepare()
        if opens_window(sys.argv[1:]) and not provide_system() and needs_x11():
            sys.exit(1)
        become(python, "-P", "-m", "phototagger", *sys.argv[1:])
