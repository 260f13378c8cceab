"""FFmpeg's frames as arrays."""

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from phototagger.common.arrays import Pixels


class FrameConverter:
    """Scales and converts in one pass, and keeps FFmpeg's tables from one frame to the next."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def rgb(self, frame: av.VideoFrame, size: tuple[int, int]) -> Pixels:
        converted = self._reformatter.reformat(
            frame, *size, "rgb24", interpolation=Interpolation.AREA, src_color_range=frame.color_range, threads=1
        )
        return np.ascontiguousarray(converted.to_ndarray(), np.uint8)
