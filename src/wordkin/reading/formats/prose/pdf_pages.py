"""A program that prints the lines of a PDF's pages as JSON, through PDFium. `pdf.py` runs it for each file.

PDFium is not thread-safe and bounds no memory, so it gets a process of its own, which can be watched and
ended. This file imports nothing of wordkin's, to start quickly.
"""

import json
import re
import sys
import unicodedata
from ctypes import c_double
from math import cos
from statistics import median_low
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as api

UNREADABLE = "\ufffd"
LINE_END_HYPHEN = "\u00ad"
# Each accent that can stand alone, and its combining form.
_ACCENTS = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"}
_ACCENTS |= {"`": "\u0300", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "ˇ": "\u030c"}
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_NO_CHARACTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff]")
_DIGITS_AFTER_TEXT = re.compile(r"(?<=[^\s\d])(?: |\r\n)?([0-9]{1,3})\b(?:\r\n)?")
_LINE = re.compile(rf"\S[^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# The places of the ligatures in TeX's two encodings.
_TEX_LIGATURES = {first + n: each for first in (11, 27) for n, each in enumerate("ﬀﬁﬂﬃﬄ")}
_PARAGRAPH_STEP = 1.5  # times the usual distance between lines
_LEAST_STEP = 6  # points; a smaller one is within a line
_LONG_LINE = 40  # characters
_STAMP_CHARACTERS = 300  # a scan may carry this much text, such as a library's stamp


class _Page:
    """The characters of a page, in PDFium's order, which are mended in place."""

    def __init__(self, text_page: Any) -> None:
        self._page, self._raw = text_page, text_page.raw
        numbers = range(text_page.count_chars())
        codes = (api.FPDFText_GetUnicode(self._raw, n) for n in numbers)
        self._characters = [chr(code) if code <= sys.maxunicode else UNREADABLE for code in codes]
        unmapped = [n for n in numbers if api.FPDFText_HasUnicodeMapError(self._raw, n) == 1]
        self.guessed = _looks_like_words("".join(self._characters[n] for n in unmapped))
        for n in unmapped:
            code = self._characters[n]
            self._characters[n] = code.translate(_TEX_LIGATURES) if self.guessed else UNREADABLE
        for found in _NO_CHARACTER.finditer("".join(self._characters)):
            is_hyphen = api.FPDFText_IsHyphen(self._raw, found.start()) == 1
            self._characters[found.start()] = LINE_END_HYPHEN if is_hyphen else UNREADABLE
        self._text = "".join(self._characters)

    def _baseline(self, number: int) -> float:
        x, y = c_double(), c_double()
        api.FPDFText_GetCharOrigin(self._raw, number, x, y)
        return y.value

    def _height(self, number: int) -> float:
        _, bottom, _, top = self._page.get_charbox(number, loose=True)
        return top - bottom

    def _is_letter_at(self, number: int, x: float) -> bool:
        if not (0 <= number < len(self._text) and self._text[number].isalpha()):
            return False
        left, _, right, _ = self._page.get_charbox(number)
        return left <= x <= right and self._text[number] not in _ACCENTS

    def _place_accent(self, number: int) -> None:
        """Join an accent to the letter that it is drawn over, as older TeX sets them."""
        left, _, right, _ = self._page.get_charbox(number)
        for other in (number + 1, number - 1, number + 2, number - 2):
            if self._is_letter_at(other, (left + right) / 2):
                letter = self._characters[other].replace("ı", "i") + _ACCENTS[self._text[number]]
                self._characters[other] = unicodedata.normalize("NFC", letter)
                self._characters[number], between = "", (other + number) // 2
                if abs(other - number) == 2 and self._text[between] == " ":  # PDFium's, for the step back
                    self._characters[between] = ""
                return

    def _raise_digits(self, found: re.Match[str]) -> str:
        """Write small digits above the line as superscripts, which the word rules know as note marks.

        PDFium may have given them a line of their own. Return the match without those line ends.
        """
        before, (start, stop), end = found.start() - 1, found.span(1), found.end()
        height, baseline = self._height(before), self._baseline(before)
        is_raised = 0.15 * height < self._baseline(start) - baseline < 0.7 * height
        is_upright = cos(api.FPDFText_GetCharAngle(self._raw, start)) > 0.9
        if not (is_raised and is_upright and self._height(start) < 0.9 * height):
            return found[0]
        self._characters[before + 1 : start] = [""] * (start - before - 1)
        self._characters[start:stop] = [_SUPERSCRIPTS[int(digit)] for digit in found[1]]
        if stop < end < len(self._text) and abs(self._baseline(end) - baseline) < 0.15 * height:
            self._characters[stop:end] = ["", " " * self._text[end].isalnum()]
            stop = end
        return " " * (stop - found.start()) + self._text[stop:end]

    def lines(self) -> list[str]:
        """Return the lines, with an empty one between paragraphs."""
        for accent in _ACCENT.finditer(self._text):
            self._place_accent(accent.start())
        layout = _DIGITS_AFTER_TEXT.sub(self._raise_digits, self._text)
        spans = [found.span() for found in _LINE.finditer(layout)]
        baselines = [self._baseline(start) for start, _ in spans]
        steps = [above - below for above, below in zip(baselines[:1] + baselines, baselines, strict=False)]
        usual = median_low([step for step in steps if step > _LEAST_STEP] or [float("inf")])
        lines: list[str] = []
        for (start, stop), step in zip(spans, steps, strict=True):
            line = "".join(self._characters[start:stop]).strip()
            if 2 * line.count(UNREADABLE) > len(line):  # what is left of it is mapped by chance
                line = UNREADABLE * len(line)
            # A heading, or a paragraph's last line, leaves room that the next word could have taken.
            after_short = lines and line[:1].isupper() and len(line) > max(2 * len(lines[-1]), _LONG_LINE)
            lines += ["", line] if after_short or step > _PARAGRAPH_STEP * usual else [line]
        return lines


def _looks_like_words(codes: str) -> bool:
    """Whether the codes of glyphs without a Unicode map are ASCII after all, as in TeX's bitmap fonts."""
    letters, vowels = (len(re.findall(kind, codes)) for kind in ("[a-z]", "[aeiou]"))
    return letters > max(10, len(codes) / 2) and vowels > 0.28 * letters


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([api.FPDF_PAGEOBJ_IMAGE]))
    return 2 * sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height


def _read(page: Any) -> dict[str, Any]:
    text = _Page(page.get_textpage())
    lines = text.lines()
    is_scan = sum(map(len, lines)) < _STAMP_CHARACTERS and _is_picture(page)
    page.close()
    return {"lines": lines, "guessed": text.guessed, "is_scan": is_scan}


def main() -> None:
    try:
        document = pdfium.PdfDocument(sys.stdin.buffer)
        has_form = document.get_formtype() != api.FORMTYPE_NONE
        json.dump(
            {
                "about": document.get_metadata_dict(),
                "has_form": has_form,
                "pages": list(map(_read, document)),
            },
            sys.stdout,
        )
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (api.FPDF_ERR_PASSWORD, api.FPDF_ERR_SECURITY)
        sys.exit("it has a password" if locked else "it is damaged, or is no PDF")


if __name__ == "__main__":
    main()
