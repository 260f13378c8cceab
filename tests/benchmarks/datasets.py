"""Public evaluation sets, a subfolder a person, as the product's engines describe them."""

from pathlib import Path

import cv2
import numpy as np

from phototagger.faces.engines import load_engine
from tests.support.data import models_folder

BORDER = {"lfw": 0, "fiw": 64, "fgnet": 32}  # tight crops get a border, as a face in a photo has


def photos(data_folder, set_name):
    """(file name, person, JPEG) in one fixed shuffled order."""
    sources = np.random.default_rng(0).permutation(sorted(Path(data_folder, set_name).glob("*/*")))
    for number, source in enumerate(sources):
        image = cv2.copyMakeBorder(
            cv2.imread(str(source)), *[BORDER[set_name]] * 4, cv2.BORDER_CONSTANT, value=[96] * 3
        )
        yield f"{number:05}.jpg", source.parent.name, cv2.imencode(".jpg", image)[1]


def described(data_folder, set_name, engine, cache_folder):
    """For each face: vectors, quality, photo, the photo's person, and central (the face that the set names)."""
    cache = Path(cache_folder, f"{engine}-{set_name}.npz")
    if not cache.exists():
        finder, rows = load_engine(engine, models_folder()), []
        for name, person, jpeg in photos(data_folder, set_name):
            image = cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)
            found = finder.detect(image)
            over_centre = [d for d in found if d.box.left < 0.5 < d.box.right and d.box.top < 0.5 < d.box.bottom]
            central = max(over_centre, key=lambda d: d.box.width, default=None)
            for detection, description in zip(found, finder.describe(image, found), strict=True):
                rows.append((*description, name, person, detection is central))
        samples, quality, photo, person, central = zip(*rows, strict=True)
        if engine == "classic":
            from phototagger.faces.classic.projection import Projection

            vectors = Projection.fit(samples[:4000]).project(samples)
        else:
            vectors = np.stack([np.frombuffer(sample, np.float16) for sample in samples]).astype(np.float32)
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, vectors=vectors, quality=np.float32(quality), photo=photo, person=person, central=central)
    return dict(np.load(cache))
