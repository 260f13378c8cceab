import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD

from phototagger.faces.classic import features, projection, sample
from phototagger.faces.classic.projection import Projection
from tests.support.data import orl_face


@pytest.fixture(scope="module")
def samples():
    """Ten each of twelve people."""
    portraits = (orl_face(person, shot) for person in range(1, 13) for shot in range(1, 11))
    return [sample.from_aligned(np.asarray(portrait)[..., 0]) for portrait in portraits]


def centred(fitted, samples):
    return [rows - mean for rows, mean in zip(features.extract(sample.unpack(samples)), fitted.means, strict=True)]


def cosines(rows):
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T


def test_the_axes_keep_as_much_variance_as_an_exact_svd(samples, monkeypatch):
    monkeypatch.setattr(projection, "COMPONENTS", 20)
    monkeypatch.setattr(projection, "_SPARE", 20)
    fitted = Projection.fit(samples)
    assert fitted.project(samples).shape == (120, 60)
    for rows, axes in zip(centred(fitted, samples), fitted.axes, strict=True):
        exact = TruncatedSVD(20, algorithm="arpack", random_state=0).fit_transform(rows)
        assert np.square(rows @ axes).sum() == pytest.approx(np.square(exact).sum(), rel=0.02)


def test_a_small_library_loses_nothing(samples):
    fitted = Projection.fit(samples[:40])
    vectors = fitted.project(samples[:40])
    np.testing.assert_allclose(vectors @ vectors.T, cosines(np.hstack(centred(fitted, samples[:40]))), atol=1e-3)


@pytest.mark.parametrize("count", [1, 2, 12])
def test_faces_added_after_a_small_fit_do_not_all_look_alike(samples, count):
    fitted, later = Projection.fit(samples[:count]), samples[20::3]
    vectors = fitted.project(later)
    assert np.abs(vectors @ vectors.T - cosines(np.hstack(centred(fitted, later)))).mean() < 0.05


def test_copies_of_one_face_keep_a_direction(samples):
    vectors = Projection.fit(samples[:1] * 5).project(samples[:1] + samples[10:11])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[0] @ vectors[1] < 0.5


def test_bytes_restore_the_same_projection(samples):
    fitted = Projection.fit(samples[:5])
    restored = Projection.from_bytes(fitted.to_bytes())
    assert restored.project(samples).dtype == np.float32
    assert np.array_equal(restored.project(samples), fitted.project(samples))
    assert restored.project([]).shape == (0, fitted.project(samples[:1]).shape[1])
