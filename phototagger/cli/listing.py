"""Commands that print what is in the library."""

import json
from argparse import Namespace
from typing import Any

from phototagger.cli.terminal import person_named, print_rows
from phototagger.common.records import Search
from phototagger.library.folders import relocate_folder, root_at
from phototagger.library.library import Library


def faces(library: Library, arguments: Namespace) -> None:
    fields = ("box", "state", "name", "candidate", "confidence", "sci", "time")
    rows = (
        {"id": face.id, "photo": str(path)} | {field: getattr(face, field) for field in fields}
        for face, path in library.faces.with_paths()
        if face.box
    )
    print_rows(rows, arguments.json)


def find(library: Library, arguments: Namespace) -> None:
    all_of, any_of, without = (
        tuple(person_named(library, name) for name in names)
        for names in (arguments.person, arguments.any, arguments.without)
    )
    folder = arguments.folder and arguments.folder.resolve()
    search = Search(
        all_of,
        any_of,
        without,
        arguments.only,
        arguments.since,
        arguments.until,
        folder,
        arguments.name,
        arguments.unnamed,
    )
    paths = [str(path) for path in library.photos.paths(search)]
    if paths or arguments.json:
        print(json.dumps(paths) if arguments.json else "\n".join(paths))


def groups(library: Library, arguments: Namespace) -> None:
    print_rows(({"size": len(group), "faces": group} for group in library.guesses.groups().values()), arguments.json)


def doubts(library: Library, arguments: Namespace) -> None:
    rows = [(*doubt, "looks wrong") for doubt in library.guesses.doubts()]
    conflicts = [(*conflict, "changed in another program") for conflict in library.faces.conflicts()]
    print_rows(
        (dict(zip(("face", "name", "other", "why"), row, strict=True)) for row in [*rows, *conflicts]), arguments.json
    )


def folders(library: Library, arguments: Namespace) -> None:
    if arguments.remove:
        library.roots.remove(root_at(library, arguments.remove).id)
    elif arguments.move:
        relocate_folder(library, root_at(library, arguments.move[0]), arguments.move[1])
    else:
        for root in library.roots.all():
            print(root.path)


def status(library: Library, arguments: Namespace) -> None:
    choices, roots = library.settings.read(), library.roots.all()
    report: dict[str, Any] = library.faces.counts()._asdict() | {
        "engine": choices.engine_in_use,
        "precision": choices.precision,
        "photos_to_export": library.exchange.pending_photos(),
        "conflicts": len(library.faces.conflicts()),
        "catalog": str(library.options.places.data),
        "folders": [str(root.path) for root in roots],
        "offline": [str(root.path) for root in roots if not root.online or not root.path.is_dir()],
        "unreadable": [{"path": str(path), "cause": cause} for path, cause in library.files.problems()],
    }
    if arguments.json:
        print(json.dumps(report))
        return
    for name, value in report.items():
        items = value if isinstance(value, list) else []
        shown = len(items) if value is items else "-" if value is None else value
        print(f"{name.replace('_', ' ').capitalize() + ':':18}{shown}")
        for item in items:
            print("  " + (": ".join(item.values()) if isinstance(item, dict) else item))
