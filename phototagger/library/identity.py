"""Which photo a file holds: a known one moved, copied, turned or retouched, or a new one."""

from datetime import datetime

from phototagger.catalog.codec import digest
from phototagger.catalog.contents import Content, StoredFace
from phototagger.catalog.files import File
from phototagger.common.box import pair_boxes
from phototagger.library.findings import FoundFace, Reading, Sources
from phototagger.library.library import Library
from phototagger.library.scanning import FileTask
from phototagger.metadata.regions import to_stored, to_upright


class Identity:
    def __init__(self, library: Library, engine: str) -> None:
        self._library, self._contents, self._engine = library, library.contents, engine

    def photo_of(self, task: FileTask, reading: Reading, before: File | None) -> int:
        contents, content = self._contents, reading.content
        previous = before.photo_id if before else None
        alike = contents.photos_with(content.key, content.frame.orientation)
        photo_id = previous if previous in alike else self._original(alike, reading.sources)
        if not alike and before and previous and self._is_new_form(previous, before, reading):
            photo_id = previous
        photo_id = photo_id or self._twin(task, content)
        if photo_id:
            is_beside_its_jpeg = task.item.listing.is_raw and task.item.twins
            (contents.link if is_beside_its_jpeg else contents.show)(photo_id, content)
            return photo_id
        photo_id = contents.add_photo(content, datetime.fromtimestamp(max(task.item.listing.modified / 1e9, 86400)))
        if alike:
            contents.copy_faces(alike[0], photo_id)
        elif previous:
            self._inherit(previous, photo_id, reading.faces or [])
        return photo_id

    def _original(self, alike: list[int], sources: Sources) -> int | None:
        """Of the photos with a new file's pixels: the one that has moved here, or else its true original."""
        moved = [p for p in alike if not any(file.path.exists() for file in self._library.files.of_photo(p))]
        moved.sort(key=lambda photo_id: not self._agrees(photo_id, sources))
        return next(iter(moved or [photo_id for photo_id in alike if self._agrees(photo_id, sources)]), None)

    def _agrees(self, photo_id: int, sources: Sources) -> bool:
        """Copies that were tagged differently each keep their own tags."""
        seen, held = self._library.exchange.seen(photo_id), self._library.exchange.held(photo_id)
        first = next((tags for tags in (*sources.sidecars, *sources.others) if tags and tags.regions), None)
        for name, box in first.regions if first and seen else ():
            places = [face.box for face in held if name and face.digest == digest(name) and face.box]
            elsewhere = box and places and all(box.overlap(place) < 0.9 for place in places)
            if name and (digest(name) not in seen or elsewhere):
                return False
        return True

    def _twin(self, task: FileTask, content: Content) -> int | None:
        """A RAW and its JPEG are one photo, unless one is cropped or they only share a name."""
        for name in task.item.twins if content.duration is None else ():
            twin = self._library.files.named(task.folder_id, name)
            photo_id = twin and twin.photo_id
            if (
                photo_id
                and self._contents.has_shape(photo_id, content)
                and self._contents.was_taken_with(photo_id, content)
            ):
                return photo_id
        return None

    def _is_new_form(self, photo_id: int, before: File, reading: Reading) -> bool:
        """Whether a changed file is its old photo turned or retouched. If turned, the boxes are turned with it."""
        contents, content = self._contents, reading.content
        faces = contents.faces(photo_id, self._engine)
        if before.orientation and photo_id in contents.photos_with(content.key, before.orientation):
            if len(self._library.files.of_photo(photo_id)) > 1:
                return False
            stored = {face.id: to_stored(face.box, before.orientation) for face in faces if face.box}
            contents.turn(photo_id, {id_: to_upright(box, content.frame.orientation) for id_, box in stored.items()})
            return True
        if not contents.has_shape(photo_id, content):
            return False
        found = reading.faces or []
        same = in_place(found, faces)
        if not same:
            return not found and not any(face.sample and face.person_id for face in faces)
        return all(self._alike(found[at], face) for at, face in same.items() if face.sample)

    def _inherit(self, old_photo: int, new_photo: int, found: list[FoundFace]) -> None:
        """After a crop or a turn of the pixels, decisions follow the faces that look the same."""
        remaining = [face for face in self._contents.faces(old_photo, self._engine) if not face.removed]
        count = len(remaining)
        for face in found:
            same = max(remaining, key=lambda old: self._likeness(face, old), default=None)
            if same and self._alike(face, same):
                remaining.remove(same)
                self._contents.copy_decisions(same.id, self._contents.add_face(new_photo, face.box, face.span))
        if len(remaining) < count:
            for old in {face.person_id: face for face in remaining if face.person_id}.values():
                self._contents.copy_decisions(old.id, self._contents.add_face(new_photo, None))
            # The sidecar's boxes are still those of the old picture.
            self._library.exchange.see(new_photo, self._library.exchange.seen(old_photo))

    def _likeness(self, found: FoundFace, stored: StoredFace) -> float:
        from phototagger.faces.engines import likeness

        return likeness(self._engine, found.sample, stored.sample) if stored.sample else -1

    def _alike(self, found: FoundFace, stored: StoredFace) -> bool:
        return self._likeness(found, stored) > 0.7


def in_place(found: list[FoundFace], stored: list[StoredFace]) -> dict[int, StoredFace]:
    """The stored face that each found one is: in a photo by its box, in a video by its time too."""
    boxed = [(face, face.box) for face in stored if face.box]
    if not any(face.span for face in found):
        pairs = pair_boxes([face.box for face in found], [box for _, box in boxed])
        return {at: boxed[other][0] for at, other in pairs.items()}
    same: dict[int, StoredFace] = {}
    for at, face in enumerate(found):
        for other, box in boxed:
            together = (
                face.span and other.span and face.span.start <= other.span.end and other.span.start <= face.span.end
            )
            if together and box.marks_same_face(face.box) and other not in same.values():
                same[at] = other
                break
    return same
