"""Face tags as they cross this layer's border, and the turn between upright and stored pixels."""

from typing import NamedTuple

from phototagger.common.box import Box
from phototagger.common.errors import UserError
from phototagger.common.names import clean_name

_LARGEST_SIDE = 1.5  # a close-up may spill over the edges; anything larger is not in fractions
_UNDONE_BY = {6: 8, 8: 6}


class Region(NamedTuple):
    """A name without a box is a person in the photo; a box without a name is an unnamed face."""

    name: str | None
    box: Box | None


class FaceTags(NamedTuple):
    """`listed`: the source has a region list, even an empty one, so it is the authority over later sources."""

    regions: tuple[Region, ...]
    listed: bool


def usable_name(text: str | None) -> str | None:
    try:
        return clean_name(text or "")
    except UserError:
        return None


def usable_box(box: Box) -> Box | None:
    """The part of the box that is on the picture, or None if it cannot be a face."""
    if not box.is_usable or max(box.width, box.height) > _LARGEST_SIDE:
        return None
    clipped = box.clipped()
    return clipped if clipped.is_usable else None


def to_upright(stored: Box, orientation: int) -> Box:
    left, top, width, height = stored
    if orientation in (2, 3, 7, 8):
        left = 1 - stored.right
    if orientation in (3, 4, 6, 7):
        top = 1 - stored.bottom
    return Box(top, left, height, width) if orientation >= 5 else Box(left, top, width, height)


def to_stored(upright: Box, orientation: int) -> Box:
    return to_upright(upright, _UNDONE_BY.get(orientation, orientation))
