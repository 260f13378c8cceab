"""Builds the self-contained app for this system, as a folder and an archive: python3 packaging/bundle.py [FOLDER]

The result holds GPL code (x264 and x265 in the wheels of PyAV and pillow-heif, and the JPEG XL plugin), so it may
be passed on only under the GPL, version 3. See docs/install.md.
"""

import argparse
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from environment import ROOT, make_environment, pip_install, plain_failures, provide_system, python_of, succeeds, tell


def copy_source(target: Path) -> Path:
    """setuptools builds in place, and would pack whatever an earlier build had left there."""
    for folder in ("phototagger", "resources", "docs"):
        shutil.copytree(ROOT / folder, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, target)
    return target


def build(output: Path, scratch: Path) -> Path:
    """In an environment of its own, as PyInstaller follows optional imports into anything that is installed."""
    make_environment(scratch / "environment")
    python = python_of(scratch / "environment")
    pip_install(python, "--no-compile", f"{copy_source(scratch / 'source')}[bundle]")
    places = ("--workpath", scratch / "work", "--distpath", scratch / "made")
    if not succeeds(python, "-m", "PyInstaller", *places, ROOT / "packaging/phototagger.spec", cwd=scratch):
        sys.exit("PyInstaller failed; it gives the cause above.")

    made = scratch / "made" / ("Photo Tagger.app" if sys.platform == "darwin" else "phototagger")
    if sys.platform != "darwin":  # where users and packagers look for them; a signed app must not be changed
        for folder in ("licences", "share") if sys.platform == "linux" else ("licences",):
            (made / "_internal" / folder).rename(made / folder)

    output.mkdir(parents=True, exist_ok=True)
    name = str(output / f"phototagger-{platform.system()}-{platform.machine()}".lower())
    kind = "zip" if sys.platform == "win32" else "gztar"
    tell(f"Packed {shutil.make_archive(name, kind, made.parent, made.name)}")
    return Path(shutil.move(made, output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="new or empty; default: dist/")
    output = parser.parse_args().folder.resolve()
    if output.exists() and any(output.iterdir()):
        parser.error(f"{output} is not empty")
    if not provide_system():  # Qt's system libraries go into the bundle
        sys.exit(1)
    with tempfile.TemporaryDirectory() as scratch:
        print(build(output, Path(scratch).resolve()))
    tell("It holds GPL code, so it may be passed on only under the GPL, version 3. See README.md in its licences.")


if __name__ == "__main__":
    with plain_failures():
        main()
