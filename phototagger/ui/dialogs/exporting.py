"""Exporting: what is waiting, how far it has got, and what failed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QProgressBar, QWidget
from shiboken6 import isValid

from phototagger.common.records import Search
from phototagger.library import exporting, tables
from phototagger.library.control import Progress
from phototagger.library.jobs import Job
from phototagger.library.library import Library
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.asking import Dialog, choose_file, choose_folder
from phototagger.ui.look.controls import Button, label, row
from phototagger.ui.look.table import Table
from phototagger.ui.text import path_text, tr, trn


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Export"))
        self._session = session
        self._job: Job | None = None
        self.heading, self.note = label(tr("Export"), scale=1.3, bold=True), label(role="muted", wrap=True)
        self.table = Table(tr("Files"), tr("File"), tr("Details"))
        self.table.setMinimumHeight(260)
        self._bar = QProgressBar(textVisible=False)
        self.automatic = QCheckBox(tr("Keep sidecars up to date by themselves"))
        self.automatic.clicked.connect(
            lambda on: session.configure(lambda library: library.settings.change(auto_export=on))
        )
        self.start = Button(tr("Write sidecars"), partial(self._run, exporting.export_sidecars), "primary")
        self.dismiss = Button(tr("Close"), self.reject)
        self.arrange(
            self.heading,
            self.note,
            self.table,
            self._bar,
            row(self.automatic, None, self.dismiss, self.start),
            width=760,
        )
        for part in (self._bar, self.automatic, self.start):
            part.hide()

    def preview_sidecars(self) -> None:
        def look(library: Library) -> tuple[list[tuple[Path, str]], int, bool]:
            rows = [(w.sidecar, ", ".join(w.names) or tr("No names left")) for w in exporting.preview(library)]
            return rows, library.exchange.pending_photos(), library.settings.read().auto_export

        self.note.setText(tr("Looking for changes…"))
        self._session.ask_at_length("export", look, lambda found: self._previewed(*found) if isValid(self) else None)
        self.open()

    def write_copies(self, photo_ids: list[int], folder: Path) -> None:
        self.open()
        self._run(exporting.export_copies, photo_ids, folder)

    def show_report(self, report: exporting.ExportReport) -> None:
        self.heading.setText(trn("{n} file written", "{n} files written", len(report.written)))
        failures = trn(
            "{n} photo could not be exported. Its tags are safe here.",
            "{n} photos could not be exported. Their tags are safe here.",
            len(report.failed),
        )
        self.note.setText(failures if report.failed else tr("Your originals were not changed."))
        self.table.show_rows([*report.failed, *((path, tr("Written")) for path in report.written)])
        self.open()

    def reject(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            super().reject()

    def _previewed(self, rows: list[tuple[Path, str]], photos: int, automatic: bool) -> None:
        waiting = trn("{n} photo has changes waiting", "{n} photos have changes waiting", photos)
        self.heading.setText(waiting if photos else tr("Every sidecar is up to date"))
        self.note.setText(
            tr(
                "Confirmed names go in a small XMP file beside each photo, where digiKam, darktable and others read "
                "them. What is in such a file already is kept, and the photos themselves are never changed."
            )
        )
        self.table.show_rows(rows)
        self.automatic.setChecked(automatic)
        self.automatic.show()
        self.start.setVisible(bool(photos))
        focused = self.start if photos else self.dismiss
        focused.setDefault(True)
        focused.setFocus()

    def _run(self, work: Callable[..., exporting.ExportReport], *arguments: object) -> None:
        self.heading.setText(tr("Exporting…"))
        self.start.hide()
        self.dismiss.relabel(tr("Stop"))
        self._bar.setRange(0, 0)
        self._bar.show()
        self._job = self._session.start_job(work, *arguments, progressed=self._progressed, ended=self._ended)

    def _progressed(self, progress: Progress) -> None:
        self._bar.setRange(0, progress.total)
        self._bar.setValue(progress.done)

    def _ended(self, outcome: Any) -> None:
        self._job = None
        self._bar.hide()
        self.dismiss.relabel(tr("Close"))
        self.dismiss.setDefault(True)
        if isinstance(outcome, exporting.ExportReport):
            self.show_report(outcome)
            return
        self.reject()
        if outcome:
            self._session.failed.emit(outcome)


def export_copies(parent: QWidget, session: Session, photo_ids: list[int] | None = None) -> None:
    """Of those photos, or else of all that have a name in them."""

    def tagged(library: Library) -> list[int]:
        people = tuple(person.id for person in library.people.all())
        return library.photos.find(Search(any_of=people))[0] if people else []

    def write(folder: Path) -> None:
        session.ask(
            "copies",
            lambda library: photo_ids or tagged(library),
            lambda ids: ExportDialog(parent, session).write_copies(ids, folder),
        )

    choose_folder(parent, tr("Choose a folder for the copies"), write)


def export_table(parent: QWidget, session: Session, suffix: str) -> None:
    def write(path: Path) -> None:
        def written(count: int) -> None:
            text = trn("{n} tag written to {path}", "{n} tags written to {path}", count, path=path_text(path))
            session.announced.emit(text, False)

        session.ask_at_length(path, lambda library: tables.export_table(library, path), written)

    choose_file(parent, tr("Export all tags"), f"{suffix.upper()} (*.{suffix})", write, save_as=f"tags.{suffix}")
