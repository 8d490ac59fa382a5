"""The registry of input formats.

A format's module has `read(source: Input) -> Iterator[Passage]`, and is imported when the format is met.
"""

import importlib
from types import ModuleType
from typing import NamedTuple


class Format(NamedTuple):
    module: str
    suffixes: str
    tokenized: bool = False  # it gives sentences of tokens, and not text
    records: bool = False  # it also has `records(source, wanted)`, and so can be a metadata sheet
    one_document: bool = False  # a file is one document, unless --lines says otherwise
    binary: bool = False  # --encoding does not apply
    office: str = (
        ""  # its library. In a folder, such a file may be mere paperwork, and is skipped if unusable
    )


FORMATS = {
    "text": Format("plain", "txt text", one_document=True),
    "markdown": Format("markdown", "md markdown", one_document=True),
    "jsonl": Format("json_lines", "jsonl ndjson jsonlines", records=True),
    "json": Format("json_arrays", "json", records=True),
    "csv": Format("delimited", "csv", records=True),
    "tsv": Format("delimited", "tsv tab", records=True),
    "parquet": Format("parquet", "parquet pq", records=True, binary=True),
    "excel": Format("excel", "xlsx xlsm", records=True, binary=True, office="openpyxl"),
    "conllu": Format("conllu", "conllu conll", tokenized=True),
    "vertical": Format("vertical", "vrt vert vertical", tokenized=True),
    "tei": Format("tei", "xml tei"),
    "tagged-tei": Format("tagged_tei", "", tokenized=True),
    "html": Format("html", "html htm xhtml", one_document=True),
    "word": Format("word", "docx", one_document=True, binary=True, office="docx"),
    "pdf": Format("pdf", "pdf", one_document=True, binary=True, office="pypdf"),
    "epub": Format("epub", "epub", one_document=True, binary=True, office="lxml"),
    "subtitles": Format("subtitles", "srt vtt", one_document=True, office="pysubs2"),
}
TOKENIZED_FORMATS = tuple(name for name, entry in FORMATS.items() if entry.tokenized)


def reader_of(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{FORMATS[name].module}")
