"""The list of views, albums and folders."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from phototagger.common.names import clean_name
from phototagger.common.records import Album, Search
from phototagger.ui.backend.overview import FolderNode
from phototagger.ui.backend.session import Session
from phototagger.ui.commands import COMMANDS
from phototagger.ui.desktop import open_elsewhere
from phototagger.ui.dialogs.asking import TextQuestion
from phototagger.ui.look.controls import Entry, pop_up_menu
from phototagger.ui.look.easel import LEFT, RIGHT
from phototagger.ui.look.icons import icon_pixmap
from phototagger.ui.look.theme import colour, font
from phototagger.ui.pages.page import Destination
from phototagger.ui.text import path_text, tooltip, tr

_INDENT = 14
_VIEWS = {
    "photos": "photos",
    "search": "search",
    "people": "people",
    "groups": "who",
    "review": "review",
    "second_look": "eye",
    "ignored": "ignore",
    "live": "video",
}


class Line(NamedTuple):
    text: str
    destination: Destination | None = None  # None for a heading
    icon: str = ""
    note: str = ""
    is_news: bool = False
    folder: FolderNode | None = None
    depth: int = 0


class Item(QTreeWidgetItem):
    line = Line("")


class _Delegate(QStyledItemDelegate):
    def __init__(self, tree: "Sidebar") -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, 31)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        item = self._tree.itemFromIndex(index)
        if not isinstance(item, Item):
            return
        line, rect, ratio = item.line, option.rect.adjusted(8, 1, -8, -1), self._tree.devicePixelRatioF()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_current = item.isSelected()
        if line.destination and (is_current or option.state & QStyle.StateFlag.State_MouseOver):
            painter.setPen(colour("accent") if is_current and self._tree.hasFocus() else Qt.GlobalColor.transparent)
            painter.setBrush(colour("tint" if is_current else "well"))
            painter.drawRoundedRect(rect, 7, 7)
        left = rect.x() + 9 + _INDENT * line.depth
        if icon := ("down" if item.isExpanded() else "right") if line.folder and line.folder.children else line.icon:
            painter.drawPixmap(
                left, rect.center().y() - 8, icon_pixmap(icon, "link" if is_current else "muted", 18, ratio)
            )
        words = QRect(
            QPoint(left + (27 if icon else 0), rect.top() + (0 if icon else 10)), rect.bottomRight() - QPoint(8, 0)
        )
        painter.setFont(font(0.88, bold=line.is_news))
        painter.setPen(colour("link" if line.is_news else "muted"))
        painter.drawText(words, RIGHT, line.note)
        room = words.width() - painter.fontMetrics().horizontalAdvance(line.note) - 6
        painter.setFont(font() if line.destination else font(0.88, bold=True))
        painter.setPen(colour("text" if line.destination else "muted"))
        painter.drawText(words, LEFT, painter.fontMetrics().elidedText(line.text, Qt.TextElideMode.ElideRight, room))
        painter.restore()


class Sidebar(QTreeWidget):
    chosen = Signal(object)  # a Destination

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self._session, self._here = session, Destination("photos")
        self.setAccessibleName(tr("Views and folders"))
        self.setProperty("role", "side")
        self.setItemDelegate(_Delegate(self))
        self.setMinimumWidth(170)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        self.itemClicked.connect(self._go)
        self.currentItemChanged.connect(lambda item: self._go(item) if self.hasFocus() else None)
        self.itemExpanded.connect(self._fill_folder)
        session.surveyed.connect(self._fill)
        self._fill()

    def mark(self, here: Destination) -> None:
        self._here = {"person": Destination("people")}.get(
            here.page, here if here.page == "photos" else Destination(here.page)
        )
        self._fill()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if isinstance(item, Item) and item.line.folder and event.position().x() < 42 + _INDENT * item.line.depth:
            item.setExpanded(not item.isExpanded())
        super().mousePressEvent(event)

    def _go(self, item: QTreeWidgetItem | None) -> None:
        if isinstance(item, Item) and item.line.destination:
            self.chosen.emit(item.line.destination)

    def _lines(self) -> list[Line]:
        summary, shelves, chores = self._session.summary, self._session.shelves, self._session.chores
        counts = {
            "photos": summary.counts.photos + summary.counts.videos,
            "people": summary.counts.people,
            "groups": chores.groups,
            "review": sum(person.suggestions for person in summary.people.values() if not person.hidden),
            "second_look": chores.second_looks,
            "ignored": summary.counts.ignored,
        }
        notes = {view: f"{count:,}" for view, count in counts.items() if count}
        news = ("review", "second_look")
        lines = [
            Line(COMMANDS[v].text, Destination(v), icon, notes.get(v, ""), v in news) for v, icon in _VIEWS.items()
        ]
        if shelves.problems:
            lines.append(Line(tr("Unreadable files"), Destination("problems"), "warning", f"{shelves.problems:,}"))
        if summary.albums:
            lines.append(Line(tr("Albums")))
            lines += [Line(album.name, Destination("photos", album), "album") for album in summary.albums]
        return [*lines, Line(tr("Folders")), *(_folder_line(folder, 0) for folder in shelves.folders)]

    def _fill(self) -> None:
        self.blockSignals(True)
        self._match(self.invisibleRootItem(), self._lines())
        self.blockSignals(False)
        self.viewport().update()

    def _fill_folder(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, Item) and (folder := item.line.folder):
            children = sorted(folder.children.values(), key=lambda child: child.path.name.casefold())
            self._match(item, [_folder_line(child, item.line.depth + 1) for child in children])

    def _match(self, parent: QTreeWidgetItem, lines: list[Line]) -> None:
        """Keeps the items that stay, with their folding. Only open folders have items for their children."""

        def key(line: Line) -> object:
            return line.destination or line.text

        wanted = set(map(key, lines))
        for place in reversed(range(parent.childCount())):
            if isinstance(old := parent.child(place), Item) and key(old.line) not in wanted:
                parent.takeChild(place)
        for place, line in enumerate(lines):
            item = parent.child(place) if place < parent.childCount() else None
            if not isinstance(item, Item) or key(item.line) != key(line):
                parent.insertChild(place, item := _new_item(line))
                item.setExpanded(line.folder is not None and line.depth == 0)
            was, item.line = item.line, line
            if line.folder and line.folder is not was.folder:
                policy = QTreeWidgetItem.ChildIndicatorPolicy
                item.setChildIndicatorPolicy(policy.ShowIndicator if line.folder.children else policy.DontShowIndicator)
            if item.isExpanded():
                self._fill_folder(item)
            if line.destination == self._here and not item.isSelected():
                self.setCurrentItem(item)
        while parent.childCount() > len(lines):
            parent.takeChild(len(lines))

    def _pop_up(self, point: QPoint) -> None:
        item = self.itemAt(point)
        subject = item.line.destination.subject if isinstance(item, Item) and item.line.destination else None
        entries: list[Entry] = []
        if isinstance(subject, Album):
            entries = [
                (tr("Open as a search"), lambda: self.chosen.emit(Destination("search", subject.search))),
                (tr("Rename…"), lambda: self._rename(subject)),
                (
                    tr("Delete the album"),
                    lambda: self._session.decide(lambda lib: lib.organising.delete_album(subject.id)),
                ),
            ]
        elif isinstance(subject, Path):
            entries = [
                (tr("Search in this folder"), lambda: self.chosen.emit(Destination("search", Search(folder=subject)))),
                (tr("Show in the file manager"), lambda: open_elsewhere(subject)),
            ]
        pop_up_menu(self, self.viewport().mapToGlobal(point), entries)

    def _rename(self, album: Album) -> None:
        def use(text: str) -> None:
            name = clean_name(text)
            self._session.decide(lambda library: library.organising.rename_album(album.id, name))

        TextQuestion(self, tr("Rename the album"), tr("Its search stays the same."), album.name, use).open()


def _folder_line(folder: FolderNode, depth: int) -> Line:
    note = f"{folder.photos:,}" if folder.online or depth else tr("Offline")
    name = path_text(folder.path.name or folder.path)
    return Line(name, Destination("photos", folder.path), "folder", note, False, folder, depth)


def _new_item(line: Line) -> Item:
    item = Item([line.text])
    if line.folder:
        item.setToolTip(0, tooltip(path_text(line.folder.path)))
    if not line.destination:
        item.setFlags(Qt.ItemFlag.NoItemFlags)
    return item
