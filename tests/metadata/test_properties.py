"""Any names and boxes survive, nothing foreign changes, and damaged input is an error and never a crash."""

import contextlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from PIL import Image

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.names import name_key
from phototagger.common.picture import Frame
from phototagger.metadata.embedding import with_xmp
from phototagger.metadata.picasa import read_picasa
from phototagger.metadata.reading import read_tags
from phototagger.metadata.regions import Region, usable_name
from tests.metadata.samples import FRAME, LEFT, MIDDLE, RIGHT, iptc, merge
from tests.support import exiftool

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

names = (st.text(min_size=1, max_size=30) | st.text("aA/|<>&\"' ;,李é", min_size=1)).map(usable_name).filter(bool)
corners, sides = st.floats(0, 0.99), st.floats(1e-4, 1)
boxes = st.builds(Box, corners, corners, sides, sides).map(Box.clipped)
tag_lists = st.lists(st.builds(Region, names, st.none() | boxes), max_size=5, unique_by=lambda tag: name_key(tag.name))
frames = st.builds(Frame, st.just(640), st.just(480), st.integers(1, 8))
splices = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4)), min_size=1, max_size=3)

FOREIGN = exiftool.mwg([("Rex the dog", LEFT, "Pet"), (None, RIGHT, "Focus")]) | {
    "XMP-dc:Subject": ["the sea side"],
    "XMP-dc:Description": "Two\nlines & <more>",
    "XMP-dc:Title-de": "Größe",
    "XMP-crs:ToneCurvePV2012": ["0, 0", "255, 255"],
    "XMP-xmpMM:History": [{"Action": "saved", "Changed": "/metadata"}],
    "XMP-xmp:Rating": 5,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("properties")
    exiftool.write(folder / "foreign.xmp", FOREIGN)
    faces = exiftool.mwg([("Ann", LEFT), (None, RIGHT)]) | exiftool.microsoft([("Ann", LEFT), ("Bo", MIDDLE)])
    exiftool.write(folder / "faces.xmp", FOREIGN | faces | {"XMP-iptcExt:ImageRegion": [iptc(["Cy"], RIGHT)]})
    return folder


def spliced(content, edits):
    for where, length, insert in edits:
        start = int(where * len(content))
        content = content[:start] + insert + content[start + length :]
    return content


@seeded
@given(st.lists(tag_lists, min_size=1, max_size=3), frames)
def test_tags_survive_and_foreign_properties_stay(folder, history, frame):
    xmp, retired = (folder / "foreign.xmp").read_bytes(), set()
    for tags in history:
        xmp = merge(xmp, tags, retired, frame=frame)
        assert merge(xmp, tags, retired, frame=frame) == xmp
        found = read_tags(xmp, frame).regions
        assert sorted(name for name, _ in found) == sorted(name for name, _ in tags)
        for name, box in tags:
            assert dict(found)[name] == (box and pytest.approx(box, abs=3e-6))
        retired |= {name for name, _ in tags}
    (folder / "result.xmp").write_bytes(xmp)
    assert exiftool.values(folder / "foreign.xmp") <= exiftool.values(folder / "result.xmp")
    assert len(exiftool.mwg_faces(folder / "result.xmp")) == sum(box is not None for _, box in history[-1])


def read_and_merge(xmp):
    try:
        read_tags(xmp, FRAME)
    except UserError:
        with pytest.raises(UserError):
            merge(xmp, [Region("Di", LEFT)])
    else:
        assert "Di" in dict(read_tags(merge(xmp, [Region("Di", LEFT)], {"Ann", "Cy"}), FRAME).regions)


@seeded
@given(splices)
def test_damaged_bytes(folder, edits):
    read_and_merge(spliced((folder / "faces.xmp").read_bytes(), edits))


@settings(seeded, max_examples=400)
@given(
    st.lists(st.tuples(st.integers(0, 500), st.sampled_from([None, "", "nan", "0", "-1e999", "1,2", "x"])), max_size=8)
)
def test_well_formed_xml_with_a_damaged_structure(folder, edits):
    root = etree.fromstring((folder / "faces.xmp").read_bytes())
    nodes = list(root.iterdescendants())
    for place, text in edits:
        node = nodes[place % len(nodes)]
        if text is not None:
            node.clear()
            node.text = text
        elif (parent := node.getparent()) is not None:
            parent.extend(node)
            parent.remove(node)
    read_and_merge(etree.tostring(root))


@seeded
@given(splices)
def test_damaged_picasa_files(folder, edits):
    ini = b"[Contacts2]\r\nab12=Ann;;\r\n[a.jpg]\r\nfaces=rect64(1000200030004000),ab12;rect64(20003000ffff),1\r\n"
    (folder / ".picasa.ini").write_bytes(spliced(ini, edits))
    with contextlib.suppress(UserError):
        assert all(
            face.box.is_usable for faces in read_picasa(folder / ".picasa.ini", folder).values() for face in faces
        )


@seeded
@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), splices)
def test_damaged_images(kind, edits):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x010F] = "Maker"
    Image.new("RGB", (8, 8)).save(file, kind, exif=exif)
    xmp = merge(None, [Region("Ann", LEFT)]).replace(
        b'rdf:about=""', b'xmlns:tiff="http://ns.adobe.com/tiff/1.0/" tiff:Orientation="6"'
    )
    with contextlib.suppress(UserError):
        assert b">Ann<" in with_xmp(spliced(file.getvalue(), edits), xmp)
