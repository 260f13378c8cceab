"""This installation's entry in the user's applications menu."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from importlib import resources
from pathlib import Path

from PIL import Image

from phototagger import __version__
from phototagger.common.errors import UserError
from phototagger.common.places import shared_data_folder

_NAME = "Photo Tagger"
_RESOURCES = resources.files("phototagger_resources")

# The values come through variables, so that no path is ever read as code. WScript.Shell would mangle any letter
# outside the system's code page.
_SAVE_SHORTCUT = """
$ErrorActionPreference = 'Stop'
$link = (New-Object -ComObject Shell.Application).NameSpace($env:LINK_FOLDER).ParseName($env:LINK_NAME).GetLink
$link.Path = $env:LINK_TARGET
$link.Arguments = $env:LINK_ARGUMENTS
$link.SetIconLocation($env:LINK_ICON, 0)
$link.Save()
"""


def add_menu_entry() -> Path:
    """Replaces any earlier entry. Returns where it is."""
    menu = _menu()
    menu.entry.parent.mkdir(parents=True, exist_ok=True)
    menu.add(_window_command())
    return menu.entry


def remove_menu_entry() -> Path:
    """Returns where it was."""
    menu = _menu()
    if not menu.entry.exists():
        raise UserError(f"There is no menu entry at {menu.entry}.")
    menu.remove()
    return menu.entry


def _window_command() -> list[str]:
    """By its full path, as a menu has a PATH of its own. Resolving a link would leave the virtual environment."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("phototagger-window"))]
    return [str(program.with_stem("pythonw") if sys.platform == "win32" else program), "-P", "-m", "phototagger"]


def _save_icon(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with (_RESOURCES / "desktop" / "phototagger.png").open("rb") as file:
        Image.open(file).save(path)


class FreedesktopMenu:
    def __init__(self, data: Path) -> None:
        self.entry = data / "applications" / "phototagger.desktop"
        self._icon = data / "icons" / "hicolor" / "scalable" / "apps" / "phototagger.svg"

    def add(self, command: list[str]) -> None:
        self._icon.parent.mkdir(parents=True, exist_ok=True)
        self._icon.write_bytes((_RESOURCES / "icons" / self._icon.name).read_bytes())
        os.utime(self._icon.parents[2])  # tells desktops that their cache of the theme is stale
        if "%" in command[0] or "=" in command[0]:  # allowed in an argument, but not in the program's own path
            command = ["sh", "-c", 'exec "$0" "$@"', *command]
        line = "Exec=" + " ".join(map(self._quoted, command))
        template = (_RESOURCES / "desktop" / self.entry.name).read_text(encoding="utf-8")
        self.entry.write_bytes(template.replace("Exec=phototagger-window", line).encode(errors="surrogateescape"))

    def remove(self) -> None:
        self.entry.unlink()
        self._icon.unlink(missing_ok=True)

    @staticmethod
    def _quoted(word: str) -> str:
        """Once as an argument of Exec, and again as a value in the file."""
        if re.fullmatch(r"[\w/.-]+", word):
            return word
        argument = '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'
        return argument.replace("\\", r"\\").replace("\n", r"\n").replace("\t", r"\t").replace("\r", r"\r")


class MacMenu:
    def __init__(self, applications: Path) -> None:
        self.entry = applications / f"{_NAME}.app"
        self._launcher = self.entry / "Contents" / "MacOS" / "launch-phototagger"

    def add(self, command: list[str]) -> None:
        self._refuse_real_app()
        self._launcher.parent.mkdir(parents=True, exist_ok=True)
        self._launcher.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'))
        self._launcher.chmod(0o755)
        _save_icon(self.entry / "Contents" / "Resources" / "phototagger.icns")
        facts = {
            "CFBundleExecutable": self._launcher.name,
            "CFBundleIconFile": "phototagger.icns",
            "CFBundleIdentifier": "local.phototagger.launcher",
            "CFBundleName": _NAME,
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": __version__,
            "LSArchitecturePriority": ["arm64", "x86_64"],  # a script would otherwise start under Rosetta
            "NSCameraUsageDescription": "To name the people that the camera sees.",
        }
        (self.entry / "Contents" / "Info.plist").write_bytes(plistlib.dumps(facts))

    def remove(self) -> None:
        self._refuse_real_app()
        shutil.rmtree(self.entry)

    def _refuse_real_app(self) -> None:
        if self.entry.exists() and not self._launcher.exists():
            raise UserError(f"{self.entry} is an application of its own, not a menu entry, so it was left alone.")


class WindowsMenu:
    def __init__(self, roaming: Path) -> None:
        self.entry = roaming / "Microsoft" / "Windows" / "Start Menu" / "Programs" / f"{_NAME}.lnk"
        self._icon = roaming / "phototagger" / "phototagger.ico"

    def add(self, command: list[str]) -> None:
        _save_icon(self._icon)
        self.entry.write_bytes(b"")  # the shell can only edit a shortcut that exists
        values = {
            "LINK_FOLDER": str(self.entry.parent),
            "LINK_NAME": self.entry.name,
            "LINK_TARGET": command[0],
            "LINK_ARGUMENTS": subprocess.list2cmdline(command[1:]),
            "LINK_ICON": str(self._icon),
        }
        powershell = Path(os.environ["SYSTEMROOT"], "System32", "WindowsPowerShell", "v1.0", "powershell.exe")
        done = subprocess.run(
            [powershell, "-NoProfile", "-NonInteractive", "-Command", _SAVE_SHORTCUT],
            env=os.environ | values,
            capture_output=True,
            errors="replace",
        )
        if done.returncode:
            self.remove()
            raise UserError(f"The shortcut could not be saved: {' '.join(done.stderr.split())}")

    def remove(self) -> None:
        self.entry.unlink()
        self._icon.unlink(missing_ok=True)


def _menu() -> FreedesktopMenu | MacMenu | WindowsMenu:
    if sys.platform == "win32":
        return WindowsMenu(Path(os.environ["APPDATA"]))
    if sys.platform == "darwin":
        return MacMenu(Path.home() / "Applications")
    return FreedesktopMenu(shared_data_folder())
