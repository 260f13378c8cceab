import subprocess
import sys

import pytest

from phototagger.common.errors import UserError
from phototagger.metadata import sidecars
from phototagger.metadata.sidecars import all_sidecars, is_leftover, new_sidecar_name, read_sidecar
from tests.support import exiftool


@pytest.mark.parametrize(
    ("media", "xmps", "expected"),
    [
        (["a.jpg", "b.jpg"], ["a.jpg.xmp", "c.xmp"], {"a.jpg": "a.jpg.xmp"}),
        (["a.jpg"], ["a.xmp", "A.JPG.XMP"], {"a.jpg": "A.JPG.XMP"}),
        (["\u00e9.jpg"], ["e\u0301.Xmp"], {"\u00e9.jpg": "e\u0301.Xmp"}),
        (["a.jpg", "a.nef"], ["a.xmp"], {"a.nef": "a.xmp"}),
        (["a.jpg", "a.nef"], ["a.xmp", "a.nef.xmp"], {"a.nef": "a.nef.xmp"}),
        (["a.avi", "a.heic", "a.mov"], ["a.xmp"], {"a.heic": "a.xmp"}),
        (["A.jpg", "a.jpg"], ["a.jpg.xmp"], {"a.jpg": "a.jpg.xmp"}),
        (["A.jpg", "a.jpg"], ["a.xmp", "A.xmp"], {"a.jpg": "a.xmp", "A.jpg": "A.xmp"}),
        (["a.jpg", "a.jpg.png"], ["a.jpg.xmp"], {"a.jpg": "a.jpg.xmp"}),
    ],
)
def test_pairing(tmp_path, media, xmps, expected):
    found = all_sidecars(media, xmps, [name for name in media if name.endswith("nef")], tmp_path)
    assert {name: own[0] for name, own in found.items()} == expected


def test_a_sidecar_can_say_whose_it_is(tmp_path):
    exiftool.write(tmp_path / "a.xmp", {"XMP-photoshop:SidecarForExtension": "JPG"})
    assert all_sidecars(["a.jpg", "a.nef"], ["a.xmp"], ["a.nef"], tmp_path) == {"a.jpg": ["a.xmp"]}


def test_both_forms_are_found(tmp_path):
    assert all_sidecars(["a.nef"], ["a.xmp", "a.nef.xmp"], ["a.nef"], tmp_path) == {"a.nef": ["a.nef.xmp", "a.xmp"]}


def test_new_names():
    assert new_sidecar_name("a.JPG") == "a.JPG.xmp"
    assert new_sidecar_name("é" * 125 + ".jpg") == "é" * 125 + ".xmp"


def test_only_own_temporary_files_are_leftovers():
    assert is_leftover(sidecars.temporary_name())
    assert not any(map(is_leftover, ["a.tmp", ".phototagger-notes.tmp", "a.jpg.xmp"]))


def test_unreadable_sidecars(tmp_path):
    with (tmp_path / "huge.xmp").open("wb") as file:
        file.truncate(sidecars.MAX_SIDECAR_BYTES + 1)
    for name, cause in (("huge.xmp", "limit of 32 MB"), (".", "not a regular file"), ("gone.xmp", "gone.xmp")):
        with pytest.raises(UserError, match=cause):
            read_sidecar(tmp_path / name)


def test_a_rescan_needs_no_xml_parser():
    code = "import sys, phototagger.metadata.sidecars, phototagger.metadata.regions; sys.exit('lxml' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
