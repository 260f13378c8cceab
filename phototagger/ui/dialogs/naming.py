"""Typing a name, with the known ones offered."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget
from shiboken6 import isValid

from phototagger.common.names import MAX_NAME_LENGTH, name_key
from phototagger.library.library import Library
from phototagger.ui.backend.session import Session
from phototagger.ui.look.controls import column, label
from phototagger.ui.text import tr, trn

_MOST_OFFERS = 7
_NAME = Qt.ItemDataRole.UserRole


class NameField(QLineEdit):
    """Enter takes the marked row, which is the typed text until the user moves on: “Ann” never turns into “Anna”."""

    named = Signal(str)

    def __init__(self, session: Session, placeholder: str, *, known_only: bool = False) -> None:
        super().__init__(placeholderText=placeholder, maxLength=MAX_NAME_LENGTH + 1)
        self._session, self._known_only = session, known_only
        self._likely: Sequence[str] = ()
        self._floats = True
        self.offers = QListWidget(self)
        self.offers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offers.setAccessibleName(tr("Names"))
        self.offers.setProperty("role", "popup")
        self.offers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offers.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offers.hide()
        self.offers.itemClicked.connect(lambda item: self._choose(item.data(_NAME)))
        self.setAccessibleName(placeholder)
        self.textEdited.connect(self._offer)

    def dock_offers(self) -> QListWidget:
        """For a layout. Otherwise the list floats under the field while the user types."""
        self._floats = False
        self.offers.setProperty("role", "")
        return self.offers

    def offer_first(self, likely: Sequence[str]) -> None:
        self._likely = likely
        if not self.text():
            self._offer()

    def submit(self) -> None:
        if self.offers.currentRow() >= 0:
            self._choose(self.offers.currentItem().data(_NAME))
        elif self.text().strip() and not self._known_only:
            self._choose(self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, count = event.key(), self.offers.count()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submit()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up) and count:
            row = self.offers.currentRow()
            self.offers.setCurrentRow((row + 1 if key == Qt.Key.Key_Down else max(row, 0) - 1) % count)
        elif key == Qt.Key.Key_Escape and self._floats and self.text():
            self._reset()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._floats:
            self.offers.hide()
            self.offers.clear()
        super().focusOutEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._floats:
            self._reset()

    def _reset(self) -> None:
        self.clear()
        self.offers.clear()
        self.offers.hide()

    def _choose(self, name: str) -> None:
        self._reset()
        self.named.emit(name)

    def _offer(self) -> None:
        summary, typed = self._session.summary, name_key(self.text())
        keys = summary.name_keys
        matches = [person for person in summary.people.values() if typed in keys[person.id]]
        matches.sort(key=lambda p: (keys[p.id] != typed, f" {typed}" not in f" {keys[p.id]}", p.hidden, -p.faces))
        names = [*(() if typed else self._likely), *(person.name for person in matches[:_MOST_OFFERS])]
        rows = {name: name for name in names if typed or not self._floats}
        if typed and typed not in keys.values() and not self._known_only:
            rows = {self.text(): tr("New person “{name}”", name=self.text().strip())} | rows
        self.offers.clear()
        for name, text in list(rows.items())[:_MOST_OFFERS]:
            item = QListWidgetItem(text, self.offers)
            item.setData(_NAME, name)
        self.offers.setCurrentRow(0 if typed else -1)
        if self._floats:
            self.offers.setParent(self.window())
            self.offers.move(self.mapTo(self.window(), QPoint(0, self.height() + 4)))
            self.offers.setFixedWidth(max(self.width(), 220))
            self.offers.raise_()
        self.offers.setVisible(bool(rows))
        self.offers.setFixedHeight(
            self.offers.sizeHintForRow(0) * self.offers.count() + 2 * self.offers.frameWidth() + 2
        )


class NamePopup(QFrame):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        chosen: Callable[[str], object],
        *,
        known_only: bool = False,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self.field = NameField(session, tr("Type a name"), known_only=known_only)
        self.field.setFixedWidth(250)
        self.field.named.connect(self.close)
        self.field.named.connect(chosen)
        layout = column(
            label(title, "muted", wrap=True), self.field, self.field.dock_offers(), gap=6, margins=(10,) * 4
        )
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # or Enter would also accept the suggestion underneath
            event.accept()
            return True
        return super().event(event)

    def show_at(self, point: QPoint) -> None:
        self.field.offer_first(())
        self.adjustSize()
        screen, tallest = self.screen().availableGeometry(), 320
        x, y = min(point.x(), screen.right() - self.width()), min(point.y(), screen.bottom() - tallest)
        self.move(max(x, screen.left()), max(y, screen.top()))
        self.show()
        self.field.setFocus()


def name_faces(
    parent: QWidget, session: Session, point: QPoint, face_ids: list[int], use: Callable[[str], object] | None = None
) -> NamePopup:
    """Asks for a name, the likeliest first, and gives it to the faces or else to `use`."""

    def tag(name: str) -> None:
        session.decide(lambda library: library.tagging.name(dict.fromkeys(face_ids, name)))

    def likeliest(library: Library) -> list[str]:
        face = library.faces.get(face_ids[:1]).get(face_ids[0])
        guess = [face.candidate] if face and face.candidate and face.state == "unknown" else []
        return guess + library.guesses.next_best(face_ids[0])

    popup = NamePopup(parent, session, trn("Who is this?", "Who is in these {n} faces?", len(face_ids)), use or tag)
    popup.show_at(point)
    session.ask("likeliest", likeliest, lambda names: popup.field.offer_first(names) if isValid(popup) else None)
    return popup
