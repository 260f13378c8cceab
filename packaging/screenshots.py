"""Makes the manual's screenshots in resources/screenshots, and its page of shortcuts.

xvfb-run -s "-screen 0 1600x1000x24" .venv/bin/python packaging/screenshots.py     after packaging/test.py

The faces are the ORL Database of Faces (AT&T Laboratories Cambridge) under their subject numbers, and the other
pictures are scikit-image's samples.
"""

import os
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import skimage.data
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
from phototagger.ui.application import start_application  # noqa: E402
from phototagger.ui.backend.session import Session  # noqa: E402
from phototagger.ui.commands import GROUPS  # noqa: E402
from phototagger.ui.look.theme import apply_theme  # noqa: E402
from phototagger.ui.pages.page import Destination, Reel  # noqa: E402
from phototagger.ui.window import Window  # noqa: E402
from tests.support.data import orl_face, scene  # noqa: E402
from tests.support.shelf import Shelf  # noqa: E402

FRIENDS = (2, 5, 8, 10, 13, 17, 22, 32)


def fill(shelf: Shelf) -> None:
    def save(image: Image.Image, name: str, month: int) -> None:
        path = shelf.folder / str(2021 + month // 12) / name
        path.parent.mkdir(exist_ok=True)
        image.save(path, quality=92)
        os.utime(path, (datetime(2021 + month // 12, 1 + month % 12, 9).timestamp(),) * 2)

    for person in range(1, 41):
        for shot in range(1, 10):
            portrait = orl_face(person, shot).resize((276, 336), Image.Resampling.BICUBIC)
            save(portrait, f"{person}-{shot}.jpg", (person * 7 + shot * 5) % 35)
    for name in ("astronaut", "chelsea", "coffee", "rocket"):
        save(Image.fromarray(getattr(skimage.data, name)()), f"{name}.jpg", 35)
    save(scene([(2, 10), (5, 10), (30, 10)], (1200, 800), 0.48)[0], "three.jpg", 35)
    shelf.index()
    for face, path in list(shelf.library.faces.with_paths()):
        person, _, shot = path.stem.partition("-")
        if (shot == "1" and int(person) in FRIENDS) or (path.stem == "three" and face.box and face.box.left < 0.2):
            shelf.library.tagging.name({face.id: f"Subject {person if shot else 2}"})
    shelf.suggest()


def pause(milliseconds: int) -> None:
    """QTest.qWait would keep the interpreter from the threads that make the thumbnails."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def photograph(shelf: Shelf, folder: Path) -> None:
    start_application(shelf.library.options)
    three = shelf.faces("2023/three.jpg")[0].photo_id
    session = Session(shelf.library)
    window = Window(session)
    window.resize(1280, 720)
    window.show()
    for view, look in ("review", "light"), ("groups", "dark"), ("viewer", "light"):
        apply_theme(look)
        pause(500)
        if view == "viewer":
            window.page.shows.emit(Reel([three], 0, False))
        else:
            window.go(Destination(view))
        window.zoom(0 if view == "viewer" else 2)
        pause(3000)
        if view == "viewer":
            window.viewer.panel.path.setText("photos/2023/three.jpg")  # less the temporary folder
        window.grab().save(str(folder / f"{view}.png"))
    session.close()


def shortcuts_page() -> str:
    lines = ["# Keyboard shortcuts", "", "F1 shows this list in the window. On macOS, Ctrl is ⌘."]
    lines += ["In a grid the arrow keys, Home, End and the page keys move, and Shift or Ctrl selects more."]
    for title, commands in GROUPS.items():
        lines += ["", f"## {title}", "", "| Does | Keys |", "|---|---|"]
        lines += [f"| {command.text.rstrip('…')} | {command.keys_text} |" for command in commands.values()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        library = Shelf(Path(scratch))
        fill(library)
        (ROOT / "resources/screenshots").mkdir(exist_ok=True)
        photograph(library, ROOT / "resources/screenshots")
    (ROOT / "docs/shortcuts.md").write_text(shortcuts_page(), encoding="utf-8")
