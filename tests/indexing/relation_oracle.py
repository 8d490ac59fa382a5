"""The rules of `relation_kernels` in plain Python, a sentence at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from wordkin.indexing.tokenizing.relations import label_of
from wordkin.reading.documents import Token

_PLAIN = frozenset({"subject", "object", "indirect_object", "adjective_modifier", "noun_modifier"})
_SYMMETRIC = "and_or"
# Sharing across conjuncts multiplies relations. Longer lists than this are tables, not grammar.
_MOST_CONJUNCTS = 16


class Parse:
    """One sentence, brought to the shape of Universal Dependencies. Words are their indexes."""

    def __init__(self, tokens: Sequence[Token], lemmas: Sequence[str]) -> None:
        self.lemmas = list(lemmas)
        self._tokens = tokens
        self._heads = [token.head for token in tokens]
        self._labels = [label_of(token.relation) for token in tokens]
        self._dependents: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        for word, (head, label) in enumerate(zip(self._heads, self._labels, strict=True)):
            if head >= 0:
                self._dependents[head, label].append(word)
        for (head, label), words in list(self._dependents.items()):
            if not words:  # moved by an earlier step
                continue
            if label == "particle":
                self.lemmas[head] += " " + lemmas[words[0]]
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
        modifiers = ["nmod", "adjective_modifier", "noun_modifier", "possessor"]
        self._promote(last, first, ["case", "conj", *modifiers])
        for name in names:
            self._attach(name, last, "noun_modifier")

    def _raise_predicate(self, copula: int) -> None:
        predicates = self._under(copula, "predicate") or self._under(copula, "obl")
        if self._under(copula, "expl"):  # in "there is a cat", the cat is the subject
            for word in list(self._under(copula, "predicate")):
                self._attach(word, copula, "subject")
        elif predicates and self._under(copula, "subject"):
            predicate = predicates[0]
            self._promote(predicate, copula, ["subject", "obl", "conj", "advmod"])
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

    def _is_infinitive(self, verb: int) -> bool:
        """Taggers without features still show the "to"."""
        if self._under(verb, "subject") or self._under(verb, "patient"):
            return False
        markers = self._under(verb, "mark") + self._under(verb, "aux")
        features = dict(self._tokens[verb].attributes).get("feats", "")
        return "VerbForm=Inf" in features or any(self.lemmas[marker] == "to" for marker in markers)

    def _coordinated(self, first: int) -> Iterator[tuple[int, str, int]]:
        """Each pair in a list of words. A conjunct with a subject of its own starts a clause instead."""
        first, *rest = self._conjuncts(first)
        words = [word for word in rest if not self._under(word, "subject") + self._under(word, "patient")]
        return ((one, _SYMMETRIC, other) for one, other in combinations([first, *words], 2))

    def _further_relation(self, word: int, label: str) -> str | None:
        """Of those that only a word sketch has, and that conjuncts share."""
        if label in ("xcomp", "acl", "relcl"):
            return "infinitive" if self._is_infinitive(word) else None
        if label == "obl":
            return None if self._under(word, "case") else "oblique"
        return {"advmod": "adverb_modifier", "oblique": "oblique"}.get(label)

    def _sketch_relations(self) -> Iterator[tuple[int, str, int]]:
        for word, (head, label) in enumerate(zip(self._heads, self._labels, strict=True)):
            if label != "conj" and self._under(word, "conj"):
                yield from self._coordinated(word)
            if head < 0:
                continue
            if relation := self._further_relation(word, label):
                yield from ((head, relation, conjunct) for conjunct in self._conjuncts(word))
            elif label in ("nmod", "obl"):
                markers = (self._under(conjunct, "case") for conjunct in self._conjuncts(word))
                yield from ((head, "preposition", min(found)) for found in markers if found)
            elif label == "prep":  # without a noun, as in "what it depends on"
                yield head, "preposition", word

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
        yield from self._sketch_relations()
        for word, (head, label) in enumerate(zip(self._heads, self._labels, strict=True)):
            if head < 0:
                continue
            if label in ("nmod", "obl"):
                for conjunct in self._conjuncts(word):
                    if preposition := self._preposition(conjunct) or self._preposition(word):
                        yield head, f"prep:{preposition}", conjunct
                    elif label == "nmod":
                        yield head, "noun_modifier", conjunct
            elif label == "possessor":
                yield from ((head, label, conjunct) for conjunct in self._conjuncts(word))
            elif label in _PLAIN or label in ("patient", "agent"):
                for verb, role in self._sharing_heads(head, word, label):
                    relation = {"patient": "object", "agent": "subject"}.get(role, role)
                    yield from ((verb, relation, conjunct) for conjunct in self._conjuncts(word))
