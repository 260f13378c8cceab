import time

import psutil

from phototagger.library.upkeep import Upkeep
from tests.support import exiftool


class Recorder:
    def __init__(self):
        self.heard = []

    def __getattr__(self, event):
        return lambda *arguments: self.heard.append((event, *arguments))


def until(condition, listener):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up, listener.heard
        assert not [event for event in listener.heard if event[0] == "on_failure"]
        time.sleep(0.05)


def test_it_indexes_watches_retrains_and_exports_by_itself(shelf):
    others = set(psutil.Process().children())
    shelf.photo("a.jpg", (1, 1), (2, 1))
    shelf.library.settings.change(auto_export=True)
    listener = Recorder()
    upkeep = Upkeep(shelf.library, listener)
    try:
        until(lambda: ("on_library_changed",) in listener.heard, listener)
        shelf.tag("a.jpg", "Ann")
        upkeep.decided()
        until((shelf.folder / "a.jpg.xmp").exists, listener)
        shelf.photo("new/b.jpg", (1, 2))
        until(lambda: [face.candidate for face in shelf.faces("new/b.jpg")] == ["Ann"], listener)
    finally:
        upkeep.close()
    assert exiftool.mwg_faces(shelf.folder / "a.jpg.xmp")[0][0] == "Ann"
    left = [child.cmdline() for child in set(psutil.Process().children()) - others]
    assert [words for words in left if "spawn_main" in " ".join(words)] == []
