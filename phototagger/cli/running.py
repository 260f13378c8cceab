"""From the words typed to an exit status. A failure is one line, never a traceback."""

import importlib
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from phototagger.cli.arguments import parse
from phototagger.common.errors import DamagedCatalogError, UserError, describe
from phototagger.common.places import Places

if TYPE_CHECKING:
    from argparse import Namespace

    from phototagger.library.library import Options

# Each command is a function of its name in one of these modules, which is imported only when it runs.
_MODULES = {
    "deciding": ("tag", "accept", "reject", "ignore", "untag", "undo", "redo", "people", "erase"),
    "listing": ("faces", "find", "groups", "doubts", "status", "folders"),
    "working": ("index", "suggest", "export", "watch"),
    "evaluating": ("evaluate",),
}


def run(words: list[str], open_window: Callable[["Options", list[Path]], int]) -> int:
    arguments = parse(words)
    from phototagger.library.library import Options

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a path comes out as its own bytes
    options = Options(Places.of(arguments.catalog), arguments.engine, arguments.models and arguments.models.resolve())
    try:
        if arguments.command is None:
            return open_window(options, arguments.folders)
        _command(options, arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains on its way out
        return 141
    except KeyboardInterrupt:
        return _fail("Interrupted. What was finished is kept.", 130)
    except DamagedCatalogError as error:
        return _fail(f"{error} Run `phototagger restore` to set it aside and go back to the newest backup.")
    except (UserError, OSError) as error:
        return _fail(describe(error))
    except Exception as error:
        from phototagger.library.log import start_log

        start_log(options.places).exception("The command %s failed", arguments.command)
        return _fail(f"Unexpected {type(error).__name__}: {describe(error)}. Details are in {options.places.log}.")
    return 0


def _command(options: "Options", arguments: "Namespace") -> None:
    from phototagger.library.library import Library, newest_backup, restore

    if arguments.command == "restore":
        backup = newest_backup(options.places)
        outcome = f"Restored {backup}." if backup else "There was no backup; indexing imports your exported tags again."
        print(f"The old catalogue is in {restore(options.places)}. {outcome}", file=sys.stderr)
    elif arguments.command == "menu-entry":
        from phototagger.library.menu_entry import add_menu_entry, remove_menu_entry

        print(remove_menu_entry() if arguments.remove else add_menu_entry())
    else:
        module = next(name for name, commands in _MODULES.items() if arguments.command in commands)
        with Library(options) as library:
            getattr(importlib.import_module(f"phototagger.cli.{module}"), arguments.command)(library, arguments)
            if module in ("deciding", "working") and arguments.command != "watch":
                library.backups.keep_up()


def _fail(message: str, status: int = 1) -> int:
    print(f"phototagger: {message}", file=sys.stderr)
    return status
