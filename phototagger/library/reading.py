"""A worker's job: a file is read and decoded once, for its faces and its thumbnails alike."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import cv2

from phototagger.catalog.contents import Span, StoredFace
from phototagger.common.arrays import Pixels
from phototagger.common.box import Box
from phototagger.faces.engine import Detection, Engine
from phototagger.faces.engines import load_engine
from phototagger.library.engines import EngineChoice
from phototagger.library.findings import FacesReading, FacesTask, FoundFace, Reading
from phototagger.library.library import Library, Options
from phototagger.library.opening import Media, opened, opened_with_tags
from phototagger.library.scanning import FileTask
from phototagger.media.photo import PhotoFile
from phototagger.media.thumbnails import PHOTO_SIDE, face_thumbnail, photo_thumbnail

_LEAST_SIDE = 900  # a JPEG costs little more at this size than at any smaller one
_SHARPEST_PIXELS = 6e6  # a decode has up to four times the pixels asked for
_VIDEO_SIDE = 1400
_LEAST_FACE = 56  # pixels; below it a descriptor loses enough to be worth decoding again
_CROWD = 12  # faces; some more are then likely to show in the sharper decode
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
            pixels = decoded(media, self._engine)
            return Reading(content, sources, False, photo_thumbnail(pixels), self._search(media, pixels))

    def _read_faces(self, task: FacesTask) -> FacesReading:
        with opened(task.path, task.orientation) as media:
            pixels = decoded(media, self._engine)
            sharper = _sharp_enough(media, pixels, [face.box for face in task.undescribed if face.box])
            described = {face.id: found for face in task.undescribed for found in self._again(media, sharper, face)}
            return FacesReading(
                photo_thumbnail(pixels), described, self._search(media, pixels) if task.search else None
            )

    def _search(self, media: Media, pixels: Pixels) -> list[FoundFace]:
        if isinstance(media, PhotoFile):
            detections = self._engine.detect(pixels, full_side=max(media.frame[:2]))
            sharper = _sharp_enough(media, pixels, [detection.box for detection in detections if detection.score > 0.8])
            if sharper is not pixels and len(detections) >= _CROWD:
                detections = self._engine.detect(sharper, full_side=max(media.frame[:2]))
            elif sharper is not pixels:
                detections = [self._engine.refine(sharper, detection) for detection in detections]
            return self._describe(sharper, detections)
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
            pixels = media.pixels_at(face.span.time if face.span else 0, _VIDEO_SIDE)
        return self._describe(pixels, [self._engine.locate(pixels, face.box)] if face.box else [])

    def _describe(self, pixels: Pixels, detections: Sequence[Detection]) -> list[FoundFace]:
        return [
            FoundFace(
                detection.box, None, description.quality, description.sample, face_thumbnail(pixels, detection.box)
            )
            for detection, description in zip(detections, self._engine.describe(pixels, detections), strict=True)
        ]


def decoded(media: Media, engine: Engine) -> Pixels:
    if not isinstance(media, PhotoFile):
        return media.pixels(PHOTO_SIDE)
    return media.pixels(min(max(_LEAST_SIDE, engine.search_side(max(media.frame[:2]))), _sharpest_side(media)))


def _sharpest_side(media: Media) -> int:
    """By area, so that memory is bounded and a panorama's faces are still sharp."""
    return round(math.sqrt(_SHARPEST_PIXELS * max(media.frame[:2]) / min(media.frame[:2])))


def _sharp_enough(media: Media, pixels: Pixels, boxes: Sequence[Box]) -> Pixels:
    """A second, larger decode where a face is too small in the first."""
    height, width = pixels.shape[:2]
    smallest = min((max(box.height * height, box.width * width) for box in boxes), default=_LEAST_FACE)
    wanted = min(max(height, width) * _LEAST_FACE / max(smallest, 1), max(media.frame[:2]), _sharpest_side(media))
    return (
        media.pixels(round(wanted)) if isinstance(media, PhotoFile) and wanted > max(height, width) * 1.05 else pixels
    )
