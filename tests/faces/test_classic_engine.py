"""The landmarks were fitted on the ORL faces, so scikit-image's astronaut is the face that they never saw."""

import numpy as np
import pytest
import skimage.data
from PIL import Image, ImageFilter, ImageOps

from phototagger.common.box import Box, pair_boxes
from phototagger.faces.classic import sample
from phototagger.faces.classic.engine import ClassicEngine
from phototagger.faces.classic.projection import Projection
from phototagger.faces.neural import NeuralEngine
from tests.support.data import models_folder, orl_face, scene


@pytest.fixture(scope="module")
def engine():
    return ClassicEngine()


def described(engine, image):
    pixels = np.asarray(image)
    return engine.describe(pixels, engine.detect(pixels))


def difference(one, other):
    first, second = sample.unpack([one.sample, other.sample]).astype(float)
    return np.abs(first - second).mean()


@pytest.mark.parametrize("quick", [False, True])
def test_each_face_of_a_group_is_found_once(engine, quick):
    image, boxes = scene([(1, 1), (2, 1), (3, 1), (4, 1)], (1600, 1000), 0.35)
    found = engine.detect(np.asarray(image), quick=quick)
    assert len(found) == 4
    assert pair_boxes([face.box for face in found], boxes) == {0: 0, 1: 1, 2: 2, 3: 3}


def test_a_crowd_too_small_for_the_first_search(engine):
    image = Image.new("RGB", (2000, 1333), (90, 100, 110))
    for person in range(30):
        image.paste(orl_face(person + 1, 1).resize((36, 44)), (150 + person % 6 * 320, 130 + person // 6 * 250))
    assert len(engine.detect(np.asarray(image))) == 30


@pytest.mark.parametrize("size", [(92, 112), (246, 300), (1640, 2000)])
@pytest.mark.parametrize("border", [0, 64])
def test_a_face_that_fills_the_frame(engine, size, border):
    image = ImageOps.expand(orl_face(1, 1).resize(size, Image.Resampling.BICUBIC), border, (96, 96, 96))
    (face,) = engine.detect(np.asarray(image))
    assert face.box.centre == pytest.approx((0.5, 0.55), abs=0.1)
    assert face.box == pytest.approx(face.box.clipped())


@pytest.mark.parametrize("degrees", [90, 180, 270, 30, -30])
def test_a_turned_photo_gives_the_upright_sample(engine, degrees):
    image, _ = scene([(6, 1)])
    (upright,) = described(engine, image)
    (turned,) = described(engine, image.rotate(degrees, Image.Resampling.BICUBIC, expand=True))
    assert difference(upright, turned) < 8


@pytest.mark.parametrize("name", ["brick", "coffee", "rocket", "grass", "page"])
def test_no_face_in_photos_without_people(engine, name):
    assert engine.detect(np.asarray(Image.fromarray(getattr(skimage.data, name)()).convert("RGB"))) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (23, 23)])
def test_degenerate_pictures_hold_no_face(engine, shape):
    image = np.zeros((*shape, 3), np.uint8)
    assert engine.detect(image) == engine.detect(image, quick=True) == []
    assert engine.describe(image, [engine.locate(image, Box(0.2, 0.2, 0.5, 0.5))])[0].quality == 0


def test_landmarks_agree_with_yunet_on_an_unseen_face(engine):
    image = skimage.data.astronaut()
    (face,) = engine.detect(image)
    expected = max(NeuralEngine(models_folder()).detect(image), key=lambda found: found.score).landmarks[[0, 1, 3, 4]]
    assert np.linalg.norm(face.landmarks - expected, axis=1).max() < 0.15 * np.linalg.norm(expected[0] - expected[1])


@pytest.mark.parametrize("growth", [0.8, 1, 1.7])
@pytest.mark.parametrize("quarters", [0, 1])
def test_a_drawn_box_gets_the_landmarks_of_the_detection(engine, growth, quarters):
    image = np.rot90(skimage.data.astronaut(), quarters).copy()
    (face,) = engine.detect(image)
    size = np.multiply(face.box[2:], growth)
    drawn = Box(*(face.box.centre - 0.45 * size), *size)
    located = engine.locate(image, drawn)
    assert located.box == drawn
    assert located.score > 0.5
    assert located.landmarks == pytest.approx(face.landmarks, abs=0.006)


def test_a_box_on_no_face_has_no_quality(engine):
    image = np.asarray(scene([(1, 1)])[0])
    located = engine.locate(image, Box(0.6, 0.3, 0.2, 0.3))
    (description,) = engine.describe(image, [located])
    assert located.score == description.quality == 0
    assert len(description.sample) == sample.WIDTH * sample.HEIGHT


def test_a_sharper_decode_gives_the_same_crop(engine):
    image, _ = scene([(7, 1)])
    found = engine.detect(np.asarray(image))
    (plain,), (sharper,) = (engine.describe(np.asarray(each), found) for each in (image, image.resize((1920, 1440))))
    assert difference(plain, sharper) < 2


def test_blurred_and_tiny_faces_are_not_for_learning(engine):
    image, _ = scene([(8, 1)])
    assert described(engine, image)[0].quality > 0.7
    assert described(engine, image.filter(ImageFilter.GaussianBlur(8)))[0].quality < 0.25
    assert described(engine, image.resize((107, 80)))[0].quality < 0.25


def test_the_nearest_face_is_the_same_person(engine):
    photos = [scene([(person, shot)], (200, 150), 0.7)[0] for person in range(1, 13) for shot in range(1, 5)]
    samples = [described(engine, photo)[0].sample for photo in photos]
    vectors = Projection.fit(samples).project(samples)
    nearest = (vectors @ vectors.T - 2 * np.eye(48)).argmax(axis=1)
    assert np.count_nonzero(nearest // 4 == np.arange(48) // 4) >= 46
