"""One commit of an index, with its thesauri and its cache. Each query reads a single snapshot."""

from typing import TYPE_CHECKING

from wordkin.lookup.index import Index
from wordkin.query_cache import QueryCache

if TYPE_CHECKING:
    from wordkin.matching.matches import Matches
    from wordkin.matching.scope import Scope
    from wordkin.options.shared import Scoped
    from wordkin.similarity.senses.inventory import Inventory
    from wordkin.similarity.thesaurus import Thesaurus

_THESAURI_KEPT, _SENSES_KEPT = 64, 8


class Snapshot:
    def __init__(self, index: Index, cache: QueryCache | None = None) -> None:
        self.index, self.cache = index, cache or QueryCache()

    def thesaurus(self, name: str | None = None) -> "Thesaurus":
        from wordkin.similarity.thesaurus import Thesaurus

        return self.cache.get(Thesaurus, name, lambda: Thesaurus(self.index, name), _THESAURI_KEPT)

    def scope(self, options: "Scoped") -> "Scope":
        """Return the documents and the borders that --where and --within choose."""
        from wordkin.matching.scope import Scope

        return Scope.of(self.index, options.where, options.within)

    def senses(self, name: str | None, matches: "Matches") -> "Inventory":
        """Return the senses of a term, as the named thesaurus tells them apart."""
        from wordkin.similarity.senses.inventory import Inventory

        thesaurus, query = self.thesaurus(name), matches.query
        key = thesaurus.name, query.typed, query.text, query.unit, query.pos
        return self.cache.get(Inventory, key, lambda: Inventory(thesaurus, matches), _SENSES_KEPT)

    def in_sense(self, matches: "Matches", sense: int | None, name: str | None) -> "Matches":
        """Return the matches that are in one sense, or all of them without a sense."""
        if sense is None or not matches.count:
            return matches
        return self.senses(name, matches).only(matches, sense)
