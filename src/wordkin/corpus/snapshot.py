"""One commit of an index, with its thesauri and its cache. Each query reads a single snapshot."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

from wordkin.lookup.index import Index

if TYPE_CHECKING:
    from wordkin.entries.citations import UseFinder
    from wordkin.entries.entry import Entry
    from wordkin.entries.file import EntriesFile
    from wordkin.matching.matches import Matches
    from wordkin.matching.scope import Scope
    from wordkin.options.senses import InSense, SenseSource
    from wordkin.options.shared import Scoped, Spelling
    from wordkin.similarity.senses.inventory import Inventory
    from wordkin.similarity.thesaurus import Thesaurus

_THESAURI_KEPT, _TERMS_KEPT = 64, 8


def _term_key(matches: Matches) -> tuple[object, ...]:
    query = matches.query
    return query.typed, query.text, query.unit, query.pos, matches.scope.within


class Snapshot:
    def __init__(self, index: Index) -> None:
        self.index, self.cache = index, index.cache
        weakref.finalize(
            self, self.cache.clear
        )  # cached results refer to the index, and would keep it mapped

    def thesaurus(self, name: str | None = None) -> Thesaurus:
        from wordkin.similarity.thesaurus import Thesaurus

        return self.cache.get(Thesaurus, name, lambda: Thesaurus(self.index, name), _THESAURI_KEPT)

    def scope(self, options: Scoped) -> Scope:
        """Return the documents and the borders that --where and --within choose."""
        from wordkin.matching.scope import Scope

        return Scope.of(self.index, options.where, options.within)

    def spelled(self, term: str, options: Spelling) -> str:
        """Return the TERM to look up for one that was typed."""
        if not options.ignore_accents:
            return term
        from wordkin.matching.accents import ignoring_accents

        return ignoring_accents(self.index, term, getattr(options, "unit", None))

    def entries_file(self, given: str | None) -> EntriesFile:
        from wordkin.entries.file import EntriesFile, entries_path

        path = entries_path(self.index.location, given)
        return self.cache.get(EntriesFile, path, lambda: EntriesFile(path), keep=2)

    def use_finder(self, matches: Matches) -> UseFinder:
        from wordkin.entries.citations import UseFinder

        return self.cache.get(UseFinder, _term_key(matches), lambda: UseFinder(matches), _TERMS_KEPT)

    def senses(self, matches: Matches, options: SenseSource) -> Inventory:
        """Return the senses of a term: those of its kept entry, or else a draft."""
        return self.senses_of(matches, self.entries_file(options.entries).entry_for(matches), options.name)

    def senses_of(self, matches: Matches, entry: Entry | None, name: str | None) -> Inventory:
        """Return an entry's senses, or without one a draft, as the named thesaurus tells them apart."""
        from wordkin.similarity.senses.inventory import Inventory
        from wordkin.similarity.senses.sample import Sample

        def inventory() -> Inventory:
            sample = self.cache.get(Sample, key, lambda: Sample(thesaurus, matches), _TERMS_KEPT)
            if entry is None:
                return Inventory(sample)
            from wordkin.entries.labelling import kept_senses

            return Inventory(sample, kept_senses(entry, self.use_finder(matches)))

        thesaurus = self.thesaurus(name)
        key = thesaurus.name, *_term_key(matches)
        return self.cache.get(Inventory, (key, entry), inventory, _TERMS_KEPT)

    def in_sense(self, matches: Matches, options: InSense) -> Matches:
        """Return the matches that are in the sense that --sense names, or all of them without one."""
        if options.sense is None or not matches.count:
            return matches
        return self.senses(matches, options).only(matches, options.sense)
