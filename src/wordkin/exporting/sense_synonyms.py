"""The synonyms of each sense of a headword: its neighbors, as the review and the options leave them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordkin.exporting.request import Request
from wordkin.exporting.review import both_ways
from wordkin.exporting.review_sheet import ACCEPT, REJECT
from wordkin.exporting.words import Words
from wordkin.similarity.neighbors import Neighbor
from wordkin.similarity.senses.drafting import IN_NAMES
from wordkin.similarity.senses.listing import Sense


class Link(NamedTuple):
    """A synonym or a collocate."""

    text: str
    pos: str | None
    drafted: bool  # no one has accepted it in review


class SenseSynonyms:
    def __init__(self, request: Request, words: Words) -> None:
        self._request, self._words, self._options = request, words, request.options
        self._decisions = both_ways(request.decisions) if request.options.both_ways else request.decisions
        self._accepted = defaultdict[str, list[str]](list)
        for (term, neighbor), decision in sorted(self._decisions.items()):
            if decision == ACCEPT and not request.options.new_only:
                self._accepted[term].append(neighbor)

    def _is_mutual(self, term: str, neighbor: str) -> bool:
        rows, stored = self._words.rows_by_text, self._request.thesaurus.neighbor_rows
        theirs = [row for row in rows.get(neighbor, ()) if row < len(stored)]
        return bool(np.isin(stored[theirs, : self._options.leading], rows.get(term, [])).any())

    def _passes(self, term: str, neighbor: Neighbor) -> bool:
        """Return whether a neighbor is written without having been accepted."""
        options, decisions = self._options, self._decisions
        return (
            not options.accepted_only
            and (term, neighbor.term) not in decisions
            and decisions.get((neighbor.term, term)) != REJECT
            and neighbor.kind != "contrast"
            and (not options.kind or neighbor.kind in options.kind)
            and (options.min_score is None or neighbor.score >= options.min_score)
            and neighbor.confidence >= options.min_confidence
            and (not options.mutual or self._is_mutual(term, neighbor.term))
        )

    def _usable(self, term: str, links: list[Link]) -> list[Link]:
        """Return each text once, with the accepted ones first."""
        firsts: dict[str, Link] = {}
        for link in sorted(links, key=lambda link: link.drafted):
            if link.text != term and self._words.allows(link.text, self._request.refusal):
                firsts.setdefault(link.text, link)
        return list(firsts.values())

    def _of_sense(self, term: str, sense: Sense) -> list[Link]:
        if sense.drafted and sense.name == IN_NAMES:  # a part of a name has no synonym
            return []
        accepted = self._accepted[term]
        chosen = (each for each in sense.neighbors if each.term in accepted or self._passes(term, each))
        return self._usable(term, [Link(each.term, each.pos, each.term not in accepted) for each in chosen])

    def of(self, term: str, senses: Sequence[Sense]) -> tuple[list[list[Link]], list[Link]]:
        """Return the synonyms of each sense, and the accepted ones that belong to no sense in particular."""
        by_sense = [self._of_sense(term, sense) for sense in senses]
        placed = {link.text for links in by_sense for link in links}
        others = [Link(text, None, False) for text in self._accepted[term] if text not in placed]
        if len(senses) == 1:
            return [self._usable(term, by_sense[0] + others)], []
        return by_sense, self._usable(term, others)
