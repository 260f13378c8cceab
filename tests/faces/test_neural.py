import cv2
import numpy as np
import pytest
from PIL import Image, ImageFilter
from skimage import data
from skimage.transform import SimilarityTransform

from phototagger.common.box import Box
from phototagger.faces import sface
from phototagger.faces.alignment import aligned_crop, similarity
from phototagger.faces.graphs import Graph, Network
from phototagger.faces.models import EMBEDDER
from phototagger.faces.neural import NeuralEngine
from tests.support.data import models_folder, orl_face, scene


@pytest.fixture(scope="module")
def engine():
    return NeuralEngine(models_folder())


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def described(engine, image):
    pixels = np.asarray(image)
    (description,) = engine.describe(pixels, engine.detect(pixels))
    return unit(np.frombuffer(description.sample, np.float16).astype(np.float32)), description.quality


def test_similarity_agrees_with_scikit_image():
    points = np.random.default_rng(0).random((5, 2), np.float32) * 100
    expected = SimilarityTransform.from_estimate(points, sface.TEMPLATE).params[:2]
    assert similarity(points, sface.TEMPLATE) == pytest.approx(expected, abs=1e-3)


def test_the_integer_network_agrees_with_the_published_one(engine):
    photos = [data.astronaut(), *(np.asarray(scene([(person, 1)])[0]) for person in range(1, 6))]
    points = [engine.detect(photo)[0].landmarks * photo.shape[1::-1] for photo in photos]
    crops = [aligned_crop(photo, p, sface.TEMPLATE, (112, 112)) for photo, p in zip(photos, points, strict=True)]
    path = models_folder() / EMBEDDER.file
    (exact,) = Network(Graph.published(path), "data", ["fc1"]).run(np.float32(crops).transpose(0, 3, 1, 2))
    assert (unit(exact) * unit(sface.SFace(path).embed(crops))).sum(axis=1).min() > 0.975


@pytest.mark.parametrize("height", [300, 2000])
def test_a_face_that_fills_the_frame_is_found_once(engine, height):
    close_up = orl_face(4, 1).resize((height * 92 // 112, height), Image.Resampling.BICUBIC)
    (found,) = engine.detect(np.asarray(close_up))
    assert found.box.height > 0.6


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_sideways_scan_gives_the_same_person(engine, quarters):
    upright = scene([(5, 1)])[0]
    assert described(engine, upright)[0] @ described(engine, upright.rotate(90 * quarters, expand=True))[0] > 0.85


def test_pictures_without_people_have_no_faces(engine):
    pictures = [data.coffee(), data.rocket(), cv2.cvtColor(data.brick(), cv2.COLOR_GRAY2RGB)]
    pictures += [np.zeros(shape, np.uint8) for shape in ((1, 1, 3), (2, 3000, 3), (3000, 1, 3))]
    assert [engine.detect(picture) for picture in pictures] == [[]] * len(pictures)


def test_blurred_and_tiny_faces_are_poor(engine):
    sharp = scene([(6, 1)])[0]
    assert described(engine, sharp)[1] > 0.6
    assert described(engine, sharp.filter(ImageFilter.GaussianBlur(11)))[1] < 0.25
    assert described(engine, sharp.resize((92, 69), Image.Resampling.LANCZOS))[1] < 0.25


def test_a_drawn_box_gives_the_detected_descriptor_or_none(engine):
    image, (portrait,) = scene([(7, 1)])
    pixels = np.asarray(image)
    face, nothing = engine.describe(pixels, [engine.locate(pixels, box) for box in (portrait, Box(0.7, 0.7, 0.2, 0.2))])
    assert unit(np.frombuffer(face.sample, np.float16).astype(np.float32)) @ described(engine, image)[0] > 0.9
    assert nothing.quality == 0
