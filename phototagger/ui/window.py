"""The main window: the sidebar, the views, and the viewer over them."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from phototagger.common.records import Album
from phototagger.ui.backend.session import Change, Session
from phototagger.ui.dialogs.exporting import ExportDialog
from phototagger.ui.dialogs.settings import choose_models
from phototagger.ui.failures import show_failure
from phototagger.ui.look.controls import Button, column, frame, label, row
from phototagger.ui.menus import add_menus
from phototagger.ui.pages.groups import GroupsPage
from phototagger.ui.pages.ignored import IgnoredPage
from phototagger.ui.pages.live import LivePage
from phototagger.ui.pages.page import Destination, Page, Reel
from phototagger.ui.pages.people import PeoplePage
from phototagger.ui.pages.person import PersonPage
from phototagger.ui.pages.photos import PhotosPage
from phototagger.ui.pages.problems import ProblemsPage
from phototagger.ui.pages.review import ReviewPage
from phototagger.ui.pages.search import SearchPage
from phototagger.ui.pages.second_look import SecondLookPage
from phototagger.ui.pages.welcome import WelcomePage
from phototagger.ui.sidebar import Sidebar
from phototagger.ui.status import StatusBar
from phototagger.ui.text import tr
from phototagger.ui.viewer.viewer import Viewer

_PAGES: dict[str, Callable[[Session], Page]] = {
    "welcome": WelcomePage,
    "photos": PhotosPage,
    "search": SearchPage,
    "people": PeoplePage,
    "person": PersonPage,
    "groups": GroupsPage,
    "review": ReviewPage,
    "second_look": SecondLookPage,
    "ignored": IgnoredPage,
    "live": LivePage,
    "problems": ProblemsPage,
}


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle(tr("Photo Tagger"))
        self.setAcceptDrops(True)
        self.session, self.here = session, Destination("photos")
        self._pages: dict[str, Page] = {}
        self._missed: set[Change] = set()  # by the page, while the viewer covers it
        self.sidebar, self._page_stack, self._layers = Sidebar(session), QStackedWidget(), QStackedWidget()
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._splitter.addWidget(self.sidebar)
        self._splitter.addWidget(self._page_stack)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([212, 1068])
        self._layers.addWidget(self._splitter)
        self.fallback = label(wrap=True)
        models = Button(tr("Choose a models folder…"), lambda: choose_models(self, session), "link")
        dismiss = Button(tr("Dismiss"), lambda: self._banner.hide(), "flat", "cross")
        notice = row(self.fallback, models, dismiss, margins=(16, 4, 8, 4))
        notice.setStretch(0, 1)
        self._banner = frame(notice, "strip")
        self.setCentralWidget(frame(column(self._banner, self._layers, gap=0)))
        self._banner.hide()
        self.status = StatusBar(session, self.export)
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        add_menus(self)

        self.sidebar.chosen.connect(self.go)
        session.changed.connect(self._changed)
        session.surveyed.connect(self._surveyed)
        session.engine_chosen.connect(self._show_fallback)
        session.failed.connect(self.show_failure)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - QSize(16, 48)))  # room for a title bar
        self.restoreGeometry(cast(QByteArray, session.preferences.value("geometry", QByteArray())))
        self._splitter.restoreState(cast(QByteArray, session.preferences.value("splitter", QByteArray())))
        self.go(self.here)

    @property
    def page(self) -> Page:
        return self._pages[self.here.page]

    @cached_property
    def viewer(self) -> Viewer:
        viewer = Viewer(self.session)
        viewer.closed.connect(self._close_viewer)
        viewer.full_screen_wanted.connect(self.toggle_full_screen)
        self._layers.addWidget(viewer)
        return viewer

    @property
    def is_viewing(self) -> bool:
        return self._layers.currentWidget() is not self._splitter

    def go(self, destination: Destination) -> None:
        if destination.page not in self._pages:
            page = self._pages[destination.page] = _PAGES[destination.page](self.session)
            page.leads_to.connect(self.go)
            page.shows.connect(self._open_viewer)
            self._page_stack.addWidget(page)
        self.here, keeps_focus = destination, self.sidebar.hasFocus()
        self._missed.clear()
        self._layers.setCurrentWidget(self._splitter)
        self._page_stack.setCurrentWidget(self.page)
        self._show_chrome()
        self.sidebar.mark(destination)
        self.page.enter(destination.subject)
        (self.sidebar if keeps_focus else self.page).setFocus()

    def export(self) -> None:
        ExportDialog(self, self.session).preview_sidecars()

    def zoom(self, steps: int) -> None:
        (self.viewer if self.is_viewing else self.page).zoom(steps)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self._show_chrome()

    def come_forward(self, folders: list[Path]) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        self.session.add_folders(folders)

    def show_failure(self, error: BaseException) -> None:
        show_failure(self, self.session.options.places, error)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the folder
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.add_folders([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.preferences.setValue("geometry", self.saveGeometry())
        self.session.preferences.setValue("splitter", self._splitter.saveState())

    def _open_viewer(self, reel: Reel) -> None:
        self.viewer.open(reel)
        self._layers.setCurrentWidget(self.viewer)
        self._show_chrome()
        self.viewer.setFocus()

    def _close_viewer(self, item: int) -> None:
        if self.isFullScreen():
            self.toggle_full_screen()
            return
        self._layers.setCurrentWidget(self._splitter)
        self.page.setFocus()
        self.page.back_from_viewer(item)
        while self._missed:
            self.page.refresh(self._missed.pop())
        self._surveyed()

    def _show_chrome(self) -> None:
        is_bare = self.is_viewing and self.isFullScreen()
        self.menuBar().setVisible(not is_bare)
        self.status.setVisible(not is_bare and self.here.page != "welcome")
        self.sidebar.setVisible(self.here.page != "welcome")
        if self.is_viewing:
            self.viewer.set_bare(is_bare)

    def _changed(self, change: Change) -> None:
        if self.is_viewing:
            self._missed.add(change)
            self.viewer.refresh()
        else:
            self.page.refresh(change)

    def _surveyed(self) -> None:
        session, subject = self.session, self.here.subject
        if session.has_shelves and bool(session.shelves.roots) == (self.here.page == "welcome"):
            self.go(Destination("photos" if session.shelves.roots else "welcome"))
        elif self.is_viewing:
            return
        elif isinstance(subject, Album) and subject not in session.summary.albums and session.is_summary_current:
            self.go(Destination("photos", next((a for a in session.summary.albums if a.id == subject.id), None)))
        else:
            self.page.surveyed()

    def _show_fallback(self) -> None:
        sentence = self.session.engine.fallback if self.session.engine else None
        if (sentence or "") != self.fallback.text():
            self.fallback.setText(sentence or "")
            self._banner.setVisible(bool(sentence))
