import contextlib
import select
import socket
import subprocess
from datetime import UTC, datetime

import av
import cv2
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.common.errors import UserError
from phototagger.media.camera import camera_frames
from phototagger.media.video import VideoFile
from tests.support.clips import encode
from tests.support.data import scene


def counting(count):
    """Frames whose top half tells their number, over noise that gives the file some bulk."""
    noise = np.random.default_rng(0)
    for number in range(count):
        yield np.vstack([np.full((32, 96, 3), 8 + 4 * number, np.uint8), noise.integers(0, 255, (32, 96, 3), np.uint8)])


def number_of(pixels):
    return round((pixels[: len(pixels) // 4].mean() - 7.5) / 4)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("open-groups.mp4", {"x264-params": "open-gop=1:keyint=8:b-adapt=0:scenecut=0"}),
        ("a.mov", {"codec": "libx265", "x265-params": "log-level=none:keyint=20:pools=none"}),
        ("a.mkv", {"g": "25"}),
        ("a.avi", {"codec": "mpeg4", "qmax": "3"}),
        ("camera.avi", {"codec": "mjpeg"}),
        ("a.mts", {"g": "10"}),
    ],
)
def test_plays_seeks_and_samples(tmp_path, name, options):
    with VideoFile(encode(tmp_path / name, counting(60), **options)) as video:
        assert video.frame == (96, 64, 1)
        assert video.duration == pytest.approx(6, abs=0.11)
        played = [(round(seconds * 10), number_of(pixels)) for seconds, pixels in video.frames(96)]
        assert played == [(number, number) for number in range(60)]
        for number in (0, 1, 7, 15, 19, 20, 38, 59):
            assert number_of(video.pixels_at(number / 10, 96)) == number
            assert number_of(video.pixels_at(number / 10 + 0.07, 96)) == number
        assert number_of(video.pixels_at(99, 96)) == 59
        assert [number_of(pixels) for _, pixels in video.frames(96, start=5.7)] == [57, 58, 59]
        assert video.pixels(48).shape == (32, 48, 3)
        times, numbers = zip(*((seconds, number_of(pixels)) for seconds, pixels in video.samples(96)), strict=True)
        assert numbers == tuple(round(seconds * 10) for seconds in times)
        assert min(np.diff(times)) > 0.4
        assert max(np.diff([0, *times, 6])) < 1.25


def test_an_avi_with_reordered_frames_plays_in_order(tmp_path):
    with VideoFile(encode(tmp_path / "a.avi", counting(60), g="15")) as video:
        times, numbers = zip(*((seconds, number_of(pixels)) for seconds, pixels in video.frames(96)), strict=True)
        assert numbers == tuple(range(60))
        assert times == pytest.approx(np.arange(60) / 10, abs=0.31)
        assert number_of(video.pixels_at(3.3, 96)) == pytest.approx(33, abs=3)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_turns_upright(tmp_path, turns, mirrored):
    upright = np.asarray(scene([(1, 1)], (160, 96))[0])
    stored = np.rot90(upright[:, ::-1] if mirrored else upright, -turns)
    with VideoFile(encode(tmp_path / "a.mp4", [stored] * 2, degrees=90 * turns, mirrored=mirrored)) as video:
        assert video.frame.upright_size == (160, 96)
        assert np.abs(video.pixels(160).astype(int) - upright).mean() < 4


def test_capture_date_and_camera(tmp_path):
    utc = {"creation_time": "2021-06-01T22:30:00Z"}
    local = datetime(2021, 6, 1, 22, 30, tzinfo=UTC).astimezone().replace(tzinfo=None)
    for name in ("a.mp4", "a.mkv"):
        assert VideoFile(encode(tmp_path / name, counting(2), metadata=utc)).taken == local
    apple = {"creationdate": "2021-06-02T07:30:00+0900", "make": "Apple", "model": "iPhone 12"}
    metadata = utc | {f"com.apple.quicktime.{name}": text for name, text in apple.items()}
    video = VideoFile(encode(tmp_path / "a.mov", counting(2), metadata=metadata, flags="use_metadata_tags"))
    assert (video.taken, video.camera) == (datetime(2021, 6, 2, 7, 30), "Apple iPhone 12")
    assert VideoFile(encode(tmp_path / "undated.mp4", counting(2))).taken is None


@pytest.mark.parametrize("name", ["a.mp4", "a.mov"])
def test_key_outlives_a_metadata_edit_but_not_a_trim(tmp_path, name):
    path = encode(tmp_path / name, counting(40))
    key = VideoFile(path).content_key
    subprocess.run(["exiftool", "-q", "-XMP:PersonInImage=Zoë", "-Rotation=90", path], check=True)
    edited = VideoFile(path)
    assert (edited.content_key, edited.frame.orientation) == (key, 6)
    assert "Zoë".encode() in edited.embedded.xmp
    assert VideoFile(encode(path, counting(38))).content_key != key


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.mp4", {}, "damaged or incomplete"),
        ("a.mp4", {"flags": "faststart"}, "truncated"),
        ("a.mkv", {}, "truncated"),
        ("a.avi", {"codec": "mpeg4"}, "truncated"),
    ],
)
def test_half_a_clip(tmp_path, name, options, cause):
    path = encode(tmp_path / name, counting(60), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UserError, match=cause), VideoFile(path) as video:
        list(video.samples(96))


def test_other_causes(tmp_path):
    unknown = encode(tmp_path / "a.mkv", counting(3)).read_bytes().replace(b"V_MPEG4/ISO/AVC", b"V_FUTURE/CODEC1")
    with av.open(str(tmp_path / "sound.mp4"), "w") as container:
        stream, silence = container.add_stream("aac", 8000, layout="mono"), np.zeros((1, 4096), np.float32)
        frame = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
        frame.sample_rate = 8000
        container.mux(stream.encode(frame) + stream.encode())
    sound = (tmp_path / "sound.mp4").read_bytes()
    for content, cause in (b"", "empty"), (b"notes " * 99, "not a video"), (unknown, "codec"), (sound, "only sound"):
        (tmp_path / "b.mp4").write_bytes(content)
        with pytest.raises(UserError, match=cause):
            VideoFile(tmp_path / "b.mp4")
    with pytest.raises(UserError, match="cannot be read"):
        VideoFile(tmp_path / "gone.mp4")


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "other.ts", counting(10))
    with socket.create_server(("127.0.0.1", 0)) as server:
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        for playlist in ("ffconcat version 1.0\nfile other.ts\n", hls.format("other.ts"), hls.format(address)):
            (tmp_path / "list.mp4").write_text(playlist)
            with pytest.raises(UserError, match="not a video"):
                VideoFile(tmp_path / "list.mp4")
        assert not select.select([server], [], [], 0)[0]


def test_leaving_the_block_closes_the_file(tmp_path):
    with VideoFile(encode(tmp_path / "a.mp4", counting(9))) as video:
        frames = video.frames(96)
        next(frames)
    assert not [file for file in psutil.Process().open_files() if file.path.endswith("a.mp4")]
    assert not list(frames)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return [encode(folder / name, counting(12), g="5") for name in ("a.mp4", "a.mkv", "a.avi")]


@settings(derandomize=True, deadline=None, max_examples=90, database=None)
@given(which=st.integers(0, 2), seed=st.integers(0, 2**16))
def test_damage_gives_frames_or_a_user_error(clips, which, seed):
    content, random = np.fromfile(clips[which], np.uint8), np.random.default_rng(seed)
    content[random.integers(-900, 900, 12)] = random.integers(0, 256, 12)
    content.tofile(path := clips[which].with_stem("damaged"))
    with contextlib.suppress(UserError), VideoFile(path) as video:
        assert len(video.content_key) == 16
        assert video.pixels(64).shape[2] == 3
        assert all(max(pixels.shape) <= 64 for _, pixels in video.samples(64))


def test_a_camera_opens_when_asked_and_is_released(tmp_path, monkeypatch):
    path = encode(tmp_path / "red.avi", [np.full((32, 32, 3), (250, 0, 0), np.uint8)] * 3, codec="mjpeg")
    opened, capture = [], cv2.VideoCapture

    def stand_in(number):
        opened.append(capture(str(path)) if number == 0 else capture())
        return opened[-1]

    monkeypatch.setattr(cv2, "VideoCapture", stand_in)
    frames = camera_frames(0)
    assert not opened
    assert next(frames)[1][0, 0].argmax() == 0
    frames.close()
    assert not opened[0].isOpened()
    with pytest.raises(UserError, match="sends no pictures"):
        list(camera_frames(0))
    with pytest.raises(UserError, match="no camera 1"):
        next(camera_frames(1))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_title_that_is_not_utf8_is_still_text(tmp_path, suffix):
    path = encode(tmp_path / f"old.{suffix}", counting(5), metadata={"title": "Caf#"})
    path.write_bytes(path.read_bytes().replace(b"Caf#", b"Caf\xe9"))
    with VideoFile(path) as video:
        assert video.embedded.title == "Caf\ufffd"
