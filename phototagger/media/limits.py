"""How large a picture may be. Each limit bounds the memory that one decode takes."""

import stat
from pathlib import Path

from phototagger.common.errors import UserError

MAX_FILE_BYTES = 1_000_000_000
MAX_PIXELS = 250_000_000  # decoded whole, at 4 bytes each
MAX_BASELINE_JPEG_PIXELS = 1_000_000_000  # decoded row by row, at down to an eighth of its width
MAX_VIDEO_PIXELS = 70_000_000  # twice 8K


def check_pixels(size: tuple[int, int], limit: int = MAX_PIXELS) -> None:
    width, height = size
    if width * height > limit:
        raise UserError(f"The picture has {width} x {height} pixels; the limit is {limit // 10**6} megapixels.")


def checked_file_size(path: Path) -> int:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
        raise UserError("This is not an ordinary file.")
    if not status.st_size:
        raise UserError("The file is empty.")
    return status.st_size
