"""How a long job reports to, and is paused or cancelled by, whoever started it."""

from typing import Literal, NamedTuple

Stage = Literal["download", "wait", "scan", "photos", "videos", "faces", "export"]


class Progress(NamedTuple):
    stage: Stage
    done: int = 0  # bytes for a download, else files
    total: int = 0  # 0: not known


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it must get past handlers for failures."""


class Control:
    """This one shows nothing and never stops the job."""

    def report(self, progress: Progress) -> None:
        pass

    def checkpoint(self) -> None:
        """Blocks while the job is paused, and raises Cancelled once it is cancelled."""
