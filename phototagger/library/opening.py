"""Opening a photo or a video together with the tags beside it."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from phototagger.catalog.contents import Content
from phototagger.common.errors import UserError
from phototagger.common.names import name_key
from phototagger.library.findings import Sources
from phototagger.library.scanning import FileTask
from phototagger.media.formats import Kind, kind_of
from phototagger.media.photo import PhotoFile
from phototagger.metadata.picasa import PicasaFace, picasa_tags, read_picasa
from phototagger.metadata.reading import read_orientation, read_tags
from phototagger.metadata.sidecars import read_sidecar

if TYPE_CHECKING:
    from phototagger.media.video import VideoFile

Media: TypeAlias = "PhotoFile | VideoFile"
_T = TypeVar("_T")


@contextmanager
def opened(path: Path, orientation: int | None) -> Iterator[Media]:
    if kind_of(path.name) is Kind.VIDEO:
        from phototagger.media.video import VideoFile

        with VideoFile(path, orientation) as video:
            yield video
    else:
        yield PhotoFile(path, orientation)


@contextmanager
def opened_with_tags(task: FileTask) -> Iterator[tuple[Media, Content, Sources]]:
    """Tags that cannot be read are a problem to list, not a reason to leave the photo out."""
    problems = []

    def attempt(source: str, read: Callable[..., _T], *arguments: object) -> _T | None:
        try:
            return read(*arguments)
        except UserError as error:
            problems.append(f"{source}: {error}")
            return None

    listing, picasa = task.item.listing, task.item.picasa
    packets = {name: attempt(name, read_sidecar, task.folder / name) for name in listing.sidecars}
    orientations = [attempt(name, read_orientation, packet) for name, packet in packets.items() if packet]
    with opened(task.path, next(filter(None, orientations), None)) as media:
        frame = media.frame
        sidecars = [None if xmp is None else attempt(name, read_tags, xmp, frame) for name, xmp in packets.items()]
        others = [attempt("Its embedded XMP", read_tags, media.embedded.xmp, frame)] if media.embedded.xmp else []
        if picasa:
            ini = task.folder / picasa
            faces = attempt(picasa, _picasa, ini, task.root, ini.stat().st_mtime_ns) or {}
            if own := faces.get(name_key(listing.name)):
                others.append(picasa_tags(own, frame, listing.is_raw))
        duration = None if isinstance(media, PhotoFile) else media.duration
        content = Content(media.content_key, frame, media.taken, media.camera, duration)
        yield media, content, Sources(tuple(sidecars), tuple(filter(None, others)), next(iter(problems), None))


@functools.lru_cache(maxsize=16)
def _picasa(ini: Path, root: Path, _modified: int) -> dict[str, tuple[PicasaFace, ...]]:
    """Picasa ran on systems that ignore letter case."""
    return {name_key(name): faces for name, faces in read_picasa(ini, root).items()}
