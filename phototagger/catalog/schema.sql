-- Paths are the file system's own bytes, since they need not be text. Dates are local times in seconds since 1970.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What is on the disk. A rescan is the authority.

CREATE TABLE roots (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, online INTEGER NOT NULL DEFAULT 1);

CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
    path BLOB NOT NULL,  -- below the root, with a slash after each part
    stamp BLOB,  -- of the listing when it was last indexed in full
    problem TEXT,
    UNIQUE (root_id, path)
);

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    name BLOB NOT NULL,
    search_name TEXT NOT NULL,
    is_raw INTEGER NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    sidecars BLOB NOT NULL,  -- their names, with a slash after each
    tags_stamp TEXT NOT NULL,  -- of the sidecar and Picasa's file when they were last read
    photo_id INTEGER REFERENCES photos,
    orientation INTEGER,  -- as in EXIF: what turns the stored pixels upright
    problem TEXT,
    UNIQUE (folder_id, name)
);
CREATE INDEX files_by_photo ON files (photo_id);
CREATE INDEX files_with_problems ON files (id) WHERE problem IS NOT NULL;

-- A photo outlives its files, so that its decisions are there when one comes back.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER,  -- the copy that is shown; NULL while the photo is in no folder
    sort_name TEXT,
    look TEXT NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL,  -- upright
    date INTEGER NOT NULL,
    taken INTEGER,
    camera TEXT,
    duration REAL,
    searched_by TEXT  -- the best engine that has looked for faces
);
CREATE INDEX photos_by_date ON photos (date, id, file_id) WHERE file_id IS NOT NULL;
CREATE INDEX photos_by_name ON photos (sort_name, id, date, file_id) WHERE file_id IS NOT NULL;
CREATE INDEX photos_away ON photos (id) WHERE file_id IS NULL;
CREATE INDEX photos_by_engine ON photos (searched_by);
CREATE INDEX videos ON photos (id) WHERE duration IS NOT NULL;

-- Image data, without its metadata. Copies that other programs tagged differently are separate photos with one key.
CREATE TABLE contents (
    key BLOB NOT NULL,
    orientation INTEGER NOT NULL,
    photo_id INTEGER NOT NULL REFERENCES photos,
    PRIMARY KEY (key, orientation, photo_id)
) WITHOUT ROWID;
CREATE INDEX contents_by_photo ON contents (photo_id);

-- Decisions: the user's work. They change through the journal, or by import.

CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL REFERENCES photos,
    x REAL, y REAL, w REAL, h REAL,  -- NULL for a person without a visible face
    time REAL, start REAL, stop REAL,
    removed INTEGER NOT NULL DEFAULT 0  -- kept, so that it is not detected or imported again
);
CREATE INDEX faces_by_photo ON faces (photo_id, removed);
CREATE INDEX faces_unseen ON faces (id) WHERE removed OR x IS NULL;

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    digest INTEGER NOT NULL,
    birth TEXT,
    hidden INTEGER NOT NULL DEFAULT 0,
    cover INTEGER
);

CREATE TABLE tags (
    face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    person_id INTEGER REFERENCES people,  -- NULL: ignored
    shown REAL,  -- the confidence of the suggestion that was accepted
    imported INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tags_by_person ON tags (person_id);

CREATE TABLE rejections (
    face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people,
    shown REAL,
    PRIMARY KEY (face_id, person_id)
) WITHOUT ROWID;
CREATE INDEX rejections_by_person ON rejections (person_id);

-- Tags that the user has looked at again and stands by.
CREATE TABLE assurances (face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE, person_id INTEGER NOT NULL);

CREATE TABLE conflicts (face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE, theirs TEXT);

CREATE TABLE albums (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, search TEXT NOT NULL);

CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    undone INTEGER NOT NULL DEFAULT 0,
    label TEXT NOT NULL,
    changes TEXT NOT NULL
);

-- What other programs can see. Names are digests, so that an erased person's name is not kept.

CREATE TABLE sidecar_tags (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    slot INTEGER NOT NULL,  -- which of the file's sidecars
    face_id INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    x REAL, y REAL, w REAL, h REAL,
    PRIMARY KEY (file_id, slot, face_id)
) WITHOUT ROWID;

CREATE TABLE seen_names (
    photo_id INTEGER NOT NULL REFERENCES photos,
    digest INTEGER NOT NULL,
    PRIMARY KEY (photo_id, digest)
) WITHOUT ROWID;

-- Derived data: all of it can be rebuilt.

CREATE TABLE descriptors (
    face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
    engine TEXT NOT NULL,
    quality REAL NOT NULL,
    sample BLOB NOT NULL,
    UNIQUE (face_id, engine)
);

CREATE TRIGGER a_moved_box_is_described_again AFTER UPDATE OF x, y, w, h ON faces
WHEN abs(old.x - new.x) > 0.3 * old.w OR abs(old.y - new.y) > 0.3 * old.h OR abs(old.w - new.w) > 0.3 * old.w
    OR EXISTS (SELECT 1 FROM descriptors WHERE face_id = new.id AND quality = 0 AND (old.x, old.w) != (new.x, new.w))
BEGIN
    DELETE FROM descriptors WHERE face_id = new.id;
END;

CREATE TABLE projection (fitted_on INTEGER NOT NULL, content BLOB NOT NULL);
CREATE TABLE projected (face_id INTEGER PRIMARY KEY, vector BLOB NOT NULL);

CREATE TRIGGER a_projected_vector_follows_its_sample AFTER DELETE ON descriptors
BEGIN
    DELETE FROM projected WHERE face_id = old.face_id;
END;

CREATE TABLE guesses (
    face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
    person_id INTEGER NOT NULL,
    confidence REAL NOT NULL,
    sci REAL NOT NULL,
    suggested INTEGER NOT NULL,
    standing INTEGER NOT NULL,  -- 0 while a decision overrules it, so that undo brings it back
    reasons BLOB NOT NULL  -- int64: three next best people, then four tagged faces; -1 for none
);
CREATE INDEX guesses_by_person ON guesses (suggested, person_id) WHERE standing;

CREATE TABLE groups (id INTEGER PRIMARY KEY, faces TEXT NOT NULL);
CREATE TABLE doubts (id INTEGER PRIMARY KEY, face_id INTEGER NOT NULL, person_id INTEGER NOT NULL, likelier INTEGER);
CREATE TABLE lookalikes (of_groups INTEGER NOT NULL, one INTEGER NOT NULL, other INTEGER NOT NULL);
CREATE TABLE curve (precision REAL NOT NULL, recall REAL NOT NULL);
