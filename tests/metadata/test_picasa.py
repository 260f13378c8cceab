import pytest

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.picture import Frame
from phototagger.metadata.picasa import PicasaFace, picasa_tags, read_picasa
from tests.metadata.samples import LEFT, rounded, turned_by_pillow

RECTANGLE = "rect64(199a333340007333)"  # LEFT


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    return path


def test_faces_and_contacts(tmp_path):
    faces = f"{RECTANGLE},AB;rect64(33338000),ffffffffffffffff;rect64(0),ab"
    text = f"[a [1].jpg]\nfaces={faces}\n[b.jpg]\nstar=yes\nstray\n[Contacts2]\n00ab=Zoë 100%;zoe@example.com;\n"
    found = read_picasa(write(tmp_path / ".picasa.ini", text, "utf-8-sig"), tmp_path)
    assert list(found) == ["a [1].jpg"]
    assert rounded(found["a [1].jpg"]) == [("Zoë 100%", LEFT), (None, Box(0, 0, 0.2, 0.5))]


def test_the_nearest_source_names_a_contact(tmp_path, monkeypatch):
    root = tmp_path / "photos"
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    contacts = '<contacts><contact id="{}" name="{}"/><contact id="1" name="Far"/></contacts>'
    write(tmp_path / "Google/Picasa2/contacts/contacts.xml", contacts.format(4, "Di"))
    write(tmp_path / ".picasa.ini", "[Contacts2]\n5=Outside;;\n")
    write(root / "contacts.xml", contacts.format(3, "Cy"))
    write(root / "2009/Picasa.ini", "[Contacts2]\n1=Far;;\n2=Bo;;\n")
    faces = ";".join(f"{RECTANGLE},{contact}" for contact in range(1, 6))
    ini = write(root / "2009/May/.picasa.ini", f"[Contacts2]\n1=Ann;;\n[a.jpg]\nfaces={faces}\n")
    assert [face.name for face in read_picasa(ini, root)["a.jpg"]] == ["Ann", "Bo", "Cy", "Di", None]
    write(root / "contacts.xml", contacts.format(3, "Cyril"))
    assert read_picasa(ini, root)["a.jpg"][2].name == "Cyril"


@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_are_in_the_stored_frame_except_for_raw(orientation):
    faces, frame = [PicasaFace("Ann", LEFT)], Frame(640, 480, orientation)
    assert rounded(picasa_tags(faces, frame, False).regions) == [("Ann", turned_by_pillow(LEFT, orientation))]
    assert rounded(picasa_tags(faces, frame, True).regions) == [("Ann", LEFT)]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("[a.jpg]\nfaces=rect64(19", "utf-8", "not a face"),
        (f"[a.jpg]\n[b.jp\nfaces={RECTANGLE},1", "utf-8", "not closed"),
        ("[Contacts2]\n1=Zoë;;", "cp1252", "UTF-8"),
        (f"[a.jpg]\nfaces={RECTANGLE},1", "utf-16", "UTF-8"),
    ],
)
def test_damage_is_named(tmp_path, text, encoding, cause):
    with pytest.raises(UserError, match=cause):
        read_picasa(write(tmp_path / ".picasa.ini", text, encoding), tmp_path)


def test_a_caption_in_another_encoding_costs_no_faces(tmp_path):
    ini = write(tmp_path / ".picasa.ini", f"[a.jpg]\ncaption=été\nfaces={RECTANGLE},1", "cp1252")
    assert rounded(read_picasa(ini, tmp_path)["a.jpg"]) == [(None, LEFT)]
