"""Cutting a face out of a photo so that its landmarks fall on a template's."""

import cv2
import numpy as np

from phototagger.common.arrays import Floats, Pixels


def similarity(points: Floats, template: Floats) -> Floats:
    """The 2 x 3 turn, scale and shift that best takes `points` to `template`.

    As complex numbers that is a straight-line fit, template = a * points + b.
    """
    source, target = points @ (1, 1j), template @ (1, 1j)
    centred = source - source.mean()
    a = np.vdot(centred, target) / max(np.vdot(centred, centred).real, 1e-9)
    b = target.mean() - a * source.mean()
    return np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]], np.float32)


def warped(image: Pixels, transform: Floats, size: tuple[int, int]) -> Pixels:
    """`image` through a similarity transform. Reductions are sampled finely and averaged, against aliasing."""
    scale = float(np.hypot(transform[0, 0], transform[1, 0]))
    samples = 1 if scale > 0.6 else 2 if scale > 0.22 else 4
    fine = transform * samples
    fine[:, 2] += (samples - 1) / 2
    crop = cv2.warpAffine(image, fine, (size[0] * samples, size[1] * samples), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(crop if samples == 1 else cv2.resize(crop, size, interpolation=cv2.INTER_AREA), np.uint8)


def aligned_crop(image: Pixels, points: Floats, template: Floats, size: tuple[int, int]) -> Pixels:
    """A crop of `size` (width, height) with `points`, in pixels, as near as can be to `template`."""
    return warped(image, similarity(points, template), size)
