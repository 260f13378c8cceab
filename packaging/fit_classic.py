"""Fit the classic engine's landmark regressions and average face.

From the checkout: PYTHONPATH=. python packaging/fit_classic.py

The faces are the ORL Database of Faces, AT&T Laboratories Cambridge, model-labelled by YuNet. They are few and were
all taken in one studio, so each is used many times over: turned, reshaped, relit, partly covered, on other backdrops.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import skimage.data

from phototagger.common.arrays import Floats
from phototagger.faces.alignment import aligned_crop, similarity
from phototagger.faces.classic import features, landmarks, sample
from phototagger.faces.classic.sample import Grey
from phototagger.faces.neural import NeuralEngine
from tests.support.data import models_folder, orl_face

TARGET = Path(__file__).resolve().parents[1] / "resources" / "classic"
SIDE, EYE_DISTANCE = 112, 32
COPIES = 30
RIDGE = 0.003
BACKDROPS = ("brick", "grass", "gravel", "coffee", "chelsea", "rocket")  # scikit-image's, all in the public domain

random = np.random.default_rng(0)


def labelled_faces() -> Iterator[tuple[Grey, Floats]]:
    """Each portrait and its mirror image, with the mean of YuNet's points in the two."""
    engine = NeuralEngine(models_folder())
    for person in range(1, 41):
        for shot in range(1, 11):
            portrait = np.asarray(orl_face(person, shot))
            padded = np.pad(portrait, ((40, 40), (40, 40), (0, 0)), "edge")
            found = [engine.detect(np.ascontiguousarray(image)) for image in (padded, padded[:, ::-1])]
            if all(len(faces) == 1 for faces in found):
                plain, mirrored = (faces[0].landmarks[[0, 1, 3, 4]] * padded.shape[1::-1] - 40 for faces in found)
                points = (plain + mirror(mirrored, portrait.shape[1])) / 2
                yield portrait[..., 0], points
                yield portrait[:, ::-1, 0].copy(), mirror(points, portrait.shape[1])


def mirror(points: Floats, width: int) -> Floats:
    return points[landmarks.MIRRORED] * (-1, 1) + (width - 1, 0)


def waves(cells: int) -> Floats:
    """Smooth noise of about unit size."""
    return cv2.resize(random.standard_normal((cells, cells), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def patch(backdrops: list[Grey]) -> Floats:
    image = backdrops[random.integers(len(backdrops))]
    side = random.integers(30, 280)
    top, left = random.integers(np.subtract(image.shape, side))
    return cv2.resize(image[top : top + side, left : left + side], (SIDE, SIDE)) * np.float32(random.uniform(0.2, 1.3))


def varied(portrait: Grey, points: Floats, backdrops: list[Grey]) -> tuple[Grey, Floats]:
    """The face as it might look in another photo, and its points there."""
    grid = np.mgrid[:SIDE, :SIDE][::-1].astype(np.float32)
    x, y = (grid - SIDE / 2) / EYE_DISTANCE
    depth = np.exp(-(x**2) / 1.2 - y**2 / 4) + 0.3 * np.exp(-(x**2) / 0.06 - y**2 / 0.15)  # a head and its nose
    shift = np.stack([depth * random.normal(0, 5) + waves(5), depth * random.normal(0, 3) + 1.3 * waves(6)])
    shift += np.einsum("ij,jyx->iyx", random.normal(0, 1.2, (2, 2)), [x, y])
    forth = similarity(points, landmarks.template(SIDE, EYE_DISTANCE))
    back = cv2.invertAffineTransform(forth)
    source = np.einsum("ij,jyx->yxi", back[:, :2], grid + shift).astype(np.float32) + back[:, 2]
    face = cv2.remap(portrait, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)

    level = moved = points @ forth[:, :2].T + forth[:, 2]
    for _ in range(4):  # the warp is known backwards only
        moved = (
            level
            - cv2.remap(
                shift.transpose(1, 2, 0).astype(np.float32), moved[None].astype(np.float32), None, cv2.INTER_LINEAR
            )[0]
        )

    head = np.hypot((source[..., 0] - 46) / random.uniform(36, 48), (source[..., 1] - 58) / random.uniform(50, 62))
    outside = np.clip((head - 1) * 15, 0, 1)
    if random.random() < 0.4:
        outside = np.maximum(outside, np.clip((waves(6) - 1.2) * 8, 0, 1))
    face += outside * (patch(backdrops) - face)
    face = 255 * (face.clip(0, 255) / 255) ** np.exp(random.normal(0, 0.3))
    face *= 0.8 * np.exp(waves(4) * random.uniform(0, 0.3) + waves(12) * random.uniform(0, 0.12))
    face = cv2.GaussianBlur(face, (0, 0), random.uniform(0.2, 1.4)) + waves(SIDE) * random.uniform(0, 3)
    return face.clip(0, 255).astype(np.uint8), moved


def first_guess() -> Floats:
    """As far off as a cascade's box or a drawn one."""
    turn = np.exp(random.normal(0, 0.13) + 1j * random.normal(0, 0.2))
    middle = (1 + 1j) * SIDE / 2
    guess = (landmarks.template(SIDE, EYE_DISTANCE) @ (1, 1j) - middle) * turn + middle
    return np.column_stack([guess.real, guess.imag]) + random.normal(0, 0.14 * EYE_DISTANCE, 2)


def fit_step(faces: list[tuple[Grey, Floats]], guesses: list[Floats], view_size: tuple[int, int]) -> Floats:
    """Ridge regression from the look of each guess's crop to the true points in it."""
    rows, errors = [], []
    for (face, truth), guess in zip(faces, guesses, strict=True):
        crop, back = landmarks.view(face, guess, *view_size)
        rows.append(landmarks.appearance(crop[None])[0])
        errors.append((np.linalg.solve(back[:, :2], (truth - back[:, 2]).T).T - landmarks.template(*view_size)).ravel())
    looks = np.array(rows)
    gram = (looks.T @ looks).astype(np.float64) + RIDGE * len(looks) * np.eye(looks.shape[1])
    return np.linalg.solve(gram, looks.T @ np.array(errors, np.float32)).astype(np.float16)


def main() -> None:
    backdrops = [np.atleast_3d(getattr(skimage.data, name)())[..., 0].copy() for name in BACKDROPS]
    portraits = list(labelled_faces())
    faces = [varied(*portrait, backdrops) for portrait in portraits for _ in range(COPIES)]
    guesses, steps = [first_guess() for _ in faces], []
    for view_size in landmarks.VIEWS:
        steps.append(fit_step(faces, guesses, view_size))
        weights = steps[-1].astype(np.float32)
        guesses = [
            landmarks.step(face, guess, view_size, weights) for (face, _), guess in zip(faces, guesses, strict=True)
        ]
        error = np.mean(
            [np.linalg.norm(guess - truth, axis=1) for (_, truth), guess in zip(faces, guesses, strict=True)]
        )
        print(f"mean error {error / EYE_DISTANCE:.3f} eye distances on {len(faces)} training faces")
        # Unseen faces end further off than these, which the next step must be ready for.
        guesses = [guess + 0.3 * (first_guess() - landmarks.template(SIDE, EYE_DISTANCE)) for guess in guesses]
    np.savez_compressed(TARGET / "landmarks.npz", *steps)

    size = sample.WIDTH, sample.HEIGHT
    crops = np.array([aligned_crop(face, points, sample.TEMPLATE, size) for face, points in portraits])
    np.savez_compressed(TARGET / "average_face.npz", *(rows.mean(axis=0) for rows in features.extract(crops)))


if __name__ == "__main__":
    main()
