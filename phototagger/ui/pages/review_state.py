"""What has become of the faces under review."""

from typing import NamedTuple

from phototagger.library.library import Library
from phototagger.ui.grid.cells import Mark
from phototagger.ui.text import tr

ACCEPTED, REJECTED = Mark("check", "good"), Mark("cross", "bad")
IGNORED, REMOVED = Mark("ignore", "muted", tr("Ignored")), Mark("cross", "muted", tr("Deleted"))


def renamed(name: str) -> Mark:
    return Mark("person", "accent", name)


class Standing(NamedTuple):
    sure: list[int]
    unsure: list[int]
    marks: dict[int, Mark]  # of the faces shown that have been decided


def read_standing(library: Library, person_id: int, shown: list[int], less_sure: bool) -> Standing:
    with library.snapshot():
        sure = library.guesses.suggested(person_id)
        unsure = library.guesses.suggested(person_id, less_sure=True) if less_sure else []
        gone = set(shown).difference(sure, unsure)
        faces, rejected = library.faces.get(gone), set(library.faces.rejected_as(person_id))
    marks = {}
    for face_id in gone:
        face = faces.get(face_id)
        if face is None:
            marks[face_id] = REMOVED
        elif face.name:
            marks[face_id] = ACCEPTED if face.person_id == person_id else renamed(face.name)
        elif face.state == "ignored":
            marks[face_id] = IGNORED
        elif face_id in rejected:
            marks[face_id] = REJECTED
    return Standing(sure, unsure, marks)
