"""`frequencies`: lists of words and n-grams, what a term matched, and a term's rate in each group."""

import re
from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.counting.dispersion import Dispersion, Strip, strips_of
from wordkin.counting.frequency_table import Frequencies, Frequency
from wordkin.counting.groups import Groups, condition, grouped
from wordkin.counting.intervals import BLOCK_WORDS, by_blocks, intervals
from wordkin.counting.lines_of import lines_of
from wordkin.counting.ngrams import Words, codes_of, counter_of
from wordkin.counting.spread import cells_of
from wordkin.lookup.words import normalize
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.matching.stop_list import StopList
from wordkin.options.counting import DEFAULT_TOP, FrequenciesOptions
from wordkin.usage.matched import matched_texts

MILLION = 1_000_000


def _leading(counts: Array, top: int, least: int) -> Array:
    """The indexes of the highest counts, and of any that tie with the last of them."""
    floor = np.partition(counts, -top)[-top] if len(counts) > top else 0
    return np.flatnonzero(counts >= max(floor, least))


def _listed(
    scope: Scope, unit: str, options: FrequenciesOptions, stop_list: StopList
) -> tuple[list[Frequency], int]:
    """The commonest words or n-grams, and the number of all of them."""
    top, least = options.top or DEFAULT_TOP, options.min_count or 1
    words = Words(
        scope, unit, codes_of(scope, unit, options.pos, stop_list), len(scope.index.vocabulary(unit))
    )
    counter = counter_of(words, options.length, options.memory)
    keys, counts = counter.frequent(least, top)
    keys, counts = (values[_leading(counts, top, least)] for values in (keys, counts))
    documents = np.zeros(len(keys), np.int64)
    for items, holders, _ in counter.cells(keys, scope.index.documents, int(counts.min(initial=2**62))):
        documents += np.bincount(items[scope.document_words[holders] > 0], minlength=len(keys))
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


def _named_words(matches: Matches) -> list[str]:
    """The words that a term spells out: "as" in `as * as`, and in `"as" [] "as"`."""
    query = matches.query
    texts = re.findall(r'"([^"]*)"', query.text) if query.pattern else [query.text]
    return [normalize(word, matches.index.options) for text in texts for word in re.split("[ |]", text)]


def _matched(matches: Matches, options: FrequenciesOptions, stop_list: StopList) -> list[Frequency]:
    """The commonest texts that a term matched. A stop word that the term itself names stops none."""
    scope, top, typed = matches.scope, options.top or DEFAULT_TOP, matches.query.typed
    if not matches.count:
        return [Frequency(matches.label, 0, 0, 0.0, typed, None, scope.conditions, matches.label)]
    texts = matched_texts(matches, matches.every, matches.unit)
    counts = np.bincount(texts.numbers)
    documents = np.bincount(
        cells_of(texts.numbers, scope.index.documents.containing(matches.every.starts))[0]
    )
    if stopped := stop_list.texts(scope.index) - set(_named_words(matches)):
        counts *= [stopped.isdisjoint(texts.text(number).split()) for number in range(len(texts))]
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
    by_range, limits, keys, starts = groups.ranges.lengths, None, groups.keys, groups.starts
    if matches is not None:
        by_range = groups.ranges.counts(matches.every.starts)
        limits = np.array(intervals(groups, matches.every.starts, by_range)) * MILLION / groups.words
    counts, documents = groups.total(by_range), groups.documents(by_range)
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


def _dispersed(terms: Sequence[Matches], options: FrequenciesOptions) -> tuple[list[Frequency], list[Strip]]:
    """The rows and strips of the documents that hold each term most, in the corpus's order."""
    rows, strips = list[Frequency](), list[Strip]()
    for matches in terms:
        strips += (own := strips_of(matches, options.min_count or 1, options.top or DEFAULT_TOP))
        rows += [
            Frequency(
                strip.document,
                strip.count,
                1,
                strip.count * MILLION / strip.words,
                matches.query.typed,
                where=(*matches.scope.conditions * matches.scope.is_partial, condition("id", strip.document)),
                term=matches.label,
                words=strip.words,
            )
            for strip in own
            if strip.document is not None
        ]
    return rows, strips


def _interval_note(groups: Groups) -> str:
    blocks = f"stretches of {BLOCK_WORDS:,} words, as most groups are one document"
    if groups.ranges is not groups.scope.index.documents:
        blocks = "the parts of documents, as most groups lie in one document"
    units = blocks if by_blocks(groups) else "documents"
    return f"A bar's interval runs from its = to its last -, and allows for bursts between {units}."


def _one_or_several(names: tuple[str, ...]) -> str | tuple[str, ...] | None:
    return names[0] if len(names) == 1 else names or None


def frequencies(scope: Scope, terms: Sequence[Matches], options: FrequenciesOptions) -> Frequencies:
    """A frequency list, or counts by group. One absent term among several gets a warning and a count of 0."""
    index, groups, stop_list = scope.index, None, StopList.read(options.stop_list)
    unit = terms[0].unit if terms else index.unit(options.unit)
    index.check_pos(options.pos, unit)
    if terms and not any(matches.count for matches in terms):
        raise terms[0].absence()
    warnings = [*scope.warnings, *(warning for matches in terms for warning in matches.search_warnings)]
    warnings += [str(matches.absence()) for matches in terms if not matches.count]
    total, subject = sum(matches.count for matches in terms), ", ".join(matches.label for matches in terms)
    if options.dispersion:
        rows, strips = _dispersed(terms, options)
        subject = f"Where {subject} {'occur' if len(terms) > 1 else 'occurs'}"
        warnings += scope.unit_notes
    elif options.by:
        groups = grouped(scope, options.by, options.bin)
        asked: Sequence[Matches | None] = terms or [None]
        rows = [row for matches in asked for row in _by_group(groups, matches, options)]
        total, subject = total or scope.words, subject or "Size"
        warnings += groups.warnings
    elif terms:
        rows = [row for matches in terms for row in _matched(matches, options, stop_list)]
    else:
        rows, total = _listed(scope, unit, options, stop_list)
        noun = f"{options.length}-grams" if options.length > 1 else "lemmas" if unit == "lemma" else "words"
        subject = f"The commonest {noun}" + (f" tagged {options.pos.upper()}" if options.pos else "")
    if not rows and stop_list.words:
        warnings.append("No row is left by --stop-list and the other options.")
    elif not rows:
        warnings.append(
            "No row reaches --min-count." if total else "There is nothing to count. Check --pos and --length."
        )
    fields = tuple(field.name for field in groups.fields) if groups else ()
    cited = options.cited() | stop_list.cited | {"unit": unit, "by": _one_or_several(options.by)}
    result = Frequencies(
        terms=tuple(matches.label for matches in terms),
        by=_one_or_several(fields),
        total=total,
        words=scope.words,
        rows=tuple(rows),
        scope=scope.size,
        warnings=tuple(dict.fromkeys(warnings)),
        provenance=index.provenance(**cited),
        _subject=subject,
        _notes=(_interval_note(groups),) if groups and terms else (),
        _fields=fields,
        _axis=groups.axis if groups else None,
        _unit=index.shown_unit(unit),
    )
    return Dispersion(**vars(result), strips=tuple(strips)) if options.dispersion else result
