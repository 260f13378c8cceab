import pytest

from tests.support import exiftool


@pytest.fixture
def written(tmp_path):
    """The bytes of a sidecar that ExifTool wrote with these tags."""

    def write(tags):
        path = tmp_path / "written.xmp"
        path.unlink(missing_ok=True)
        return exiftool.write(path, tags).read_bytes()

    return write


@pytest.fixture
def on_disk(tmp_path):
    """A file with this content, for ExifTool to read."""

    def save(content, name="result.xmp"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save
