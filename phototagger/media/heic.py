"""HEIC: its embedded thumbnail where that is large enough, else the picture."""

import io
from collections.abc import Callable, Iterable
from functools import cached_property

import av
import numpy as np
import pillow_heif
from PIL import Image
from PIL.ExifTags import Base

from phototagger.common.arrays import Pixels
from phototagger.media.colour import to_srgb
from phototagger.media.decoders import PillowDecoder, reduced_pixels
from phototagger.media.heif_items import HeifItems
from phototagger.media.orientation import valid_orientation
from phototagger.media.yuv import FrameConverter

pillow_heif.options.DECODE_THREADS = 1
pillow_heif.options.DEPTH_IMAGES = pillow_heif.options.AUX_IMAGES = False

_open_heif: Callable[[io.BytesIO], Image.Image] = pillow_heif.HeifImageFile
_MAX_TILE_PIXELS = 2048 * 2048


class Heic(PillowDecoder):
    def _open(self) -> Image.Image:
        self._items = HeifItems(self._data)
        self._codes = self._items.colour_codes()
        self._applied = self._items.orientation() or 1
        return _open_heif(io.BytesIO(self._data))

    def _orientation(self) -> int:
        """HEIF turns by its own boxes, but some early iPhone files have only the EXIF tag."""
        stated_size = self.tags.get(Base.ExifImageWidth), self.tags.get(Base.ExifImageHeight)
        was_turned = stated_size != self._image.size and stated_size[::-1] == self._image.size
        from_exif = None if was_turned else valid_orientation(self._image.info.get("original_orientation"))
        return self._items.orientation() or from_exif or 1

    def parts(self) -> Iterable[memoryview]:
        return self._items.parts()

    def decode(self, side: int) -> tuple[Pixels, int]:
        preview = _open_heif(io.BytesIO(self._data))
        width, height = preview.size
        if preview.draft(None, (side, 1) if width >= height else (1, side)):
            return reduced_pixels(preview, side, self._codes), self._applied
        if self._tiles:
            return self._join_tiles(side), 1
        return super().decode(side)

    @cached_property
    def _tiles(self) -> list[av.VideoFrame]:
        """Phones store a grid of tiles, which FFmpeg decodes twice as fast as libheif. Empty for any other layout."""
        configuration = self._items.grid_configuration()
        if not configuration or self._image.mode != "RGB":
            return []
        codec = av.CodecContext.create("hevc", "r")
        codec.extradata, codec.thread_count = configuration, 1
        codec.options = {"max_pixels": str(_MAX_TILE_PIXELS)}
        parts = self._items.parts()
        try:
            tiles = [tile for part in parts for tile in codec.decode(av.Packet(bytes(part)))] + codec.decode(None)
        except av.FFmpegError:
            return []
        return tiles if len(tiles) == len(parts) else []

    def _join_tiles(self, side: int) -> Pixels:
        width, height, _ = self.frame
        tile_width, tile_height = self._tiles[0].width, self._tiles[0].height
        factor = 1
        while max(width, height) >= 2 * factor * side and tile_width % (2 * factor) == tile_height % (2 * factor) == 0:
            factor *= 2
        converter, coding = FrameConverter(), self._items.yuv_coding()
        small = []
        for tile in self._tiles:
            if coding:
                tile.colorspace, tile.color_range = coding
            small.append(converter.rgb(tile, (tile_width // factor, tile_height // factor)))
        columns = -(-width // tile_width)
        grid = np.vstack([np.hstack(small[at : at + columns]) for at in range(0, len(small), columns)])
        pixels = np.ascontiguousarray(grid[: max(height // factor, 1), : max(width // factor, 1)])
        return to_srgb(pixels, self._image.info.get("icc_profile"), self._codes)
