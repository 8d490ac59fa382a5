"""Chooses the headwords whose senses an export holds."""

from wordkin.entries.file import key_of
from wordkin.exporting.request import Headword, Request
from wordkin.matching.postings import frequency_of
from wordkin.matching.terms import headword
from wordkin.similarity.thesaurus import Thesaurus

_LEAST_SHARE = 0.1  # of the uses of a word's commonest tag. A rarer tag is often the tagger's mistake


def spelled(term: str) -> str:
    """Return a query as a dictionary prints it. A pattern stays as it is."""
    return headword(term) or term


def parts_of_speech(thesaurus: Thesaurus, term: str) -> tuple[str, ...]:
    """Return a word's usual parts of speech, commonest first. A phrase or an untagged word has none."""
    index, query = thesaurus.index, thesaurus.matches(term).query
    counts: dict[str, int] = {}
    for each in query.terms or ():
        if tag := index.vocabulary(query.unit).label(each)[1]:
            counts[tag] = counts.get(tag, 0) + frequency_of(index, query.unit, [each])
    ranked = sorted(counts, key=lambda tag: (-counts[tag], tag))
    return tuple(tag for tag in ranked if counts[tag] >= _LEAST_SHARE * counts[ranked[0]])


def _named(request: Request) -> set[Headword]:
    """Return the terms of --terms, as the entries file names them."""
    thesaurus, options = request.thesaurus, request.options
    return {key_of(thesaurus.matches(term, options.pos).query) for term in options.terms or ()}


def _in_order(headwords: set[Headword]) -> list[Headword]:
    return sorted(headwords, key=lambda each: (spelled(each[0]), each[0], each[1] or ""))


def kept_headwords(request: Request) -> list[Headword]:
    """Return the kept entries that --terms and --pos choose."""
    options, kept = request.options, set(request.kept)
    if options.terms is not None and kept:
        named = {term for term, _ in _named(request)}
        kept = {(term, pos) for term, pos in kept if term in named}
    if wanted := options.pos and options.pos.upper():
        kept = {
            (term, wanted)
            for term, pos in kept
            if wanted in ([pos] if pos else parts_of_speech(request.thesaurus, term))
        }
    return _in_order(kept)


def dictionary_headwords(request: Request) -> list[Headword]:
    """Return the chosen kept entries, and a draft for each part of speech of --terms that has none."""
    chosen = set(kept_headwords(request))
    for term, pos in _named(request):
        if pos:
            chosen.add((term, pos))
        elif (term, None) not in chosen:
            chosen |= {(term, tag) for tag in parts_of_speech(request.thesaurus, term)} or {(term, None)}
    return _in_order(chosen)
