"""Cascades find the faces; the sample of each is its aligned grey crop."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from phototagger.common.arrays import Pixels
from phototagger.common.box import Box
from phototagger.faces.alignment import aligned_crop
from phototagger.faces.classic import sample
from phototagger.faces.engine import Description, Detection


class ClassicEngine:
    def __init__(self) -> None:
        self._cascade = cv2.CascadeClassifier(str(Path(cv2.data.haarcascades, "haarcascade_frontalface_alt2.xml")))

    def detect(self, image: Pixels, *, quick: bool = False) -> list[Detection]:
        scale = min(1, (320 if quick else 800) / max(image.shape))
        grey = cv2.resize(
            cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        found = self._cascade.detectMultiScale(grey, 1.15, 3, minSize=(24, 24))
        boxes = [Box(*(np.array(each) / np.tile(grey.shape[::-1], 2)).tolist()) for each in found]
        return [self.locate(image, box)._replace(score=0.9) for box in boxes]

    def locate(self, image: Pixels, box: Box) -> Detection:
        eyes = np.array([[0.31, 0.39], [0.69, 0.39]]) * box[2:] + box[:2]
        return Detection(box, eyes.astype(np.float32), 0.0)

    def describe(self, image: Pixels, detections: Sequence[Detection]) -> list[Description]:
        size = np.array(image.shape[1::-1], np.float32)
        crops = [
            aligned_crop(image, d.landmarks[:2] * size, sample.EYES, (sample.WIDTH, sample.HEIGHT)) for d in detections
        ]
        return [
            Description(cv2.cvtColor(c, cv2.COLOR_RGB2GRAY).tobytes(), d.score)
            for c, d in zip(crops, detections, strict=True)
        ]
