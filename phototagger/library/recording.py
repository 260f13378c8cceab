"""Putting what a worker read into the catalogue."""

from phototagger.catalog.files import File
from phototagger.library.findings import FacesReading, FacesTask, FoundFace, Reading
from phototagger.library.identity import Identity, in_place
from phototagger.library.importing import take_in
from phototagger.library.library import Library
from phototagger.library.pool import Failure
from phototagger.library.scanning import FileTask

_UNREAD = -1  # a size that no file has, so that the next scan tries again


class Recorder:
    def __init__(self, library: Library, engine: str) -> None:
        self._library, self._contents, self._engine = library, library.contents, engine
        self._identity = Identity(library, engine)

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
            photo_id = self._identity.photo_of(task, reading, before)
            found = self._add_faces(photo_id, reading.faces)
            record_tags(library, task, reading, photo_id, before)
            self._describe(photo_id, found, reading.content.look, reading.thumbnail)

    def record_faces(self, task: FacesTask, reading: FacesReading) -> None:
        with self._library.transaction():
            found = self._add_faces(task.photo_id, reading.faces)
            look = self._contents.look_of(task.photo_id)
            self._describe(task.photo_id, reading.described | found, look, reading.thumbnail)

    def _add_faces(self, photo_id: int, found: list[FoundFace] | None) -> dict[int, FoundFace]:
        if found is None:
            return {}
        self._contents.mark_searched(photo_id, self._engine)
        known = in_place(found, self._contents.faces(photo_id, self._engine))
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
