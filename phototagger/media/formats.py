"""Which files are worth opening, judged by name alone."""

from enum import StrEnum


class Kind(StrEnum):
    PHOTO = "photo"
    RAW = "raw"
    VIDEO = "video"


_EXTENSIONS = {
    Kind.PHOTO: "avif bmp gif heic heif hif jfif jpe jpeg jpg jxl mpo png tif tiff webp",
    Kind.RAW: "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf srw x3f",
    Kind.VIDEO: "3gp avi m2ts m4v mkv mov mp4 mts webm",
}
_KINDS = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions.split()}


def kind_of(name: str) -> Kind | None:
    _, dot, extension = name.rpartition(".")
    return _KINDS.get(extension.lower()) if dot else None
