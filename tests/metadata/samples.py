"""Boxes, and the schemas that ExifTool does not write."""

import numpy as np
from PIL import Image, ImageOps

from phototagger.common.box import Box
from phototagger.common.picture import Embedded, Frame
from phototagger.metadata.reading import read_tags
from phototagger.metadata.writing import merged

FRAME = Frame(640, 480)
LEFT, MIDDLE, RIGHT = Box(0.1, 0.2, 0.15, 0.25), Box(0.4, 0.3, 0.1, 0.2), Box(0.7, 0.1, 0.2, 0.3)


def rounded(regions):
    return [(name, box and Box(*(round(value, 4) for value in box))) for name, box in regions]


def regions_in(xmp, frame=FRAME):
    return rounded(read_tags(xmp, frame).regions)


def merge(existing, tags, retired=(), embedded=Embedded(), frame=FRAME):  # noqa: B008
    return merged(existing, embedded, frame, tags, lambda region: region.name in retired)


def turned_by_pillow(stored, orientation):
    """Where a box of the stored pixels is once Pillow has turned them upright."""
    image = Image.new("L", (200, 100))
    image.paste(255, [round(v) for v in (stored.left * 200, stored.top * 100, stored.right * 200, stored.bottom * 100)])
    image.getexif()[0x0112] = orientation
    upright = ImageOps.exif_transpose(image)
    left, top, right, bottom = np.divide(upright.getbbox(), upright.size * 2).tolist()
    return rounded([(None, Box(left, top, right - left, bottom - top))])[0][1]


def packet(properties):
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:a="http://ns.adobe.com/xmp/sType/Area#"
        xmlns:acd="http://ns.acdsee.com/regions/" xmlns:aa="http://ns.acdsee.com/sType/Area#"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><r:Description r:about="" dc:format="image/jpeg"/>
        <r:Description r:about="">{properties}</r:Description></r:RDF></x:xmpmeta>""".encode()


def acdsee(faces):
    items = "".join(
        f"""<r:li><r:Description acd:Type="Face" acd:Name="{name}" acd:NameAssignType="{assigned}">
        <acd:ALGArea aa:x="0.5" aa:y="0.9" aa:w="0.1" aa:h="0.1"/>
        <acd:DLYArea aa:x="{box.centre[0]}" aa:y="{box.centre[1]}" aa:w="{box.width}" aa:h="{box.height}"/>
        </r:Description></r:li>"""
        for name, box, assigned in faces
    )
    listing = f"<acd:RegionList><r:Bag>{items}</r:Bag></acd:RegionList>"
    return packet(f'<acd:Regions r:parseType="Resource">{listing}</acd:Regions>')


def iptc(names, box, unit="relative"):
    boundary = dict(zip(("RbX", "RbY", "RbW", "RbH"), box, strict=True), RbShape="rectangle", RbUnit=unit)
    return {"RegionBoundary": boundary, "RId": "region"} | ({"PersonInImage": names} if names else {})
