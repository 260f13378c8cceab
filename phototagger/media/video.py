"""A video file: its size, date and length, and its frames upright in sRGB."""

import contextlib
import math
import struct
from collections.abc import Generator, Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Self

import av

from phototagger.common.arrays import Pixels
from phototagger.common.picture import Embedded, Frame
from phototagger.media.colour import ColourCodes, to_srgb
from phototagger.media.containers import content_key
from phototagger.media.orientation import orientation_of, turn, valid_orientation
from phototagger.media.tags import Tags, camera_name, parse_date, plausible
from phototagger.media.video_reader import VideoReader, explained
from phototagger.media.yuv import FrameConverter

Timed = Generator[tuple[float, Pixels], None, None]

_APPLE = "com.apple.quicktime."
_POSTER_SECONDS = 1.0  # past a fade from black


class VideoFile:
    """Times are seconds from the start. Pixels have a long side of `side` at most. Every failure is a UserError.

    Each iterator reads the file by itself, so several can run at once. Leaving the `with` block closes them all.
    """

    def __init__(self, path: Path, orientation: int | None = None) -> None:
        """`orientation` is a sidecar's, which overrides the video's own."""
        self._path = path
        self._readers: set[VideoReader] = set()
        with self._reader() as reader:
            _, first = next(reader.frames(0.0))
            width = round(first.width * (reader.stream.sample_aspect_ratio or 1))
            self.frame = Frame(max(width, 1), first.height, valid_orientation(orientation) or _orientation(first))
            self.duration = reader.duration or reader.measure_duration()
            texts = {  # PyAV keeps bytes that are not UTF-8 as surrogates, which SQLite and XML refuse
                name.lower(): text.encode(errors="surrogateescape").decode(errors="replace").strip()
                for name, text in reader.container.metadata.items()
            }

        def text(*names: str) -> str:
            return next(filter(None, (texts.get(name) or texts.get(_APPLE + name) for name in names)), "")

        xmp = text("xmp").encode() or None
        self.taken = parse_date(text("creationdate")) or _created(text("creation_time")) or Tags(xmp=xmp).taken()
        self.taken = self.taken or parse_date(text("date"))
        self.camera = camera_name(text("make", "com.android.manufacturer"), text("model", "com.android.model"))
        self.embedded = Embedded(
            xmp=xmp,
            title=text("title") or None,
            caption=text("description") or None,
            keywords=tuple(filter(None, map(str.strip, text("keywords").split(",")))),
            creators=tuple(filter(None, [text("artist", "author")])),
            copyright=text("copyright") or None,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._readers:
            self._readers.pop().close()

    @cached_property
    def content_key(self) -> bytes:
        """16 bytes from the length and from coded frames at four places, which an edit of metadata leaves alone."""
        with self._reader() as reader:
            parts = [part for quarter in range(4) for part in reader.coded_frames(self.duration * quarter / 4, 8)]
        return content_key([f"{self.duration:.1f}".encode(), *parts])

    def pixels(self, side: int) -> Pixels:
        """The poster frame."""
        return self.pixels_at(min(_POSTER_SECONDS, self.duration / 2), side)

    def pixels_at(self, seconds: float, side: int) -> Pixels:
        """The frame that is on screen at that time."""
        with contextlib.closing(self.frames(side, seconds)) as frames:
            return next(frames)[1]

    def frames(self, side: int, start: float = 0.0) -> Timed:
        """Every frame, from the one that is on screen at `start`."""
        with self._reader() as reader:
            yield from self._upright(reader, reader.frames(start), side)

    def samples(self, side: int) -> Timed:
        """One or two frames a second, at a fraction of the cost of playing."""
        with self._reader() as reader:
            yield from self._upright(reader, reader.samples(), side)

    @contextlib.contextmanager
    def _reader(self) -> Iterator[VideoReader]:
        with explained(), contextlib.closing(VideoReader(self._path)) as reader:
            self._readers.add(reader)
            try:
                yield reader
            finally:
                self._readers.discard(reader)

    def _upright(self, reader: VideoReader, frames: Iterator[tuple[float, av.VideoFrame]], side: int) -> Timed:
        width, height, orientation = self.frame
        scale = min(side / max(width, height), 1)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        converter = FrameConverter()
        for seconds, frame in frames:
            pixels = to_srgb(converter.rgb(frame, size), None, ColourCodes(frame.color_primaries, frame.color_trc))
            yield seconds, turn(pixels, orientation)
            if reader not in self._readers:  # closed meanwhile
                return


def _orientation(frame: av.VideoFrame) -> int:
    """From the display matrix, which takes (x, y) to (ax + cy, bx + dy), with y pointing down."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 1
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    return orientation_of(round(math.atan2(c, d) / (math.pi / 2)), mirrored=a * d < b * c)


def _created(text: str) -> datetime | None:
    """MP4 and Matroska state the time in UTC and not the place, so this computer's time zone has to do."""
    moment = parse_date(text)
    if moment and text.endswith("Z"):
        with contextlib.suppress(ValueError, OSError):
            return plausible(datetime.fromisoformat(text).astimezone().replace(tzinfo=None))
    return moment
