"""`frequencies`: lists of words and n-grams, what a term matched, and a term's rate in each group."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.counting.frequency_table import Frequencies, Frequency
from wordkin.counting.groups import Groups, grouped
from wordkin.counting.intervals import BLOCK_WORDS, by_blocks, intervals
from wordkin.counting.lines_of import lines_of
from wordkin.counting.ngrams import Words, codes_of, counter_of
from wordkin.counting.spread import cells_of
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.options.counting import DEFAULT_TOP, FrequenciesOptions
from wordkin.usage.matched import matched_texts

MILLION = 1_000_000


def _leading(counts: Array, top: int, least: int) -> Array:
    """The indexes of the highest counts, and of any that tie with the last of them."""
    floor = np.partition(counts, -top)[-top] if len(counts) > top else 0
    return np.flatnonzero(counts >= max(floor, least))


def _listed(scope: Scope, unit: str, options: FrequenciesOptions) -> tuple[list[Frequency], int]:
    """The commonest words or n-grams, and the number of all of them."""
    top, least = options.top or DEFAULT_TOP, options.min_count or 1
    words = Words(scope, unit, codes_of(scope, unit, options.pos), len(scope.index.vocabulary(unit)))
    counter = counter_of(words, options.length, options.memory)
    keys, counts = counter.frequent(least, top)
    keys, counts = (values[_leading(counts, top, least)] for values in (keys, counts))
    documents = np.zeros(len(keys), np.int64)
    for items, holders, _ in counter.cells(keys, int(counts.min(initial=2**62))):
        documents += np.bincount(items[scope.chosen[holders]], minlength=len(keys))
    found = sorted(zip((-counts).tolist(), counter.words_of(keys), documents.tolist(), strict=True))[:top]
    rows = [
        Frequency(
            " ".join(texts),
            -minus,
            held,
            -minus * MILLION / scope.words,
            *lines_of(scope.index, unit, texts),
            scope.conditions,
        )
        for minus, texts, held in found
    ]
    return rows, int(words.counts.sum()) if counter is words else counter.total


def _matched(matches: Matches, options: FrequenciesOptions) -> list[Frequency]:
    """The commonest texts that a term matched."""
    scope, top, typed = matches.scope, options.top or DEFAULT_TOP, matches.query.typed
    if not matches.count:
        return [Frequency(matches.label, 0, 0, 0.0, typed, None, scope.conditions, matches.label)]
    texts = matched_texts(matches, matches.every, matches.unit)
    counts = np.bincount(texts.numbers)
    documents = np.bincount(
        cells_of(texts.numbers, scope.index.documents.containing(matches.every.starts))[0]
    )
    rows = []
    for number in _leading(counts, top, options.min_count or 1).tolist():
        text, count = texts.text(number), counts.item(number)
        lines = typed, text if len(texts) > 1 else None, scope.conditions
        rows.append(
            Frequency(
                text, count, documents.item(number), count * MILLION / scope.words, *lines, matches.label
            )
        )
    return sorted(rows, key=lambda row: (-row.count, row.key))[:top]


def _by_group(groups: Groups, matches: Matches | None, options: FrequenciesOptions) -> list[Frequency]:
    """A term's count and rate in each group. Without a term, the counts are the groups' sizes."""
    by_document, limits, keys, starts = groups.scope.document_words, None, groups.keys, groups.starts
    if matches is not None:
        by_document = np.diff(matches.every.starts.searchsorted(matches.index.documents.starts))
        limits = np.array(intervals(groups, matches.every.starts, by_document)) * MILLION / groups.words
    counts, documents = (groups.total(values).astype(np.int64) for values in (by_document, by_document > 0))
    shown = np.flatnonzero(counts >= (options.min_count or 0))
    if options.top:
        shown = shown[np.argsort(-counts[shown], kind="stable")[: options.top]]
        shown = shown if starts is None else np.sort(shown)
    return [
        Frequency(
            keys[group],
            counts.item(group),
            documents.item(group),
            counts.item(group) * MILLION / groups.words.item(group),
            query=None if matches is None else matches.query.typed,
            where=groups.conditions(group),
            term=None if matches is None else matches.label,
            values=groups.values[group],
            words=groups.words.item(group),
            group_documents=groups.sizes.item(group),
            interval=None if limits is None else (limits.item(0, group), limits.item(1, group)),
            start=None if starts is None or np.isnan(starts[group]) else starts.item(group),
        )
        for group in shown.tolist()
    ]


def _interval_note(groups: Groups) -> str:
    blocks = f"stretches of {BLOCK_WORDS:,} words, as most groups are one document"
    units = blocks if by_blocks(groups) else "documents"
    return f"A bar's interval runs from its = to its last -, and allows for bursts between {units}."


def _one_or_several(names: tuple[str, ...]) -> str | tuple[str, ...] | None:
    return names[0] if len(names) == 1 else names or None


def frequencies(scope: Scope, terms: Sequence[Matches], options: FrequenciesOptions) -> Frequencies:
    """A frequency list, or counts by group. One absent term among several gets a warning and a count of 0."""
    index, groups = scope.index, None
    unit = terms[0].unit if terms else index.unit(options.unit)
    index.check_pos(options.pos, unit)
    if terms and not any(matches.count for matches in terms):
        raise terms[0].absence()
    warnings = [*scope.warnings, *(warning for matches in terms for warning in matches.search_warnings)]
    warnings += [str(matches.absence()) for matches in terms if not matches.count]
    total, subject = sum(matches.count for matches in terms), ", ".join(matches.label for matches in terms)
    if options.by:
        groups = grouped(scope, options.by, options.bin)
        asked: Sequence[Matches | None] = terms or [None]
        rows = [row for matches in asked for row in _by_group(groups, matches, options)]
        total, subject = total or scope.words, subject or "Size"
        warnings += groups.warnings
    elif terms:
        rows = [row for matches in terms for row in _matched(matches, options)]
    else:
        rows, total = _listed(scope, unit, options)
        noun = f"{options.length}-grams" if options.length > 1 else "lemmas" if unit == "lemma" else "words"
        subject = f"The commonest {noun}" + (f" tagged {options.pos.upper()}" if options.pos else "")
    if not rows:
        warnings.append(
            "No row reaches --min-count." if total else "There is nothing to count. Check --pos and --length."
        )
    fields = tuple(field.name for field in groups.fields) if groups else ()
    return Frequencies(
        terms=tuple(matches.label for matches in terms),
        by=_one_or_several(fields),
        total=total,
        words=scope.words,
        rows=tuple(rows),
        scope=scope.size,
        warnings=tuple(dict.fromkeys(warnings)),
        provenance=index.provenance(**options.cited() | {"unit": unit, "by": _one_or_several(options.by)}),
        _subject=subject,
        _notes=(_interval_note(groups),) if groups and terms else (),
        _fields=fields,
        _axis=groups.axis if groups else None,
        _unit=index.shown_unit(unit),
    )
