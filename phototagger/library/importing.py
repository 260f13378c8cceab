"""Merging other programs' tags with the decisions made here.

A sidecar is compared with what it held last time, so a change on one side is taken and a change on both is a conflict.
Embedded and Picasa tags are never written by this app, so from them a name counts only the first time it is seen.
"""

from phototagger.catalog.codec import digest
from phototagger.catalog.exchange import BOX_TOLERANCE, UNCOVERED, Held, Mark
from phototagger.common.box import Box, pair_boxes
from phototagger.library.findings import Sources
from phototagger.library.library import Library
from phototagger.metadata.regions import FaceTags, Region


def take_in(library: Library, file_id: int, photo_id: int, sources: Sources, *, known: bool, tracked: bool) -> None:
    """`known`: this file held this photo before. `tracked`: with these same sidecars."""
    if not (sources.sidecars or sources.others):
        return
    merge = _Merge(library, photo_id, known)
    for slot, tags in enumerate(sources.sidecars):
        if tags is not None:
            base = library.exchange.marks(file_id, slot) if tracked else None
            library.exchange.set_marks(file_id, slot, merge.take(tags, base))
    outranked = any(tags and tags.listed for tags in sources.sidecars)
    showing: dict[int, Mark] = {}
    if known or not outranked:
        for tags in sources.others:
            showing = merge.take(tags, None, is_sidecar=False) | showing
    library.exchange.set_marks(file_id, UNCOVERED, {} if outranked else showing)
    everything = filter(None, (*sources.sidecars, *sources.others))
    library.exchange.see(photo_id, (digest(name) for tags in everything for name, _ in tags.regions if name))
    library.guesses.settle(merge.changed)


def _near(one: Box | None, other: Box | None) -> bool:
    return bool(one and other and sum(abs(a - b) for a, b in zip(one, other, strict=True)) <= BOX_TOLERANCE)


class _Merge:
    def __init__(self, library: Library, photo_id: int, known: bool) -> None:
        self._library, self._exchange, self._photo_id, self._known = library, library.exchange, photo_id, known
        self._seen = library.exchange.seen(photo_id)
        self.changed: set[int] = set()

    def take(self, tags: FaceTags, base: dict[int, Mark] | None, *, is_sidecar: bool = True) -> dict[int, Mark]:
        """Returns the names that the source holds, by face."""
        held = self._exchange.held(self._photo_id)
        marks: dict[int, Mark] = {}
        unnamed: set[int] = set()
        for region, faces in self._paired(tags.regions, held, base or {}):
            name, box = region
            is_old_news = base is None and (digest(name) in self._seen if name else self._known and not is_sidecar)
            if not faces and not is_old_news:
                faces = [
                    Held(self._library.contents.add_face(self._photo_id, box), box, False, None, None, False, False)
                ]
            for face in faces:
                if name is None:
                    unnamed.add(face.id)
                    continue
                marks[face.id] = Mark(digest(name), box)
                if not is_old_news:
                    self._take_name(face, name, box, None if base is None else base.get(face.id), is_sidecar)
            if name and not faces:  # its face is gone here; noted all the same, so that the next export takes it out
                marks[-len(marks) - 1] = Mark(digest(name), box)

        for face in held:
            if base and face.id in base and face.id not in marks and face.digest == base[face.id].digest:
                # A program that drops what it does not understand must not take names with it.
                if face.id in unnamed or (face.imported and tags.listed):
                    self._adopt(face, None, None)
                else:
                    self._exchange.dispute(face.id, None)
        return marks

    def _take_name(self, face: Held, name: str, box: Box | None, before: Mark | None, is_sidecar: bool) -> None:
        if face.person_id and face.person_id == self._library.people.id_of(name):
            if box and before and _near(before.box, face.box) and not _near(box, face.box):
                self._library.contents.move_face(face.id, box)
            return
        if before and before.digest == digest(name):
            return
        if face.id in self.changed and not is_sidecar:
            return  # a source of higher rank has just named it
        is_correction = face.imported and self._known and before is None and face.id not in self.changed
        untouched = is_correction or face.digest == (before and before.digest)
        if untouched and not face.dismissed and not self._exchange.was_rejected(face.id, name):
            self._adopt(face, name, box)
        else:
            self._exchange.dispute(face.id, name)

    def _adopt(self, face: Held, name: str | None, box: Box | None) -> None:
        self._exchange.adopt(face.id, name)
        self.changed.add(face.id)
        if box:
            self._library.contents.move_face(face.id, box)

    def _paired(
        self, regions: tuple[Region, ...], held: list[Held], base: dict[int, Mark]
    ) -> list[tuple[Region, list[Held]]]:
        """Each region's faces: the one under its box or, for a name without a box, those that have or had the name."""
        # A box that was moved or removed here is still where it was in the sidecar.
        unmoved = {
            at: face_id
            for at, region in enumerate(regions)
            for face_id, mark in base.items()
            if _near(region.box, mark.box)
        }
        by_id = {face.id: face for face in held}
        rest = {at: box for at, (_, box) in enumerate(regions) if box and at not in unmoved}
        free = [(f, f.box) for f in held if f.box and not f.in_video and f.id not in unmoved.values()]
        pairs = pair_boxes(list(rest.values()), [box for _, box in free])
        under = {at: [free[pairs[i]][0]] for i, at in enumerate(rest) if i in pairs}
        for at, face_id in unmoved.items():
            if face_id not in by_id and digest(regions[at].name or "") != base[face_id].digest:
                continue
            under[at] = [by_id.get(face_id) or Held(face_id, None, False, None, None, False, True)]

        paired = []
        for at, region in enumerate(regions):
            faces = under.get(at, [])
            if region.name and not region.box:
                person_id, named = self._library.people.id_of(region.name), digest(region.name)
                faces = [
                    by_id.get(face_id) or Held(face_id, None, False, None, None, False, True)
                    for face_id, mark in base.items()
                    if mark.digest == named
                ] or [face for face in held if person_id and face.person_id == person_id]
            paired.append((region, faces))
        return paired
