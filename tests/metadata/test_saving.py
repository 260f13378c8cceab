import errno
import os
import sys

import pytest

from phototagger.common.errors import UserError
from phototagger.metadata.saving import save_sidecar, write_atomically
from phototagger.metadata.sidecars import is_leftover


def appending(current):
    return (current or b"") + b"+ours"


def test_creates_then_leaves_alone(tmp_path):
    path = tmp_path / ("a" * (251 if sys.platform != "win32" else 20) + ".xmp")
    assert save_sidecar(path, appending) == path.read_bytes() == b"+ours"
    os.utime(path, (1, 1))
    assert save_sidecar(path, lambda current: current) == b"+ours"
    assert path.stat().st_mtime == 1
    assert list(tmp_path.iterdir()) == [path]


def test_keeps_permissions_and_respects_write_protection(on_disk):
    path = on_disk(b"old")
    path.chmod(0o640)
    mode = path.stat().st_mode
    save_sidecar(path, appending)
    assert path.stat().st_mode == mode
    path.chmod(0o444)
    with pytest.raises(UserError, match="read-only"):
        save_sidecar(path, appending)
    assert path.read_bytes() == b"old+ours"


def test_merges_again_after_another_programs_edit(on_disk):
    path = on_disk(b"old")

    def interrupted(current):
        if current == b"old":
            path.write_bytes(b"theirs")
        return appending(current)

    assert save_sidecar(path, interrupted) == path.read_bytes() == b"theirs+ours"


def test_gives_way_to_a_program_that_keeps_writing(tmp_path, on_disk):
    path = on_disk(b"old")

    def outrun(current):
        path.write_bytes(current + b"!")
        return b"ours"

    with pytest.raises(UserError, match="keeps changing"):
        save_sidecar(path, outrun)
    assert path.read_bytes().startswith(b"old!") and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_never_writes_through_a_link(tmp_path, on_disk, link):
    original = on_disk(b"photo", "a.jpg")
    link(original, tmp_path / "a.xmp")
    save_sidecar(tmp_path / "a.xmp", appending)
    assert (original.read_bytes(), (tmp_path / "a.xmp").read_bytes()) == (b"photo", b"photo+ours")


@pytest.mark.parametrize(
    ("call", "code", "cause"), [("fsync", errno.ENOSPC, "full"), ("replace", errno.EACCES, "read-only")]
)
def test_a_failed_write_loses_nothing(tmp_path, on_disk, monkeypatch, call, code, cause):
    def fail(*_):
        assert sum(is_leftover(each.name) for each in tmp_path.iterdir()) == 1
        raise OSError(code, os.strerror(code))

    path = on_disk(b"old")
    monkeypatch.setattr(os, call, fail)
    with pytest.raises(UserError, match=cause):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]
