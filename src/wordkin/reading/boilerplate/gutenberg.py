"""Finds Project Gutenberg's headers, credits and licenses in a text, in their wordings since 1991.

A stretch is cut only if both of its ends are recognized, so text before, between and after books stays.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

SIGNS = (b"Project Gutenberg", b"PROJECT GUTENBERG")  # every header and license has one
REACH = 40_000  # bytes; no header or license is longer
_SHORT_REMAINDER = 1_000

# The parts of the patterns below, which name them as %(LINE)s. In them all, ~ is one white space.
_PARTS = {
    "LINE": r"(?<![^\r\n]) (?: [ \t*\#] | \xc2\xa0 | \xef\xbb\xbf ){0,40}+",  # its start, and any decoration
    "REST_OF_LINE": r"[^\r\n]{0,200}+ (?![^\r\n])",
    # Raw text has a blank line after a wrapped paragraph. In all other text, a paragraph is one line.
    "PARAGRAPH": r"(?: (?:.{20,90}+\n){1,6}? .{1,90}+ (?=\n[ \t]*+\n) | .{0,500}+ (?!.) )",
    "PROJECT": r"Project~Gutenberg (?: (?:'|\xe2\x80\x99)s )?",
    "EBOOK": r"(?i: e-?text | e-?book )",
    "OF_BOOK": r"OF~ (?:THE~|THIS~)? (?:COPYRIGHTED~)? PROJECT~GUTENBERG",
}
_PARTS |= {
    name: pattern % _PARTS
    for name, pattern in {
        "TITLE": r"(?: (?:[^*\r\n]{0,200}+[\r\n]){0,2}? [^*\r\n]{1,200}+ \*{3,}+ | %(REST_OF_LINE)s )",
        "NO_STARS": r"%(LINE)s (?<!\*) (?<!\*\s)",  # Markdown loses them
        "A_BOOK": r"%(PROJECT)s ~ (?: %(EBOOK)s\b | [Ee]dition | (?<=s\s)[^a-z] )",
        "TITLE_LINE": r"(?i: (?:This~is~|The~|A~|COPYRIGHTED~){0,3} %(PROJECT)s~%(EBOOK)s (?:,|~of\b) )",
        "TERMS": r"(?: This~%(EBOOK)s~is~for~the~use~of | Copyright~laws~are~changing )",
        "SMALL_PRINT": r"(?: START\**+~?THE~SMALL | The~Legal~Small~Print | Information~about~Project )",
        "SMALL_PRINT_END": r"""(?: \*?END\*?~?THE~SMALL~PRINT! (?: [^\r\n]{0,80}?\*END\* | %(REST_OF_LINE)s )
            | \*SMALL~PRINT!~Ver [^\r\n]{0,80}?\*END\* | \["Small~Print"~V\.[\d.]++\] )""",
    }.items()
}


def _compile(pattern: str) -> re.Pattern[bytes]:
    return re.compile((pattern % _PARTS).replace("~", r"(?:\s|\xc2\xa0)").encode(), re.VERBOSE)


# Each mark holds one of these, which are found far sooner.
_ANCHORS = [re.compile(word) for word in (b"Gutenberg", b"GUTENBERG", b"SMALL PRINT!", b'Print" V')]
_MARK = _compile(
    r"""(?P<start> \*{3}~? (?i:START~%(OF_BOOK)s) %(TITLE)s
                 | %(NO_STARS)s START~%(OF_BOOK)s %(REST_OF_LINE)s )
      | (?P<end> \*{3}~? (?i:END~%(OF_BOOK)s) %(TITLE)s
               | %(NO_STARS)s END~%(OF_BOOK)s %(REST_OF_LINE)s )
      | (?P<small_print> %(SMALL_PRINT_END)s )
      | (?P<last_line> %(LINE)s (?: (?:The~)?End~of | Ende~dieses | Fin~de ) ~ (?i:the~|this~)? %(A_BOOK)s )
      | (?P<notice> <<THIS~ELECTRONIC~VERSION~OF [^<>]{0,600}+ >> )"""
)
_FIRST_LINE = _compile("%(LINE)s %(TITLE_LINE)s")
_HEADER_LINE = _compile(
    "%(LINE)s (?: (?:The~)?%(A_BOOK)s | %(TITLE_LINE)s | %(TERMS)s | %(SMALL_PRINT)s | Title:~ )"
)
_SMALL_PRINT_LINE = _compile("%(LINE)s %(SMALL_PRINT)s")
_NEXT_BOOK = _compile(r"%(LINE)s (?: %(TITLE_LINE)s | START~%(OF_BOOK)s )")
_CREDIT = _compile(
    r"""\s*+ (?= (?:[ *\[(]|\xef\xbb\xbf)*+ (?:
        %(TITLE_LINE)s | %(TERMS)s | %(A_BOOK)s .{0,150}?,~by~ | Note:\s+%(PROJECT)s | Credits:~
      | (?:Title|Author|Translator|Release~[Dd]ate|Edition|Language|Character~set~encoding):~
      | Please~(?:take~a~look~at~the~important | do~not~remove~this | read~the~"legal) | This~header~should
      | Welcome~To~The~World~of~Free | (?:These~)?%(EBOOK)ss~(?:Readable|(?:Are~|Were~)?Prepared)
      | Information~on~contacting~%(PROJECT)s | This~file~should~be~named
      | (?:The~|This~|An?~)? (?:%(PROJECT)s~)? (?: %(EBOOK)s~ (?:was~|has~been~)? | (?<=This\s)file~was~ )
        (?:[a-z]+ed|made) (?:~and~[a-z]+ed)? ~(?:by|from|for|with)~
      | (?:Produced|Prepared|Transcribed|Scanned|Digitized|Typed) (?:~and~[a-z]+)? ~
        (?: by~ (?: [^a-z] | an~anonymous | the~(?:Online|Project|PG) | www\. ) | from~the~\d{4} )
    ) ) %(PARAGRAPH)s"""
)
_HEADER_END = _compile("(?i:START~%(OF_BOOK)s) | %(SMALL_PRINT_END)s")
_FOOTER_GOES_ON = _compile(r"[\s*]*+ (?: This~file~should~be~named | More~information~about~this~book )")
_LICENSE_END = _compile(
    r"""to~hear~about~new~e[Bb]ooks\. (?: [\s\S]{0,3000}? END:~FULL~LICENSE[ *]*+ )?
      | END:~FULL~LICENSE[ *]*+ | %(SMALL_PRINT_END)s"""
)
_LICENSE_WORDS = _compile(
    r"(?: Gutenberg (?:-tm|\xe2\x84\xa2|~Literary|~License) | gutenberg\.(?:org|net) ) %(PARAGRAPH)s?"
)
_PARAGRAPH = _compile("%(PARAGRAPH)s | %(REST_OF_LINE)s")
_INDENT = _compile(r"%(LINE)s \Z")
_SPACE = _compile(r"\s*+")


class Finder:
    """Finds the boilerplate of one file or record, whose text is given piece by piece, in order."""

    def __init__(self) -> None:
        self._after_header = False
        self._on_one_line = False  # the book has lost its line breaks

    def spans(self, text: bytes, stop: int) -> Iterator[Span]:
        """Yield the ranges to cut, in order, for the START and END markers that lie before `stop`."""
        if done := self._unmarked_header(text):
            yield 0, done
        for anchor in sorted(found.start() for word in _ANCHORS for found in word.finditer(text, 0, stop)):
            mark = _MARK.search(text, max(done, anchor - 250), anchor + 700) if anchor >= done else None
            if mark and mark.start() <= anchor and (span := self._span(text, done, mark)):
                yield span
                done = span[1]

    def _unmarked_header(self, text: bytes) -> int:
        """The end of an opening header that no mark closes: the run of paragraphs in its usual words."""
        if not _FIRST_LINE.match(text, _skip(_SPACE, text, 0)) or _HEADER_END.search(text, 0, REACH):
            return 0
        ends = list(_credit_ends(text, 0))
        self._after_header |= len(ends) > 1
        return ends[-1] if len(ends) > 1 else 0  # a title alone may be a catalog's entry

    def _span(self, text: bytes, done: int, mark: re.Match[bytes]) -> Span | None:
        start, end = mark.span()
        if mark.lastgroup == "notice":
            return start, end
        if mark.lastgroup == "last_line":
            end = max(end, _skip(_PARAGRAPH, text, start))
            return start, self._license_end(text, end) if _FOOTER_GOES_ON.match(text, end) else end
        if mark.lastgroup == "end":
            return (
                (start, self._license_end(text, end))
                if self._on_one_line or _starts_line(text, start)
                else None
            )
        return self._header(text, done, mark)

    def _header(self, text: bytes, done: int, mark: re.Match[bytes]) -> Span | None:
        """From the header's first line, through the mark, to the end of the credits."""
        start, end = mark.span()
        earliest, first = max(done, start - REACH), _skip(_SPACE, text, done)
        opening = _HEADER_LINE.search(text, earliest, start)
        if not _starts_line(text, start):
            opening = _FIRST_LINE.search(text, earliest, start)
            if not opening or re.search(rb"[\r\n]", text[opening.end() : start]):
                return None  # the mark is only quoted
        # Some books have their small print at the end. What precedes it is then the book, or a footer.
        after_footer = done and opening and opening.start() <= first
        if mark.lastgroup == "small_print" and _skip(_SPACE, text, end) == len(text) and not after_footer:
            opening = _SMALL_PRINT_LINE.search(text, earliest, start)
        self._after_header |= bool(opening) or start <= first
        self._on_one_line = not _starts_line(text, start)
        return opening.start() if opening else start, max(_credit_ends(text, end), default=end)

    def _license_end(self, text: bytes, start: int) -> int:
        """Where the license that follows a book ends. If it is cut short, at its last known words."""
        following = _NEXT_BOOK.search(text, start, start + REACH)
        limit = following.start() if following else min(len(text), start + REACH)
        if closing := _LICENSE_END.search(text, start, limit):
            return closing.end()
        if not self._after_header:
            return start
        end = max((found.end() for found in _LICENSE_WORDS.finditer(text, start, limit)), default=start)
        return limit if limit - end < _SHORT_REMAINDER else end


def _credit_ends(text: bytes, place: int) -> Iterator[int]:
    """Yield the end of each paragraph in a run of credits and notices."""
    while credit := _CREDIT.match(text, place):
        yield (place := credit.end())


def _skip(pattern: re.Pattern[bytes], text: bytes, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _starts_line(text: bytes, place: int) -> bool:
    return _INDENT.search(text, max(0, place - 120), place) is not None
