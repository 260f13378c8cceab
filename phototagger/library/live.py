"""Boxes and names for a camera or a video file as it plays. Nothing is stored unless the user saves a snapshot."""

import io
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from phototagger.common.arrays import Floats, Pixels
from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.names import clean_name, name_key
from phototagger.faces.engine import Engine
from phototagger.faces.tracking import Tracker, looks_of
from phototagger.media.camera import camera_frames
from phototagger.media.video import VideoFile
from phototagger.metadata.saving import write_atomically
from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.live import LiveRecogniser

_SIDE = 1280
_MISSED_FRAMES = 12
_SEARCH_SECONDS = 0.09  # between searches for new faces, which cost more than following the known ones
_TOLERANCE = 0.88  # a face changes little in one frame, and a track that breaks is recognised again
_SNAPSHOT_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}


class Gallery(NamedTuple):
    engine: str
    samples: list[bytes]  # `Description.sample` of tagged faces
    names: list[str]  # one for each sample
    others: list[bytes]  # some untagged faces


class LiveFace(NamedTuple):
    track: int
    box: Box
    name: str | None
    confidence: float


class LiveSession:
    """For one thread at a time."""

    def __init__(self, engine: Engine, gallery: Gallery, *, adapts: bool = True) -> None:
        """Without `adapts`, which the benchmark compares with, nothing is learnt from untagged frames."""
        self._tracker = Tracker(engine, _MISSED_FRAMES, _TOLERANCE)
        self._names = list(dict.fromkeys(gallery.names))
        self._engine, self._adapts = gallery.engine, adapts
        self._searched = -np.inf
        self._last_looks: dict[int, Floats] = {}
        self._recogniser: LiveRecogniser | None = None
        if samples := gallery.samples + gallery.others:
            tags, others = np.split(looks_of(samples), [len(gallery.samples)])
            people = np.array([self._names.index(name) for name in gallery.names], np.int64)
            self._recogniser = LiveRecogniser(gallery.engine, tags, people, others, adapts)

    def see(self, seconds: float, pixels: Pixels) -> list[LiveFace]:
        search = abs(seconds - self._searched) > _SEARCH_SECONDS
        self._searched = seconds if search else self._searched
        faces = self._tracker.see(pixels, search=search)
        if not self._recogniser:
            if not faces:
                return []
            nothing = faces[0].look[None][:0]  # the first face tells how long the vectors are
            self._recogniser = LiveRecogniser(self._engine, nothing, np.empty(0, np.int64), nothing, self._adapts)
        for face in faces:
            if face.is_clear:
                self._recogniser.observe(face.track, face.look)
            if face.is_clear or face.track not in self._last_looks:
                self._last_looks[face.track] = face.look
        self._last_looks = {track: self._last_looks[track] for track in self._tracker.open_tracks}
        self._recogniser.keep_only(self._last_looks)
        named = self._recogniser.people_of([face.track for face in faces])
        return [
            LiveFace(face.track, face.detection.box, None if person == NOBODY else self._names[person], confidence)
            for face, (person, confidence) in zip(faces, named.values(), strict=True)
        ]

    def name(self, track: int, name: str) -> None:
        """Names a face for the rest of this session."""
        name = clean_name(name)
        if not self._recogniser or track not in self._last_looks:
            raise UserError("That face has left the picture.")
        keys = [name_key(known) for known in self._names]
        if name_key(name) not in keys:
            self._names.append(name)
            keys.append(name_key(name))
        self._recogniser.name(track, self._last_looks[track], keys.index(name_key(name)))


def open_source(source: str) -> Generator[tuple[float, Pixels], None, None]:
    """Seconds and frames, as fast as they are asked for. A number is a camera, which closing the generator releases."""
    if source.isdecimal() and len(source) <= 3:
        yield from camera_frames(int(source))
    else:
        with VideoFile(Path(source)) as video:
            yield from video.frames(_SIDE)


def save_snapshot(pixels: Pixels, path: Path) -> None:
    kind = _SNAPSHOT_FORMATS.get(path.suffix.lower())
    if kind is None:
        raise UserError("A snapshot's name must end in .jpg or .png.")
    Image.fromarray(pixels).save(content := io.BytesIO(), kind, quality=95)
    write_atomically(path, content.getvalue())
