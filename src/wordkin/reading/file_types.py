"""What a file's name says about it: its format, its compression, or why it is not read."""

import re

from wordkin.reading.formats import FORMATS

COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst"}

_UNREAD_SUFFIXES = {
    "documents in formats that are not read (save them as .docx, .epub or plain text)": (
        "doc odt rtf pages mobi ppt pptx"
    ),
    "spreadsheets not read (save them as .xlsx or CSV)": "xls xlsb ods numbers",
    "archives not read (unpack them first)": "tar tgz tbz2 txz 7z rar zip",
    "images, sound and video skipped": "png jpg jpeg gif bmp tif tiff webp svg ico heic mp3 wav mp4 mov avi",
}
_FORMATS = {f".{suffix}": name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}
_UNREAD = {f".{suffix}": why for why, suffixes in _UNREAD_SUFFIXES.items() for suffix in suffixes.split()}
_SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "_success"}
_PAPERWORK = re.compile(r"(read_?me|licen[cs]e|copying)([._-].*)?|(changelog|contributing|citation)(\..*)?")


def _extension(name: str) -> str:
    """As `PurePosixPath.suffix`, which would take longer than reading a small file."""
    dot = name.rfind(".")
    return name[dot:] if name.rfind("/") + 1 < dot < len(name) - 1 else ""


def compression_of(name: str) -> str | None:
    return COMPRESSIONS.get(_extension(name).lower())


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if compression_of(name) else name


def suffix_of(name: str) -> str:
    """The extension in lower case, under any compression."""
    return _extension(without_compression(name)).lower()


def without_suffixes(name: str) -> str:
    name = without_compression(name)
    return name.removesuffix(_extension(name))


def format_of(name: str) -> str | None:
    return _FORMATS.get(suffix_of(name))


def why_unread(name: str) -> str | None:
    """The note for a kind of file that no reader takes."""
    return _UNREAD.get(suffix_of(name))


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_NAMES


def is_paperwork(name: str) -> bool:
    """A README or the like. One in a data format, such as license_plates.csv, is data."""
    return _PAPERWORK.fullmatch(name.lower()) is not None and FORMATS[format_of(name) or "text"].one_document
