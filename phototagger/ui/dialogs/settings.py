"""Settings: folders, recognition, appearance and erasing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QWidget
from shiboken6 import isValid

from phototagger.common.records import Root
from phototagger.library.engines import use_models_folder
from phototagger.library.folders import relocate_folder
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.asking import Dialog, choose_folder, confirm
from phototagger.ui.look.controls import Button, Switch, choice, column, label, row
from phototagger.ui.look.theme import apply_theme
from phototagger.ui.text import dotted, path_text, tr


def add_a_folder(parent: QWidget, session: Session) -> None:
    choose_folder(parent, tr("Choose a folder of photos"), lambda folder: session.add_folders([folder]))


def choose_models(parent: QWidget, session: Session) -> None:
    def use(folder: Path) -> None:
        session.configure(partial(use_models_folder, folder=folder))

    choose_folder(parent, tr("Choose the folder that holds the face models"), use)


class PrecisionSwitch(Switch):
    def __init__(self, session: Session) -> None:
        super().__init__({precision: f"{precision:.0%}" for precision in (0.9, 0.95, 0.99)}, self._choose)
        self._session = session
        session.surveyed.connect(self._show_current)
        self._show_current()

    def _show_current(self) -> None:
        self.show_value(self._session.summary.precision)

    def _choose(self, precision: float) -> None:
        self._session.configure(lambda library: library.settings.change(precision=precision))


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Settings"))
        self._session = session
        self._roots: list[Root] = []
        self.folders = QListWidget()
        self.folders.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.folders.setAccessibleName(tr("Folders"))
        self.folders.setProperty("role", "popup")
        self.folders.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.folders.setFixedHeight(112)
        self._for_one = Button(tr("It has moved…"), self._relocate), Button(tr("Remove…"), self._remove)
        folder_buttons = column(Button(tr("Add…"), partial(add_a_folder, self, session)), *self._for_one, None, gap=6)
        self.arrange(
            label(tr("Folders"), scale=1.1, bold=True),
            row(self.folders, folder_buttons),
            6,
            label(tr("Recognition and appearance"), scale=1.1, bold=True),
            self._form(),
            6,
            label(tr("Your data"), scale=1.1, bold=True),
            label(
                tr("Faces and names stay on this computer, in {path}", path=path_text(session.options.places.data)),
                "muted",
                wrap=True,
            ),
            row(Button(tr("Erase all face data…"), self._erase), None, Button(tr("Done"), self.accept, "primary")),
            width=640,
        )
        session.surveyed.connect(self._list_folders)
        self._list_folders()
        session.ask(
            "settings",
            lambda library: library.settings.read().engine,
            lambda name: self._show_engine(name) if isValid(self) else None,
        )

    def _form(self) -> QFormLayout:
        session, form = self._session, QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        engines = {"": tr("Neural: the most accurate"), "classic": tr("Classic: needs no download")}
        self.engine = choice(
            tr("Engine"),
            engines,
            "",
            lambda name: session.configure(lambda library: library.settings.change(engine=name or None)),
        )
        self.engine.setEnabled(session.options.engine is None)
        models = Button(tr("Models folder…"), partial(choose_models, self, session))
        looks = {"system": tr("Like the system"), "light": tr("Light"), "dark": tr("Dark")}
        self.appearance = choice(tr("Appearance"), looks, session.preferences.value("appearance"), self._set_appearance)
        form.addRow(tr("Engine"), row(self.engine, models, None))
        form.addRow(
            tr("Precision"), row(PrecisionSwitch(session), label(tr("of suggestions should be right"), "muted"), None)
        )
        form.addRow(tr("Appearance"), row(self.appearance, None))
        return form

    def _show_engine(self, stored: str | None) -> None:
        self.engine.setCurrentIndex((self._session.options.engine or stored) == "classic")

    def _set_appearance(self, appearance: str) -> None:
        self._session.preferences.setValue("appearance", appearance)
        apply_theme(appearance)

    def _list_folders(self) -> None:
        if self._roots != self._session.shelves.roots:
            self._roots = self._session.shelves.roots
            self.folders.clear()
            self.folders.addItems(
                [dotted(None if root.online else tr("Offline"), path_text(root.path)) for root in self._roots]
            )
            self.folders.setCurrentRow(0)
        for button in self._for_one:
            button.setEnabled(bool(self._roots))

    def _relocate(self) -> None:
        root = self._roots[self.folders.currentRow()]
        choose_folder(
            self,
            tr("Where is {name} now?", name=path_text(root.path.name)),
            lambda folder: self._session.configure(lambda library: relocate_folder(library, root, folder)),
        )

    def _remove(self) -> None:
        root = self._roots[self.folders.currentRow()]
        confirm(
            self,
            tr("Remove {name} from the library?", name=path_text(root.path.name or root.path)),
            tr("No file is deleted. If you add the folder again, its names come back."),
            tr("Remove"),
            lambda: self._session.configure(lambda library: library.roots.remove(root.id)),
        )

    def _erase(self) -> None:
        confirm(
            self,
            tr("Erase all face data for good?"),
            tr(
                "Every face, name, album and folder goes from the catalogue and its backups. This cannot be undone. "
                "Your photos and the sidecars that you have exported stay as they are."
            ),
            tr("Erase everything"),
            lambda: self._session.configure(lambda library: library.erase.everything()),
            danger=True,
        )
