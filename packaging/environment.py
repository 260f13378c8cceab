"""Makes the clone's .venv and sees to the system's part. Standard library only: this runs before anything is installed.

`python3 packaging/environment.py [EXTRA...]` installs the app and those extras of pyproject.toml, and starts nothing.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 (the first thing that an older Python must be told)
    sys.exit(f"Photo Tagger needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}.")

import contextlib
import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import tomllib
import venv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

ROOT = Path(__file__).resolve().parents[1]


class Need(NamedTuple):
    """A library or program of the system, and the packages that hold it."""

    file: str
    debian: str
    arch: str


QT_LIBRARIES = (
    Need("libEGL.so.1", "libegl1", "libglvnd"),
    Need("libGL.so.1", "libgl1", "libglvnd"),
    Need("libX11.so.6", "libx11-6", "libx11"),
    Need("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    Need("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    Need("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Need("libfreetype.so.6", "libfreetype6", "freetype2"),
    Need("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Need("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    Need("libxcb.so.1", "libxcb1", "libxcb"),
    Need("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Need("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Need("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Need("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Need("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Need("libxcb-render.so.0", "libxcb-render0", "libxcb"),
    Need("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Need("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Need("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    Need("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Need("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
    Need("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Need("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Need("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Need("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    Need("libzstd.so.1", "libzstd1", "zstd"),
)
FONT = Need("a font", "fonts-dejavu-core", "ttf-dejavu")
EXIFTOOL = Need("exiftool", "libimage-exiftool-perl", "perl-image-exiftool")
LINUX_TEST_PROGRAMS = (
    Need("Xvfb", "xvfb", "xorg-server-xvfb"),
    Need("appstreamcli", "appstream", "appstream"),
    Need("desktop-file-validate", "desktop-file-utils", "desktop-file-utils"),
    Need("gio", "libglib2.0-bin", "glib2"),
)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path, cwd: Path | None = None) -> bool:
    """Standard input and output are left to the app."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=cwd) == 0


def become(*command: str | Path) -> NoReturn:
    if sys.platform == "win32":  # its exec returns to the shell at once, without the exit status
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the child as well, which decides
        sys.exit(subprocess.call(command))
    os.execv(command[0], list(command))


def python_of(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def prepare(*extras: str, root: Path = ROOT) -> Path:
    """The Python of the clone's .venv, with the app and these extras installed at their pinned versions.

    A stamp for each is emptied before pip starts and filled when it has finished, so a half-done install shows.
    """
    folder, settings = root / ".venv", tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    pins = (root / "packaging/constraints.txt").read_bytes()
    inputs = (pins, settings["project"], settings["tool"]["setuptools"], root, sys.version_info[:2])
    fingerprint, python = hashlib.sha256(ascii(inputs).encode()).hexdigest(), python_of(folder)
    stamps = {part: folder / f"installed-{part}" for part in ("app", *extras)}

    def is_ready(part: str) -> bool:
        return python.exists() and stamps[part].exists() and stamps[part].read_text() == fingerprint

    if all(map(is_ready, stamps)):
        return python
    with _alone(root / ".cache/set-up.lock"):
        for part, stamp in stamps.items():
            if is_ready(part):
                continue
            if part == "app":
                tell(f"Setting up {folder}. This downloads about 400 MB, once.")
                make_environment(folder)
                words = ["--editable", "."]
            else:
                tell(f"Adding the {part} tools to {folder}.")
                words = ["--ignore-installed"] if stamp.exists() else []  # pip would trust a half-written package
                words += settings["project"]["optional-dependencies"][part]
            stamp.write_text("")
            pip_install(python, *words, root=root)
            stamp.write_text(fingerprint)
    return python


@contextlib.contextmanager
def _alone(lock: Path) -> Iterator[None]:
    """SQLite has the standard library's only lock that works on every system and dies with its process."""
    lock.parent.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(lock, timeout=1)) as connection:
        told = False
        while True:
            try:
                connection.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY":
                    raise
                if not told:
                    tell("Waiting for the set-up that is already under way.")
                    told = True
        yield


def make_environment(folder: Path) -> None:
    """An empty one with pip, in place of any that was there."""
    has_ensurepip = importlib.util.find_spec("ensurepip") is not None
    venv.create(folder, clear=True, symlinks=sys.platform != "win32", with_pip=has_ensurepip)
    if not has_ensurepip:
        _borrow_debians_pip(python_of(folder))


def _borrow_debians_pip(python: Path) -> None:
    """Debian keeps ensurepip in a package of its own. Fetching and unpacking its wheel of pip takes no root."""
    if _may_use_apt():
        succeeds("apt-get", "update", "-qq")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        fetch = ("apt-get", "download", "-qq", "-o", "APT::Sandbox::User=root", "python3-pip-whl")
        if shutil.which("apt-get") and succeeds(*fetch, cwd=scratch):
            succeeds("dpkg-deb", "--extract", *scratch.glob("*.deb"), scratch)
        for wheel in scratch.rglob("pip-*.whl"):
            if succeeds(python, wheel / "pip", "install", "--quiet", "--no-index", wheel):
                return
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    sys.exit(f"This Python has no pip. Install it, then start again:\n  {_apt_command([package])}")


def pip_install(python: Path, *words: str | Path, root: Path = ROOT) -> None:
    pinned = ("--constraint", "packaging/constraints.txt", "--only-binary=:all:", "--disable-pip-version-check")
    if not succeeds(python, "-P", "-m", "pip", "install", *pinned, *words, cwd=root):
        sys.exit(
            "The install failed; pip gives the cause above. It needs the network, and one of the systems in "
            "docs/install.md. The next start tries again."
        )


def provide_system(*, for_tests: bool = False) -> bool:
    """Installs what the window lacks where it may, or else prints the command. True when nothing is missing."""
    missing = _missing(for_tests)
    if missing and _may_use_apt():
        packages = sorted({need.debian for need in missing})
        tell(f"Installing {', '.join(packages)}.")
        succeeds("apt-get", "update", "-qq")
        quietly = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300", "-qq")
        succeeds(*quietly, "install", "--no-install-recommends", *packages)
        missing = _missing(for_tests)
    if missing:
        tell(f"Missing: {', '.join(need.file for need in missing)}. To install:\n  {install_command(missing)}")
    return not missing


def _missing(for_tests: bool) -> list[Need]:
    programs, missing = [EXIFTOOL], []
    if sys.platform == "linux":
        programs += LINUX_TEST_PROGRAMS
        missing = [need for need in QT_LIBRARIES if not loads(need.file)] + ([] if _has_font() else [FONT])
    return missing + [need for need in programs if for_tests and not shutil.which(need.file)]


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    if not loads("libfontconfig.so.1"):
        return False
    system_fonts = ctypes.CDLL("libfontconfig.so.1").FcConfigGetFonts
    system_fonts.restype = ctypes.POINTER(ctypes.c_int)  # an FcFontSet, which begins with its count
    fonts = system_fonts(None, 0)
    return bool(fonts and fonts[0])


def install_command(needs: Sequence[Need]) -> str:
    if sys.platform == "win32":
        return "winget install --exact --id OliverBetz.ExifTool"
    if sys.platform == "darwin":
        return "brew install exiftool"
    if shutil.which("pacman") and not shutil.which("apt-get"):
        return shlex.join(["sudo", "pacman", "-S", "--needed", *sorted({need.arch for need in needs})])
    for manager in ("dnf", "zypper"):
        if shutil.which(manager) and not shutil.which("apt-get"):
            return shlex.join(["sudo", manager, "install", *map(_rpm_capability, needs)])
    return _apt_command(sorted({need.debian for need in needs}))


def _rpm_capability(need: Need) -> str:
    if need == FONT:
        return "font(dejavusans)"
    return f"{need.file}()(64bit)" if need in QT_LIBRARIES else f"/usr/bin/{need.file}"


def _apt_command(packages: list[str]) -> str:
    return f"sudo apt-get update && sudo apt-get install {' '.join(packages)}"


def _may_use_apt() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0 and Path("/etc/debian_version").exists()


@contextlib.contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        tell("Interrupted. The next start finishes the set-up.")
        sys.exit(130)
    except (OSError, sqlite3.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"The set-up failed: {error}")


if __name__ == "__main__":
    with plain_failures():
        prepare(*sys.argv[1:])
