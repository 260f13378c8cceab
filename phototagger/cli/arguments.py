"""The command line's grammar."""

import argparse
import os
from datetime import date
from pathlib import Path
from typing import NoReturn

from phototagger import __version__

_ENGINES = ("neural", "classic")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def parse(words: list[str]) -> argparse.Namespace:
    """`command` is None for the window. Options may come before or after the command."""
    shared = _Parser(prog="phototagger", add_help=False, allow_abbrev=False)
    option = shared.add_argument
    option("--catalog", type=Path, metavar="DIR", help="keep the catalogue, settings and caches in DIR")
    option("--engine", choices=_ENGINES, help="default: neural if its models can be had, else classic")
    option("--models", type=Path, metavar="DIR", help="a folder with the published model files")
    shared.set_defaults(
        **{name: os.environ.get(f"PHOTOTAGGER_{name.upper()}") or None for name in ("catalog", "engine", "models")}
    )
    options, rest = shared.parse_known_args(words)
    if options.engine not in (None, *_ENGINES):
        shared.error(f"PHOTOTAGGER_ENGINE must be neural or classic, not {options.engine!r}")

    parser = _Parser(
        prog="phototagger",
        parents=[shared],
        usage="%(prog)s [OPTIONS] [FOLDER...]\n       %(prog)s [OPTIONS] COMMAND ...",
        description="Name the people in your photos. Without a command, opens the window and adds any folders.",
        epilog="Each option can also be set as a variable, such as PHOTOTAGGER_CATALOG.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = _add_commands(parser)
    if not rest or not (rest[0] in commands or rest[0].startswith("-")):
        for word in rest:
            if not Path(word).is_dir():
                parser.error(f"{word!r} is neither a command nor a folder")
        return argparse.Namespace(**vars(options), command=None, folders=[Path(word) for word in rest])
    return argparse.Namespace(**vars(parser.parse_args(rest)) | vars(options))


def _face(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise argparse.ArgumentTypeError(f"{text!r} is not a face's number")
    return int(text)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2024-12-31") from None


def _add_commands(parser: argparse.ArgumentParser) -> set[str]:
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="phototagger", required=True)

    def command(name: str, summary: str, *, json: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if json:
            added.add_argument("--json", action="store_true", help="print JSON")
        return added

    command("index", "add folders, rescan, import tags and find faces").add_argument(
        "folders", nargs="*", type=Path, metavar="FOLDER"
    )
    command("faces", "list the faces", json=True)
    tag = command("tag", "name a face, or the faces in a CSV file")
    tag.add_argument("face", nargs="?", type=_face, metavar="FACE")
    tag.add_argument("name", nargs="?", metavar="NAME")
    tag.add_argument("--from", dest="table", type=Path, metavar="FILE.csv", help="with the columns face and name")
    command("suggest", "retrain and refresh every suggestion").add_argument(
        "--precision", type=int, choices=(90, 95, 99), help="how many in 100 should be right, from now on"
    )
    for name, summary in {
        "accept": "confirm suggestions",
        "reject": "never suggest that name for these faces again",
        "ignore": "mark faces as strangers",
        "untag": "take the names off faces, or stop ignoring them",
    }.items():
        command(name, summary).add_argument("faces", nargs="+", type=_face, metavar="FACE")
    command("undo", "undo the last decision")
    command("redo", "redo the last decision that was undone")
    command("groups", "list groups of unnamed faces that look like one person", json=True)
    command("doubts", "list tags that look wrong, and conflicts with other programs", json=True)

    people = command("people", "list the people, or change one", json=True).add_mutually_exclusive_group().add_argument
    people("--rename", nargs=2, metavar=("NAME", "NEW"))
    people("--merge", nargs=2, metavar=("NAME", "INTO"))
    people("--born", nargs=2, metavar=("NAME", "DATE"), help="they are never suggested in earlier photos")
    people("--delete", metavar="NAME", help="take the name off all their faces; can be undone")
    people("--erase", metavar="NAME", help="remove their name and face data for good, from backups too")

    find = command("find", "print the paths of matching photos", json=True).add_argument
    find("--person", action="append", default=[], metavar="NAME", help="with all of these people")
    find("--any", action="append", default=[], metavar="NAME", help="with at least one of these")
    find("--without", action="append", default=[], metavar="NAME", help="with none of these")
    find("--only", action="store_true", help="and with nobody else")
    find("--since", type=_day, metavar="DATE")
    find("--until", type=_day, metavar="DATE", help="that day included")
    find("--folder", type=Path, metavar="DIR")
    find("--name", default="", metavar="TEXT", help="in the file name")
    find("--unnamed", action="store_true", help="with a face that is neither named nor ignored")

    export = command("export", "write XMP sidecars for confirmed names")
    kind = export.add_mutually_exclusive_group().add_argument
    kind("--dry-run", action="store_true", help="list the sidecars that would be written")
    kind("--copies", type=Path, metavar="FOLDER", help="instead, copy tagged photos there with the tags embedded")
    kind("--table", type=Path, metavar="FILE", help="instead, write all tags to FILE.csv or FILE.json")
    export.add_argument(
        "--person", action="append", default=[], metavar="NAME", help="copy only photos of these people"
    )

    evaluate = command("evaluate", "measure precision and recall on your tags, or on a folder", json=True).add_argument
    evaluate("folder", nargs="?", type=Path, metavar="FOLDER", help="with a subfolder for each person")
    evaluate("--plot", type=Path, metavar="FILE.png", help="save the precision-recall plot")
    evaluate("--seed", type=_face, default=0, help="of the split into training and test faces")
    watch = command("watch", "name the faces seen by a camera or in a video, as they come", json=True)
    watch.add_argument("source", metavar="SOURCE", help="a camera's number, such as 0, or a video file")

    command("status", "counts, the engine, offline folders, unreadable files, tags to export", json=True)
    folders = (
        command("folders", "list the library's folders, or change one").add_mutually_exclusive_group().add_argument
    )
    folders("--remove", type=Path, metavar="FOLDER", help="from the library; no file is deleted")
    folders("--move", type=Path, nargs=2, metavar=("OLD", "NEW"), help="say where a folder is now")
    command("restore", "set the catalogue aside and go back to its newest backup")
    command("erase", "remove all faces, people and folders from the catalogue and its backups").add_argument(
        "--everything", action="store_true", required=True, help="say that you mean it"
    )
    command("menu-entry", "add Photo Tagger to the applications menu").add_argument("--remove", action="store_true")
    return set(commands.choices)
