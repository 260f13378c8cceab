import pytest

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.picture import Embedded, Frame
from phototagger.metadata.reading import read_orientation, read_tags
from phototagger.metadata.regions import Region
from phototagger.metadata.writing import merged
from tests.metadata.samples import (
    FRAME,
    LEFT,
    MIDDLE,
    RIGHT,
    acdsee,
    iptc,
    merge,
    packet,
    regions_in,
    rounded,
    turned_by_pillow,
)
from tests.support import exiftool
from tests.support.exiftool import microsoft, mwg

ANN, BO = Region("Ann", LEFT), Region("Bo", RIGHT)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_are_written_in_the_stored_frame(on_disk, orientation):
    tag = Region("Ann", turned_by_pillow(LEFT, orientation))
    path = on_disk(merge(None, [tag], frame=Frame(640, 480, orientation)))
    assert rounded(exiftool.mwg_faces(path)) == [ANN]
    tags = exiftool.read(path)
    assert tags["RegionInfo"]["AppliedToDimensions"] == {"W": 640, "H": 480, "Unit": "pixel"}
    assert tags["RegionInfoMP"]["Regions"][0]["Rectangle"] == "0.1, 0.2, 0.15, 0.25"


def test_a_new_sidecar_hides_nothing_of_the_photo(written, on_disk):
    own = written({"XMP-xmp:Rating": 4, "XMP-dc:Title": "Own", "XMP-lr:HierarchicalSubject": ["Places|Oslo"]})
    embedded = Embedded(own, "EXIF title", "A day\0 out", ("Oslo", "boat"), ("Kim", "Lee"), "© Kim")
    tags = exiftool.read(on_disk(merge(None, [ANN, Region("AC/DC", None)], embedded=embedded)))
    assert (tags["Rating"], tags["Title"], tags["Description"]) == (4, "Own", "A day out")
    assert (tags["Creator"], tags["Rights"]) == (["Kim", "Lee"], "© Kim")
    assert tags["Subject"] == ["Oslo", "boat", "Ann", "AC/DC"]
    assert tags["HierarchicalSubject"] == ["Places|Oslo", "People|Ann", "People|AC/DC"]
    assert tags["TagsList"] == ["Places/Oslo", "boat", "People/Ann", "People/AC∕DC"]
    assert tags["PersonInImage"] == ["Ann", "AC/DC"]


def test_a_stale_embedded_orientation_does_not_turn_the_photo(written):
    embedded = Embedded(written({"XMP-tiff:Orientation": 6}))
    assert read_orientation(merge(None, [ANN], embedded=embedded)) == 1


def test_a_new_sidecar_has_one_prefix_for_each_namespace():
    own = packet('<p0:A xmlns:p0="urn:same">1</p0:A><p1:B xmlns:p1="urn:same">2</p1:B>')
    xmp = merge(None, [ANN], embedded=Embedded(own))
    assert b"<p0:A>1<" in xmp and b"<p0:B>2<" in xmp


def test_damaged_embedded_xmp_is_no_obstacle_but_a_damaged_sidecar_is():
    assert regions_in(merge(None, [ANN], embedded=Embedded(b"<x"))) == [ANN]
    assert regions_in(merge(bytes(9), [ANN])) == [ANN]
    with pytest.raises(UserError, match="damaged"):
        merge(b"<x", [ANN])


def test_new_lists_in_a_sidecar_take_in_the_photos_own(written, on_disk):
    own = written(mwg([("Rex", MIDDLE, "Pet"), ANN, ("Old", RIGHT)]) | {"XMP-dc:Subject": ["Old", "sea"]})
    xmp = merge(written({"XMP-xmp:Rating": 2}), [ANN], {"Old"}, Embedded(own, keywords=("boat",)))
    tags = exiftool.read(on_disk(xmp))
    assert [region["Name"] for region in tags["RegionInfo"]["RegionList"]] == ["Rex", "Ann"]
    assert tags["TagsList"] == ["sea", "boat", "People/Ann"]


def test_nothing_to_change_gives_the_same_bytes(written, on_disk):
    foreign = written(mwg([ANN]))
    assert merge(foreign, []) == foreign
    reformatted = exiftool.write(on_disk(merge(foreign, [ANN, BO])), {"XMP-xmp:Rating": 3}).read_bytes()
    assert merged(reformatted, Embedded(), FRAME, [ANN, BO], lambda region: pytest.fail(str(region))) == reformatted


def test_a_tag_names_the_region_that_is_there_and_named_regions_go_first(written, on_disk):
    tags = mwg([(None, MIDDLE), (None, Box(0.11, 0.21, 0.15, 0.25)), BO])
    tags["XMP-mwg-rs:RegionInfo"]["RegionList"][1]["Description"] = "smiling"
    path = on_disk(merge(written(tags), [ANN]))
    assert rounded(exiftool.mwg_faces(path)) == [ANN, BO, (None, MIDDLE)]
    assert exiftool.read(path)["RegionInfo"]["RegionList"][0]["Description"] == "smiling"


def test_fields_written_as_attributes_stay_valid_rdf(on_disk):
    area = '<m:Area a:x="0.175" a:y="0.325" a:w="0.15" a:h="0.25"/>'
    item = f'<r:li><r:Description m:Type="Face">{area}</r:Description></r:li>'
    xmp = packet(f'<m:Regions r:parseType="Resource"><m:RegionList><r:Bag>{item}</r:Bag></m:RegionList></m:Regions>')
    result = merge(xmp.replace(b"dc:format=", b'dc:subject="sea" dc:format='), [ANN])
    assert b"<m:Area a:" not in result  # it gained a child, which rules out attributes
    assert rounded(exiftool.mwg_faces(on_disk(result))) == [ANN]
    assert exiftool.read(on_disk(result))["Subject"] == ["sea", "Ann"]


def test_a_rename_leaves_no_trace_in_any_schema(written):
    xmp = written(
        mwg([("Oldname", LEFT), BO])
        | microsoft([("Oldname", MIDDLE), ("Oldname", None)])
        | {
            "XMP-iptcExt:ImageRegion": [iptc(["Oldname"], LEFT)],
            "XMP-iptcExt:PersonInImage": ["Oldname"],
            "XMP-dc:Subject": ["oldname", "sea"],
            "XMP-digiKam:TagsList": ["Family/Oldname"],
            "XMP-pdf:Keywords": "sea, Oldname",
            "XMP-microsoft:LastKeywordXMP": ["Family/Oldname"],
            "XMP-mediapro:CatalogSets": ["Family|Oldname"],
            "XMP-acdsee:Categories": '<Categories><Category Assigned="1">Oldname</Category></Categories>',
        }
    )
    result = merge(xmp, [ANN], {"Oldname"})
    assert b"ldname" not in result
    assert regions_in(result) == [ANN, BO]


def test_a_change_of_letter_case_is_a_rename():
    assert b"ann" not in merge(merge(None, [Region("ann", LEFT)]), [ANN], {"ann"})


def test_a_name_stays_while_another_face_has_it(on_disk):
    xmp = merge(merge(None, [ANN, Region("Ann", RIGHT)]), [ANN], {"Ann"})
    assert regions_in(xmp) == [ANN]
    assert exiftool.read(on_disk(xmp))["TagsList"] == ["People/Ann"]


def test_the_last_removal_leaves_an_empty_list():
    xmp = merge(merge(None, [ANN, Region("Bo", None)]), [], {"Ann", "Bo"})
    assert read_tags(xmp, FRAME) == ((), True)
    assert b"Ann" not in xmp and b"Bo<" not in xmp


def test_other_schemas_faces_join_the_mwg_list_unless_retired(on_disk):
    xmp = acdsee([("Cy", MIDDLE, "manual"), ("Oldname", RIGHT, "manual")])
    result = merge(xmp, [ANN], {"Oldname"})
    assert rounded(exiftool.mwg_faces(on_disk(result))) == regions_in(result) == [("Cy", MIDDLE), ANN]
    assert b"Oldname" not in result


def test_the_same_person_framed_differently_gets_no_second_region(written):
    loose = Box(0.08, 0.18, 0.19, 0.29)
    assert regions_in(merge(written(mwg([("Ann", loose)])), [ANN])) == [("Ann", loose)]


def test_edits_by_a_program_that_knows_only_mwg_are_not_undone_by_the_copies(on_disk):
    path = on_disk(merge(None, [Region("Oldname", LEFT), Region("Removed", RIGHT)]))
    edited = exiftool.write(path, mwg([ANN])).read_bytes()
    assert b"Removed" in edited
    assert regions_in(edited) == [ANN]
    result = merge(edited, [ANN])
    assert b"Oldname" not in result and b"Removed" not in result


def test_a_person_stays_where_the_user_filed_them(written, on_disk):
    xmp = merge(written(mwg([ANN]) | {"XMP-digiKam:TagsList": ["Family/Ann"]}), [ANN])
    tags = exiftool.read(on_disk(xmp))
    assert (tags["TagsList"], tags["HierarchicalSubject"]) == (["Family/Ann"], ["Family|Ann"])


def test_a_place_outlives_a_person_of_its_name(written, on_disk):
    xmp = written({"XMP-lr:HierarchicalSubject": ["Places|Paris"], "XMP-dc:Subject": ["Paris"]})
    tags = exiftool.read(on_disk(merge(merge(xmp, [Region("Paris", LEFT)]), [], {"Paris"})))
    assert (tags["HierarchicalSubject"], tags["Subject"]) == (["Places|Paris"], ["Paris"])
    assert not any(tags.get("PersonInImage", []))


def test_only_finite_numbers_are_written():
    assert regions_in(merge(None, [Region("Ann", Box(0.1, 0.1, float("inf"), 0.1))])) == [("Ann", None)]
