"""The vectorised features against scikit-image and plain loops."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import arrays
from scipy import ndimage
from skimage import exposure, feature, filters

from phototagger.faces.classic import features, sample
from tests.support.data import orl_face


@pytest.fixture(scope="module")
def crops():
    return sample.unpack([sample.from_aligned(np.asarray(orl_face(person, 1))[..., 0]) for person in (1, 2, 3)])


def cell_shares(planes, grid, block=1, damping=0.0):
    """Height x width x bins summed into a grid of overlapping cells, one cell at a time."""
    y, x = (
        (np.arange(n) // block + 0.5) * block * cells / n - 0.5 for n, cells in zip(planes.shape, grid, strict=False)
    )
    cells = np.zeros((*grid, planes.shape[2]))
    for row, column in np.ndindex(grid):
        weights = np.outer((1 - abs(y - row)).clip(0), (1 - abs(x - column)).clip(0))
        cells[row, column] = np.tensordot(weights, planes, 2)
    totals = cells.sum(axis=2, keepdims=True)
    return np.sqrt(cells / (totals + damping * totals.mean()))


def test_normalising_removes_a_fitted_plane_and_equalises(crops):
    y, x = np.indices(crops.shape[1:]).reshape(2, -1)
    plane = np.column_stack([np.ones_like(x), x, y])
    for crop, normalised in zip(crops, features.normalise(crops), strict=True):
        flat = crop.ravel() - plane @ np.linalg.lstsq(plane, crop.ravel())[0]
        assert normalised.ravel() == pytest.approx(exposure.equalize_hist(flat, 4096), abs=0.01)


@pytest.mark.parametrize(("scale", "wavelength"), [(0, 4), (1, 8)])
def test_gabor_matches_scikit_image(crops, scale, wavelength):
    """Our responses lie between the pixels, so scikit-image's are interpolated."""
    faces, step = features.normalise(crops), wavelength // 2
    places = np.mgrid[: sample.HEIGHT : step, : sample.WIDTH : step] + (step - 1) / 2
    planes = []
    for angle in np.arange(8) * np.pi / 8:
        parts = filters.gabor(
            faces[1] - 0.5, 1 / wavelength, angle, sigma_x=step, sigma_y=step, n_stds=5, mode="constant"
        )
        planes.append(ndimage.map_coordinates(np.hypot(*parts), places, mode="nearest"))
    expected = cell_shares(np.dstack(planes), (16, 12), damping=1)
    assert features.gabor(faces)[1, ..., 8 * scale : 8 * scale + 8] == pytest.approx(expected, abs=0.01)


def test_lbp_matches_scikit_image(crops):
    """It interpolates the diagonal neighbours, at 2.12 pixels against our 2."""
    faces = features.normalise(crops)
    levels = np.pad(faces[1] * 2**20, 3, "edge").astype(int)
    patterns = feature.local_binary_pattern(levels, 8, 3).astype(int)[3:-3, 3:-3]
    uniform = [p for p in range(256) if f"{p:08b}".count("01") + f"{p:08b}".count("10") <= 2]
    planes = np.dstack([*(patterns == p for p in uniform), ~np.isin(patterns, uniform)])
    expected = cell_shares(planes, (11, 8), block=3)
    assert np.corrcoef(features.lbp(faces)[1].ravel(), expected.ravel())[0, 1] > 0.96


def test_hog_matches_a_sum_over_pixels(crops):
    faces = features.normalise(crops)
    gradient = np.gradient(faces[1], axis=1) + 1j * np.gradient(faces[1], axis=0)
    off = [abs(np.angle(gradient * np.exp(-1j * direction * np.pi / 8))) / (np.pi / 8) for direction in range(16)]
    planes = (1 - np.dstack(off)).clip(0) * abs(gradient)[..., None] ** 0.5
    assert features.hog(faces)[1] == pytest.approx(cell_shares(planes, (16, 12), block=3, damping=0.3), abs=2e-3)


def test_a_mirror_image_has_the_same_descriptors(crops):
    for plain, mirrored in zip(features.extract(crops), features.extract(crops[:, :, ::-1]), strict=True):
        assert plain == pytest.approx(mirrored, abs=1e-3)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(arrays(np.uint8, (2, sample.HEIGHT, sample.WIDTH)))
def test_any_crop_has_finite_descriptors_whatever_its_batch(crops):
    for together, alone in zip(features.extract(crops), features.extract(crops[1:]), strict=True):
        assert np.linalg.norm(together, axis=1).max() < 1.001
        np.testing.assert_allclose(together[1:], alone, atol=2e-3)
