"""An XMP packet as properties, structures and lists, edited in place so that other programs' nodes stay as they are."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator

from lxml import etree
from lxml.etree import _Element as Element

from phototagger.common.errors import UserError

# Exiv2, and so digiKam and darktable, go by these customary prefixes.
NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MicrosoftPhotoNoSlash": "http://ns.microsoft.com/photo/1.0",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "acdsee-rs": "http://ns.acdsee.com/regions/",
    "acdsee-stArea": "http://ns.acdsee.com/sType/Area#",
    "phototagger": "urn:phototagger:xmp/1.0/",
}
_FIELD_PREFIXES = {"mwg-rs": ("stArea", "stDim"), "MP": ("MPRI", "MPReg", "phototagger")}
_SYNTAX = (f"{{{NAMESPACES['rdf']}}}", "{http://www.w3.org/XML/1998/namespace}")
_PADDING = b"\0 \t\r\n"
_BLANK = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    '<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="Photo Tagger"/><?xpacket end="w"?>'
).encode()


@functools.cache
def qualified(name: str) -> str:
    """lxml's form of a name such as dc:subject."""
    prefix, local = name.split(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def is_blank(content: bytes) -> bool:
    """Empty or zero-filled, as a crash of another program leaves a file. There is nothing in it to lose."""
    return not content.strip(_PADDING)


def parse_xml(content: bytes, kind: str) -> Element:
    """The root of a document, read without entities or network. `kind` names it in errors."""
    if b"\0" not in content[:4]:  # not UTF-16, where zeros are part of the text
        content = content.strip(_PADDING)
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise UserError(f"The {kind} is damaged: {' '.join(str(error.msg).split())}.") from error
    if root.getroottree().docinfo.doctype:
        raise UserError(f"The {kind} has a DOCTYPE, which it must not have.")
    return root


class Struct:
    """Named fields, in any of RDF's spellings: attributes, child elements or a nested rdf:Description."""

    def __init__(self, element: Element) -> None:
        self.element = element

    def has(self, name: str) -> bool:
        return self._attribute(name) is not None or self._child(name) is not None

    def text(self, name: str) -> str | None:
        return next(iter(self.texts(name)), None)

    def texts(self, name: str) -> list[str]:
        """The items of a list, or the one value of a simple field."""
        values = [holder.get(qualified(name)) for holder in self._holders()]
        for child in self._children(name):
            values += [item.text for item in _items(child) or [child]]
        return [value for value in values if value and value.strip()]

    def struct(self, name: str) -> "Struct | None":
        child = self._child(name)
        return None if child is None else Struct(child)

    def structs(self, name: str) -> list["Struct"]:
        return [Struct(item) for child in self._children(name) for item in _items(child)]

    def set_text(self, name: str, value: str) -> None:
        if (holder := self._attribute(name)) is not None:
            holder.set(qualified(name), value)
        else:
            child = self._field(name)
            del child[:]
            child.text = value

    def set_default_language_text(self, name: str, value: str) -> None:
        self.discard(name)
        item = _append(self.ensure_list(name, "rdf:Alt"), "rdf:li")
        item.set(f"{_SYNTAX[1]}lang", "x-default")
        item.text = value

    def ensure_struct(self, name: str) -> "Struct":
        return Struct(self._field(name))

    def ensure_list(self, name: str, kind: str = "rdf:Bag") -> Element:
        if (child := self._child(name)) is not None and (container := _container(child)) is not None:
            return container
        lone_value = self.text(name)
        child = self._field(name)
        child.clear(keep_tail=True)
        container = _append(child, kind)
        if lone_value:
            _append(container, "rdf:li").text = lone_value
        return container

    def add_texts(self, name: str, values: Iterable[str], kind: str = "rdf:Bag") -> None:
        for value in values:
            _append(self.ensure_list(name, kind), "rdf:li").text = value

    def add_struct(self, name: str) -> "Struct":
        return Struct(_append(self.ensure_list(name), "rdf:li"))

    def remove_texts(self, name: str, unwanted: Callable[[str], bool]) -> None:
        """The list stays, even empty: without it, readers would fall back on the photo's own."""
        if any(map(unwanted, self.texts(name))):
            self.ensure_list(name)
            for item in self.structs(name):
                if unwanted(item.element.text or ""):
                    item.remove()

    def move_to_end(self, name: str, is_last: Callable[["Struct"], bool]) -> None:
        """Reorders a list of structures, keeping the order within both parts."""
        items = self.structs(name)
        ordered = sorted(items, key=is_last)
        if ordered != items:
            container = self.ensure_list(name)
            for item, spacing in zip(ordered, [item.element.tail for item in items], strict=True):
                container.append(item.element)
                item.element.tail = spacing

    def discard(self, name: str) -> None:
        self.discard_qualified(qualified(name))

    def discard_qualified(self, tag: str) -> None:
        for holder in self._holders():
            holder.attrib.pop(tag, "")
            for child in holder.findall(tag):
                Struct(child).remove()

    def remove(self) -> None:
        """Takes this structure out of its list or parent."""
        parent, previous = self.element.getparent(), self.element.getprevious()
        if parent is None:
            return
        if previous is None:
            parent.text = self.element.tail
        else:
            previous.tail = self.element.tail
        parent.remove(self.element)
        if not len(parent):
            parent.text = None  # ExifTool would read the blanks in an empty list as an item

    def _holders(self) -> list[Element]:
        return self.element.findall(qualified("rdf:Description")) or [self.element]

    def _attribute(self, name: str) -> Element | None:
        return next((holder for holder in self._holders() if qualified(name) in holder.attrib), None)

    def _children(self, name: str) -> Iterator[Element]:
        return (child for holder in self._holders() for child in holder.iterchildren(qualified(name)))

    def _child(self, name: str) -> Element | None:
        return next(self._children(name), None)

    def _field(self, name: str) -> Element:
        """The field as a child element, added if need be."""
        if (child := self._child(name)) is not None:
            return child
        self.discard(name)
        holder = self._holders()[0]
        if holder.tag != qualified("rdf:Description") and qualified("rdf:parseType") not in holder.attrib:
            # RDF allows fields as attributes or as children here, but not both.
            for tag in _field_attributes(holder):
                etree.SubElement(holder, tag).text = holder.attrib.pop(tag)
            holder.set(qualified("rdf:parseType"), "Resource")
        return _append(holder, name)


class Packet(Struct):
    """The top-level properties of all of a packet's rdf:Descriptions. No content gives a blank packet."""

    def __init__(self, content: bytes | None = None) -> None:
        content = content if content and not is_blank(content) else _BLANK
        self._declared = b"<?xml " in content[:16]
        self._root = parse_xml(content, "XMP")
        rdf = next(self._root.iter(qualified("rdf:RDF")), None)
        if rdf is None:
            if self._root.tag != qualified("x:xmpmeta") or len(self._root):
                raise UserError("The file is XML but not XMP: it has no rdf:RDF element.")
            rdf = _append(self._root, "rdf:RDF")
        if rdf.find(qualified("rdf:Description")) is None:
            _append(rdf, "rdf:Description").set(qualified("rdf:about"), "")
        super().__init__(rdf)

    @classmethod
    def or_blank(cls, content: bytes | None) -> "Packet":
        """For a photo's own XMP: damage there must not keep its tags from being saved elsewhere."""
        try:
            return cls(content)
        except UserError:
            return cls()

    def unify_prefixes(self) -> None:
        """Windows gives one namespace several prefixes, and Exiv2 then refuses the whole packet."""
        prefixes: dict[str, dict[str, None]] = {}
        for element in self._root.iter(etree.Element):
            for prefix, uri in element.nsmap.items():
                if prefix:
                    prefixes.setdefault(uri, {})[prefix] = None
        if first := {next(iter(several)): uri for uri, several in prefixes.items() if len(several) > 1}:
            etree.cleanup_namespaces(self._root, top_nsmap=first)

    def sizes(self) -> dict[str, int]:
        """Each property's qualified name, and about how many bytes it takes."""
        sizes: dict[str, int] = {}
        for holder in self._holders():
            sizes |= {tag: len(holder.attrib[tag].encode()) for tag in _field_attributes(holder)}
            for child in holder.iterchildren(etree.Element):
                sizes[str(child.tag)] = len(etree.tostring(child, encoding="utf-8"))
        return sizes

    def copy_from(self, other: "Packet", tags: Iterable[str]) -> None:
        """Takes over these properties, by qualified name, in place of its own."""
        wanted = set(tags)
        for tag in wanted:
            self.discard_qualified(tag)
        about = self._holders()[0].get(qualified("rdf:about"), "")
        for holder in other._holders():
            attributes = {tag: holder.attrib[tag] for tag in _field_attributes(holder) if tag in wanted}
            children = [child for child in holder if child.tag in wanted]
            if attributes or children:
                # Simple values stay attributes: phones look for a motion photo's offsets in that form.
                description = etree.SubElement(self.element, holder.tag, attributes, holder.nsmap)
                description.set(qualified("rdf:about"), about)
                description.extend(map(copy.deepcopy, children))

    def body(self) -> bytes:
        """The XML without its xpacket wrapper."""
        return etree.tostring(self._root, encoding="utf-8", with_tail=False)

    def to_bytes(self) -> bytes:
        before = [etree.tostring(node, encoding="utf-8") for node in self._root.itersiblings(preceding=True)]
        after = [etree.tostring(node, encoding="utf-8") for node in self._root.itersiblings()]
        declaration = [b'<?xml version="1.0" encoding="UTF-8"?>'] if self._declared else []
        return b"\n".join([*declaration, *reversed(before), self.body(), *after, b""])

    def to_embedded_bytes(self) -> bytes:
        """As inside an image: always wrapped, and without an XML declaration."""
        wrapper = Packet()
        wrapper._root.replace(wrapper.element, copy.deepcopy(self.element))
        wrapper.unify_prefixes()
        return wrapper.to_bytes().rstrip()


def _field_attributes(holder: Element) -> list[str]:
    return [tag for tag in holder.attrib if tag.startswith("{") and not tag.startswith(_SYNTAX)]


def _container(field: Element) -> Element | None:
    return next(field.iterchildren(*map(qualified, ("rdf:Bag", "rdf:Seq", "rdf:Alt"))), None)


def _items(field: Element) -> list[Element]:
    container = _container(field)
    return [] if container is None else container.findall(qualified("rdf:li"))


def _append(parent: Element, name: str) -> Element:
    """A new last child on a line of its own."""
    prefix = name.partition(":")[0]
    prefixes = (prefix, *_FIELD_PREFIXES.get(prefix, ()))
    child = etree.SubElement(parent, qualified(name), nsmap={each: NAMESPACES[each] for each in prefixes})
    child.tail = "\n" + " " * sum(1 for _ in parent.iterancestors())
    if (previous := child.getprevious()) is None:
        parent.text = child.tail + " "
    else:
        previous.tail = child.tail + " "
    return child
