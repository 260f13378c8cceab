"""What the catalogue tells the layers above it. Dates are local times, as cameras record them."""

from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from phototagger.common.box import Box

POOR_QUALITY = 0.25  # of 1; below it a face is too small, blurred or doubtful to learn from

FaceState = Literal["named", "suggested", "unknown", "ignored"]
Order = Literal["newest", "oldest", "name"]


class Root(NamedTuple):
    id: int
    path: Path
    online: bool


class Folder(NamedTuple):
    id: int
    root_id: int
    parts: tuple[str, ...]  # below the root; a folder with no media of its own has no record
    photos: int  # directly in it


class Photo(NamedTuple):
    id: int
    path: Path
    width: int  # upright
    height: int
    orientation: int
    date: datetime  # of capture, or else of the file
    camera: str | None
    duration: float | None  # seconds, for a video
    online: bool
    look: str  # changes whenever the pixels shown change


class Face(NamedTuple):
    id: int
    photo_id: int
    box: Box | None  # None: the person is in the photo, but no face is
    state: FaceState
    person_id: int | None
    name: str | None
    candidate_id: int | None  # the best guess, also below the threshold
    candidate: str | None
    confidence: float | None
    sci: float | None
    time: float | None  # seconds into a video, of the best crop
    start: float | None  # of the appearance
    end: float | None


class Person(NamedTuple):
    id: int
    name: str
    birth: date | None
    hidden: bool
    cover: int | None  # a face
    faces: int
    suggestions: int


class Doubt(NamedTuple):
    """A confirmed tag that looks wrong."""

    face_id: int
    name: str
    likelier: str | None


class Conflict(NamedTuple):
    """A face that was changed both here and in another program. `ours` is in force."""

    face_id: int
    ours: str | None
    theirs: str | None


class Problem(NamedTuple):
    path: Path
    cause: str


class Search(NamedTuple):
    """People are ids. Every part that is given must hold."""

    all_of: tuple[int, ...] = ()
    any_of: tuple[int, ...] = ()
    without: tuple[int, ...] = ()
    only: bool = False  # nobody but all_of and any_of, named or not; ignored faces do not count
    since: date | None = None
    until: date | None = None  # that day included
    folder: Path | None = None  # with its subfolders
    file_name: str = ""  # any part, in any case
    unnamed: bool = False  # with a face that is neither named nor ignored


class Album(NamedTuple):
    id: int
    name: str
    search: Search


class Counts(NamedTuple):
    photos: int
    videos: int
    faces: int
    named: int
    suggested: int
    ignored: int
    people: int
