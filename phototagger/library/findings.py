"""What workers are asked, and what they answer. Plain values, so that the writer needs no vision library."""

from pathlib import Path
from typing import NamedTuple

from phototagger.catalog.contents import Content, Span, StoredFace
from phototagger.common.box import Box
from phototagger.metadata.regions import FaceTags


class Sources(NamedTuple):
    """The tags that other programs left."""

    sidecars: tuple[FaceTags | None, ...]  # None: it does not parse
    others: tuple[FaceTags, ...]  # embedded, then Picasa's
    problem: str | None


class FoundFace(NamedTuple):
    box: Box
    span: Span | None
    quality: float
    sample: bytes
    thumbnail: bytes


class Reading(NamedTuple):
    content: Content
    sources: Sources
    is_companion: bool = False  # a Live Photo's clip
    thumbnail: bytes | None = None
    faces: list[FoundFace] | None = None  # None: not searched


class FacesTask(NamedTuple):
    """A photo that is in the catalogue, and needs descriptors or a search by a better engine."""

    photo_id: int
    path: Path
    orientation: int | None
    undescribed: list[StoredFace]
    search: bool


class FacesReading(NamedTuple):
    thumbnail: bytes
    described: dict[int, FoundFace]
    faces: list[FoundFace] | None
