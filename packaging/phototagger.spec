# ruff: noqa: F821 (PyInstaller supplies the names that are not imported)
"""One folder with two programs: phototagger-window, which has no console, and phototagger for the commands.

Run by bundle.py. What it makes holds GPL code: see licences.py.
"""

import re
import sys
from pathlib import Path

import phototagger_resources
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

import phototagger

sys.path.insert(0, SPECPATH)
from licences import write_licences

RESOURCES = Path(phototagger_resources.__file__).parent
ICON = None if sys.platform == "linux" else str(RESOURCES / "desktop/phototagger.png")

# Qt's plugins for other toolkits, embedded screens and file formats that Pillow reads; each drags libraries in.
UNUSED = re.compile(
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|q(gtk3|eglfs|linuxfb|minimal|vkkhrdisplay|vnc|tvirtualkeyboard|pdf|tiff|webp|tga|wbmp)\w*\.(so|dll|dylib)"
)
# The graphics driver and the font settings come from the system, and may need newer ones than the builder's.
FROM_THE_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s|X11|X11-xcb|fontconfig|freetype)\.so")

analysis = Analysis(
    [str(Path(phototagger.__file__).with_name("__main__.py"))],
    # Commands are imported by name, cascades are found through their packages, and plots by their file's ending.
    hiddenimports=[
        *collect_submodules("phototagger"),
        *("phototagger_resources", "cv2.data", "skimage.data", "pillow_jxl", "onnx.onnx_ml_pb2"),
        *(f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf", "svg")),
    ],
    datas=[
        *collect_data_files("phototagger"),
        *collect_data_files("phototagger_resources"),
        *collect_data_files("cv2", includes=["data/haarcascade_frontalface_alt*.xml"]),
        *collect_data_files("skimage", includes=["data/*.xml"]),
    ],
    excludes=["tkinter", "readline", "curses", "setuptools", "pkg_resources"],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    runtime_hooks=[str(Path(SPECPATH, "frozen_start.py"))],
)


def without_unused(entries):
    """Those plugins go, and on Linux the libraries that nothing else needs."""
    kept = [entry for entry in entries if not UNUSED.search(Path(entry[0]).as_posix())]
    if sys.platform != "linux":
        return kept
    libraries = {Path(name).name: source for name, source, kind in kept if kind == "BINARY"}
    optional = {name for name, source in libraries.items() if "Qt6" in name or "site-packages" not in source}
    needed = {name for name in libraries if name not in optional or name.startswith("libpython")}
    sources = [libraries[name] for name in needed] + [source for _, source, kind in kept if kind == "EXTENSION"]
    needed |= {Path(name).name for source in sources for name, _ in get_imports(source)}
    dropped = (optional - needed) | set(filter(FROM_THE_SYSTEM.match, libraries))
    return [entry for entry in kept if Path(entry[0]).name not in dropped]


files = without_unused(analysis.binaries + analysis.datas)
notices = Path(workpath, "licences")
write_licences([source for _, source, kind in files + analysis.pure if kind != "SYMLINK"], notices)
added = {path.relative_to(workpath): path for path in notices.rglob("*") if path.is_file()}
if sys.platform == "linux":
    for folder, pattern in (
        ("applications", "desktop/*.desktop"),
        ("metainfo", "desktop/*.metainfo.xml"),
        ("icons/hicolor/scalable/apps", "icons/phototagger.svg"),
    ):
        added |= {Path("share", folder, path.name): path for path in RESOURCES.glob(pattern)}
files += [(str(name), str(source), "DATA") for name, source in added.items()]

modules = PYZ(analysis.pure)
window, commands = (
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)
    for name, console in (("phototagger-window", False), ("phototagger", True))
)
folder = COLLECT(commands, window, files, name="phototagger", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Photo Tagger.app",
        icon=ICON,
        bundle_identifier="local.phototagger.phototagger",
        version=phototagger.__version__,
        info_plist={
            "CFBundleExecutable": "phototagger-window",
            "LSBackgroundOnly": False,
            "NSCameraUsageDescription": "To name the people that the camera sees.",
        },
    )
