import io

import numpy as np
import pytest
from PIL import Image

from phototagger.common.errors import UserError
from phototagger.metadata.embedding import with_xmp
from phototagger.metadata.regions import Region
from tests.metadata.samples import LEFT, RIGHT, merge, rounded
from tests.support import exiftool

ANN = Region("Ann", LEFT)
FORMATS = [
    ("JPEG", "RGB", {}),
    ("JPEG", "CMYK", {"progressive": True}),
    ("PNG", "RGBA", {}),
    ("WEBP", "RGB", {}),
    ("WEBP", "RGBA", {}),
    ("WEBP", "RGBA", {"lossless": True}),
]


def noise(seed, mode="RGB"):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (23, 31, 4), np.uint8)).convert(mode)


def encoded(kind, mode="RGB", **options):
    file = io.BytesIO()
    noise(0, mode).save(file, kind, **options)
    return file.getvalue()


def pixels(content, picture=0):
    image = Image.open(io.BytesIO(content))
    image.seek(picture)
    return image.mode, image.size, image.tobytes()


@pytest.mark.parametrize(("kind", "mode", "options"), FORMATS)
def test_tags_go_in_and_pixels_stay(on_disk, kind, mode, options):
    image = encoded(kind, mode, **options)
    copy = with_xmp(image, merge(None, [ANN]))
    assert pixels(copy) == pixels(image)
    path = on_disk(copy, f"copy.{kind}")
    assert rounded(exiftool.mwg_faces(path)) == [ANN]
    assert exiftool.read(path, "Warning") == {}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_old_tags_are_replaced_and_other_properties_kept(on_disk, kind):
    own = exiftool.microsoft([("Oldname", RIGHT)]) | {"XMP-dc:Subject": ["Oldname"], "XMP-xmp:Rating": 4}
    image = exiftool.write(on_disk(encoded(kind), f"photo.{kind}"), own).read_bytes()
    copy = with_xmp(image, merge(None, [ANN]))
    assert b"Oldname" not in copy
    assert exiftool.read(on_disk(copy, f"copy.{kind}"))["Rating"] == 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [{}, {"EXIF:Artist": "Kim Lee"}, {"EXIF:Artist": "Kim Lee", "EXIF:Orientation": 3}])
def test_a_sidecars_orientation_reaches_the_exif(on_disk, written, kind, exif):
    photo = on_disk(encoded(kind), f"photo.{kind}")
    if exif:
        exiftool.write(photo, exif)
    copy = on_disk(with_xmp(photo.read_bytes(), written({"XMP-tiff:Orientation": 6})), f"copy.{kind}")
    expected = {"Orientation": 6} | ({"Artist": "Kim Lee"} if exif else {})
    assert exiftool.read(copy, "EXIF:Orientation", "EXIF:Artist", "Warning") == expected


def test_a_large_packet_keeps_the_tags_in_its_main_part(on_disk, written):
    caption = "long text " * 15000 + "."
    copy = with_xmp(encoded("JPEG"), merge(written({"XMP-dc:Description": caption}), [ANN]))
    assert b">Ann<" in Image.open(io.BytesIO(copy)).info["xmp"]
    assert exiftool.read(on_disk(copy, "copy.jpg"))["Description"] == caption
    again = on_disk(with_xmp(copy, merge(None, [Region("Bo", RIGHT)])), "again.jpg")
    assert exiftool.read(again)["Description"] == caption
    assert rounded(exiftool.mwg_faces(again)) == [("Bo", RIGHT)]


@pytest.mark.parametrize("old_xmp_follows_the_index", [False, True])
def test_every_picture_of_an_mpo_is_still_found(on_disk, old_xmp_follows_the_index):
    options = {"xmp": merge(None, [])} if old_xmp_follows_the_index else {}
    image = encoded("MPO", save_all=True, append_images=[noise(1)], **options)
    copy = with_xmp(image, merge(None, [ANN]))
    assert pixels(copy, 1) == pixels(image, 1) != pixels(image)
    first, second = Image.open(io.BytesIO(copy)).mpinfo[0xB002]
    assert first["Size"] + second["Size"] == len(copy)


def test_a_motion_photo_keeps_its_video(on_disk, written):
    video = b"\0\0\0\x18ftypmp42" + bytes(100)
    own = {"XMP-GCamera:MicroVideo": 1, "XMP-GCamera:MicroVideoOffset": len(video)}
    image = exiftool.write(on_disk(encoded("JPEG"), "photo.jpg"), own).read_bytes() + video
    copy = with_xmp(image, merge(written({"XMP-GCamera:MicroVideoOffset": 7}), [ANN]))
    tags = exiftool.read(on_disk(copy, "copy.jpg"))
    assert tags["MicroVideo"] == 1 and copy[-tags["MicroVideoOffset"] :] == video


@pytest.mark.parametrize("kind", ["TIFF", "GIF", "BMP"])
def test_other_formats_are_named(kind):
    with pytest.raises(UserError, match=f"not in {kind}"):
        with_xmp(encoded(kind), merge(None, [ANN]))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_cut_off_header_is_an_error(kind):
    with pytest.raises(UserError, match="incomplete"):
        with_xmp(encoded(kind)[:60], merge(None, [ANN]))
