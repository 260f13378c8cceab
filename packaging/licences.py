"""The licences of a bundle, worked out from the files that are really in it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_INTRODUCTION = """\
# Licences

Photo Tagger's own source is under the MIT licence. This bundle also holds code under the GPL: x264 and x265
(version 2 or later) and pillow-jxl-plugin (version 3 or later). **The bundle as a whole may be passed on only under
the GNU General Public License, version 3**, with the source of all that is listed here. That licence's text is in
pillow_jxl_plugin/. Qt and PySide are used under it too. No face model is included.

Each part's own notices, where its package has any, are in the folder of its name.

| Part | Version | Licence | Libraries inside it |
|---|---|---|---|
"""

# Libraries that wheels carry without naming their licence in their metadata, by the start of their file's name.
_CARRIED = {
    "GPL-2.0-or-later": ("x264", "x265"),
    "GPL-3.0-or-later WITH GCC-exception-3.1": ("gfortran", "gomp"),
    "LGPL-3.0-or-later": ("heif", "de265", "gmp", "nettle", "hogweed", "unistring"),
    "LGPL-2.1-or-later": ("asound", "gnutls", "quadmath", "mp3lame"),
    "FFmpeg: LGPL, or GPL-3.0-or-later where x264 is beside it": (
        *("avcodec", "avdevice", "avfilter", "avformat", "avutil", "swresample", "swscale"),
    ),
    "LGPL-2.1-only OR CDDL-1.0": ("raw_r",),
    "BSD-2-Clause": ("aom", "avif", "dav1d", "openjp2"),
    "BSD-2-Clause-Patent": ("vmaf",),
    "BSD-3-Clause": ("opus", "vpx", "webp", "sharpyuv", "openblas", "scipy_openblas", "zstd"),
    "BSD-3-Clause-Clear": ("SvtAv1",),
    "MIT": ("Xau", "xcb", "drm", "vpl", "lcms2", "brotli", "harfbuzz"),
    "IJG AND BSD-3-Clause AND Zlib": ("jpeg",),
    "JasPer-2.0": ("jasper",),
    "Unicode-DFS-2016": ("icu",),
}
_NOTICE = re.compile(r"(licen[cs]e|copying|notice|thirdparty)[^/]*(?<!\.py)(?<!\.pyc)(?<!\.xml)$", re.IGNORECASE)
_LIBRARY = re.compile(r"(\.libs|\.dylibs|Qt/lib)/(lib)?(?P<name>[A-Za-z][\w]*)")


def write_licences(sources: Iterable[str], folder: Path) -> None:
    """`sources` are where the bundled files came from. One that belongs to nothing known stops the build."""
    installed = {package.name: package for package in metadata.distributions()}
    owners = {Path(file.locate()).resolve(): name for name, each in installed.items() for file in each.files or ()}
    packages, system = defaultdict(list), defaultdict(list)
    packages["pyinstaller"] = []  # its boot loader is both programs
    for path in (Path(source).resolve() for source in sources if source not in (None, "-")):
        if path in owners:
            packages[owners[path]].append(path)
        elif not _is_pythons(path):
            system[_system_package(path)].append(path.name)

    rows = [_python_row(folder)]
    rows += [_package_row(installed[name], packages[name], folder) for name in sorted(packages, key=str.lower)]
    rows += [_system_row(name, system[name], folder) for name in sorted(system)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    (folder / "README.md").write_text(_INTRODUCTION + table, encoding="utf-8")


def _is_pythons(path: Path) -> bool:
    if path.name == "base_library.zip" or path.name.startswith("libpython"):
        return True
    home = Path(sysconfig.get_path("stdlib") if sys.platform == "linux" else sys.base_prefix)
    return path.is_relative_to(home.resolve()) and "site-packages" not in path.parts


def _python_row(folder: Path) -> list[str]:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    _copy(
        next(home / "LICENSE.txt" for home in homes if (home / "LICENSE.txt").exists()), folder / "Python/LICENSE.txt"
    )
    return ["Python", sys.version.split()[0], "PSF-2.0", ""]


def _package_row(package: metadata.Distribution, files: list[Path], folder: Path) -> list[str]:
    for file in package.files or ():
        if _NOTICE.search(file.name) or ("licenses" in file.parts[1:2] and file.suffix != ".pyc"):
            _copy(Path(file.locate()), folder.joinpath(package.name.replace("-", "_"), *file.parts[1:]))
    libraries = sorted({found["name"] for path in files if (found := _LIBRARY.search(path.as_posix()))})
    return [package.name, package.version, licence_of(package), ", ".join(map(_with_licence, libraries))]


def licence_of(package: metadata.Distribution) -> str:
    facts = package.metadata
    classified = [line.rpartition(":: ")[2] for line in facts.get_all("Classifier", []) if line.startswith("License")]
    stated = facts.get("License", "").strip()
    short = stated if "\n" not in stated else ""
    return facts.get("License-Expression") or short or "; ".join(classified) or "see its folder"


def _with_licence(library: str) -> str:
    return next((f"{library} ({licence})" for licence, names in _CARRIED.items() if library.startswith(names)), library)


def _system_package(path: Path) -> str:
    if sys.platform == "win32" and re.match(r"api-ms-|ucrtbase|vcruntime|msvcp|vcomp|concrt", path.name.lower()):
        return "Microsoft C runtime"
    if shutil.which("dpkg-query"):
        for spelling in (str(path), str(path).removeprefix("/usr")):
            found = subprocess.run(["dpkg-query", "--search", spelling], capture_output=True, text=True)
            if found.returncode == 0:
                return found.stdout.splitlines()[-1].partition(":")[0]
    raise SystemExit(f"The licence of {path} is not known. Linux bundles must be built on Debian or Ubuntu.")


def _system_row(name: str, libraries: list[str], folder: Path) -> list[str]:
    if sys.platform == "win32":
        return [name, "", "Microsoft's terms for redistributable code", ", ".join(sorted(libraries))]
    _copy(Path("/usr/share/doc", name, "copyright"), folder / name / "copyright")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses", dirs_exist_ok=True)  # it refers to these
    version = subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version} ", name], text=True).split()[0]
    return [name, version, "see its folder", ", ".join(sorted(libraries))]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
