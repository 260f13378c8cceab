"""All photos, or those of a folder or an album."""

from functools import partial
from pathlib import Path

from phototagger.common.records import Album, Search
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.dialogs.settings import add_a_folder
from phototagger.ui.look.controls import Button, column
from phototagger.ui.pages.page import Page
from phototagger.ui.pages.photo_wall import PhotoWall
from phototagger.ui.text import dotted, faces_text, path_text, tr, trn


def photos_text(wall: PhotoWall) -> str:
    selected = len(wall.grid.selection)
    return dotted(
        trn("{n} photo", "{n} photos", len(wall.grid.items)),
        trn("{n} selected", "{n} selected", selected) if selected > 1 else None,
    )


class PhotosPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._subject: Path | Album | None = None
        self.wall = PhotoWall(self)
        self.wall.found.connect(self.surveyed)
        self.wall.grid.selection_changed.connect(self.surveyed)
        self.first_step = Button(tr("Name the first people"), lambda: self.go("groups"), "primary")
        self.setLayout(column(self.header(self.first_step, 12, self.wall.tools), self.wall, gap=0))
        self.setFocusProxy(self.wall)
        session.progressed.connect(self._explain_emptiness)

    def enter(self, subject: Path | Album | None) -> None:
        self._subject = subject
        if isinstance(subject, Album):
            title, search = subject.name, subject.search
        else:
            title, search = path_text(subject.name or subject) if subject else tr("Photos"), Search(folder=subject)
        self.title.setText(title)
        self._explain_emptiness()
        self.wall.show_search(search)

    def refresh(self, change: Change) -> None:
        if change is Change.PHOTOS or (change is Change.DECISION and isinstance(self._subject, Album)):
            self.wall.reload()

    def surveyed(self) -> None:
        session, folder = self.session, self._subject if isinstance(self._subject, Path) else None
        counts = session.summary.counts
        offline = folder and any(not r.online and folder.is_relative_to(r.path) for r in session.shelves.roots)
        faces = faces_text(counts.faces) if self._subject is None and counts.faces else None
        self.subtitle.setText(dotted(photos_text(self.wall), faces, tr("Offline") if offline else None))
        self.first_step.setVisible(bool(session.chores.groups) and not counts.people)

    def zoom(self, steps: int) -> None:
        self.wall.zoom(steps)

    def _explain_emptiness(self) -> None:
        say = self.wall.grid.notice.say
        if self.wall.grid.items and self._subject is None:
            return
        if isinstance(self._subject, Album):
            say("album", tr("This album is empty"), tr("Photos appear here by themselves when they match its search."))
        elif self.session.is_indexing or not self.session.engine:
            say("photos", tr("Looking for photos…"), tr("They appear here as they are found."))
        else:
            step = tr("Add a folder…"), partial(add_a_folder, self, self.session)
            say("folder", tr("No photos here"), tr("Add a folder that holds photos, or drop one on this window."), step)
