"""A worker's job: a file is read and decoded once, for its faces and its thumbnails alike."""

from collections.abc import Callable, Sequence
from functools import cached_property

import cv2

from phototagger.catalog.contents import Span, StoredFace
from phototagger.common.arrays import Pixels
from phototagger.faces.engine import Detection, Engine
from phototagger.faces.engines import load_engine
from phototagger.library.engines import EngineChoice
from phototagger.library.findings import FacesReading, FacesTask, FoundFace, Reading
from phototagger.library.library import Library, Options
from phototagger.library.opening import Media, opened, opened_with_tags
from phototagger.library.scanning import FileTask
from phototagger.media.photo import PhotoFile
from phototagger.media.thumbnails import PHOTO_SIDE, face_thumbnail, photo_thumbnail

_DECODE_SIDE = 1400  # a JPEG costs little more at this size than at any smaller one
_SHARPEST_SIDE = 4000
_LEAST_FACE = 36  # pixels; below it a descriptor loses enough to be worth decoding again
_LIVE_PHOTO_SECONDS = 6


class Reader:
    def __init__(self, options: Options, choice: EngineChoice, heartbeat: Callable[[], None]) -> None:
        cv2.setNumThreads(1)
        self._library, self._choice, self._heartbeat = Library(options), choice, heartbeat

    @cached_property
    def _engine(self) -> Engine:
        return load_engine(self._choice.name, self._choice.models)

    def __call__(self, task: FileTask | FacesTask) -> Reading | FacesReading:
        return self._read_file(task) if isinstance(task, FileTask) else self._read_faces(task)

    def _read_file(self, task: FileTask) -> Reading:
        with opened_with_tags(task) as (media, content, sources):
            has_twin = bool(task.item.twins)
            if has_twin and content.duration is not None and content.duration <= _LIVE_PHOTO_SECONDS:
                return Reading(content, sources, is_companion=True)
            is_known = self._library.contents.photos_with(content.key, content.frame.orientation)
            if is_known or (has_twin and task.item.listing.is_raw):
                return Reading(content, sources)
            pixels = decoded(media)
            return Reading(content, sources, False, photo_thumbnail(pixels), self._search(media, pixels))

    def _read_faces(self, task: FacesTask) -> FacesReading:
        with opened(task.path, task.orientation) as media:
            pixels = decoded(media)
            described = {face.id: found for face in task.undescribed for found in self._again(media, pixels, face)}
            return FacesReading(
                photo_thumbnail(pixels), described, self._search(media, pixels) if task.search else None
            )

    def _search(self, media: Media, pixels: Pixels) -> list[FoundFace]:
        if isinstance(media, PhotoFile):
            detections = self._engine.detect(pixels)
            return self._describe(_sharp_enough(media, pixels, detections), detections)
        from phototagger.library.appearances import find_appearances

        return [
            FoundFace(
                a.detection.box, Span(a.time, a.start, a.end), a.description.quality, a.description.sample, a.thumbnail
            )
            for a in find_appearances(media, self._engine, self._heartbeat)
        ]

    def _again(self, media: Media, pixels: Pixels, face: StoredFace) -> list[FoundFace]:
        self._heartbeat()
        if not isinstance(media, PhotoFile):
            pixels = media.pixels_at(face.span.time if face.span else 0, _DECODE_SIDE)
        return self._describe(pixels, [self._engine.locate(pixels, face.box)] if face.box else [])

    def _describe(self, pixels: Pixels, detections: Sequence[Detection]) -> list[FoundFace]:
        return [
            FoundFace(
                detection.box, None, description.quality, description.sample, face_thumbnail(pixels, detection.box)
            )
            for detection, description in zip(detections, self._engine.describe(pixels, detections), strict=True)
        ]


def decoded(media: Media) -> Pixels:
    """A large photo keeps over a third of its size, so that a face of 100 pixels is still worth describing."""
    if not isinstance(media, PhotoFile):
        return media.pixels(PHOTO_SIDE)
    return media.pixels(min(max(_DECODE_SIDE, round(0.35 * max(media.frame[:2]))), _SHARPEST_SIDE))


def _sharp_enough(photo: PhotoFile, pixels: Pixels, detections: Sequence[Detection]) -> Pixels:
    side = max(pixels.shape[:2])
    smallest = min((d.box.height * pixels.shape[0] for d in detections if d.score > 0.8), default=_LEAST_FACE)
    if smallest >= _LEAST_FACE or side >= min(max(photo.frame[:2]), _SHARPEST_SIDE) * 0.7:
        return pixels
    return photo.pixels(round(side * 1.5))
