import os
import socket

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for variable in ("PHOTOTAGGER_CATALOG", "PHOTOTAGGER_ENGINE", "PHOTOTAGGER_MODELS"):
    os.environ.pop(variable, None)

# A port of our own that refuses connections, so that no test can reach the real hub.
_closed = socket.socket()
_closed.bind(("127.0.0.1", 0))
os.environ["HF_ENDPOINT"] = f"http://127.0.0.1:{_closed.getsockname()[1]}"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_unconfigure():
    _closed.close()


@pytest.fixture
def shelf(tmp_path):
    """An empty library with an empty folder of photos in it."""
    from tests.support.shelf import Shelf

    made = Shelf(tmp_path)
    yield made
    made.library.close()
