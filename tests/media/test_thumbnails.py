import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.scaling import shrink
from phototagger.media.thumbnails import decode_thumbnail, face_thumbnail, photo_thumbnail

lengths = st.integers(1, 900)


@settings(derandomize=True, deadline=None, database=None)
@given(lengths, lengths, lengths)
def test_shrinks_to_the_side_and_never_enlarges(width, height, side):
    small = shrink(np.zeros((height, width, 3), np.uint8), side)
    scale = min(side / max(width, height), 1)
    assert max(small.shape[:2]) == min(side, max(width, height))
    assert small.shape[:2] == pytest.approx((height * scale, width * scale), abs=1)


def test_fine_stripes_become_grey():
    stripes = np.zeros((900, 1301, 3), np.uint8)
    stripes[:, ::3] = 255
    assert np.abs(shrink(stripes, 140).astype(int) - 85).max() < 30  # sampling without averaging is off by up to 170


def test_a_photo_keeps_its_colours():
    thumbnail = decode_thumbnail(photo_thumbnail(np.full((600, 800, 3), (200, 90, 20), np.uint8)))
    assert thumbnail.shape == (288, 384, 3)
    assert thumbnail[9, 9].tolist() == pytest.approx((200, 90, 20), abs=3)


@pytest.mark.parametrize(("left", "top"), [(0, 0), (300, 100), (600, 400)])
def test_a_face_has_a_margin_even_in_a_corner(left, top):
    pixels = np.zeros((600, 800, 3), np.uint8)
    pixels[top : top + 200, left : left + 200] = 255
    thumbnail = decode_thumbnail(face_thumbnail(pixels, Box(left / 800, top / 600, 1 / 4, 1 / 3)))
    assert thumbnail.shape == (192, 192, 3)
    assert thumbnail.mean() / 255 == pytest.approx(1 / 1.5**2, abs=0.02)


@pytest.mark.parametrize("box", [Box(-0.1, -0.1, 1.2, 1.2), Box(0.999, 0.999, 0.001, 0.001)])
def test_any_face_is_square(box):
    height, width, _ = decode_thumbnail(face_thumbnail(np.zeros((112, 92, 3), np.uint8), box)).shape
    assert height == width


def test_a_damaged_thumbnail():
    with pytest.raises(UserError, match="damaged"):
        decode_thumbnail(b"junk")
