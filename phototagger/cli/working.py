"""Commands that take time."""

import contextlib
import json
from argparse import Namespace

from phototagger.cli.terminal import ProgressBar, counted, person_named, tell
from phototagger.common.errors import UserError
from phototagger.common.records import Search
from phototagger.library import indexing
from phototagger.library.engines import EngineChoice, choose_engine
from phototagger.library.folders import add_folder
from phototagger.library.library import Library


def _engine(library: Library) -> EngineChoice:
    with ProgressBar() as bar:
        choice = choose_engine(library, bar)
    if choice.fallback:
        tell(f"{choice.fallback.rstrip('.')}; --models DIR names a folder that holds them.")
    return choice


def index(library: Library, arguments: Namespace) -> None:
    with library.transaction(durable=True):
        for folder in arguments.folders:
            add_folder(library, folder)
    if not library.roots.all():
        raise UserError("The library has no folders yet. Name one: phototagger index FOLDER")
    choice = _engine(library)
    with ProgressBar() as bar:
        indexed = indexing.index(library, bar, choice)
    for root in library.roots.all():
        if not root.online:
            tell(f"{root.path}: The folder is offline. Its photos and tags are kept.")
    for path, cause in library.files.problems():
        tell(f"{path}: {cause}")
    if conflicts := library.faces.conflicts():
        tell(f"{counted(len(conflicts), 'face')} changed both here and in another program: see `phototagger doubts`.")
    counts = library.faces.counts()
    tell(
        f"Read {counted(indexed.files_read, 'file')}. The library has {counted(counts.photos, 'photo')}, "
        f"{counted(counts.videos, 'video')} and {counted(counts.faces, 'face')}."
    )


def suggest(library: Library, arguments: Namespace) -> None:
    from phototagger.library.suggesting import Suggester

    if arguments.precision:
        library.settings.change(precision=arguments.precision / 100)
    use_engine_asked_for(library)
    Suggester(library).refresh()
    tell(f"{counted(library.faces.counts().suggested, 'suggestion')}.")


def use_engine_asked_for(library: Library) -> None:
    """Without --engine, the descriptors that the last indexing made are the ones to work with."""
    if library.options.engine not in (None, library.settings.read().engine_in_use):
        choice = _engine(library)
        with ProgressBar() as bar:
            indexing.index(library, bar, choice, rescan=False)


def export(library: Library, arguments: Namespace) -> None:
    from phototagger.library import exporting, tables

    if arguments.person and not arguments.copies:
        raise UserError("--person goes with --copies.")
    if arguments.table:
        tell(f"Wrote {counted(tables.export_table(library, arguments.table), 'tag')} to {arguments.table}.")
        return
    if arguments.dry_run:
        waiting = exporting.preview(library)
        for sidecar, _, names in waiting:
            print(f"{sidecar}\t{', '.join(names)}")
        tell(f"Would write {counted(len(waiting), 'sidecar')}.")
        return
    with ProgressBar() as bar:
        if arguments.copies:
            people = [person_named(library, name) for name in arguments.person] or [p.id for p in library.people.all()]
            photos = library.photos.find(Search(any_of=tuple(people)))[0] if people else []
            report = exporting.export_copies(library, bar, photos, arguments.copies)
        else:
            report = exporting.export_sidecars(library, bar)
    for path in report.written:
        print(path)
    summary = f"Wrote {counted(len(report.written), 'file')}"
    for path, cause in report.failed:
        tell(f"{path}: {cause}")
    if report.failed:
        raise UserError(f"{summary}; {counted(len(report.failed), 'photo')} could not be exported. No tag is lost.")
    tell(f"{summary}.")


def watch(library: Library, arguments: Namespace) -> None:
    """A line each time a face appears or its name changes; with --json, a line for each frame."""
    from phototagger.library.gallery import start_live
    from phototagger.library.live import open_source

    session, before = start_live(library, _engine(library)), set[tuple[int, str | None]]()
    with contextlib.closing(open_source(arguments.source)) as frames, contextlib.suppress(KeyboardInterrupt):
        for seconds, pixels in frames:
            seen = session.see(seconds, pixels)
            now = {(face.track, face.name) for face in seen}
            if arguments.json:
                print(json.dumps({"time": seconds, "faces": [face._asdict() for face in seen]}), flush=True)
            else:
                for track, name in sorted(now - before):
                    print(f"{seconds:.2f}\t{track}\t{name or '-'}", flush=True)
            before = now
