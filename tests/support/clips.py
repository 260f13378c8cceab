"""Videos made from the ORL portraits: people come and go while light, scale and pose drift."""

from fractions import Fraction
from typing import NamedTuple

import av
import cv2
import numpy as np

from phototagger.common.box import Box
from tests.support.data import orl_face


class Visit(NamedTuple):
    """One person's time on screen. They go through `shots` in turn, each melting into the next."""

    person: int
    start: float
    end: float
    seat: int = 0  # 0 is on the left, 1 on the right
    shots: tuple[int, ...] = (1,)


class Stage:
    def __init__(self, visits, size=(640, 360), cuts=(), drift=1.0, seed=0):
        """The backdrop changes at each time in `cuts`. `drift` scales the changes of light, size and tilt."""
        self.visits, self.size, self.cuts, self.drift, self.seed = visits, size, cuts, drift, seed
        self.duration = max(visit.end for visit in visits)
        self._phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, 6)
        self._scene, self._backdrop = None, None

    def at(self, seconds):
        """The picture, and the box of each person's portrait in it."""
        scene = sum(cut <= seconds for cut in self.cuts)
        if scene != self._scene:
            patches = np.random.default_rng([self.seed, scene]).integers(30, 200, (4, 6, 3), np.uint8)
            self._scene, self._backdrop = scene, cv2.resize(patches, self.size, interpolation=cv2.INTER_CUBIC)
        picture = self._backdrop.copy()
        present = [visit for visit in self.visits if visit.start <= seconds < visit.end]
        boxes = {visit.person: self._draw(picture, visit, seconds) for visit in present}
        return cv2.convertScaleAbs(picture, alpha=0.85 + 0.3 * self._wave(0, seconds, 23)), boxes

    def pictures(self, rate):
        return (self.at(number / rate)[0] for number in range(round(self.duration * rate)))

    def _wave(self, which, seconds, period):
        return self.drift * np.sin(2 * np.pi * seconds / period + self._phases[which])

    def _draw(self, picture, visit, seconds):
        width, height = self.size
        moment = seconds + 3.1 * visit.seat
        portrait = _portrait(visit, seconds) * (1 + 0.7 * self._wave(1, moment, 17) * np.linspace(-1, 1, 92))[:, None]
        tall = height * (0.5 + 0.15 * self._wave(2, moment, 11))
        centre = (
            width * (0.28 + 0.44 * visit.seat + 0.04 * self._wave(3, moment, 7)),
            height * (0.5 + 0.06 * self._wave(4, moment, 5)),
        )
        side = round(tall * 1.1)
        matrix = cv2.getRotationMatrix2D((46, 56), 8 * self._wave(5, moment, 6), tall / 112)
        matrix[:, 2] += (side / 2 - 46, side / 2 - 56)
        left, top = round(centre[0] - side / 2), round(centre[1] - side / 2)
        window = picture[top : top + side, left : left + side]
        portrait = portrait.clip(0, 255).astype(np.uint8)
        window[:] = cv2.warpAffine(
            portrait, matrix, window.shape[1::-1], window.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )
        wide = tall * 92 / 112
        return Box((centre[0] - wide / 2) / width, (centre[1] - tall / 2) / height, wide / width, tall / height)


def _portrait(visit, seconds):
    """Holds each shot, then morphs along the optical flow to the next, as a head turns."""
    place, part = divmod((seconds - visit.start) / (visit.end - visit.start) * len(visit.shots), 1)
    shots = visit.shots[int(place)], visit.shots[min(int(place) + 1, len(visit.shots) - 1)]
    one, other = (np.asarray(orl_face(visit.person, shot)) for shot in shots)
    blend = max(2 * part - 1, 0)
    if not blend or shots[0] == shots[1]:
        return one
    greys = [np.ascontiguousarray(each[..., 0]) for each in (one, other)]
    flow = cv2.calcOpticalFlowFarneback(*greys, None, 0.5, 3, 21, 3, 5, 1.1, 0)
    grid = np.dstack(np.meshgrid(np.arange(92), np.arange(112)))
    moved = [
        cv2.remap(
            each, (grid + share * flow).astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        for each, share in ((one, -blend), (other, 1 - blend))
    ]
    return (1 - blend) * moved[0] + blend * moved[1]


def encode(path, pictures, rate=10, codec="libx264", degrees=0, mirrored=False, metadata=None, flags=None, **options):
    """A player is to turn the stored pictures anticlockwise by `degrees`, and then mirror them if asked."""
    with av.open(str(path), "w", container_options={"movflags": flags} if flags else {}) as container:
        container.metadata.update(metadata or {})
        stream = container.add_stream(codec, Fraction(rate), options={"preset": "veryfast", **options})
        stream.pix_fmt, stream.thread_count = "yuvj420p" if codec == "mjpeg" else "yuv420p", 1
        if degrees or mirrored:
            stream.set_display_rotation(degrees, hflip=mirrored)
        for number, picture in enumerate(pictures):
            if not number:
                stream.height, stream.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")))
        container.mux(stream.encode())
    return path


def comings_and_goings(people, rounds, seconds=4.0, seed=0):
    """Two seats, taken in turn by everyone once a round, each time in three of their shots 2 to 10.

    Half the visits follow straight on the last one in that seat, with nothing but the face to show the change.
    """
    random, visits, free_at = np.random.default_rng(seed), [], [0.0, seconds / 2]
    for _ in range(rounds):
        for person in random.permutation(people).tolist():
            seat = int(np.argmin(free_at))
            start = max([free_at[seat] + random.choice([0, 0.8])] + [v.end for v in visits if v.person == person])
            shots = tuple(random.choice(range(2, 11), 3, replace=False).tolist())
            visits.append(Visit(person, start, start + seconds, seat, shots))
            free_at[seat] = start + seconds
    return visits
