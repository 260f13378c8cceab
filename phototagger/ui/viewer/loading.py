"""What the viewer reads: a photo's record at once, and its pixels and its neighbours' as soon as may be."""

from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QImage

from phototagger.common.records import Face, Photo
from phototagger.library import pictures
from phototagger.library.library import Library
from phototagger.ui.backend.images import to_image
from phototagger.ui.backend.session import Session

MOST_SIDE = 8192
_KEPT = 5


class Slide(NamedTuple):
    photo: Photo
    faces: list[Face]
    time: float | None  # of the frame to show, for a video
    preview: QImage

    @property
    def picture(self) -> tuple[int, str, float | None]:
        return self.photo.id, self.photo.look, self.time


def read_slide(library: Library, item: int, of_face: bool) -> Slide | None:
    face = library.faces.get([item]).get(item) if of_face else None
    photo = library.photos.get(face.photo_id if face else 0 if of_face else item)
    if photo is None:
        return None
    time = None if photo.duration is None else face.time if face and face.time is not None else 0.0
    preview = QImage.fromData(library.thumbnails.get(library.thumbnails.photo_key(photo.id, photo.look)) or b"")
    return Slide(photo, library.faces.in_photo(photo.id), time, preview)


class Pictures:
    """The last few, at the size of the screen."""

    def __init__(self, session: Session) -> None:
        self._lane = session.picture_lane
        self._kept: OrderedDict[tuple[int, str, float | None], QImage] = OrderedDict()

    def at_hand(self, slide: Slide) -> QImage | None:
        if slide.picture in self._kept:
            self._kept.move_to_end(slide.picture)
        return self._kept.get(slide.picture)

    def load(
        self,
        topic: object,
        slide: Slide,
        side: int,
        done: Callable[[QImage], object] = lambda _: None,
        failed: Callable[[Exception], object] = lambda _: None,
    ) -> None:
        def keep(image: QImage) -> None:
            if side < MOST_SIDE:
                self._kept[slide.picture] = image
                if len(self._kept) > _KEPT:
                    self._kept.popitem(last=False)
            done(image)

        self._lane.submit(lambda: to_image(pictures.pixels(slide.photo, side, slide.time)), keep, failed, topic)

    def forget(self, *topics: object) -> None:
        for topic in topics:
            self._lane.forget(topic)
