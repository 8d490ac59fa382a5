"""Dictionary entries, as DMLex and TEI Lex-0 both write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from wordkin.errors import WordkinError
from wordkin.exporting.headwords import dictionary_headwords, parts_of_speech, spelled
from wordkin.exporting.request import Content, Request
from wordkin.exporting.sense_synonyms import Link, SenseSynonyms
from wordkin.exporting.words import ABSENT, Words
from wordkin.lookup.index import Index
from wordkin.results import counted
from wordkin.similarity.senses.listing import Sense, Senses
from wordkin.usage.lines import Line

TITLE = "Entries from a corpus, written by wordkin"
DRAFTED = "drafted"
DRAFTED_MEANS = "Proposed by wordkin from the corpus, and not yet confirmed by an editor."
_UNDETERMINED = "und"  # BCP 47's tag for an unknown language
_SPACES = re.compile(r"\s+")
_NO_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_ID = re.compile("[^A-Za-z0-9 ]")


@dataclass(frozen=True)
class Example:
    left: str
    match: str
    right: str
    document: str
    sentence: str  # its number in the document
    source: dict[str, str]  # the author, title and date, where the metadata has them
    drafted: bool  # it is not pinned

    @property
    def text(self) -> str:
        return self.left + self.match + self.right


@dataclass(frozen=True)
class DictionarySense:
    name: str
    definition: str
    drafted: bool
    examples: tuple[Example, ...] = ()
    collocates: tuple[Link, ...] = ()
    synonyms: tuple[Link, ...] = ()


@dataclass(frozen=True)
class DictionaryEntry:
    key: str  # for ids
    headword: str
    parts_of_speech: tuple[str, ...]
    drafted: bool  # it is not kept
    senses: tuple[DictionarySense, ...]
    synonyms: tuple[Link, ...]  # accepted for the headword, and near none of its senses

    @property
    def id(self) -> str:
        return f"entry.{self.key}"

    def sense_id(self, number: int) -> str:
        return f"sense.{self.key}.{number}"


@dataclass(frozen=True)
class Dictionary(Content):
    """Entries in the order of their headwords. All their text is fit for XML and JSON."""

    entries: tuple[DictionaryEntry, ...]
    entry_warnings: tuple[str, ...]

    @property
    def language(self) -> str:
        given = self.request.options.language_tags
        return given[0] if given else self.request.thesaurus.index.options.language or _UNDETERMINED

    @cached_property
    def _by_headword(self) -> dict[str, list[DictionaryEntry]]:
        found: dict[str, list[DictionaryEntry]] = {}
        for entry in self.entries:
            found.setdefault(entry.headword, []).append(entry)
        return found

    def target(self, link: Link) -> str | None:
        """Return the id of the entry for a synonym or a collocate, if there is one."""
        for entry in self._by_headword.get(link.text, ()):
            if not (link.pos and entry.parts_of_speech) or link.pos in entry.parts_of_speech:
                return entry.id
        return None

    def summary(self) -> str:
        senses = [sense for entry in self.entries for sense in entry.senses]
        drafted = sum(sense.drafted for sense in senses)
        marked = f" ({drafted:,} marked as drafted)" if drafted else ""
        return f"{counted(len(senses), 'sense')}{marked} of {counted(self.terms, 'headword')}"

    def download_name(self) -> str:
        return "dictionary"

    def warnings(self) -> Iterator[str]:
        yield from dict.fromkeys([*self.omissions(), *self.entry_warnings])


def _characters(text: str) -> str:
    return _NO_TEXT.sub("\ufffd", _SPACES.sub(" ", text))


def plain_text(text: str | None) -> str:
    """Return text on one line. A control character or a lone surrogate becomes U+FFFD."""
    return _characters(text or "").strip()


def id_key(text: str, pos: str | None) -> str:
    """Return a word and its part of speech in characters that an xml:id allows. No two words share a key."""
    parts = (_NOT_IN_ID.sub(lambda found: f"_{ord(found[0]):x}_", part) for part in (text, pos) if part)
    return ".".join(parts).replace(" ", "-")


def _example(index: Index, line: Line, drafted: bool) -> Example:
    metadata = index.documents.metadata_at(line.position)
    fields = {name.lower(): plain_text(value) for name, value in metadata.items()}
    fields.setdefault("date", fields.get("year", ""))
    left, match, right = (_characters(text) for text in (line.left, line.match, line.right))
    return Example(
        left.lstrip(),
        match.strip() or "\ufffd",
        right.rstrip(),
        plain_text(line.document),
        line.place.rpartition(" ")[2].partition(":")[0],
        {name: fields[name] for name in ("author", "title", "date") if fields.get(name)},
        drafted,
    )


def _plain_links(links: list[Link]) -> tuple[Link, ...]:
    firsts: dict[str, Link] = {}
    for text, pos, drafted in links:
        firsts.setdefault(plain_text(text), Link(plain_text(text), plain_text(pos) or None, drafted))
    return tuple(link for link in firsts.values() if link.text)


def _sense(request: Request, sense: Sense, synonyms: list[Link]) -> DictionarySense:
    examples: dict[str, Example] = {}  # DMLex allows a sense no two examples with one text
    for number, line in enumerate(sense.examples):
        example = _example(request.thesaurus.index, line, drafted=number >= sense.pinned)
        examples.setdefault(example.text, example)
    collocates = [
        Link(each.term, each.pos, True) for each in sense.collocates if not request.refusal(each.term)
    ]
    return DictionarySense(
        plain_text(sense.name),
        plain_text(sense.definition),
        sense.drafted,
        tuple(examples.values()),
        _plain_links(collocates),
        _plain_links(synonyms),
    )


def _unattested_senses(request: Request, found: Senses) -> tuple[DictionarySense, ...]:
    """Return the senses of a kept entry whose word has left the corpus. Their definitions still count."""
    entry = request.kept.get((found.term, found.pos and found.pos.upper()))
    return tuple(
        DictionarySense(plain_text(sense.name), plain_text(sense.definition), sense.drafted)
        for sense in (entry.senses if entry else ())
    )


def _entry(request: Request, found: Senses, synonyms: SenseSynonyms) -> DictionaryEntry:
    by_sense, general = synonyms.of(spelled(found.term), found.senses)
    senses = tuple(_sense(request, *pair) for pair in zip(found.senses, by_sense, strict=True))
    tags = (found.pos,) if found.pos else parts_of_speech(request.thesaurus, found.term)
    return DictionaryEntry(
        id_key(found.term, found.pos),
        plain_text(spelled(found.term)) or "\ufffd",
        tuple(dict.fromkeys(filter(None, map(plain_text, tags)))),
        not found.kept,
        senses or _unattested_senses(request, found),
        _plain_links(general),
    )


def choose_entries(request: Request) -> Dictionary:
    """Return the entries of --terms, kept or drafted. Without --terms, return all the kept ones."""
    if request.options.terms is None and not request.kept:
        raise WordkinError(
            f"No entry is kept in {request.entries_path}. Keep some with: wordkin keep INDEX TERM, "
            "or export drafts with --terms or --from."
        )
    words, entries, warnings = Words.of(request.thesaurus), dict[str, DictionaryEntry](), list[str]()
    synonyms = SenseSynonyms(request, words)
    chosen = [
        each for each in dictionary_headwords(request) if words.allows(spelled(each[0]), request.refusal)
    ]
    for found in request.senses(chosen):
        entry = _entry(request, found, synonyms)
        if entry.senses:
            entries[entry.id] = entry
            warnings += found.warnings if found.kept else ()
        else:
            words.left_out.setdefault(ABSENT, []).append(found.term)
    lists = [entry.synonyms for entry in entries.values()]
    lists += [sense.synonyms for entry in entries.values() for sense in entry.senses]
    drafted = [link.drafted for links in lists for link in links]
    counts = len(entries), len(drafted), sum(drafted)
    return Dictionary(request, words, *counts, tuple(entries.values()), tuple(warnings))
