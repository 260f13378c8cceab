"""Searching, and saving a search as an album."""

from PySide6.QtCore import QTimer

from phototagger.common.names import clean_name
from phototagger.common.records import Album, Search
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.dialogs.asking import TextQuestion
from phototagger.ui.look.controls import Button, column, row
from phototagger.ui.pages.page import Page
from phototagger.ui.pages.photo_wall import PhotoWall
from phototagger.ui.pages.photos import photos_text
from phototagger.ui.pages.search_form import SearchForm
from phototagger.ui.text import tr

_TYPING_MS = 200


class SearchPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Search"))
        self.form, self.wall = SearchForm(session), PhotoWall(self)
        self.wall.grid.notice.say("search", tr("No photo matches"), tr("Take a filter away, or widen the dates."))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._find)
        self.form.changed.connect(self._pause.start)
        for signal in (self.wall.found, self.wall.grid.selection_changed):
            signal.connect(lambda: self.subtitle.setText(photos_text(self.wall)))
        self.save = Button(tr("Save as album…"), self._save, icon="album")
        self.setLayout(row(column(self.header(self.wall.tools, self.save), self.wall, gap=0), self.form, gap=0))
        self.setFocusProxy(self.form.all_of.field)

    def enter(self, subject: Search | None) -> None:
        if subject:
            self.form.show_search(subject)
        self._find()

    def refresh(self, change: Change) -> None:
        if change is not Change.GUESSES:
            self.wall.reload()

    def zoom(self, steps: int) -> None:
        self.wall.zoom(steps)

    def _find(self) -> None:
        search = self.form.search()
        self.save.setEnabled(search not in (None, Search()))
        if search:
            self.wall.show_search(search)

    def _save(self) -> None:
        if not (search := self.form.search()):
            return

        def use(text: str) -> None:
            name = clean_name(text)
            self.session.decide(
                lambda library: library.organising.save_album(name, search),
                lambda album: self.go("photos", Album(album, name, search)),
            )

        TextQuestion(
            self, tr("Name the album"), tr("It always shows the photos that match this search."), "", use
        ).open()
