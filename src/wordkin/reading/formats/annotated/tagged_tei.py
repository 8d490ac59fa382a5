"""Reads TEI whose words carry lemmas or parts of speech, as sentences of tokens."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import regex

from wordkin.reading import limits
from wordkin.reading.documents import Passage, Token
from wordkin.reading.files.inputs import BadInputError, BadRecordError, Input
from wordkin.reading.formats.annotated.tags import NO_LEMMA, TOO_LONG, ends_before, with_mapped_tag
from wordkin.reading.formats.annotated.token_table import runs_of, sentence_passages
from wordkin.reading.formats.passages import Heading
from wordkin.reading.formats.prose.tei import XML_ID, Body, is_tagged, parsed
from wordkin.reading.notes import Notes

_LOOSE_TOKEN = regex.compile(r"(\s*)(\w+(?:['’-]\w+)*|\S)")
_LETTERS_SAMPLED = 2_000


def read(source: Input) -> Iterator[Passage]:
    return sentence_passages(runs_of(parsed(source, _TaggedBody(source))))


def is_mostly_tagged(source: Input) -> bool | None:
    """Tell whether most of a file's first words are tagged. Return None if it has no words."""
    sample = _Sample(replace(source, notes=Notes()))
    with suppress(_EnoughError, BadInputError, BadRecordError):  # reading it will name any fault
        for _ in parsed(sample.source, sample):
            pass
    return 2 * sample.tagged > sample.letters if sample.letters else None


class _EnoughError(Exception):
    pass


class _Sample(Body):
    letters = tagged = _word_depth = 0

    def start_in_body(self, name: str, attributes: Mapping[str, str]) -> None:
        super().start_in_body(name, attributes)
        if name == "w" and is_tagged(attributes):
            self._word_depth = self._word_depth or len(self.path)

    def end_in_body(self, name: str) -> None:
        if len(self.path) == self._word_depth:
            self._word_depth = 0

    def write(self, text: str) -> None:
        letters = sum(map(str.isalpha, text))
        self.letters += letters
        self.tagged += letters if self._word_depth else 0
        if self.letters > _LETTERS_SAMPLED:
            raise _EnoughError


@dataclass
class _OpenToken:
    name: str
    attributes: Mapping[str, str]
    depth: int


class _TaggedBody(Body):
    def __init__(self, source: Input) -> None:
        super().__init__(source)
        self._sentences: list[tuple[Heading, list[Token]]] = []
        self._tokens: list[Token] = []
        self._numbers: dict[str, int] = {}  # of the sentence's tokens, by their ids
        self._pieces: list[str] = []  # the text since the last token's start or end
        self._open: _OpenToken | None = None
        self._surface: str | None = None  # of a contraction, whose words follow as empty elements
        self._paragraph = self._glued = False

    def write(self, text: str) -> None:
        self._pieces.append(text)

    def drain(self) -> list[tuple[Heading, Any]]:
        sentences, self._sentences = self._sentences, []
        return sentences

    def before_text(self) -> None:
        """Do nothing, since tokens carry the markup."""

    def note_tags(self) -> None:
        """Report nothing, since this reader uses the tags."""

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        super().start(name, attributes)
        if name == "link" and "s" in self.path:
            self._link(attributes)

    def start_in_body(self, name: str, attributes: Mapping[str, str]) -> None:
        self._border(name, self.path[:-1])
        super().start_in_body(name, attributes)
        if name not in ("w", "pc"):
            return
        if self._open is None:
            self._add_loose_text()
            self._surface = None
        elif is_tagged(self._open.attributes) or not is_tagged(attributes):
            return
        else:  # an untagged word around tagged ones
            self._surface = self._take_text().strip() or None
        self._open = _OpenToken(name, dict(attributes), len(self.path))

    def end_in_body(self, name: str) -> None:
        super().end_in_body(name)
        if self._open and self._open.depth == len(self.path):
            text, opened, self._open = self._take_text(), self._open, None
            self._add_element(" ".join(text.split()), opened)
            self._pieces.append(" " * text[-1:].isspace())
        self._border(name, self.path[:-1])

    def _border(self, name: str, around: list[str]) -> None:
        """End the sentence at a block's tag, unless that lies inside an <s>."""
        if self.is_block(name) and self._open is None and "s" not in around:
            self._add_loose_text()
            self._end_sentence()
            self._paragraph = self._paragraph or name != "s"

    def _take_text(self) -> str:
        self.flush()
        text, self._pieces = "".join(self._pieces), []
        return text

    def _add_loose_text(self) -> None:
        """Add the words that lie outside any <w>, as tokens without tags."""
        text = self._take_text()
        for space, form in _LOOSE_TOKEN.findall(text.rstrip()):
            self._part_from_last(bool(space))
            self._add(Token(form, space_after=False))
        self._part_from_last(text[-1:].isspace())

    def _part_from_last(self, spaced: bool) -> None:
        if spaced and self._tokens and not self._glued:
            self._tokens[-1] = self._tokens[-1]._replace(space_after=True)

    def _add_element(self, text: str, element: _OpenToken) -> None:
        given, last = element.attributes, self._tokens[-1] if self._tokens else None
        if last and given.get("part") in ("M", "F"):
            self._tokens[-1] = last._replace(form=last.form + text, space_after=False)
            return
        surface = None
        if not text and (text := given.get("norm", "")) and "w" in self.path[:-1]:
            surface, self._surface = self._surface or "", None
        if last and given.get("join") in ("left", "both"):
            self._tokens[-1] = last._replace(space_after=False)
        if text:
            self._add(_token(text, element, self.source.options.tag_map)._replace(surface=surface))
            self._numbers[given.get(XML_ID, "")] = len(self._tokens) - 1
            self._glued = given.get("join") in ("right", "both")

    def _add(self, token: Token) -> None:
        if "s" not in self.path and ends_before(self._tokens, token.form):
            self._end_sentence()
        if len(self._tokens) == limits.MAX_SENTENCE_TOKENS:
            raise BadRecordError(TOO_LONG)
        if (markup := self.structures.changes()) or self._paragraph:
            token = token._replace(opens_paragraph=self._paragraph, markup=markup)
        self._tokens.append(token)
        self._paragraph = self._glued = False

    def _link(self, attributes: Mapping[str, str]) -> None:
        """Record a dependency, given as <link ana="ud-syn:nsubj" target="#head #dependent"/>."""
        ends = [
            self._numbers.get(end.removeprefix("#") or "#", -1)
            for end in attributes.get("target", "").split()
        ]
        label = attributes.get("ana", "")
        if len(ends) == 2 and ends[1] >= 0 and label.lower().startswith("ud-syn:"):
            relation = label.partition(":")[2].replace("_", ":")
            self._tokens[ends[1]] = self._tokens[ends[1]]._replace(head=ends[0], relation=relation)

    def _end_sentence(self) -> None:
        if self._tokens:
            self._tokens[-1] = self._tokens[-1]._replace(space_after=True)
            self._sentences.append((self.heading, self._tokens))
        self._tokens, self._numbers = [], {}


def _token(form: str, element: _OpenToken, tag_map: tuple[str, ...]) -> Token:
    given = {name: value.strip() for name, value in element.attributes.items()}
    features = given.get("msd", "").split("|")
    universal = next((item.partition("=")[2] for item in features if item.startswith("UPosTag=")), "")
    own = given.get("pos") or given.get("ana", "").lstrip("#") or given.get("type", "")
    more = {
        "tag": own,
        "feats": "|".join(item for item in features if not item.startswith("UPosTag=")),
        "norm": given.get("norm") or given.get("reg", ""),
    }
    lemma = given.get("lemma", "").partition("|")[0]  # a tagger's alternatives
    tag, attributes = with_mapped_tag(
        tag_map, universal or own, tuple(pair for pair in more.items() if pair[1])
    )
    return Token(
        form,
        None if lemma in NO_LEMMA else lemma,
        "PUNCT" if element.name == "pc" and not form.isalnum() else tag,
        space_after=False,
        attributes=attributes,
    )
