"""The model download, against a hub on loopback."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from phototagger.common.errors import UserError
from phototagger.faces import models
from phototagger.library.control import Control
from phototagger.library.engines import choose_engine, use_models_folder
from tests.support.data import models_folder

FILES = {f"/{m.repository}/resolve/{m.revision}/{m.file}": m.file for m in models.MODELS}


@pytest.fixture
def hub(monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        fault, requests = None, 0

        def do_GET(self):
            Hub.requests += 1
            content = (models_folder() / FILES[self.path]).read_bytes()
            if Hub.fault == "silent":
                time.sleep(1)
                return
            self.send_response(403 if Hub.fault == "refused" else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"corrupt": content[::-1], "cut": content[:1000]}.get(Hub.fault, content))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield Hub
        server.shutdown()
        thread.join()


@pytest.fixture
def library(shelf):
    shelf.reopen(engine=None, models=None)
    return shelf.library


def test_the_first_run_downloads_with_progress_and_later_ones_do_not(library, hub):
    class Meter(Control):
        def report(self, progress):
            reports.append(progress)

    reports = []
    assert choose_engine(library, Meter()) == ("neural", library.options.places.models, None)
    assert len(reports) > 10 and reports[-1].done == reports[-1].total == sum(model.size for model in models.MODELS)
    assert choose_engine(library, Control()).name == "neural"
    assert hub.requests == 2


@pytest.mark.parametrize(
    ("fault", "cause"), [("refused", "403"), ("corrupt", "checksum"), ("cut", "reached"), ("silent", "reached")]
)
def test_a_failed_download_leaves_no_file_and_falls_back(library, hub, monkeypatch, fault, cause):
    hub.fault = fault
    monkeypatch.setattr(models, "TIMEOUT_SECONDS", 0.5 if fault == "silent" else 10)
    choice = choose_engine(library, Control())
    assert choice.name == "classic" and cause in choice.fallback
    assert list(library.options.places.models.iterdir()) == []


def test_neural_asked_for_by_name_is_an_error_without_its_models(shelf):
    shelf.reopen(models=shelf.folder)
    with pytest.raises(UserError, match="has no face_detection"):
        choose_engine(shelf.library, Control())


def test_a_chosen_folder_is_checked_and_remembered(library, tmp_path):
    (tmp_path / models.DETECTOR.file).write_text("something else")
    with pytest.raises(UserError, match="checksum"):
        use_models_folder(library, tmp_path)
    use_models_folder(library, models_folder())
    assert choose_engine(library, Control()) == ("neural", models_folder(), None)
