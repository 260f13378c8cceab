"""Videos made from the ORL portraits: people come and go while light, scale and pose drift."""

from fractions import Fraction
from typing import NamedTuple

import av
import cv2
import numpy as np

from phototagger.common.box import Box
from phototagger.library.live import Gallery
from tests.support.data import orl_face, scene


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
        self._shot, self._backdrop = None, None

    def at(self, seconds):
        shot = sum(cut <= seconds for cut in self.cuts)
        if shot != self._shot:
            patches = np.random.default_rng([self.seed, shot]).integers(30, 200, (4, 6, 3), np.uint8)
            self._shot, self._backdrop = shot, cv2.resize(patches, self.size, interpolation=cv2.INTER_CUBIC)
        picture = self._backdrop.copy()
        for visit in self._present(seconds):
            self._draw(picture, visit, seconds)
        return cv2.convertScaleAbs(picture, alpha=0.85 + 0.3 * self._wave(0, seconds, 23))

    def pictures(self, rate):
        return (self.at(number / rate) for number in range(round(self.duration * rate)))

    def boxes(self, seconds):
        """Each person on screen, and the box of their portrait."""
        return {visit.person: self._box(visit, seconds + 3.1 * visit.seat) for visit in self._present(seconds)}

    def _present(self, seconds):
        return [visit for visit in self.visits if visit.start <= seconds < visit.end]

    def _wave(self, which, seconds, period):
        return self.drift * np.sin(2 * np.pi * seconds / period + self._phases[which])

    def _box(self, visit, moment):
        tall = 0.5 + 0.15 * self._wave(2, moment, 11)
        wide = tall * 92 / 112 * self.size[1] / self.size[0]
        across, down = 0.28 + 0.44 * visit.seat + 0.04 * self._wave(3, moment, 7), 0.5 + 0.06 * self._wave(4, moment, 5)
        return Box(across - wide / 2, down - tall / 2, wide, tall)

    def _draw(self, picture, visit, seconds):
        moment = seconds + 3.1 * visit.seat
        side_light = 1 + 0.7 * self._wave(1, moment, 17) * np.linspace(-1, 1, 92)
        portrait = (_portrait(visit, seconds) * side_light[:, None]).clip(0, 255).astype(np.uint8)
        box = self._box(visit, moment)
        matrix = cv2.getRotationMatrix2D((46, 56), 8 * self._wave(5, moment, 6), box.height * self.size[1] / 112)
        matrix[:, 2] += np.multiply(box.centre, self.size) - (46, 56)
        cv2.warpAffine(portrait, matrix, self.size, picture, borderMode=cv2.BORDER_TRANSPARENT)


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
        quick = {"preset": "veryfast"} if codec in ("libx264", "libx265") else {}
        stream = container.add_stream(codec, Fraction(rate), options=quick | options)
        encoder = stream.codec_context
        encoder.pix_fmt, encoder.thread_count = "yuvj420p" if codec == "mjpeg" else "yuv420p", 1
        if degrees or mirrored:
            stream.set_display_rotation(degrees, hflip=mirrored)
        for number, picture in enumerate(pictures):
            if not number:
                encoder.height, encoder.width = picture.shape[:2]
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


def gallery_of(engine_name, engine, people, others=()):
    """One tag for each person, named by their number, on a still photo of their first shot."""

    def sample(person):
        pixels = np.asarray(scene([(person, 1)])[0])
        return engine.describe(pixels, [max(engine.detect(pixels), key=lambda face: face.score)])[0].sample

    return Gallery(engine_name, [*map(sample, people)], [*map(str, people)], [*map(sample, others)])


def tally(faces, boxes, friends):
    """For one frame: the names that are right, the names given, and the friends on screen."""
    named = [face for face in faces if face.name]
    right = {face.name for face in named if (box := boxes.get(int(face.name))) and box.marks_same_face(face.box)}
    return np.array([len(right), len(named), len(boxes.keys() & set(friends))])
