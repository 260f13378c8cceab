import contextlib
import struct
import subprocess
import sys
import zlib
from datetime import datetime

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from phototagger.common.errors import UserError
from phototagger.media.photo import PhotoFile
from tests.media.files import FORMATS, difference, exiftool, picture, save, save_dng


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    files = {kind: save(folder / f"a.{kind}", picture()) for kind in FORMATS}
    return files | {"dng": save_dng(folder / "a.dng", picture(), picture((160, 120)))}


def turned(image, orientation):
    image = image.copy()
    image.getexif()[274] = orientation
    return ImageOps.exif_transpose(image)


@pytest.mark.parametrize("kind", FORMATS)
def test_reads_by_content_at_any_size(saved, tmp_path, kind):
    (path := tmp_path / "misnamed.PNG").write_bytes(saved[kind].read_bytes())
    photo = PhotoFile(path)
    assert photo.frame == (320, 240, 1)
    for side in (20, 100, 160, 161, 999):
        pixels = photo.pixels(side)
        assert min(side, 320) <= pixels.shape[1] < 2 * side
        assert difference(pixels, picture()) < 4


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif", "heic", "avif"])
def test_orientation_and_a_sidecar_that_overrides_it(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    path = save(tmp_path / f"a.{kind}", picture((128, 96)), exif=exif.tobytes())
    for sidecar in (None, 1, 6):
        photo = PhotoFile(path, sidecar)
        assert photo.frame == (128, 96, sidecar or orientation)
        assert difference(photo.pixels(128), turned(picture((128, 96)), sidecar or orientation)) < 4


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif", "heic", "avif", "jxl", "mpo", "dng"])
def test_a_metadata_edit_is_read_and_keeps_the_key(saved, tmp_path, kind):
    (path := tmp_path / f"a.{kind}").write_bytes(saved[kind].read_bytes())
    exiftool(
        path, "-EXIF:Orientation=6", "-EXIF:DateTimeOriginal=2019:05:04 13:14:15", "-EXIF:Make=NIKON CORPORATION",
        "-EXIF:Model=NIKON D750", "-XMP:PersonInImage=Zoë", "-EXIF:Artist=Åse; Bo",
    )  # fmt: skip
    photo = PhotoFile(path)
    assert photo.content_key == PhotoFile(saved[kind]).content_key
    assert (photo.taken, photo.camera) == (datetime(2019, 5, 4, 13, 14, 15), "NIKON D750")
    assert "Zoë".encode() in photo.embedded.xmp
    assert photo.embedded.creators == ("Åse", "Bo")
    assert photo.frame.orientation == (1 if kind in ("avif", "jxl") else 6)  # these two ignore EXIF's


@pytest.mark.parametrize("kind", FORMATS)
def test_another_picture_has_another_key(saved, tmp_path, kind):
    other = PhotoFile(save(tmp_path / f"b.{kind}", picture().rotate(180))).content_key
    assert len(other) == 16
    assert other != PhotoFile(saved[kind]).content_key


@pytest.mark.parametrize("kind", ["jpg", "tif", "png"])
def test_iptc_and_windows_texts(tmp_path, kind):
    path = save(tmp_path / f"a.{kind}", picture())
    exiftool(
        path, "-IPTC:Keywords=café", "-IPTC:Keywords=sea", "-XPKeywords=sea;海", "-IPTC:ObjectName=Title",
        "-EXIF:ImageDescription=Caption", "-IPTC:By-line=Ann", "-IPTC:CopyrightNotice=© Ann",
    )  # fmt: skip
    assert PhotoFile(path).embedded == (None, "Title", "Caption", ("café", "sea", "海"), ("Ann",), "© Ann")


@pytest.mark.parametrize(
    "junk", ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 00:00:00", "2999:01:02 03:04:05"]
)
def test_a_junk_date_gives_way_to_xmp(tmp_path, junk):
    exif = Image.Exif()
    exif[0x8769] = {36867: junk}
    assert PhotoFile(save(tmp_path / "a.jpg", picture(), exif=exif)).taken is None
    xmp = b"<rdf:Description photoshop:DateCreated='1987-06-05T04:03+02:00' tiff:Orientation='3'/>"
    photo = PhotoFile(save(tmp_path / "a.jpg", picture(), exif=exif, xmp=xmp))
    assert (photo.taken, photo.frame.orientation) == (datetime(1987, 6, 5, 4, 3), 3)


def test_cmyk_progressive_and_sixteen_bit_look_like_their_plain_twin(tmp_path):
    assert difference(PhotoFile(save(tmp_path / "a.jpg", picture().convert("CMYK"))).pixels(99), picture()) < 3
    assert difference(PhotoFile(save(tmp_path / "a.jpg", picture(), progressive=True)).pixels(99), picture()) < 3
    grey = picture().convert("L")
    for name in ("a.png", "a.tif"):
        deep = save(tmp_path / name, Image.fromarray(np.asarray(grey, np.uint16) * 257))
        assert difference(PhotoFile(deep).pixels(160), grey.convert("RGB")) < 1


def test_transparency_shows_a_neutral_ground(tmp_path):
    image = Image.new("RGBA", (40, 40), (255, 0, 0, 0))
    image.paste((0, 0, 255, 255), (0, 0, 20, 40))
    pixels = PhotoFile(save(tmp_path / "a.png", image)).pixels(20)
    assert (pixels[0, 0].tolist(), pixels[0, -1].tolist()) == ([0, 0, 255], [128, 128, 128])


def test_a_profile_is_applied_and_a_broken_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    for name in ("a.jpg", "a.png"):
        path = save(tmp_path / name, Image.merge("RGB", picture().split()[::-1]), icc_profile=swapped)
        assert difference(PhotoFile(path).pixels(320), picture()) < 3
        assert difference(PhotoFile(save(path, picture(), icc_profile=b"junk")).pixels(320), picture()) < 3


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (12, 13, (234, 51, 35), (255, 0, 0)),  # sRGB's red in Display P3
        (9, 16, (97, 97, 97), (100, 100, 100)),  # BT.2408's grey card, 26 cd/m2, is 38% in both PQ and HLG
        (9, 18, (97, 97, 97), (100, 100, 100)),
    ],
)
def test_wide_gamut_and_hdr_codes(tmp_path, primaries, transfer, stored, shown):
    image = Image.new("RGB", (64, 64), stored)
    path = save(tmp_path / "a.heic", image, color_primaries=primaries, transfer_characteristics=transfer)
    assert PhotoFile(path).pixels(64)[9, 9].tolist() == pytest.approx(shown, abs=8)


def test_a_tiled_heic_with_a_thumbnail(tmp_path, monkeypatch):
    monkeypatch.setattr(pillow_heif.options, "GRID_TILE_SIZE", 128)
    photo = PhotoFile(save(tmp_path / "a.heic", picture(), thumbnails=[120]), orientation=6)
    for side, height in (100, 120), (150, 160), (320, 320):
        assert len(photo.pixels(side)) == height
        assert difference(photo.pixels(side), turned(picture(), 6)) < 4


def test_raw_uses_its_preview_until_that_is_too_small(tmp_path):
    sensor = picture((1280, 960))
    preview = Image.new("RGB", (512, 288), "blue")  # as from a camera set to 16:9
    photo = PhotoFile(save_dng(tmp_path / "a.dng", sensor, preview, orientation=6).rename(tmp_path / "a.tif"))
    assert photo.frame == (1280, 720, 6)
    assert difference(photo.pixels(500), preview) < 3
    developed = photo.pixels(600)
    expected = turned(sensor.crop((0, 120, 1280, 840)), 6).resize((360, 640))
    assert developed.shape == (640, 360, 3)
    assert np.corrcoef(developed.ravel(), np.ravel(expected))[0, 1] > 0.95


def test_a_motion_photo_is_its_still(saved, tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(saved["jpg"].read_bytes() + b"\0\0\0\x18ftypmp42\xff\xd9" * 99)
    assert PhotoFile(path).content_key == PhotoFile(saved["jpg"]).content_key
    assert difference(PhotoFile(path).pixels(320), picture()) < 3


@pytest.mark.parametrize("kind", FORMATS[:-1])
def test_half_a_file_is_called_truncated(saved, tmp_path, kind):
    content = saved[kind].read_bytes()
    (path := tmp_path / f"a.{kind}").write_bytes(content[: len(content) // 2])
    with pytest.raises(UserError, match="truncated"):
        PhotoFile(path).pixels(99)


def test_a_jpeg_is_judged_by_its_blocks_and_not_by_its_end_marker(saved, tmp_path):
    content, path = saved["jpg"].read_bytes(), tmp_path / "a.jpg"
    path.write_bytes(content[:-2])
    assert difference(PhotoFile(path).pixels(320), picture()) < 3
    path.write_bytes(content[: len(content) // 2] + content[-2:])
    with pytest.raises(UserError, match="truncated"):
        PhotoFile(path).pixels(320)
    assert (PhotoFile(save(path, Image.new("RGB", (64, 64), "grey"))).pixels(64) == 128).all()


def test_other_causes(saved, tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 20_000, 20_000, 8, 2, 0, 0, 0)
    png = saved["png"].read_bytes()
    for name, content, cause in [
        ("a.jpg", b"", "empty"),
        ("a.jpg", b"<html>Not found</html>", "not an image"),
        ("a.nef", b"<html>Not found</html>", "not an image"),
        ("a.jpg", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
        ("a.png", png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], "limit is 250 megapixels"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(UserError, match=cause):
            PhotoFile(tmp_path / name)
    with pytest.raises(UserError, match="cannot be read"):
        PhotoFile(tmp_path / "gone.jpg")


def test_a_file_over_the_limit_is_not_read(saved, monkeypatch):
    monkeypatch.setattr("phototagger.media.photo.MAX_FILE_BYTES", 1000)
    with pytest.raises(UserError, match="limit"):
        PhotoFile(saved["jpg"])


def test_a_235_megapixel_panorama_takes_little_memory_and_no_other_decoder(tmp_path):
    Image.new("L", (47_000, 5_000), 90).save(tmp_path / "a.jpg")
    script = """
import pathlib, sys
from PIL import Image
from phototagger.media.photo import PhotoFile
largest, allocate = [], Image.core.new
Image.core.new = lambda mode, size: largest.append(size[0] * size[1]) or allocate(mode, size)
print(PhotoFile(pathlib.Path(sys.argv[1])).pixels(1000).shape[1], max(largest))
assert not {"av", "pillow_heif", "pillow_jxl", "rawpy"} & set(sys.modules)
"""
    width, largest = map(int, subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.jpg"]).split())
    assert 1000 <= width < 2000
    assert largest <= 235_000_000 / 64


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(kind=st.sampled_from([*FORMATS, "dng"]), seed=st.integers(0, 2**16))
def test_damage_gives_pixels_or_a_user_error(saved, kind, seed):
    content, random = np.fromfile(saved[kind], np.uint8), np.random.default_rng(seed)
    content[random.integers(-300, 600, 3)] = random.integers(0, 256, 3)
    content.tofile(path := saved[kind].with_stem("damaged"))
    with contextlib.suppress(UserError):
        photo = PhotoFile(path)
        pixels = photo.pixels(64)
        assert (len(photo.content_key), pixels.dtype, pixels.shape[2]) == (16, np.uint8, 3)
        assert max(pixels.shape) < 128
