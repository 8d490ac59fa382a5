"""PDF: the text layer, as running text without its running heads and the typesetter's hyphens."""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from wordkin.errors import import_extra
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.binary_files import past_limit, reading_as, seekable
from wordkin.reading.files.decoding import to_utf8
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.plain import prose_passages
from wordkin.stopping import checkpoint

_NO_TEXT_LAYER = "PDF files with no text layer skipped (they need OCR first, as with ocrmypdf)"
_PICTURES = "PDF pages without text (blank, or pictures that need OCR)"
_UNMAPPED = "PDF pages with text left out, as its font has no Unicode map (ocrmypdf --force-ocr can read it)"
_GUESSED = "PDF pages read as ASCII, as their font has no Unicode map (check their words)"
_FORMS = "PDF files whose form fields were left out (print them to a new PDF to include those)"
_RUNNING_HEADS = "left out by default: running heads and page numbers in PDF files"

_PAGE_READER = Path(__file__).with_name("pdf_pages.py")
_WATCH_SECONDS = 0.05
# The page reader writes U+FFFD for an unreadable glyph, and a soft hyphen for one that ends a line.
_LOST_TEXT = re.compile(r"\ufffd\ufffd|\ufffd\w|\w\ufffd")
_UNREADABLE = re.compile(r"\b\w++(?:\ufffd++\w++)++|\ufffd+")  # with a word that it cuts in two
_BROKEN_WORD = re.compile(r"\b(\w++)\u00ad\n++(\w++)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_PAGE_NUMBER = re.compile(r"\d+|^[ivxl]+$")
_LEAST_LINES, _LEAST_PAGES = 4, 3  # for a running head


def read(source: Input) -> Iterator[Passage]:
    import_extra("pypdfium2", "office")
    with reading_as(source, "a PDF"), seekable(source, limits.MAX_UNPACKED_BYTES) as stream:
        document = _parsed(source, stream)
    pages = [page["lines"] for page in document["pages"]]
    source.notes.add_file(_FORMS, source.file.label, count=document["has_form"])
    if not any(pages):
        source.notes.add_file(_NO_TEXT_LAYER, source.file.label)
        return iter(())
    _note_unread(source, document["pages"])
    _drop_running_heads(source, pages)
    # A sentence may run on to the next page.
    text = "\n".join(filter(None, ("\n".join(lines).strip() for lines in pages)))
    text = _UNREADABLE.sub(" ", _unbroken(text.translate(_LIGATURES)))
    fields = flatten((name.lower(), document["about"].get(name)) for name in ("Title", "Author"))
    mode = source.options.lines or "wrapped"
    return prose_passages(Heading(source.file.name, fields), [to_utf8(text)], mode, source.options)


def _parsed(source: Input, stream: IO[bytes]) -> Any:
    """Run the page reader on a file, and end it if it outgrows the limit."""
    most = limits.MAX_PDF_MEMORY + stream.seek(0, 2)  # PDFium keeps the pictures that it has met
    command, pipe = [sys.executable, "-P", str(_PAGE_READER)], subprocess.PIPE
    with subprocess.Popen(command, stdin=stream, stdout=pipe, stderr=pipe) as reader:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    printed, complaint = reader.communicate(timeout=_WATCH_SECONDS)
                    break
                checkpoint()
                if _memory_of(reader.pid) > most:
                    raise past_limit(source, "its unpacked content", limits.MAX_PDF_MEMORY)
        finally:
            reader.kill()
    if reader.returncode:
        raise ValueError(complaint.decode(errors="replace").strip().rpartition("\n")[2] or "PDFium crashed")
    return json.loads(printed)


def _memory_of(pid: int) -> int:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        # On Windows, a virtual environment's python.exe only starts the real one.
        return sum(each.memory_info().rss for each in (process, *process.children()))
    return 0


def _note_unread(source: Input, pages: list[dict[str, Any]]) -> None:
    numbers = defaultdict(list)
    for number, page in enumerate(pages, 1):
        if page["is_scan"] or not page["lines"]:
            numbers[_PICTURES].append(number)
        if page["guessed"] or any(map(_LOST_TEXT.search, page["lines"])):
            numbers[_GUESSED if page["guessed"] else _UNMAPPED].append(number)
    for reason, (first, *others) in numbers.items():
        place = f"{source.file.label}, page {first}" + f" and {len(others):,} more" * bool(others)
        source.notes.add_file(reason, place, count=1 + len(others))


def _drop_running_heads(source: Input, pages: list[list[str]]) -> None:
    """Empty the first and last lines that, but for their numbers, come again within two pages."""
    places: dict[tuple[int, str], set[int]] = defaultdict(set)
    for number, lines in enumerate(pages):
        for edge in (0, -1) if len(lines) >= _LEAST_LINES else ():
            places[edge, _PAGE_NUMBER.sub("0", lines[edge])].add(number)
    for (edge, _), numbers in places.items():
        running = sorted(n for n in numbers if not numbers.isdisjoint((n - 2, n - 1, n + 1, n + 2)))
        for number in running if len(running) >= _LEAST_PAGES else ():
            source.notes.add(_RUNNING_HEADS, pages[number][edge][:60])
            pages[number][edge] = ""


def _unbroken(text: str) -> str:
    """Join the words that a line's end broke. A hyphen stays where the other words speak for it."""
    text = re.sub(r"(?<=[^\W\d])[-\u2010]\n(?=[^\W\d])", "\u00ad\n", text)  # PDFium sees none at a page's end
    rest = _BROKEN_WORD.sub(" ", text).lower()
    words = Counter(re.findall(r"\w+", rest))
    compounds = Counter(re.findall(r"\b(?=(\w++)[-\u2010](\w+))", rest))

    def evidence(found: re.Match[str]) -> int:
        """How much more often the document has the whole word than the compound."""
        first, second = found[1].lower(), found[2].lower()
        return words[first + second] - compounds[first, second]

    # Word processors seldom break words, so their hyphens are mostly the author's.
    known = [evidence(found) for found in _BROKEN_WORD.finditer(text)]
    breaks_words = not any(known) or any(each > 0 for each in known)

    def mended(found: re.Match[str]) -> str:
        first, second = found.groups()
        both_words = all(len(part) > 2 and words[part.lower()] for part in (first, second))
        same_kind = (first + second).isalpha() and first[-1].isupper() == second[0].isupper()
        is_one = evidence(found) > 0 if evidence(found) else breaks_words and same_kind and not both_words
        return first + second if is_one else f"{first}-\n{second}"

    return _BROKEN_WORD.sub(mended, text).replace("\u00ad\n", "-\n")
