"""Thumbnails ready to paint: made on a thread for what is on screen now, and kept in a cache capped in bytes."""

import logging
import threading
from collections import OrderedDict, deque
from typing import Literal, NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from phototagger.common.errors import UserError
from phototagger.library import pictures
from phototagger.library.library import Library
from phototagger.ui.backend.images import rounded_square, to_image
from phototagger.ui.backend.lanes import Courier

# Each is shown at one size at a time, so that the old size can stand in while a new one is made.
Style = Literal["photo", "face", "small", "portrait", "avatar"]
CACHE_BYTES = 192 * 2**20
CORNER = 6
_ENTRY_BYTES = 500
_MOST_STRETCH = 1.2  # beyond it, a stored thumbnail looks soft and the photo itself is read


class Wish(NamedTuple):
    style: Style
    id: int
    side: int  # in the screen's pixels
    ratio: float
    edition: int
    sharp: bool = False


class Thumbnail(NamedTuple):
    image: QImage  # null if there is no picture to be had
    wish: Wish
    is_soft: bool


class Thumbnails:
    def __init__(self, library: Library, courier: Courier) -> None:
        self._library, self._courier = library, courier
        self._cache: OrderedDict[tuple[Style, int], Thumbnail] = OrderedDict()
        self.bytes_held = self._edition = 0
        self._wishes: OrderedDict[QWidget, deque[Wish]] = OrderedDict()
        self._underway: set[Wish] = set()
        self._news, self._is_open = threading.Condition(), True
        self._thread = threading.Thread(target=self._run, name="thumbnails", daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        with self._news:
            return not self._underway and not any(self._wishes.values())

    def get(self, style: Style, item: int, side: int, ratio: float, wishes: list[Wish]) -> Thumbnail | None:
        """The best there is now. If a better one can be made, it is added to `wishes`."""
        found = self._cache.get((style, item))
        if found:
            self._cache.move_to_end((style, item))
        if not found or found.wish[2:5] != (side, ratio, self._edition):
            wishes.append(Wish(style, item, side, ratio, self._edition))
        elif found.is_soft:
            wishes.append(found.wish._replace(sharp=True))
        return found

    def wish(self, widget: QWidget, wishes: list[Wish]) -> None:
        """Replaces what that widget wished for before, which may have scrolled away."""
        with self._news:
            self._wishes[widget] = deque(sorted((w for w in wishes if w not in self._underway), key=lambda w: w.sharp))
            self._wishes.move_to_end(widget, last=False)
            self._news.notify()

    def renew(self) -> None:
        """After photos or boxes may have changed."""
        self._edition += 1

    def close(self) -> None:
        with self._news:
            self._is_open = False
            self._news.notify()
        self._thread.join()

    def _run(self) -> None:
        while task := self._next():
            widget, wish = task
            try:
                thumbnail = self._make(wish)
            except Exception:  # one bad picture must not stop the others
                logging.exception("No thumbnail for %s", wish)
                thumbnail = Thumbnail(QImage(), wish, False)
            self._courier.post(self._keep, widget, thumbnail)

    def _next(self) -> tuple[QWidget, Wish] | None:
        with self._news:
            while self._is_open:
                self._wishes = OrderedDict((widget, wishes) for widget, wishes in self._wishes.items() if wishes)
                if self._wishes:
                    widget = min(self._wishes, key=lambda widget: self._wishes[widget][0].sharp)
                    self._underway.add(wish := self._wishes[widget].popleft())
                    return widget, wish
                self._news.wait()
        return None

    def _make(self, wish: Wish) -> Thumbnail:
        read = pictures.photo_thumbnail if wish.style == "photo" else pictures.face_thumbnail
        image = QImage.fromData(read(self._library, wish.id) or b"")
        if image.isNull():
            return Thumbnail(image, wish, False)
        stretch = wish.side / min(image.width(), image.height())
        if wish.sharp and (photo := self._library.photos.get(wish.id)):
            try:
                image = to_image(pictures.pixels(photo, round(stretch * max(image.width(), image.height()))))
            except UserError as error:
                logging.info("Keeping the stored thumbnail: %s", error)
        radius = wish.side / 2 if wish.style in ("portrait", "avatar") else CORNER * wish.ratio
        image = rounded_square(image, wish.side, radius)
        image.setDevicePixelRatio(wish.ratio)
        return Thumbnail(image, wish, wish.style == "photo" and stretch > _MOST_STRETCH and not wish.sharp)

    def _keep(self, widget: QWidget, thumbnail: Thumbnail) -> None:
        key = thumbnail.wish.style, thumbnail.wish.id
        self.bytes_held += _cost(thumbnail) - _cost(self._cache.pop(key, None))
        self._cache[key] = thumbnail
        while self.bytes_held > CACHE_BYTES:
            self.bytes_held -= _cost(self._cache.popitem(last=False)[1])
        with self._news:
            self._underway.discard(thumbnail.wish)
        if isValid(widget):
            widget.update()


def _cost(thumbnail: Thumbnail | None) -> int:
    return thumbnail.image.sizeInBytes() + _ENTRY_BYTES if thumbnail else 0
