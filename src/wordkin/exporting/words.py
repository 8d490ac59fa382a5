"""The words that an export may use: a thesaurus's terms, and those that a user or a definition names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import WordkinError
from wordkin.lookup.words import normalize
from wordkin.similarity.thesaurus import Thesaurus

ABSENT = "not in the thesaurus"


@dataclass
class Words:
    """A row is a text with a part of speech. Texts are numbered in the order of their bytes."""

    labels: list[tuple[str, str | None]]  # by row; the thesaurus's rows come first
    texts: list[str]
    rows_by_text: dict[str, list[int]]  # commonest first
    text_of: Array  # by row
    left_out: dict[str, list[str]] = field(default_factory=dict)  # by reason

    @classmethod
    def of(cls, thesaurus: Thesaurus, others: Iterable[str] = ()) -> "Words":
        labels = [thesaurus.label(row) for row in range(len(thesaurus))]
        labels += [(text, None) for text in sorted(set(others).difference(text for text, _ in labels))]
        rows_by_text: dict[str, list[int]] = {}
        for row, (text, _) in enumerate(labels):
            rows_by_text.setdefault(text, []).append(row)
        texts = sorted(rows_by_text)
        numbers = {text: number for number, text in enumerate(texts)}
        return cls(labels, texts, rows_by_text, np.array([numbers[text] for text, _ in labels], np.int64))

    def chosen(self, thesaurus: Thesaurus, terms: Sequence[str] | None, pos: str | None) -> Array:
        """Return for each row whether it is one of the terms and has the part of speech."""
        chosen, index = np.full(len(self.labels), terms is None), thesaurus.index
        for term in dict.fromkeys(terms or ()):
            text = normalize(term, index.options)
            if text not in self.rows_by_text:
                text = thesaurus.matches(term).label
            if text in self.rows_by_text:
                chosen[self.rows_by_text[text]] = True
            else:
                self.left_out.setdefault(ABSENT, []).append(term)
        if pos is not None:
            tags = sorted({tag.upper() for _, tag in self.labels if tag})
            if pos.upper() not in tags:
                known = f"Choose from: {', '.join(tags)}" if tags else "It needs a parsed corpus"
                raise WordkinError(f"No term of the thesaurus has --pos {pos}. {known}.")
            chosen &= [(tag or "").upper() == pos.upper() for _, tag in self.labels]
        return chosen

    def leave_out(self, reason: str, rows: Array) -> None:
        """Note for the report why some words are not written."""
        for row in rows.tolist():
            self.left_out.setdefault(reason, []).append(self.labels[row][0])

    def allows(self, text: str, refusal: Callable[[str], str | None]) -> bool:
        """Return whether a word is not refused. A refusal is noted."""
        if reason := refusal(text):
            self.left_out.setdefault(reason, []).append(text)
        return not reason

    def usable(self, rows: Array, refusal: Callable[[str], str | None]) -> Array:
        """Return for each row whether it is among `rows` and not refused. Refusals are noted."""
        usable = np.zeros(len(self.labels), bool)
        usable[rows] = True
        for row in np.flatnonzero(usable).tolist():
            usable[row] = self.allows(self.labels[row][0], refusal)
        return usable
