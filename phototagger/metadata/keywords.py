"""People's names in the keyword lists, beside the keywords that are already there."""

import html
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from phototagger.common.names import name_key
from phototagger.metadata.packet import Packet
from phototagger.metadata.regions import usable_name
from phototagger.metadata.schemas import PEOPLE

_PARENT = ("People",)
_LOOKALIKES = {"/": "\N{DIVISION SLASH}", "|": "\N{BROKEN BAR}"}  # for a separator inside a name
_ACDSEE_CATEGORIES = "acdsee:categories"  # a tree, as XML inside a text
_JOINED_KEYWORDS = "pdf:Keywords"  # one text, with commas
_ACDSEE_LEAF = re.compile(r'<Category Assigned="1">([^<]*)</Category>')


class _List(NamedTuple):
    field: str
    separator: str | None = None
    kind: str = "rdf:Bag"

    def path(self, keyword: str) -> tuple[str, ...]:
        return tuple(keyword.split(self.separator)) if self.separator else (keyword,)

    def spelled(self, part: str) -> str:
        return part.replace(self.separator, _LOOKALIKES[self.separator]) if self.separator else part

    def keyword(self, path: Sequence[str]) -> str:
        return self.separator.join(map(self.spelled, path)) if self.separator else path[-1]


_WRITTEN = (_List("dc:subject"), _List("lr:hierarchicalSubject", "|"), _List("digiKam:TagsList", "/", "rdf:Seq"))
_ALL = (
    *_WRITTEN,
    _List("MicrosoftPhoto:LastKeywordXMP", "/"),
    _List("MicrosoftPhotoNoSlash:LastKeywordXMP", "/"),
    _List("mediapro:CatalogSets", "|"),
    _List("acdsee:keywords", "|"),
    _List("lr:weightedFlatSubject"),
)
KEYWORD_FIELDS = (*(each.field for each in _ALL), _ACDSEE_CATEGORIES, _JOINED_KEYWORDS)


def add_names(packet: Packet, names: Sequence[str], known: Collection[str]) -> None:
    """Files the names under People. Those `known` to the packet as people stay where the user has filed them."""
    paths = _paths(packet)
    people, known_keys = set(map(name_key, names)), set(map(name_key, known))
    parents = {name_key(path[-1]): path[:-1] for path in paths if len(path) > 1}
    for each in _WRITTEN:
        if names and not packet.has(each.field):  # a list of people alone would hide the other keywords
            others = (each.keyword(path) for path in paths if len(path) > 1 or name_key(path[0]) not in people)
            packet.add_texts(each.field, dict.fromkeys(others), each.kind)
    for each in (*_WRITTEN, _List(PEOPLE)):
        present = set(map(name_key, packet.texts(each.field)))
        leaves = {name_key(each.path(keyword)[-1]) for keyword in packet.texts(each.field)}
        for name in names:
            is_known = name_key(name) in known_keys
            keyword = each.keyword((*(parents.get(name_key(name), _PARENT) if is_known else _PARENT), name))
            if name_key(keyword) not in present and not (is_known and name_key(each.spelled(name)) in leaves):
                present.add(name_key(keyword))
                packet.add_texts(each.field, [keyword], each.kind)


def remove_names(packet: Packet, names: Collection[str], remaining: Collection[str]) -> None:
    """Takes the names out of every list, except in a spelling that is among `remaining`.

    Beside People/Paris, a keyword Places/Paris is not the person. It stays, and so does the flat keyword Paris.
    """
    trees = [path for path in _paths(packet) if len(path) > 1]
    ambiguous = {name_key(path[-1]) for path in trees if path[:-1] == _PARENT}
    ambiguous &= {name_key(path[-1]) for path in trees if path[:1] != _PARENT}
    for each in (*_ALL, _List(_ACDSEE_CATEGORIES), _List(_JOINED_KEYWORDS)):
        _remove_from(packet, each, names, remaining, ambiguous)
    for field in (PEOPLE, "mediapro:People"):
        _remove_from(packet, _List(field), names, remaining, set())


def _remove_from(
    packet: Packet, listing: _List, names: Collection[str], remaining: Collection[str], ambiguous: set[str]
) -> None:
    gone = {name_key(listing.spelled(name)) for name in names}
    kept = {listing.spelled(name) for name in remaining}

    def is_gone(keyword: str) -> bool:
        *parents, leaf = listing.path(keyword)
        is_person = name_key(leaf) not in ambiguous or tuple(parents[:1]) == _PARENT
        return is_person and name_key(leaf) in gone and usable_name(leaf) not in kept

    text = packet.text(listing.field) or ""
    if listing.field == _ACDSEE_CATEGORIES:
        pruned = _ACDSEE_LEAF.sub(lambda leaf: "" if is_gone(html.unescape(leaf[1])) else leaf[0], text)
    elif listing.field == _JOINED_KEYWORDS:
        pruned = ",".join(word for word in text.split(",") if not is_gone(word))
    else:
        packet.remove_texts(listing.field, is_gone)
        return
    if pruned != text:
        packet.set_text(listing.field, pruned.strip())


def _paths(packet: Packet) -> list[tuple[str, ...]]:
    """Every keyword with its parents. Flat lists repeat the parts of the trees, which are not counted again."""
    trees = [each.path(keyword) for each in _ALL if each.separator for keyword in packet.texts(each.field)]
    parts = {name_key(part) for path in trees for part in path}
    flat = [(keyword,) for keyword in packet.texts("dc:subject") if name_key(keyword) not in parts]
    return list(dict.fromkeys(trees + flat))
