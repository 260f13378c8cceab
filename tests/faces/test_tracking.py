import numpy as np
import pytest

from phototagger.faces.engines import load_engine
from phototagger.faces.tracking import Tracker
from tests.support.clips import Stage, Visit
from tests.support.data import models_folder


@pytest.fixture(scope="module", params=["neural", "classic"])
def engine(request):
    return load_engine(request.param, models_folder())


def tracks_by_person(engine, stage):
    tracker, tracks = Tracker(engine, patience=3, tolerance=0.9), {}
    for number, picture in enumerate(stage.pictures(5)):
        for face in tracker.see(picture):
            for person, box in stage.boxes(number / 5).items():
                if box.marks_same_face(face.detection.box):
                    tracks.setdefault(person, set()).add(face.track)
    return tracks


def test_each_face_keeps_its_track_as_light_and_size_drift(engine):
    tracks = tracks_by_person(engine, Stage([Visit(2, 0, 4), Visit(5, 0, 4, 1)]))
    assert sorted(map(list, tracks.values())) == [[1], [2]]


def test_another_face_in_the_same_place_is_another_track(engine):
    tracks = tracks_by_person(engine, Stage([Visit(2, 0, 1), Visit(5, 1, 2)]))
    assert tracks == {2: {1}, 5: {2}}


def test_between_searches_a_face_is_followed_until_it_goes(engine):
    stage, tracker = Stage([Visit(2, 0, 1), Visit(5, 0.5, 2, 1)]), Tracker(engine, patience=3, tolerance=0.9)
    tracker.see(stage.at(0))
    for seconds in np.arange(1, 25) / 25:
        (face,) = tracker.see(stage.at(seconds), search=False)
        assert face.track == 1 and face.detection.box.marks_same_face(stage.boxes(seconds)[2])
    (face,) = tracker.see(stage.at(1), search=False)
    assert face.detection.box.marks_same_face(stage.boxes(1)[5])


def test_a_cut_ends_every_track(engine):
    assert tracks_by_person(engine, Stage([Visit(2, 0, 2)], cuts=[1])) == {2: {1, 2}}
