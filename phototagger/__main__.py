"""The `phototagger` command: the window, or one of the commands."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phototagger.library.library import Options


def main() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    from phototagger.cli.running import run

    return run(sys.argv[1:], _open_window)


def _open_window(options: "Options", folders: list[Path]) -> int:
    from phototagger.ui.application import run_window

    return run_window(options, folders)


if __name__ == "__main__":
    sys.exit(main())
