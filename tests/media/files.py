"""One picture, saved in every format."""

import io
import struct
import subprocess

import numpy as np
import pillow_heif
import pillow_jxl
from PIL import Image, TiffImagePlugin

from tests.support.data import scene

FORMATS = "jpg", "png", "webp", "tif", "heic", "avif", "jxl", "gif", "bmp", "mpo"


def picture(size=(320, 240)):
    image = scene([(1, 1)], size)[0]
    image.paste((200, 120, 80), (size[0] * 3 // 4, 0, size[0], size[1] // 4))
    return image


def save(path, image, **options):
    if path.suffix == ".heic":
        pillow_heif.from_pillow(image).save(path, quality=60, enc_params={"preset": "ultrafast"}, **options)
    elif path.suffix == ".jxl":
        assert pillow_jxl.JpegXLImagePlugin  # importing it registers the format
        image.save(path, use_container=True, effort=1, **options)
    elif path.suffix == ".mpo":
        image.save(path, save_all=True, append_images=[image.rotate(180)], **options)
    else:
        image.save(path, **{"speed": 10} | options)
    return path


def save_dng(path, sensor, preview, orientation=1):
    """A DNG as cameras lay it out: a JPEG preview first, and the Bayer mosaic of `sensor` in a sub-directory."""
    light = (np.asarray(sensor) / 255) ** 2.2 * 65535
    mosaic = light[..., 1].astype("<u2")
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    preview.save(jpeg := io.BytesIO(), "JPEG")

    def directory(tags, start, data):
        """Pillow counts the strip's offset from the directory's end."""
        entries = TiffImagePlugin.ImageFileDirectory_v2()
        entries.update(tags | {273: 0, 278: tags[257], 279: len(data)})
        return entries.tobytes(start) + data + b"\0" * (len(data) % 2)

    bayer = {33421: (2, 2), 33422: bytes((0, 1, 1, 2))}
    raw = {254: 0, 256: sensor.width, 257: sensor.height, 258: 16, 259: 1, 262: 32803, 277: 1} | bayer
    first = {254: 1, 256: preview.width, 257: preview.height, 258: (8, 8, 8), 259: 7, 262: 6, 277: 3, 330: 8}
    first |= {271: "Acme", 272: "One", 274: orientation, 50706: bytes((1, 4, 0, 0))}
    body = directory(raw, 8, mosaic.tobytes())
    path.write_bytes(
        b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory(first, 8 + len(body), jpeg.getvalue())
    )
    return path


def exiftool(path, *arguments):
    """Arguments go through standard input, where their encoding is the same on every system."""
    lines = "\n".join(["-q", "-m", "-n", "-overwrite_original", *arguments]).encode()
    subprocess.run(["exiftool", "-@", "-", path], input=lines, check=True)


def difference(pixels, image):
    return np.abs(pixels - np.asarray(image.resize(pixels.shape[1::-1], Image.Resampling.BOX), int)).mean()
