"""A large library: real but tiny files, and descriptors that cluster as real ones do.

For 200,000 photos it has 300,000 faces, 1,000 people and 50,000 tags. A few people have most of the faces, relatives
look alike, everyone drifts with age, and a third of the faces are strangers', some of whom recur.
"""

import pickle
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np

from phototagger.catalog.contents import Content
from phototagger.common.box import Box
from phototagger.common.places import Places
from phototagger.library import scanning
from phototagger.library.control import Control
from phototagger.library.library import Library, Options
from phototagger.media.photo import PhotoFile
from phototagger.media.thumbnails import face_thumbnail, photo_thumbnail
from tests.support.data import models_folder, scene


def descriptors(count, people, random):
    """Unit vectors, and each one's person: 0 to people - 1 for friends, and above for strangers."""
    popularity = 1 / (np.arange(people) + 10)
    friends = random.choice(people, count, p=popularity / popularity.sum())
    person = np.where(random.random(count) < 2 / 3, friends, people + random.integers(count // 8, size=count))
    spectrum = np.float32(0.985) ** np.arange(128, dtype=np.float32)

    def directions(many):
        vectors = random.standard_normal((many, 128), np.float32) * spectrum
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    everyone = person.max() + 1
    centres = 0.87 * directions(everyone) + 0.5 * directions(everyone)[np.arange(everyone) // 5]
    age = random.uniform(-0.6, 0.6, (count, 1)).astype(np.float32)
    vectors = centres[person] + age * directions(everyone)[person] + 0.8 * directions(count)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), person


def build(folder, photos):
    """Made once; a finished one in `folder` is used as it is. Run `suggest` on it for suggestions and groups."""
    folder = Path(folder).resolve()
    options = Options(Places.of(folder / "catalog"), "neural", models_folder())
    if (folder / "truth.pickle").exists():
        return options
    random, people = np.random.default_rng(0), max(photos // 200, 5)
    for number in range(photos):
        path = folder / f"photos/{2005 + number * 20 // photos}/{number // 200:04}/IMG_{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), random.integers(256, size=(12, 16, 3), dtype=np.uint8))
    vectors, person = descriptors(photos * 3 // 2, people, random)
    with Library(options) as library:
        library.roots.add(folder / "photos")
        library.settings.change(engine_in_use="neural")
        _fill(library, vectors, np.bincount(random.integers(photos, size=len(vectors)), minlength=photos))
        tagged = random.choice(np.flatnonzero(person < people), photos // 4, replace=False)
        library.tagging.name({int(row) + 1: f"Person {person[row]}" for row in tagged})
    (folder / "truth.pickle").write_bytes(pickle.dumps(person))
    return options


def _fill(library, vectors, faces_in_each):
    scenes = [scene([(person, 1), (person % 40 + 1, 2)]) for person in range(1, 41)]
    small = [
        (photo_thumbnail(np.asarray(image)), face_thumbnail(np.asarray(image), boxes[0])) for image, boxes in scenes
    ]
    plan, cache = scanning.scan(library, Control()), library.thumbnails
    tasks = sorted(plan.tasks, key=lambda task: task.item.listing.name)
    for start in range(0, len(tasks), 2000):
        thumbnails = []
        with library.transaction():
            for number, task in enumerate(tasks[start : start + 2000], start):
                file, taken = PhotoFile(task.path), datetime(2005, 1, 1) + timedelta(days=7300 * number / len(tasks))
                content = Content(file.content_key, file.frame, taken, None, None)
                photo = library.contents.add_photo(content, taken)
                library.contents.mark_searched(photo, "neural")
                library.files.put(task.folder_id, task.item.listing, photo, file.frame, None)
                thumbnails.append((cache.photo_key(photo, content.look), small[number % 40][0]))
                for place in range(faces_in_each[number]):
                    face = library.contents.add_face(photo, box := Box(0.02 + place * 0.08, 0.3, 0.07, 0.1))
                    library.descriptors.put(face, "neural", 1, vectors[face - 1].astype(np.float16).tobytes())
                    thumbnails.append((cache.face_key(face, content.look, box), small[face % 40][1]))
        cache.put(thumbnails)
    scanning.finish(library, plan)
