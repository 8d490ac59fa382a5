"""The input formats, and what a file's name says: its format, its compression, or why it is not read."""

import re
from typing import NamedTuple


class Format(NamedTuple):
    """An input format."""

    module: str  # in `formats`
    suffixes: str
    tokenized: bool = False  # it gives sentences of tokens, and not text
    records: bool = False  # it also has `records(source, wanted)`, and so can be a metadata sheet
    one_document: bool = False  # a file is one document, unless --lines says otherwise
    binary: bool = False  # --encoding does not apply
    office: bool = False  # in a folder it may be mere paperwork, and is skipped if it cannot be used
    library: str = ""  # what it needs from the office extra


FORMATS = {
    "text": Format("prose.plain", "txt text", one_document=True),
    "markdown": Format("prose.markdown", "md markdown", one_document=True),
    "jsonl": Format("records.json_lines", "jsonl ndjson jsonlines", records=True),
    "json": Format("records.json_arrays", "json", records=True),
    "csv": Format("records.delimited", "csv", records=True),
    "tsv": Format("records.delimited", "tsv tab", records=True),
    "parquet": Format("records.parquet", "parquet pq", records=True, binary=True),
    "excel": Format("records.excel", "xlsx xlsm", records=True, binary=True, office=True, library="openpyxl"),
    "conllu": Format("annotated.conllu", "conllu conll", tokenized=True),
    "vertical": Format("annotated.vertical", "vrt vert vertical", tokenized=True),
    "tei": Format("prose.tei", "xml tei"),
    "tagged-tei": Format("annotated.tagged_tei", "", tokenized=True),
    "html": Format("prose.html", "html htm xhtml", one_document=True),
    "word": Format("prose.word", "docx docm", one_document=True, binary=True, office=True),
    "opendocument": Format("prose.open_document", "odt", one_document=True, binary=True, office=True),
    "pdf": Format("prose.pdf", "pdf", one_document=True, binary=True, office=True, library="pypdfium2"),
    "epub": Format("prose.epub", "epub", one_document=True, binary=True, office=True),
    "subtitles": Format("prose.subtitles", "srt vtt", one_document=True, office=True),
}
TOKENIZED_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.tokenized)
COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst"}

_UNREAD_SUFFIXES = {
    "documents in formats that are not read (save them as .docx, .epub or plain text)": (
        "doc rtf pages mobi ppt pptx"
    ),
    "spreadsheets not read (save them as .xlsx or CSV)": "xls xlsb ods numbers",
    "archives not read (unpack them first)": "tar tgz tbz2 txz 7z rar zip",
    "images, sound and video skipped": "png jpg jpeg gif bmp tif tiff webp svg ico heic mp3 wav mp4 mov avi",
}
_FORMATS = {f".{suffix}": name for name, entry in FORMATS.items() for suffix in entry.suffixes.split()}
_UNREAD = {f".{suffix}": why for why, suffixes in _UNREAD_SUFFIXES.items() for suffix in suffixes.split()}
_SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "_success"}
_README_OR_LICENSE = re.compile(
    r"read_?me([._-].*)?"
    r"|(licen[cs]e|copying|changelog|contributing|citation)(\..*|[_-](mit|apache|bsd|l?gpl|cc)\b.*)?"
)


def _extension(name: str) -> str:
    """Return `PurePosixPath.suffix`, which itself would take longer than reading a small file."""
    dot = name.rfind(".")
    return name[dot:] if name.rfind("/") + 1 < dot < len(name) - 1 else ""


def compression_of(name: str) -> str | None:
    return COMPRESSIONS.get(_extension(name).lower())


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if compression_of(name) else name


def suffix_of(name: str) -> str:
    """Return the extension in lower case, ignoring a compression suffix such as .gz."""
    return _extension(without_compression(name)).lower()


def without_suffixes(name: str) -> str:
    name = without_compression(name)
    return name.removesuffix(_extension(name))


def format_of(name: str) -> str | None:
    return _FORMATS.get(suffix_of(name))


def why_unread(name: str) -> str | None:
    """Return the report's note for an unsupported kind of file, or None for any other."""
    return _UNREAD.get(suffix_of(name))


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_NAMES


def is_readme_or_license(name: str) -> bool:
    """Whether a file is a README, a license or the like. license.csv is data."""
    return (
        _README_OR_LICENSE.fullmatch(name.lower()) is not None
        and FORMATS[format_of(name) or "text"].one_document
    )
