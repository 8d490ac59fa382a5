"""Spells out one concordance line as the source had it."""

import re
from dataclasses import dataclass

import numpy as np

from wordkin.lookup.index import Index

ELISION = " […] "
_SPACES = re.compile(r"\s+")
_LONGEST_GAP = 40  # characters between two words, such as a row of dashes
_CONTRACTION = 4  # words read beyond the width, to find the start of a contraction


@dataclass(frozen=True)
class Line:
    """`left + match + right` is running text, with each run of white space as one space."""

    document: str
    left: str
    match: str
    right: str
    position: int  # of the match's first word in the corpus, from 0
    distance: int | None = None  # to the near term, which is in `left` if this is negative, else in `right`
    near: tuple[str, str, str] | None = None  # that side, cut into: before the near term, the term, after it
    near_document: str | None = None  # where that is another document


def _gap(text: str) -> str:
    text = _SPACES.sub(" ", text)
    return text if len(text) <= _LONGEST_GAP else f"{text[: _LONGEST_GAP // 2]}…{text[-_LONGEST_GAP // 2 :]}"


def _document(index: Index, position: int) -> int:
    return int(index.documents.containing(np.array([position]))[0])


def _cut(index: Index, spans: list[tuple[int, int]], before: int, after: int) -> list[str]:
    """The text around ascending spans of one document: context, span, context, ..., context."""
    document = _document(index, spans[0][0])
    start, stop = index.documents.starts[document : document + 2].tolist()
    low, high = max(start, spans[0][0] - before - _CONTRACTION), min(stop, spans[-1][1] + 1 + after)
    texts = index.spelled(low, high)
    texts[::2] = map(_gap, texts[::2])

    def spelling_of(position: int) -> int:
        slot = 2 * (position - low) + 1
        while slot > 1 and not texts[slot]:  # the later words of a contraction are spelled by its first
            slot -= 2
        return slot

    cuts = [0 if spans[0][0] - before <= start else spelling_of(spans[0][0] - before)]
    for first, last in spans:
        cuts.append(max(cuts[-1], spelling_of(first)))
        cuts.append(max(cuts[-1], spelling_of(last) + 1))
    pieces = ["".join(texts[i:j]) for i, j in zip(cuts, [*cuts[1:], len(texts)], strict=True)]
    pieces[0], pieces[-1] = pieces[0].lstrip(), pieces[-1].rstrip()
    return pieces


def plain_line(index: Index, match: tuple[int, int], width: int) -> Line:
    left, text, right = _cut(index, [match], width, width)
    return Line(index.documents.id(_document(index, match[0])), left, text, right, match[0])


def paired_line(
    index: Index, match: tuple[int, int], near: tuple[int, int], distance: int, width: int
) -> Line:
    """The line always reaches the near term. The middle of a long stretch between the two is left out."""
    (earlier, later), margin = sorted([match, near]), (width + 1) // 2
    home, other = _document(index, match[0]), _document(index, near[0])
    gap = later[0] - earlier[1]
    beyond = max(width - gap, margin)
    before, after = (width, beyond) if distance > 0 else (beyond, width)
    if home == other and gap <= 2 * width + 1:
        head, first, between, second, tail = _cut(index, [earlier, later], before, after)
    else:
        head, first, leaving = _cut(index, [earlier], before, margin)
        arriving, second, tail = _cut(index, [later], margin, after)
        between = leaving + ELISION + arriving
    if distance > 0:
        left, text, right = head, first, between + second + tail
        parts = between, second, tail
    else:
        left, text, right = head + first + between, second, tail
        parts = head, first, between
    if not text:  # both terms are words of one contraction
        left, text, parts = head, first, (head, "", "")
    elsewhere = None if home == other else index.documents.id(other)
    return Line(index.documents.id(home), left, text, right, match[0], distance, parts, elsewhere)
