"""A user at the real window: keys and clicks go in, and the test waits for what they lead to."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QMenu

from phototagger.library.library import Library
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.naming import NamePopup
from phototagger.ui.window import Window

PATIENCE_MS = 90_000
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot, options):
        self._qtbot, self._options = qtbot, options
        self.library = Library(options)  # the test's own connection, so it sees only what is committed
        self.failures = []
        self._open()

    def _open(self):
        self.session = Session(Library(self._options))
        self.session.failed.connect(self.failures.append)
        self.window = Window(self.session)
        self.window.resize(1280, 720)
        self.window.show()
        self.wait(lambda: self.session.has_shelves)
        self.settle()

    def _shut(self):
        self.window.close()
        self.session.close()
        self.window.deleteLater()
        QTest.qWait(1)

    def restart(self):
        self._shut()
        self._open()

    def close(self):
        self._shut()
        self.library.close()

    @property
    def page(self):
        return self.window.page

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Until every question is answered and the keys have somewhere to go."""
        self.wait(lambda: all(lane.is_idle for lane in self.session.lanes))
        top = QApplication.activeModalWidget() or self.window
        if not QApplication.activePopupWidget() and QApplication.activeWindow() is not top:
            top.activateWindow()
            self.wait(top.isActiveWindow)

    def press(self, *keys):
        for key in keys:
            self.hurry(key)
            self.settle()

    def hurry(self, *keys):
        """Without waiting for the window between keys."""
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        event = QInputMethodEvent()
        event.setCommitString(text)
        QApplication.sendEvent(self._focus(), event)

    def enter(self, text):
        self.type(text)
        self.press("Return")

    def click(self, widget, point=None, modifiers=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifiers, point or widget.rect().center())
        self.settle()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, PLAIN, start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, PLAIN, end)
        self.settle()

    def click_cell(self, grid, item, button=None, modifiers=PLAIN):
        rect = grid.cell_rect(grid.items.index(item))
        point = grid.cells.buttons(rect, item)[button].center() if button else rect.center() - QPoint(0, 10)
        grid.setFocus()
        self.click(grid.viewport(), point, modifiers)

    def buttons(self, text):
        shown = (QApplication.activeModalWidget() or self.window).findChildren(QAbstractButton)
        named = [b for b in shown if b.isVisible() and (b.accessibleName() or b.text()).startswith(text)]
        return sorted(named, key=lambda button: len(button.accessibleName()))

    def push(self, text):
        self.wait(lambda: self.buttons(text))
        self.click(self.buttons(text)[0])

    def action(self, name):
        return self.window.findChild(QAction, name, Qt.FindChildOption.FindDirectChildrenOnly)

    def context_menu(self, grid, text):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
        QApplication.sendEvent(grid, event)
        self.choose(text)

    def choose(self, text):
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        menu.setActiveAction(next(action for action in menu.actions() if action.text().startswith(text)))
        QTest.keyClick(menu, Qt.Key.Key_Return)
        self.settle()

    def dialog(self, kind=QDialog):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        self.settle()
        return QApplication.activeModalWidget()

    def pick_path(self, path):
        chooser = self.dialog(QFileDialog)
        chooser.setDirectory(str(path.parent))
        chooser.focusWidget().setText(path.name)
        chooser.accept()
        self.settle()

    def name_popup(self):
        self.wait(lambda: isinstance(QApplication.activePopupWidget(), NamePopup))
        return QApplication.activePopupWidget()

    def faces(self, file=""):
        """As committed, left to right, of the files whose names start so."""
        found = [face for face, path in self.library.faces.with_paths() if path.name.startswith(file)]
        return sorted(found, key=lambda face: (face.photo_id, face.box.left if face.box else 2))

    def face(self, face_id):
        return self.library.faces.get([face_id]).get(face_id)

    def person(self, name):
        return self.library.people.get(self.library.people.id_of(name) or 0)

    def view(self, file):
        """Opens that photo from the timeline."""
        self.press("Ctrl+1")
        self.page.wall.grid.move_to_item(self.faces(file)[0].photo_id)
        self.press("Return")
        return self.window.viewer

    def _focus(self):
        popup = QApplication.activePopupWidget()
        return (popup and (popup.focusWidget() or popup)) or QApplication.focusWidget() or self.window
