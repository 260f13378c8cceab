import numpy as np
import pytest

from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.online import OnlineLearner, centre_weighted, euclidean
from tests.support.data import orl_face


def point(*coordinates):
    return np.float32(coordinates)


def test_a_name_follows_a_chain_of_untagged_faces_past_a_nearer_tag_and_a_stranger_gets_none():
    learner = OnlineLearner(euclidean, reach=1)
    learner.teach(point(0, 0), 1)
    learner.teach(point(3, 1.5), 2)
    assert [learner.observe(point(step / 4, 0))[0] for step in range(1, 13)] == [1] * 12
    assert learner.observe(point(3, 1.4))[0] == 2
    assert learner.observe(point(-5, 0)) == (NOBODY, 0)


def test_the_confidence_is_the_regularised_harmonic_solution_with_multiplicities():
    learner = OnlineLearner(euclidean, reach=10, sigma=1, regulariser=0.1)
    learner.teach(point(0), 1)
    learner.teach(point(3), 2)
    *_, answer = (learner.observe(point(place)) for place in (2, 2, 2, 1))
    places, counts = np.array([2, 1, 0, 3]), np.array([3, 1, 1, 1])
    weights = np.exp(-0.5 * (places[:, None] - places) ** 2) * np.outer(counts, counts)
    laplacian = np.diag(weights.sum(axis=1)) - weights
    chances = np.linalg.solve(laplacian[:2, :2] + 0.1 * np.diag(counts[:2]), weights[:2, 2:])
    assert answer[1] == pytest.approx(chances[1].max(), rel=1e-5) and len(learner) == 4


@pytest.mark.parametrize("seed", range(3))
def test_memory_is_bounded_as_the_radius_doubles_and_outliers_go(seed):
    random, learner = np.random.default_rng(seed), OnlineLearner(euclidean, reach=1, capacity=32)
    learner.teach(point(0, 0, 0), 1)
    first_radius = learner.radius
    for step in range(600):
        learner.observe(np.float32(random.normal(0, 0.3 if step % 3 else 30, 3)))
        assert len(learner) <= 33
    assert np.log2(learner.radius / first_radius) in (1, 2, 3)
    assert learner.observe(point(0.2, 0, 0))[0] == 1


def test_a_second_name_for_the_same_face_replaces_the_first():
    learner = OnlineLearner(euclidean, reach=1)
    learner.teach(point(0), 1)
    learner.teach(point(0), 2)
    assert learner.observe(point(0.1))[0] == 2


def test_the_pixel_distance_forgives_light_and_weighs_the_centre():
    face, other = (np.float32(orl_face(person, 1).convert("L")) / 255 for person in (1, 2))
    centre, corner = face.copy(), face.copy()
    centre[46:66, 36:56] += 0.3
    corner[:20, :20] += 0.3
    looks = np.reshape([face * 0.5, face + 0.2, corner, centre, other], (5, -1))
    dimmer, brighter, *rising = centre_weighted(112, 92)(face.ravel(), looks)
    assert max(dimmer, brighter) < 1e-4 < rising[0] < rising[1] < rising[2]
