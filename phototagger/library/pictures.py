"""Pictures for the screen. Thumbnails come from the cache, and are made again if it lacks them."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from phototagger.common.errors import UserError
from phototagger.common.records import Photo
from phototagger.library.library import Library

if TYPE_CHECKING:
    from phototagger.common.arrays import Pixels

_FACE_SOURCE_SIDE = 1400


def pixels(photo: Photo, side: int, time: float | None = None) -> "Pixels":
    """Upright sRGB with a long side of about `side`: of a video, the frame at `time` or its poster."""
    from phototagger.library.opening import opened
    from phototagger.media.photo import PhotoFile

    if not photo.online:
        raise UserError(f"{photo.path} is offline.")
    with opened(photo.path, photo.orientation) as media:
        return media.pixels(side) if time is None or isinstance(media, PhotoFile) else media.pixels_at(time, side)


def frames(video: Photo, side: int, start: float) -> Generator[tuple[float, "Pixels"], None, None]:
    """(seconds, pixels) for playing, as fast as they are asked for."""
    from phototagger.media.video import VideoFile

    with VideoFile(video.path, video.orientation) as file:
        yield from file.frames(side, start)


def photo_thumbnail(library: Library, photo_id: int) -> bytes | None:
    """A JPEG 384 pixels long, or None if the photo cannot be reached."""
    photo = library.photos.get(photo_id)
    if photo is None:
        return None
    key = library.thumbnails.photo_key(photo.id, photo.look)
    if jpeg := library.thumbnails.get(key):
        return jpeg
    from phototagger.media import thumbnails

    try:
        jpeg = thumbnails.photo_thumbnail(pixels(photo, thumbnails.PHOTO_SIDE))
    except UserError:
        return None
    library.thumbnails.put([(key, jpeg)])
    return jpeg


def face_thumbnail(library: Library, face_id: int) -> bytes | None:
    """A square JPEG of up to 192 pixels, or None if the face cannot be reached."""
    face = library.faces.get([face_id]).get(face_id)
    photo = face and library.photos.get(face.photo_id)
    if face is None or photo is None or face.box is None:
        return None
    key = library.thumbnails.face_key(face.id, photo.look, face.box)
    if jpeg := library.thumbnails.get(key):
        return jpeg
    from phototagger.media import thumbnails

    try:
        jpeg = thumbnails.face_thumbnail(pixels(photo, _FACE_SOURCE_SIDE, face.time), face.box)
    except UserError:
        small = photo_thumbnail(library, photo.id)  # offline: a soft crop is better than none, but is not kept
        return (
            thumbnails.face_thumbnail(thumbnails.decode_thumbnail(small), face.box) if small and not face.time else None
        )
    library.thumbnails.put([(key, jpeg)])
    return jpeg
