"""A catalogue with photos and faces but no files behind them, for what needs no pixels."""

from datetime import datetime, timedelta

from phototagger.catalog.contents import Content
from phototagger.catalog.database import Database
from phototagger.catalog.files import Listing
from phototagger.common.box import Box
from phototagger.common.picture import Frame
from phototagger.common.places import Places
from phototagger.library.library import Library, Options

DECISION_TABLES = ("faces", "people", "tags", "rejections", "assurances", "conflicts", "albums")


def catalogue(home, photos=4, faces=3):
    """Photo n, from 1, was taken on day n of 2020 and is in the folder `odd` or `even`. Faces are numbered in turn."""
    library = Library(Options(Places.of(home)))
    library.roots.add(library.options.places.data / "photos")
    with library.transaction():
        for number in range(1, photos + 1):
            taken = datetime(2019, 12, 31, 12) + timedelta(days=number)
            content = Content(number.to_bytes(16), Frame(640, 480), taken, None, None)
            folder = library.roots.open_folder(1, ("odd" if number % 2 else "even",), None)
            photo = library.contents.add_photo(content, taken)
            library.files.put(folder, Listing(f"Café {number}%.jpg", False, 1, 1, (), ""), photo, content.frame, None)
            for place in range(faces):
                library.contents.add_face(photo, Box(place / faces, 0.2, 0.1, 0.2))
    return library


def suggest(library, person_id, *face_ids):
    library.guesses.store((face, person_id, 0.99 - face / 1000, 0.9, True, [-1] * 7) for face in face_ids)


def decisions(library):
    db = Database(library.options.places.catalog)
    try:
        return {table: sorted(db.rows(f"SELECT * FROM {table}"), key=repr) for table in DECISION_TABLES}
    finally:
        db.close()
