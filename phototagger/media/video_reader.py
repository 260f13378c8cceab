"""One pass through a video's packets and frames, with FFmpeg."""

import contextlib
import itertools
import math
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import av

from phototagger.common.errors import UserError
from phototagger.media.limits import MAX_VIDEO_PIXELS, check_pixels, checked_file_size

Packet = Any  # av.Packet is generic only in its stubs
TimedFrames = Iterator[tuple[float, av.VideoFrame]]

# FFmpeg goes by content, and would follow a playlist to other files or to the network.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpegts", "protocol_whitelist": "none", "export_xmp": "1"}
warnings.filterwarnings("ignore", "The demuxer did not use these options: {'export_xmp'")  # only MP4 and MOV have it
_SIGNATURES = b"ftyp", b"moov", b"mdat", b"wide", b"\x1a\x45\xdf\xa3", b"AVI "
_SAMPLE_SECONDS = 0.48
_KEY_FRAME_SECONDS = 1.1  # key frames this close, as phones write them, are samples enough by themselves
_TOLERANCE = 0.0005  # times are stored to a millisecond at worst
_MOST_BROKEN = 0.1  # the share of frames that may fail to decode


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise UserError(f"The video is damaged: {error.strerror}.") from error
    except OSError as error:
        raise UserError(f"The file cannot be read: {error.strerror}.") from error


class VideoReader:
    def __init__(self, path: Path) -> None:
        checked_file_size(path)
        with contextlib.ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            head = file.read(12)
            file.seek(0)
            try:
                self.container = stack.enter_context(av.open(file, "r", container_options=_OPTIONS))
            except (av.FFmpegError, OSError) as error:
                if any(signature in head for signature in _SIGNATURES):
                    raise UserError("The video is damaged or incomplete: its index cannot be read.") from error
                raise UserError("The file is not a video in a format that can be read.") from error
            self.stream = self._video_stream()
            self.close = stack.pop_all().close
        self._codec = self.stream.codec_context
        self._codec.thread_type, self._codec.thread_count = "AUTO", 2
        self._codec.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}
        self._tick = float(self.stream.time_base or 0)
        self._origin = self.stream.start_time or 0
        self._period = 1 / float(self.stream.guessed_rate or 25)
        self.duration = (self.stream.duration or 0) * self._tick or (self.container.duration or 0) / av.time_base
        if self.container.format.name == "avi":  # FFmpeg scales the length down to what is left of a truncated one
            self.duration = max(self.duration, self.stream.frames * self._tick)
        self._reached = 0.0

    def _video_stream(self) -> av.VideoStream:
        covers = av.stream.Disposition.attached_pic
        stream = next((each for each in self.container.streams.video if not each.disposition & covers), None)
        if stream is None:
            raise UserError("The file holds no picture, only sound or data.")
        if not stream.codec_context:
            raise UserError("The video's codec is unknown, or has no decoder here.")
        check_pixels((stream.codec_context.width, stream.codec_context.height), MAX_VIDEO_PIXELS)
        return stream

    def measure_duration(self) -> float:
        """For a recording that was never finished, and so states none."""
        self._seek(0.0)
        return max((self._time(packet) for packet in self._packets()), default=0.0) + self._period

    def coded_frames(self, start: float, count: int) -> list[bytes]:
        self._seek(start)
        return [bytes(packet) for packet in itertools.islice(self._packets(), count)]

    def frames(self, start: float) -> TimedFrames:
        """At least one frame: the one on screen at `start`, then all that follow."""
        frames = self._from_key_frame_before(start)
        shown = next(frames)
        for following in frames:
            if following[0] > start + _TOLERANCE:
                yield from (shown, following)
                yield from frames
                return
            shown = following
        yield shown

    def samples(self) -> TimedFrames:
        self._codec.skip_frame = "NONREF"
        self._codec.options = {**self._codec.options, "skip_loop_filter": "all"}
        due = -math.inf
        for seconds, frame in self._decoded(self._needed_for_samples()):
            if seconds >= due:
                due = seconds + _SAMPLE_SECONDS
                yield seconds, frame

    def _needed_for_samples(self) -> Iterator[Packet | None]:
        """Holds each group of frames back until it proves long. Of a short one, at most the key frame is needed."""
        held: list[Packet] = []
        due = -math.inf
        for packet in self._packets():
            if packet.is_keyframe:
                if held and self._time(held[0]) >= due:
                    due = self._time(held[0]) + _SAMPLE_SECONDS
                    yield from (None, held[0], None)
                held = [packet]
            elif not held:
                yield packet
            else:
                held.append(packet)
                if self._time(packet) - self._time(held[0]) > _KEY_FRAME_SECONDS or len(held) > 1000:
                    yield from held
                    held = []
        yield from held

    def _from_key_frame_before(self, start: float) -> TimedFrames:
        """A seek can land late: in a file without an index, or where frames are shown before their key frame."""
        for earlier in (0, 2, 20):
            if min(start, self.duration) - earlier <= 0:
                break
            self._seek(min(start, self.duration) - earlier)
            frames = self._decoded(self._packets())
            with contextlib.suppress(UserError):
                first = next(frames)
                if first[0] <= start + _TOLERANCE:
                    return itertools.chain([first], frames)
        if start > 0:
            self._seek(0.0)
        return self._decoded(self._packets())

    def _seek(self, seconds: float) -> None:
        if not seconds and self.container.format.name == "mpegts":  # it has no index, and would pass the key frame
            seconds = -1.0
        self.container.seek(self._origin + round(seconds / self._tick), stream=self.stream)

    def _time(self, packet: Packet) -> float:
        ticks = packet.pts if packet.pts is not None else packet.dts
        return float((ticks or 0) - self._origin) * self._tick

    def _packets(self) -> Iterator[Packet]:
        reached = 0.0  # by any stream, since the sound may outlast the picture
        for packet in self.container.demux():
            if packet.size and packet.time_base:
                ticks = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                reached = max(reached, float(ticks * packet.time_base))
                if packet.stream_index == self.stream.index:
                    yield packet
        self._reached = reached

    def _decoded(self, packets: Iterable[Packet | None]) -> TimedFrames:
        """None in `packets` empties the decoder. Yields at least one frame, or raises."""
        seconds, tried, broken = None, 0, 0
        for packet in itertools.chain(packets, [None]):
            tried += packet is not None
            try:
                frames = self._codec.decode(packet)
            except av.InvalidDataError:
                broken, frames = broken + 1, []
            if packet is None:
                self._codec.flush_buffers()
            for frame in frames:
                stated = 0.0 if frame.pts is None else (frame.pts - self._origin) * self._tick
                seconds = (
                    max(stated, 0.0) if seconds is None else stated if stated > seconds else seconds + self._period
                )
                yield seconds, frame
        if self._reached < 0.95 * self.duration - 0.5:
            raise UserError(
                f"The video is truncated: it ends after {self._reached:.0f} of {self.duration:.0f} seconds."
            )
        if seconds is None:
            raise UserError("The video is damaged: none of its frames can be decoded.")
        if broken > _MOST_BROKEN * tried + 1:
            raise UserError(f"The video is damaged: {broken} of {tried} frames that were tried cannot be decoded.")
