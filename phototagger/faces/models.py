"""The two published model files: checking a folder for them, and the only download that the app ever makes."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from phototagger.common.errors import UserError, describe

TIMEOUT_SECONDS = 10


class Model(NamedTuple):
    repository: str
    revision: str
    file: str
    size: int
    sha256: str


DETECTOR = Model(
    "opencv/face_detection_yunet",
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    "face_detection_yunet_2023mar_int8bq.onnx",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
EMBEDDER = Model(
    "opencv/face_recognition_sface",
    "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MODELS = (DETECTOR, EMBEDDER)


def problem_with(folder: Path) -> str | None:
    """Why `folder` cannot serve as the models folder."""
    for model in MODELS:
        path = folder / model.file
        if not path.is_file():
            return f"{folder} has no {model.file}"
        if hashlib.sha256(path.read_bytes()).hexdigest() != model.sha256:
            return f"{path} is not the published file (its checksum differs)"
    return None


def download(folder: Path, progress: Callable[[int, int], None]) -> None:
    """A file takes its name only once it is whole and checked. HF_ENDPOINT names a mirror, as for the hub's client."""
    import pooch
    import requests

    pooch.get_logger().setLevel("ERROR")
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    meter = _Meter(progress)
    for model in MODELS:
        url = f"{hub}/{model.repository}/resolve/{model.revision}/{model.file}"
        downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
        try:
            pooch.retrieve(url, f"sha256:{model.sha256}", model.file, folder, downloader=downloader)
        except requests.HTTPError as error:
            raise UserError(f"{hub} answered {str(error).partition(' for url')[0]}") from error
        except requests.RequestException as error:
            raise UserError(f"{hub} could not be reached") from error
        except ValueError as error:
            raise UserError(f"{model.file} arrived with the wrong checksum") from error
        except OSError as error:
            raise UserError(describe(error)) from error
        meter.finished += model.size


class _Meter:
    """The progress bar that pooch expects, counting over both files."""

    def __init__(self, progress: Callable[[int, int], None]) -> None:
        self._progress, self._received = progress, 0
        self.finished = self.total = 0

    def update(self, count: int) -> None:
        self._received += count
        whole = sum(model.size for model in MODELS)
        self._progress(min(self.finished + self._received, whole), whole)

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        self.reset()
