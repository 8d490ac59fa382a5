"""What a file's name says about it: its format, its compression, or why it is not read."""

import re
from pathlib import PurePosixPath

COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst"}
TOKENIZED_FORMATS = ("conllu", "vertical")

_SUFFIXES = {
    "text": "txt text",
    "markdown": "md markdown",
    "jsonl": "jsonl ndjson jsonlines",
    "json": "json",
    "csv": "csv",
    "tsv": "tsv tab",
    "parquet": "parquet pq",
    "conllu": "conllu conll",
    "vertical": "vrt vert vertical",
    "tei": "xml tei",
    "html": "html htm xhtml",
}
_UNREAD_SUFFIXES = {
    "PDF files not read (convert them to text first, as with pdftotext)": "pdf",
    "Word and e-book files not read (save them as plain text, or convert them with pandoc)": (
        "doc docx odt rtf pages epub mobi ppt pptx"
    ),
    "spreadsheets not read (save them as CSV)": "xls xlsx ods numbers",
    "archives not read (unpack them first)": "tar tgz tbz2 txz 7z rar zip",
    "images, sound and video skipped": "png jpg jpeg gif bmp tif tiff webp svg ico heic mp3 wav mp4 mov avi",
}
_FORMATS = {f".{suffix}": name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_UNREAD = {f".{suffix}": why for why, suffixes in _UNREAD_SUFFIXES.items() for suffix in suffixes.split()}
_SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "_success"}
_PAPERWORK = re.compile(r"(read_?me|licen[cs]e|copying)([._-].*)?|(changelog|contributing|citation)(\..*)?")


def compression_of(name: str) -> str | None:
    return COMPRESSIONS.get(PurePosixPath(name).suffix.lower())


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if compression_of(name) else name


def suffix_of(name: str) -> str:
    """The extension in lower case, under any compression."""
    return PurePosixPath(without_compression(name)).suffix.lower()


def without_suffixes(name: str) -> str:
    name = without_compression(name)
    return name.removesuffix(PurePosixPath(name).suffix)


def format_of(name: str) -> str | None:
    return _FORMATS.get(suffix_of(name))


def why_unread(name: str) -> str | None:
    """The note for a kind of file that no reader takes."""
    return _UNREAD.get(suffix_of(name))


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_NAMES


def is_paperwork(name: str) -> bool:
    """A README or the like. One in a data format, such as license_plates.csv, is data."""
    prose = format_of(name) in (None, "text", "markdown", "html")
    return prose and _PAPERWORK.fullmatch(name.lower()) is not None
