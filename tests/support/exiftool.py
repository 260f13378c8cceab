"""ExifTool as the other program: it writes the fixtures and reads the results."""

import atexit
import functools
import json
import subprocess
import tempfile
from pathlib import Path

from phototagger.common.box import Box


@functools.cache
def _process():
    """One ExifTool for all tests, since starting it takes far longer than a command."""
    command = ["exiftool", "-stay_open", "True", "-@", "-", "-common_args", "-charset", "filename=utf8"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    atexit.register(process.communicate, b"-stay_open\nFalse\n")
    return process


def run(*arguments):
    """What ExifTool prints for one command."""
    process = _process()
    process.stdin.write("".join(f"{word}\n" for word in (*arguments, "-execute")).encode())
    process.stdin.flush()
    lines = []
    while not (line := process.stdout.readline()).rstrip().endswith(b"{ready}"):
        assert line, "ExifTool has stopped"
        lines.append(line)
    return b"".join(lines) + line.rstrip().removesuffix(b"{ready}")


def write(path, tags):
    """Sets tags such as {"XMP-dc:Subject": ["a"], "EXIF:Orientation": 6}. Creates the file if it is a new .xmp."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "tags.json")
        source.write_text(json.dumps([{"SourceFile": "*", **tags}], ensure_ascii=False), encoding="utf-8")
        output = run("-overwrite_original", "-n", f"-json={source}", path).decode()
    assert "Warning" not in output and ("1 image files updated" in output or "1 image files created" in output), output
    return path


def read(path, *tags):
    """Tags by name, without their group, with structures as dictionaries. All XMP tags if none are named."""
    return _json(path, "-struct", *(f"-{tag}" for tag in tags or ["XMP:all"]))


def values(path):
    """Every XMP value as a (group:tag, text) pair, to check that none is lost."""
    tags = _json(path, "-G1", "-XMP:all")
    return {(tag, str(each)) for tag, value in tags.items() for each in (value if isinstance(value, list) else [value])}


def mwg(faces, size=(640, 480)):
    """Tags for `write`, from (name or None, box in the stored frame) or (name, box, type)."""
    regions = []
    for name, (left, top, width, height), *kind in faces:
        area = {"X": left + width / 2, "Y": top + height / 2, "W": width, "H": height, "Unit": "normalized"}
        regions.append({"Area": area, "Type": kind[0] if kind else "Face"} | ({"Name": name} if name else {}))
    dimensions = {"W": size[0], "H": size[1], "Unit": "pixel"}
    return {"XMP-mwg-rs:RegionInfo": {"AppliedToDimensions": dimensions, "RegionList": regions}}


def microsoft(faces):
    """Tags for `write`, from (name or None, box in the stored frame or None)."""
    regions = [
        ({"PersonDisplayName": name} if name else {}) | ({"Rectangle": ", ".join(map(str, box))} if box else {})
        for name, box in faces
    ]
    return {"XMP-MP:RegionInfoMP": {"Regions": regions}}


def mwg_faces(path):
    """(name or None, box in the stored frame) of each MWG face, in the file's order."""
    faces = []
    for region in read(path, "RegionInfo").get("RegionInfo", {}).get("RegionList") or []:
        if region.get("Type") == "Face":
            x, y, width, height = (float(region["Area"][field]) for field in "XYWH")
            name = str(region["Name"]) if "Name" in region else None
            faces.append((name, Box(x - width / 2, y - height / 2, width, height)))
    return faces


def _json(path, *arguments):
    output = run("-json", "-n", *arguments, path).decode()
    assert "[{" in output, output
    (tags,), _ = json.JSONDecoder().raw_decode(output, output.index("[{"))  # warnings may come before or after
    del tags["SourceFile"]
    return tags
