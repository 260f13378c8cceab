"""Putting what a worker read into the catalogue: which photo is this, and which of its faces are known?"""

from datetime import datetime

from phototagger.catalog.contents import Content, StoredFace
from phototagger.catalog.files import File
from phototagger.common.box import pair_boxes
from phototagger.library.findings import FacesReading, FacesTask, FoundFace, Reading
from phototagger.library.importing import take_in
from phototagger.library.library import Library
from phototagger.library.pool import Failure
from phototagger.library.scanning import FileTask
from phototagger.metadata.regions import to_stored, to_upright

_UNREAD = -1  # a size that no file has, so that the next scan tries again


class Recorder:
    def __init__(self, library: Library, engine: str) -> None:
        self._library, self._contents, self._engine = library, library.contents, engine

    def record_file(self, task: FileTask, reading: Reading | Failure) -> None:
        library, listing = self._library, task.item.listing
        with library.transaction():
            before = library.files.named(task.folder_id, listing.name)
            if isinstance(reading, Failure):
                kept = before.photo_id if before and reading.passing else None
                listing = listing._replace(size=_UNREAD) if reading.passing else listing
                library.files.put(task.folder_id, listing, kept, None, reading.cause)
                return
            if reading.is_companion:
                library.files.put(task.folder_id, listing, None, None, None)
                return
            photo_id = self._identify(task, reading, before)
            found = self._add_faces(photo_id, reading.faces)
            record_tags(library, task, reading, photo_id, before)
            self._describe(photo_id, found, reading.content.look, reading.thumbnail)

    def record_faces(self, task: FacesTask, reading: FacesReading) -> None:
        with self._library.transaction():
            found = self._add_faces(task.photo_id, reading.faces)
            look = self._contents.look_of(task.photo_id)
            self._describe(task.photo_id, reading.described | found, look, reading.thumbnail)

    def _identify(self, task: FileTask, reading: Reading, before: File | None) -> int:
        contents, content = self._contents, reading.content
        previous = before.photo_id if before else None
        photo_id = contents.photo_with(content.key, content.frame.orientation)
        if not photo_id and before and previous and self._is_new_form(previous, before, reading):
            photo_id = previous
        photo_id = photo_id or self._twin(task, content)
        if photo_id:
            is_beside_its_jpeg = task.item.listing.is_raw and task.item.twins
            (contents.link if is_beside_its_jpeg else contents.show)(photo_id, content)
            return photo_id
        photo_id = contents.add_photo(content, datetime.fromtimestamp(max(task.item.listing.modified / 1e9, 86400)))
        if previous:
            self._inherit(previous, photo_id, reading.faces or [])
        return photo_id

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
        if before.orientation and contents.photo_with(content.key, before.orientation) == photo_id:
            if self._library.files.count_of(photo_id) > 1:
                return False
            stored = {face.id: to_stored(face.box, before.orientation) for face in faces if face.box}
            contents.turn(photo_id, {id_: to_upright(box, content.frame.orientation) for id_, box in stored.items()})
            return True
        if not contents.has_shape(photo_id, content):
            return False
        found = reading.faces or []
        in_place = _in_place(found, faces)
        if not in_place:
            return not found and not any(face.sample and face.person_id for face in faces)
        return all(self._alike(found[at], face) for at, face in in_place.items() if face.sample)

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

    def _add_faces(self, photo_id: int, found: list[FoundFace] | None) -> dict[int, FoundFace]:
        if found is None:
            return {}
        self._contents.mark_searched(photo_id, self._engine)
        known = _in_place(found, self._contents.faces(photo_id, self._engine))
        return {
            known[at].id if at in known else self._contents.add_face(photo_id, face.box, face.span): face
            for at, face in enumerate(found)
        }

    def _describe(self, photo_id: int, found: dict[int, FoundFace], look: str, thumbnail: bytes | None) -> None:
        cache = self._library.thumbnails
        thumbnails = [(cache.photo_key(photo_id, look), thumbnail)] if thumbnail else []
        for stored in self._contents.faces(photo_id, self._engine) if found else ():
            face = found.get(stored.id)
            if face and stored.box and not stored.removed:
                self._library.descriptors.put(stored.id, self._engine, face.quality, face.sample)
                thumbnails.append((cache.face_key(stored.id, look, stored.box), face.thumbnail))
        if thumbnails:
            cache.put(thumbnails)


def record_tags(library: Library, task: FileTask, reading: Reading, photo_id: int, before: File | None) -> int:
    """Stores the file as it is listed now, and takes in its tags. Returns the file's id."""
    listing = task.item.listing
    file_id = library.files.put(task.folder_id, listing, photo_id, reading.content.frame, reading.sources.problem)
    known = before is not None and before.photo_id == photo_id
    tracked = before is not None and known and before.listing.sidecars == listing.sidecars
    take_in(library, file_id, photo_id, reading.sources, known=known, tracked=tracked)
    return file_id


def _in_place(found: list[FoundFace], stored: list[StoredFace]) -> dict[int, StoredFace]:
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
