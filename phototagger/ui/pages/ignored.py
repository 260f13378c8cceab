"""The faces that were ignored, to bring back."""

from phototagger.ui.backend.session import Change, Session
from phototagger.ui.grid.cells import FaceCells
from phototagger.ui.grid.view import Grid
from phototagger.ui.look.controls import Button, column
from phototagger.ui.pages.page import Page, zoom_grid
from phototagger.ui.text import faces_text, tr


class IgnoredPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Ignored"))
        grid = self.grid = Grid(tr("Ignored faces"), FaceCells(), session.thumbnails)
        grid.notice.say(
            "ignore",
            tr("No ignored faces"),
            tr("Ignore strangers wherever you meet them. They wait here in case you change your mind."),
        )
        bring_back = grid.on_selected(
            "accept", lambda faces: session.decide(lambda library: library.tagging.unignore(faces)), tr("Bring back")
        )
        name = self.offer_naming(grid)
        self.open_in_viewer(grid, "whole_photo", of_faces=True)
        self._buttons = Button.of(name), Button.of(bring_back, "primary")
        grid.selection_changed.connect(self._enable_buttons)
        self._enable_buttons()
        self.setLayout(column(self.header(*self._buttons), grid, gap=0))
        self.setFocusProxy(grid)

    def refresh(self, change: Change) -> None:
        if change is not Change.GUESSES:
            self.session.ask(self, lambda library: library.faces.of_person(None), self._show)

    def zoom(self, steps: int) -> None:
        zoom_grid(self.grid, steps)

    def _show(self, faces: list[int]) -> None:
        self.grid.show_items(faces)
        self.subtitle.setText(faces_text(len(faces)))

    def _enable_buttons(self) -> None:
        for button in self._buttons:
            button.setEnabled(bool(self.grid.selection))
