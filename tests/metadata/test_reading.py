import pytest

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.picture import Frame
from phototagger.metadata.reading import MAX_REGIONS, read_orientation, read_tags
from tests.metadata.samples import FRAME, LEFT, MIDDLE, RIGHT, acdsee, iptc, packet, regions_in, turned_by_pillow
from tests.support.exiftool import microsoft, mwg

AREA = 'a:x="0.45" a:y="0.4" a:w="0.1" a:h="0.2"'


def mwg_packet(items):
    return packet(
        f"<m:Regions><r:Description><m:RegionList><r:Seq>{items}</r:Seq></m:RegionList></r:Description></m:Regions>"
    )


@pytest.mark.parametrize("schema", [mwg, microsoft])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_turn_as_the_pixels_do(written, schema, orientation):
    xmp = written(schema([("Ann", LEFT)]) | {"XMP-tiff:Orientation": orientation})
    assert read_orientation(xmp) == orientation
    assert regions_in(xmp, Frame(640, 480, orientation)) == [("Ann", turned_by_pillow(LEFT, orientation))]


@pytest.mark.parametrize(
    "item",
    [
        f'<r:li><r:Description m:Name="Ann" m:Type="Face"><m:Area {AREA}/></r:Description></r:li>',
        f'<r:li r:parseType="Resource"><m:Name> Ann\n</m:Name><m:Area><r:Description {AREA}/></m:Area></r:li>',
        '<r:li m:Name="Ann" m:Type="face"><m:Area a:x="288" a:y="192" a:w="64" a:h="96" a:unit="pixel"/></r:li>',
    ],
)
def test_any_spelling_and_prefix(item):
    assert regions_in(mwg_packet(item)) == [("Ann", MIDDLE)]


def test_padding_and_utf16(written):
    xmp = written(mwg([("Zoë", LEFT)]))
    for variant in (b"\n" + xmp + b"\0", b"\xef\xbb\xbf" + xmp, xmp.decode().encode("utf-16")):
        assert regions_in(variant) == [("Zoë", LEFT)]


def test_what_is_not_a_face(written):
    others = [("Rex", LEFT, "Pet"), (None, LEFT, "Focus"), ("Huge", (-4, -4, 8, 8)), ("Flat", (0.1, 0.1, 0, 0.2))]
    assert read_tags(written(mwg(others)), FRAME) == ((), True)
    assert regions_in(mwg_packet(f'<r:li m:Name="Ann"><m:Area {AREA.replace("0.1", "inf")}/></r:li>')) == []
    assert read_tags(written({"XMP-dc:Subject": ["Ann"]}), FRAME) == ((), False)


def test_an_unusable_name_leaves_the_face_unnamed(written):
    assert regions_in(written(mwg([("x" * 201, LEFT)]))) == [(None, LEFT)]


def test_later_schemas_add_and_name_faces_but_do_not_move_or_rename_them(written):
    far = Box(0.1, 0.7, 0.1, 0.1)
    first = mwg([("Ann", LEFT), (None, MIDDLE), ("Cy", RIGHT)])
    second = microsoft([("Ann", Box(0.8, 0.8, 0.1, 0.1)), ("Bo", MIDDLE), ("Old", RIGHT), ("Di", far), ("Ed", None)])
    xmp = written(first | second | {"XMP-iptcExt:PersonInImage": ["ann", "Ed", "Flo"]})
    assert regions_in(xmp) == [("Ann", LEFT), ("Bo", MIDDLE), ("Cy", RIGHT), ("Di", far), ("Ed", None), ("Flo", None)]


def test_acdsee_guesses_are_not_names():
    assert regions_in(acdsee([("Ann", LEFT, "manual"), ("Bo", RIGHT, "auto")])) == [("Ann", LEFT), (None, RIGHT)]


def test_iptc_regions(written):
    regions = [
        iptc(["Ann"], LEFT),
        iptc(["Bo"], (256, 144, 64, 96), "pixel"),
        iptc(["Cy", "Di"], RIGHT),
        iptc([], RIGHT),
    ]
    xmp = written({"XMP-iptcExt:ImageRegion": regions})
    assert regions_in(xmp) == [("Ann", LEFT), ("Bo", MIDDLE), ("Cy", None), ("Di", None)]


def test_a_cameras_faces_are_dropped_once_the_pixels_were_turned(written):
    xmp = written(mwg([(None, LEFT), ("Ann", RIGHT)], size=(4032, 3024)))
    assert regions_in(xmp, Frame(100, 133)) == [("Ann", RIGHT)]
    assert len(regions_in(xmp, Frame(133, 100))) == 2
    assert len(regions_in(xmp, Frame(3024, 4032, 6))) == 2  # Lightroom states the upright size


@pytest.mark.parametrize("content", [b"\xff\xd8\xff", b"<html/>", packet("")[:-9]])
def test_damage_is_an_error(content):
    with pytest.raises(UserError, match="XMP"):
        read_tags(content, FRAME)


def test_entities_are_refused(on_disk):
    doctype = f'<!DOCTYPE x [<!ENTITY name SYSTEM "{on_disk(b"Ann", "name.txt").as_uri()}">]>'.encode()
    with pytest.raises(UserError, match="DOCTYPE"):
        read_tags(doctype + mwg_packet('<r:li r:parseType="Resource"><m:Name>&name;</m:Name></r:li>'), FRAME)


def test_too_many_faces_are_refused():
    with pytest.raises(UserError, match="limit"):
        read_tags(mwg_packet(f'<r:li m:Type="Face"><m:Area {AREA}/></r:li>' * (MAX_REGIONS + 1)), FRAME)
