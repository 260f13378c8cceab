"""Indexing: scan, read what is new on all cores, and store each file as it comes, so that any stop can be resumed."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from phototagger.library import scanning
from phototagger.library.control import Control, Progress, Stage
from phototagger.library.engines import EngineChoice, choose_engine
from phototagger.library.findings import FacesTask
from phototagger.library.library import Library, Options
from phototagger.library.pool import Failure, Handler, Pool
from phototagger.library.recording import Recorder
from phototagger.media.formats import Kind, kind_of


class Indexed(NamedTuple):
    engine: EngineChoice
    files_read: int
    changed: bool


def index(library: Library, control: Control, choice: EngineChoice | None = None, *, rescan: bool = True) -> Indexed:
    """Without `rescan`, only brings the descriptors of the known faces up to date."""
    choice = choice or choose_engine(library, control)
    recorder = Recorder(library, choice.name)
    with _only_indexer(library, control), Pool(functools.partial(_reader, library.options, choice), control) as pool:
        switched = library.settings.read().engine_in_use != choice.name
        if switched and library.descriptors.is_empty():
            library.settings.change(engine_in_use=choice.name)
        plan = scanning.scan(library, control) if rescan else scanning.Plan()
        _read_files(pool, recorder, plan, control)
        scanning.finish(library, plan)

        tasks, described = _faces_tasks(library, choice.name), False
        for done, (task, reading) in enumerate(pool.run(tasks), 1):
            if not isinstance(reading, Failure):  # it was read before, so the next scan will list what has changed
                recorder.record_faces(task, reading)
                described = True
            control.report(Progress("faces", done, len(tasks)))
        if switched:
            library.settings.change(engine_in_use=choice.name)
    return Indexed(choice, len(plan.tasks), plan.changed or described or switched)


def _read_files(pool: Pool, recorder: Recorder, plan: scanning.Plan, control: Control) -> None:
    stages: dict[Stage, list[scanning.FileTask]] = {"photos": [], "videos": []}
    for task in plan.tasks:
        stages["videos" if kind_of(task.item.listing.name) is Kind.VIDEO else "photos"].append(task)
    for stage, tasks in stages.items():
        if tasks:
            control.report(Progress(stage, 0, len(tasks)))
        for done, (task, reading) in enumerate(pool.run(tasks), 1):
            recorder.record_file(task, reading)
            if isinstance(reading, Failure) and reading.passing:
                plan.stamps.pop(task.folder_id, None)
            control.report(Progress(stage, done, len(tasks)))


def _faces_tasks(library: Library, engine: str) -> list[FacesTask]:
    unsearched = library.contents.unsearched(engine)
    tasks = []
    for file, path, _, online in library.files.located(
        library.files.shown_for(unsearched | library.contents.undescribed(engine))
    ):
        if online and file.photo_id:
            faces = library.contents.faces(file.photo_id, engine)
            wanted = [face for face in faces if face.box and not face.removed and not face.sample]
            tasks.append(FacesTask(file.photo_id, path, file.orientation, wanted, file.photo_id in unsearched))
    return tasks


def _reader(options: Options, choice: EngineChoice, heartbeat: Callable[[], None]) -> Handler:
    from phototagger.library.reading import Reader

    return Reader(options, choice, heartbeat)


@contextmanager
def _only_indexer(library: Library, control: Control) -> Iterator[None]:
    """The window and the command line take turns, as two would read every file twice."""
    while True:
        with library.lock("indexing") as held:
            if held:
                yield
                return
        control.report(Progress("wait"))
        control.checkpoint()
