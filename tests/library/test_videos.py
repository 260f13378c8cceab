"""Clips encoded from real faces, with drifting light and scale, cuts, and people who come and go."""

import json

import numpy as np
import pytest

from phototagger.cli.running import run
from phototagger.common.errors import UserError
from phototagger.common.records import Search
from phototagger.faces.engines import load_engine
from phototagger.library.appearances import MOST_A_PERSON
from phototagger.library.live import Gallery, LiveSession, open_source
from tests.support import exiftool
from tests.support.clips import Stage, Visit, comings_and_goings, encode, gallery_of, tally
from tests.support.data import models_folder
from tests.support.shelf import snapshot

PARTY = Stage([Visit(2, 0, 4, 0, (2, 3)), Visit(20, 2, 7, 1), Visit(5, 5, 9, 0, (4, 5)), Visit(2, 10, 13, 1)], cuts=[6])


@pytest.mark.parametrize("turns", [0, 1])
def test_each_appearance_is_one_face_with_its_span_and_a_suggestion(shelf, turns):
    stored = (np.rot90(picture, -turns) for picture in PARTY.pictures(10))
    encode(shelf.folder / "party.mp4", stored, degrees=90 * turns)
    for person, name in ((2, "Ann"), (5, "Bob")):
        shelf.photo(f"{name}.jpg", (person, 1))
        shelf.index()
        shelf.tag(f"{name}.jpg", name)
    shelf.suggest()
    faces = sorted(shelf.faces("party.mp4"), key=lambda face: face.start)
    assert [face.candidate if face.state == "suggested" else None for face in faces] == ["Ann", None, "Bob", "Ann"]
    for face, visit in zip(faces, PARTY.visits, strict=True):
        assert (face.start, face.end) == pytest.approx((visit.start, visit.end), abs=1)
        assert PARTY.boxes(face.time)[visit.person].marks_same_face(face.box)

    shelf.library.tagging.accept([faces[2].id])
    assert faces[2].photo_id in shelf.library.photos.find(Search(all_of=(faces[2].candidate_id,)))[0]
    shelf.export()
    assert exiftool.read(shelf.folder / "party.mp4.xmp", "PersonInImage") == {"PersonInImage": ["Bob"]}


def test_a_long_clip_does_not_flood_review(shelf):
    visits = [Visit(2, start, start + 2) for start in range(0, 60, 6)]
    encode(shelf.folder / "long.mp4", Stage(visits, (320, 180)).pictures(4), 4)
    shelf.index()
    faces = shelf.faces()
    assert len(faces) == MOST_A_PERSON and min(f.start for f in faces) < 1 and max(f.end for f in faces) > 54


def test_a_damaged_clip_is_listed_with_its_cause(shelf):
    whole = encode(shelf.folder / "cut.mp4", Stage([Visit(2, 0, 2)]).pictures(10)).read_bytes()
    (shelf.folder / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    shelf.index()
    ((path, cause),) = shelf.library.files.problems()
    assert path.name == "cut.mp4" and ("damaged" in cause or "cut short" in cause or "incomplete" in cause)


@pytest.mark.parametrize("name", ["neural", "classic"])
def test_live_names_friends_and_leaves_strangers_unnamed(tmp_path, name):
    engine, friends = load_engine(name, models_folder()), [2, 5]
    stage = Stage(comings_and_goings([*friends, 20, 30], rounds=2), cuts=[7])
    session, counts = LiveSession(engine, gallery_of(name, engine, friends)), 0
    for seconds, pixels in open_source(str(encode(tmp_path / "stream.mp4", stage.pictures(5), 5))):
        counts += tally(session.see(seconds, pixels), stage.boxes(seconds), friends)
    right, named, present = counts
    assert right >= 0.95 * named and right >= 0.8 * present


def test_a_name_given_live_is_known_when_the_person_comes_back():
    session = LiveSession(load_engine("neural", models_folder()), Gallery("neural", [], [], []))
    stage = Stage([Visit(2, 0, 1), Visit(2, 5, 6, 1, (4,))], cuts=[3])
    (face,) = session.see(0, stage.at(0))
    session.name(face.track, " Ann ")
    assert not session.see(4, stage.at(4))
    with pytest.raises(UserError, match="left the picture"):
        session.name(face.track, "Bob")
    assert session.see(5, stage.at(5))[0].name == "Ann"


def test_watch_prints_names_and_stores_nothing(shelf, tmp_path, capsys):
    shelf.photo("ann.jpg", (2, 1))
    shelf.index()
    shelf.tag("ann.jpg", "Ann")
    clip = encode(tmp_path / "stream.mp4", Stage([Visit(2, 0, 1, 0, (3,)), Visit(20, 0, 1, 1)]).pictures(5), 5)
    before = shelf.library.faces.counts(), snapshot(shelf.folder)
    words = ["--catalog", shelf.library.options.places.data, "--models", models_folder(), "watch", clip, "--json"]
    assert run(list(map(str, words)), lambda *_: pytest.fail("a window")) == 0
    frames = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert len(frames) == 5 and [face["name"] for face in frames[-1]["faces"]] == ["Ann", None]
    assert (shelf.library.faces.counts(), snapshot(shelf.folder)) == before
