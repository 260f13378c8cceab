"""The desktop entry, AppStream data and menu entries, checked by the tools that read them."""

import plistlib
import subprocess
import sys
import time
from pathlib import Path

import pytest

from phototagger.common.errors import UserError
from phototagger.library.menu_entry import FreedesktopMenu, MacMenu

DESKTOP = Path(__file__).resolve().parents[2] / "resources/desktop"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the formats and their tools are Linux's")


def program_in(folder):
    """One that writes its arguments to a file beside it."""
    folder.mkdir()
    program = folder / "program"
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.part" && mv "$0.part" "$0.ran"\n')
    program.chmod(0o755)
    return program


@on_linux
def test_the_desktop_entry_and_appstream_data_are_valid():
    subprocess.run(["desktop-file-validate", DESKTOP / "phototagger.desktop"], check=True)
    subprocess.run(["appstreamcli", "validate", "--no-net", *DESKTOP.glob("*.metainfo.xml")], check=True)


@on_linux
@pytest.mark.parametrize("folder", ["plain", 'Zoë\'s "apps" $HOME `x` 100% a=b \\'])
def test_the_menu_entry_starts_the_program_wherever_it_is_installed(tmp_path, folder):
    program, menu = program_in(tmp_path / folder), FreedesktopMenu(tmp_path / "share")
    menu.entry.parent.mkdir(parents=True)
    menu.add([str(program), "-m"])
    subprocess.run(["gio", "launch", menu.entry, tmp_path], check=True)
    deadline = time.monotonic() + 60
    while not program.with_suffix(".ran").exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert program.with_suffix(".ran").read_text().splitlines() == ["-m", str(tmp_path)]
    menu.remove()
    assert not [path for path in (tmp_path / "share").rglob("*") if path.is_file()]


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a shell script")
def test_the_mac_launcher_runs_and_never_replaces_a_real_application(tmp_path):
    program, menu = program_in(tmp_path / "it's here"), MacMenu(tmp_path)
    menu.add([str(program), "-m"])
    facts = plistlib.loads((menu.entry / "Contents/Info.plist").read_bytes())
    launcher = menu.entry / "Contents/MacOS" / facts["CFBundleExecutable"]
    subprocess.run([launcher], check=True)
    assert program.with_suffix(".ran").read_text() == "-m\n"
    launcher.unlink()
    with pytest.raises(UserError, match="left alone"):
        menu.remove()
