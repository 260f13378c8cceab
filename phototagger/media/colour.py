"""Any pixel format and colour space in, 8-bit sRGB out."""

import functools
import io
from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from phototagger.common.arrays import Pixels

Conversion = Callable[[Pixels], Pixels]
_Numbers = NDArray[np.floating]

_GROUND = 128  # behind transparent pixels
_PQ, _HLG = 16, 18
_SRGB_PRIMARIES = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
_WIDE_PRIMARIES = {9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)), 12: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))}
_D65 = 0.3127, 0.3290
_LEVELS = np.linspace(0, 1, 256)
_LINEAR_TOP = 65535
_BAND_PIXELS = 60_000  # converted at a time, so that the 16-bit steps stay in the processor's cache


class ColourCodes(NamedTuple):
    """As ITU-T H.273 numbers them, in HEIF's `nclx` box and in video."""

    primaries: int
    transfer: int


def srgb_pixels(image: Image.Image, profile: bytes | None, codes: ColourCodes | None) -> Pixels:
    """`image` is in one of the modes that `eight_bit` returns. A profile that is damaged or does not fit is ignored."""
    alpha = None
    if image.mode in ("RGBA", "LA"):
        image, alpha = image.convert(image.mode[:-1]), image.getchannel("A")
    if image.mode == "RGB":
        pixels = to_srgb(np.asarray(image), profile, codes)
    else:
        transform = _transform(profile, image.mode) if profile else None
        pixels = np.asarray(transform.apply(image) if transform else image.convert("RGB"))
    if alpha is not None and alpha.getextrema() != (255, 255):
        ground = Image.new("RGB", image.size, (_GROUND,) * 3)
        pixels = np.asarray(Image.composite(Image.fromarray(pixels), ground, alpha))
    return pixels


def to_srgb(pixels: Pixels, profile: bytes | None, codes: ColourCodes | None = None) -> Pixels:
    conversion = _from_profile(profile) if profile else _from_codes(codes) if codes else None
    return conversion(pixels) if conversion else pixels


def eight_bit(image: Image.Image, bits: int = 16) -> Image.Image:
    """In a mode that can be averaged: L, LA, RGB, RGBA or CMYK. `bits` are those used of a 16-bit grey."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255
        values = np.asarray(image)
        values = values.astype(values.dtype.newbyteorder("="), copy=False)
        white = 2**bits - 1 if values.itemsize == 2 else max(float(np.nanmax(values)), 1)
        return Image.fromarray(cv2.convertScaleAbs(values, alpha=255 / white))
    if image.mode in ("LA", "RGBA", "CMYK") or (image.mode in ("L", "RGB") and not image.has_transparency_data):
        return image
    return image.convert("RGBA" if image.has_transparency_data else "L" if image.mode == "1" else "RGB")


@functools.lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None


@functools.lru_cache(maxsize=16)
def _from_profile(profile: bytes) -> Conversion | None:
    """The cheapest conversion that agrees with Little CMS on a grid of colours: none, a matrix, or its own."""
    transform = _transform(profile, "RGB")
    if transform is None:
        return None

    def exact(pixels: Pixels) -> Pixels:
        return np.asarray(transform.apply(Image.fromarray(pixels)))

    grid = np.ascontiguousarray(np.mgrid[0:256:17, 0:256:17, 0:256:17].reshape(3, 64, 64).T, np.uint8)
    expected = exact(grid).astype(int)
    if np.abs(expected - grid).mean() < 0.5:
        return None
    source = _colorants(ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile)
    if source is not None:
        greys = exact(np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3))[0, :, 1]
        matrix = np.linalg.solve(np.asarray(_colorants(ImageCms.createProfile("sRGB"))), source)
        quick = _by_matrix(_srgb_to_light(greys / 255), matrix, lambda light: light)
        if np.abs(expected - quick(grid)).mean() < 1:
            return quick
    return exact


def _colorants(profile: Any) -> _Numbers | None:
    colorants = profile.red_colorant, profile.green_colorant, profile.blue_colorant
    columns = [colorant[0] for colorant in colorants if colorant]
    return np.array(columns).T if len(columns) == 3 else None


@functools.lru_cache(maxsize=16)
def _from_codes(codes: ColourCodes) -> Conversion | None:
    """None where the pixels are as good as sRGB already."""
    is_hdr = codes.transfer in (_PQ, _HLG)
    if not is_hdr and codes.primaries not in _WIDE_PRIMARIES:
        return None
    matrix = np.linalg.solve(_to_xyz(_SRGB_PRIMARIES), _to_xyz(_WIDE_PRIMARIES.get(codes.primaries, _SRGB_PRIMARIES)))
    if not is_hdr:
        return _by_matrix(_srgb_to_light(_LEVELS), matrix, lambda light: light)
    headroom = 5.0  # 1,000 cd/m2 over the diffuse white of ITU-R BT.2408, 203 cd/m2
    nits = _pq_to_nits(_LEVELS) if codes.transfer == _PQ else _hlg_to_nits(_LEVELS)
    return _by_matrix(np.minimum(nits / 203 / headroom, 1), matrix, lambda light: _roll_off(light * headroom))


def _by_matrix(to_light: _Numbers, matrix: _Numbers, tone: Callable[[_Numbers], _Numbers]) -> Conversion:
    decode = np.round(to_light * _LINEAR_TOP).astype(np.uint16)
    light = tone(np.linspace(0, 1, _LINEAR_TOP + 1))
    encode = np.searchsorted(_srgb_to_light(_LEVELS[1:] - 0.5 / 255), light).astype(np.uint8)

    def convert(pixels: Pixels) -> Pixels:
        result = np.empty(pixels.shape, np.uint8)
        rows = max(_BAND_PIXELS // pixels.shape[1], 1)
        for top in range(0, len(pixels), rows):
            band = slice(top, top + rows)
            cv2.LUT(cv2.transform(cv2.LUT(pixels[band], decode), matrix), encode, result[band])
        return result

    return convert


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> _Numbers:
    xyz = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65)]).T
    return np.asarray(xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3]))


def _srgb_to_light(signal: _Numbers) -> _Numbers:
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _pq_to_nits(signal: _Numbers) -> _Numbers:
    """SMPTE ST 2084."""
    power = signal ** (1 / 78.84375)
    return np.asarray(10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (16384 / 2610))


def _hlg_to_nits(signal: _Numbers) -> _Numbers:
    """ITU-R BT.2100, on a display of 1,000 cd/m2."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return np.asarray(1000 * scene**1.2)


def _roll_off(light: _Numbers) -> _Numbers:
    """Leaves shadows and skin as they are, and bends the highlights towards white."""
    return np.where(light <= 0.5, light, 0.5 + 0.5 * np.tanh(2 * light - 1))
