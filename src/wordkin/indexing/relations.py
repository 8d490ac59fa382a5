"""Grammatical relations from a dependency parse, the same for Universal Dependencies and spaCy's labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from wordkin.reading.documents import Token

_LABELS = {
    "nsubj": "subject",
    "nsubj:pass": "patient",
    "nsubjpass": "patient",
    "obj": "object",
    "dobj": "object",
    "iobj": "indirect_object",
    "dative": "indirect_object",
    "amod": "adjective_modifier",
    "compound": "noun_modifier",
    "nn": "noun_modifier",
    "poss": "noun_modifier",
    "nmod:poss": "noun_modifier",
    "compound:prt": "particle",
    "prt": "particle",
    "obl:agent": "agent",
    "aux:pass": "passive",
    "auxpass": "passive",
    "attr": "predicate",
    "acomp": "predicate",
}
_PLAIN = frozenset({"subject", "object", "indirect_object", "adjective_modifier", "noun_modifier"})
# Sharing across conjuncts multiplies relations. Longer lists than this are tables, not grammar.
_MOST_CONJUNCTS = 16


@cache
def _label(relation: str) -> str:
    relation = relation.lower()
    base = relation.partition(":")[0]
    return _LABELS.get(relation) or _LABELS.get(base, base)


def inverse(relation: str) -> str:
    """The relation as the dependent sees it: object becomes object_of, and prep:in becomes prep_of:in."""
    name, colon, preposition = relation.partition(":")
    return f"{name}_of{colon}{preposition}"


class Parse:
    """One sentence, brought to the shape of Universal Dependencies. Words are their indexes."""

    def __init__(self, tokens: Sequence[Token], lemmas: Sequence[str]) -> None:
        self.lemmas = list(lemmas)
        self._heads = [token.head for token in tokens]
        self._labels = [_label(token.relation) for token in tokens]
        self._dependents: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        for word, (head, label) in enumerate(zip(self._heads, self._labels, strict=True)):
            if head >= 0:
                self._dependents[head, label].append(word)
        for (head, label), words in list(self._dependents.items()):
            if not words:  # moved by an earlier step
                continue
            if label == "particle":
                self.lemmas[head] += " " + self.lemmas[words[0]]
            elif label == "pobj":
                self._raise_object(head, words[0])
            elif label == "flat" and words[-1] > head:
                self._raise_last_name(head, words)
        for word, lemma in enumerate(lemmas):
            if lemma == "be":
                self._raise_predicate(word)

    def _under(self, head: int, label: str) -> list[int]:
        return self._dependents.get((head, label), [])

    def _attach(self, word: int, head: int, label: str) -> None:
        if word in (siblings := self._under(self._heads[word], self._labels[word])):
            siblings.remove(word)
        self._heads[word], self._labels[word] = head, label
        self._dependents[head, label].append(word)

    def _promote(self, word: int, head: int, labels: Sequence[str]) -> None:
        """Put a dependent in its head's place, and hand it the head's dependents with these labels."""
        self._attach(word, self._heads[head], self._labels[head])
        for label in labels:
            for dependent in list(self._under(head, label)):
                if dependent != word:
                    self._attach(dependent, word, label)

    def _raise_object(self, preposition: int, noun: int) -> None:
        markers = [preposition, *self._under(preposition, "pcomp")]
        outer = self._heads[preposition]
        if self._labels[preposition] == "prep" and outer >= 0 and self._labels[outer] == "prep":
            markers.append(preposition := outer)  # out of
        self._promote(noun, preposition, ["conj"])
        if self._labels[noun] not in ("agent", "conj"):
            self._attach(noun, self._heads[noun], "obl")
        for marker in markers:
            self._attach(marker, noun, "case")

    def _raise_last_name(self, first: int, rest: list[int]) -> None:
        names, last = [first, *rest[:-1]], rest[-1]
        self._promote(last, first, ["case", "conj", "nmod", "adjective_modifier", "noun_modifier"])
        for name in names:
            self._attach(name, last, "noun_modifier")

    def _raise_predicate(self, copula: int) -> None:
        predicates = self._under(copula, "predicate") or self._under(copula, "obl")
        if self._under(copula, "expl"):  # in "there is a cat", the cat is the subject
            for word in list(self._under(copula, "predicate")):
                self._attach(word, copula, "subject")
        elif predicates and self._under(copula, "subject"):
            predicate = predicates[0]
            self._promote(predicate, copula, ["subject", "obl", "conj"])
            self._attach(copula, predicate, "cop")

    def _conjuncts(self, word: int) -> list[int]:
        found = [word]
        for member in found:
            found += self._under(member, "conj")[: _MOST_CONJUNCTS - len(found)]
        return found

    def _preposition(self, noun: int) -> str:
        markers = self._under(noun, "case")
        markers = markers + [part for marker in markers for part in self._under(marker, "fixed")]
        return " ".join(self.lemmas[marker] for marker in sorted(markers))

    def _sharing_heads(self, head: int, word: int, label: str) -> Iterator[tuple[int, str]]:
        """The head, and the conjoined verbs that lack such a dependent of their own."""
        yield head, label
        if label in ("subject", "patient"):
            for verb in self._conjuncts(head)[1:]:
                if not self._under(verb, "subject") and not self._under(verb, "patient"):
                    yield verb, "patient" if self._under(verb, "passive") else label
        elif label == "object":
            first = self._heads[head] if self._labels[head] == "conj" else head
            for verb in self._conjuncts(first) if first >= 0 else ():
                # Only in "buy and sell stocks": not in "sat down and read books".
                if 0 < abs(verb - head) <= 2 and verb < word and not self._under(verb, "object"):
                    yield verb, label

    def relations(self) -> Iterator[tuple[int, str, int]]:
        """Each head, relation and dependent."""
        for word, (head, label) in enumerate(zip(self._heads, self._labels, strict=True)):
            if head < 0:
                continue
            if label in ("nmod", "obl"):
                for conjunct in self._conjuncts(word):
                    if preposition := self._preposition(conjunct) or self._preposition(word):
                        yield head, f"prep:{preposition}", conjunct
                    elif label == "nmod":
                        yield head, "noun_modifier", conjunct
            elif label in _PLAIN or label in ("patient", "agent"):
                for verb, role in self._sharing_heads(head, word, label):
                    relation = {"patient": "object", "agent": "subject"}.get(role, role)
                    yield from ((verb, relation, conjunct) for conjunct in self._conjuncts(word))
