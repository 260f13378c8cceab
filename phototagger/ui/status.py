"""The strip at the bottom: the last thing done, what is going on, and what waits for export."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from phototagger.library.control import Progress
from phototagger.library.exporting import ExportReport
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.exporting import ExportDialog
from phototagger.ui.look.controls import Button, Line, frame, row
from phototagger.ui.text import dotted, tr, trn

_MESSAGE_MS = 12_000
_PACE_SAMPLES = 300


def time_left(samples: deque[tuple[float, int]], total: int) -> str | None:
    """From the recent pace: (clock, files done)."""
    (first_time, first_done), (last_time, last_done) = samples[0], samples[-1]
    if last_time - first_time < 2 or last_done <= first_done:
        return None
    minutes = (total - last_done) * (last_time - first_time) / (last_done - first_done) / 60
    if minutes < 1:
        return tr("less than a minute left")
    if minutes < 90:
        return trn("about {n} minute left", "about {n} minutes left", round(minutes))
    return trn("about {n} hour left", "about {n} hours left", round(minutes / 60))


class StatusBar(QStatusBar):
    def __init__(self, session: Session, export: Callable[[], object]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._progress: Progress | None = None
        self._pace: deque[tuple[float, int]] = deque(maxlen=_PACE_SAMPLES)
        self._is_paused = False
        self._report = ExportReport()
        self.message, self.activity = Line(), Line("muted")
        self.undo = Button(tr("Undo"), session.undo, "link", key="undo")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName(tr("Indexing"))
        self.pause = Button(tr("Pause"), lambda: self._set_paused(not self._is_paused), "flat", "pause")
        self.stop = Button(tr("Stop indexing"), self._cancel, "flat", "cross")
        self.failures = Button("", lambda: ExportDialog(self, session).show_report(self._report), "link", "warning")
        self.export = Button(tr("Export"), export, "link", "export", "export")
        parts = (
            self.message,
            self.undo,
            None,
            self.activity,
            self._bar,
            self.pause,
            self.stop,
            self.failures,
            self.export,
        )
        self.addWidget(frame(row(*parts, gap=6, margins=(14, 0, 6, 0))), 1)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self._announce("", False))
        session.announced.connect(self._announce)
        session.progressed.connect(self._progressed)
        session.training_changed.connect(self._show_activity)
        session.surveyed.connect(self._show_waiting)
        session.exported.connect(self._exported)
        self.undo.hide()
        self.failures.hide()
        self._show_activity()

    def _announce(self, text: str, can_undo: bool) -> None:
        self.message.setText(text)
        self.undo.setVisible(can_undo)
        if text:
            self._expiry.start()

    def _show_waiting(self) -> None:
        waiting = self._session.chores.to_export
        self.export.relabel(trn("{n} photo to export", "{n} photos to export", waiting) if waiting else tr("Export"))
        if not waiting:
            self.failures.hide()

    def _exported(self, report: ExportReport) -> None:
        self._report = report
        self.failures.relabel(trn("{n} export failed", "{n} exports failed", len(report.failed)))
        self.failures.setVisible(bool(report.failed))

    def _progressed(self, progress: Progress | None) -> None:
        if not progress or not self._progress or progress.stage != self._progress.stage:
            self._pace.clear()
        self._progress = progress
        if progress:
            self._pace.append((time.monotonic(), progress.done))
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
        elif self._is_paused:
            self._set_paused(False)
        self._show_activity()

    def _set_paused(self, is_paused: bool) -> None:
        self._is_paused = is_paused
        self._pace.clear()
        self._session.upkeep.pause(is_paused)
        self.pause.relabel(*((tr("Resume"), "play") if is_paused else (tr("Pause"), "pause")))
        self._show_activity()

    def _cancel(self) -> None:
        self._session.upkeep.cancel()

    def _show_activity(self) -> None:
        progress = self._progress
        for part in (self._bar, self.pause, self.stop):
            part.setVisible(progress is not None and progress.total > 0)
        if progress is None:
            self.activity.setText(tr("Updating suggestions…") if self._session.is_training else "")
            return
        texts = {
            "download": tr("Downloading the face models"),
            "wait": tr("Waiting for another indexing to end"),
            "photos": tr("Reading photos"),
            "videos": tr("Reading videos"),
            "faces": tr("Describing faces"),
        }
        is_counted = progress.total and progress.stage != "download"
        self.activity.setText(
            dotted(
                tr("Paused") if self._is_paused else texts.get(progress.stage, tr("Looking for changes…")),
                tr("{number:,} of {total:,}", number=progress.done, total=progress.total) if is_counted else None,
                time_left(self._pace, progress.total)
                if self._pace and progress.total and not self._is_paused
                else None,
            )
        )
