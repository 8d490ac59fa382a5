"""Brings each parsed sentence to the shape of Universal Dependencies, and lists its relations.

The tests hold the same rules in plain Python, which is the easier place to read or to try one.
"""

from typing import cast

import numpy as np
from numba import int64

from wordkin.arrays import Array
from wordkin.compiling import helper, kernel

# The labels that matter, and then the relations that are no label. The first five are both.
NAMES = (
    "subject", "object", "indirect_object", "adjective_modifier", "noun_modifier", "possessor", "oblique",
    "patient", "agent", "particle", "pobj", "flat", "pcomp", "prep", "conj", "obl", "case", "nmod",
    "predicate", "expl", "advmod", "cop", "fixed", "mark", "aux", "passive", "xcomp", "acl", "relcl", "other",
    "and_or", "infinitive", "adverb_modifier", "preposition", "prep:",
)  # fmt: skip
# NumPy's integers, since numba would compile a helper again for each literal that it is given.
(
    SUBJECT, OBJECT, INDIRECT_OBJECT, ADJECTIVE_MODIFIER, NOUN_MODIFIER, POSSESSOR, OBLIQUE,
    PATIENT, AGENT, PARTICLE, POBJ, FLAT, PCOMP, PREP, CONJ, OBL, CASE, NMOD,
    PREDICATE, EXPL, ADVMOD, COP, FIXED, MARK, AUX, PASSIVE, XCOMP, ACL, RELCL, OTHER,
    AND_OR, INFINITIVE, ADVERB_MODIFIER, BARE_PREPOSITION, PREPOSITION,
) = cast(list[int], list(np.arange(len(NAMES))))  # fmt: skip
# What the rules need to know of a word, as bits.
IS_BE, IS_TO, IS_INFINITIVE, HAS_LEMMA = 1, 2, 4, 8
# The tree has a row for each word. Its dependents of each label are a doubly linked list, which ends in -1.
_HEAD, _LABEL, _TRAITS, _PREVIOUS, _NEXT, _PARTICLE, _MARKERS, _SPARE, _FIRST = range(9)
_LAST = _FIRST + OTHER + 1
TREE_COLUMNS = _LAST + OTHER + 1
# Sharing across conjuncts multiplies relations. Longer lists than this are tables, not grammar.
MOST_CONJUNCTS = 16
_NONE = cast(int, np.int64(-1))


@helper
def _append(tree: Array, word: int, head: int, label: int) -> None:
    tree[word, _HEAD], tree[word, _LABEL], tree[word, _NEXT] = head, label, -1
    if head >= 0:
        last = tree[word, _PREVIOUS] = tree[head, _LAST + label]
        tree[head, _LAST + label] = word
        if last >= 0:
            tree[last, _NEXT] = word
        else:
            tree[head, _FIRST + label] = word


@helper
def _attach(tree: Array, word: int, head: int, label: int) -> None:
    old, previous, following = tree[word, _HEAD], tree[word, _PREVIOUS], tree[word, _NEXT]
    if old >= 0:
        if previous >= 0:
            tree[previous, _NEXT] = following
        else:
            tree[old, _FIRST + tree[word, _LABEL]] = following
        if following >= 0:
            tree[following, _PREVIOUS] = previous
        else:
            tree[old, _LAST + tree[word, _LABEL]] = previous
    _append(tree, word, head, label)


@helper
def _hand_over(tree: Array, head: int, label: int, heir: int, new_label: int, spared: int) -> None:
    word, last = tree[head, _FIRST + label], tree[head, _LAST + label]
    while word >= 0:
        following = tree[word, _NEXT] if word != last else _NONE
        if word != spared:
            _attach(tree, word, heir, new_label)
        word = following


@helper
def _promote(tree: Array, word: int, head: int, labels: tuple[int, ...]) -> None:
    """Put a dependent in its head's place, and hand it the head's dependents with these labels."""
    _attach(tree, word, tree[head, _HEAD], tree[head, _LABEL])
    for label in labels:
        _hand_over(tree, head, label, word, label, word)


@helper
def _set_aside(tree: Array, head: int, label: int) -> int:
    """Copy a list into the spare column, as it is about to change. Returns its length."""
    count, word = 0, tree[head, _FIRST + label]
    while word >= 0:
        tree[count, _SPARE] = word
        count, word = count + 1, tree[word, _NEXT]
    return count


@helper
def _raise_object(tree: Array, preposition: int) -> None:
    noun, outer = tree[preposition, _FIRST + POBJ], tree[preposition, _HEAD]
    count = _set_aside(tree, preposition, PCOMP)
    doubled = tree[preposition, _LABEL] == PREP and outer >= 0 and tree[outer, _LABEL] == PREP  # out of
    _promote(tree, noun, outer if doubled else preposition, (CONJ,))
    if tree[noun, _LABEL] != AGENT and tree[noun, _LABEL] != CONJ:
        _attach(tree, noun, tree[noun, _HEAD], OBL)
    _attach(tree, preposition, noun, CASE)
    for number in range(count):
        _attach(tree, tree[number, _SPARE], noun, CASE)
    if doubled:
        _attach(tree, outer, noun, CASE)


@helper
def _raise_last_name(tree: Array, first: int) -> None:
    last, count = tree[first, _LAST + FLAT], _set_aside(tree, first, FLAT)
    _promote(tree, last, first, (CASE, CONJ, NMOD, ADJECTIVE_MODIFIER, NOUN_MODIFIER, POSSESSOR))
    _attach(tree, first, last, NOUN_MODIFIER)
    for number in range(count - 1):
        _attach(tree, tree[number, _SPARE], last, NOUN_MODIFIER)


@helper
def _raise_predicate(tree: Array, copula: int) -> None:
    predicate = tree[copula, _FIRST + PREDICATE]
    predicate = predicate if predicate >= 0 else tree[copula, _FIRST + OBL]
    if tree[copula, _FIRST + EXPL] >= 0:  # in "there is a cat", the cat is the subject
        _hand_over(tree, copula, PREDICATE, copula, SUBJECT, _NONE)
    elif predicate >= 0 and tree[copula, _FIRST + SUBJECT] >= 0:
        _promote(tree, predicate, copula, (SUBJECT, OBL, CONJ, ADVMOD))
        _attach(tree, copula, predicate, COP)


@helper
def _reshape(tree: Array, heads: Array, labels: Array, openers: Array) -> None:
    for word in range(len(heads)):
        _append(tree, word, int64(heads[word]), int64(labels[word]))
        openers[word] = heads[word] >= 0 and tree[word, _PREVIOUS] < 0
    for word in range(len(heads)):
        head, label = int64(heads[word]), labels[word]
        if not openers[word] or tree[head, _FIRST + label] < 0:
            continue
        if label == PARTICLE:
            tree[head, _PARTICLE] = tree[head, _FIRST + PARTICLE]
            tree[head, _TRAITS] = tree[head, _TRAITS] & ~IS_TO | HAS_LEMMA
        elif label == POBJ:
            _raise_object(tree, head)
        elif label == FLAT and tree[head, _LAST + FLAT] > head:
            _raise_last_name(tree, head)
    for word in range(len(heads)):
        if tree[word, _TRAITS] & IS_BE:
            _raise_predicate(tree, word)


@helper
def _conjuncts(tree: Array, word: int, found: Array) -> int:
    """Put the word and those conjoined with it into `found`, and count them."""
    found[0], count, done = word, 1, 0
    while done < count:
        word = tree[found[done], _FIRST + CONJ]
        while word >= 0 and count < MOST_CONJUNCTS:
            found[count] = word
            count, word = count + 1, tree[word, _NEXT]
        done += 1
    return count


@helper
def _has_subject(tree: Array, word: int) -> bool:
    return tree[word, _FIRST + SUBJECT] >= 0 or tree[word, _FIRST + PATIENT] >= 0


@helper
def _is_infinitive(tree: Array, verb: int) -> bool:
    """Whether a verb is an infinitive, by its features or by its "to"."""
    marked = tree[verb, _TRAITS] & IS_INFINITIVE
    for label in (MARK, AUX):
        word = tree[verb, _FIRST + label]
        while word >= 0:
            marked, word = marked | tree[word, _TRAITS] & IS_TO, tree[word, _NEXT]
    return marked > 0 and not _has_subject(tree, verb)


@helper
def _link(links: Array, head: int, relation: int, word: int, noun: int) -> None:
    """Append a link, if there is room. Row 0 holds the count of all links, and the sentence's start."""
    row, start = links[0, 0] + 1, links[0, 1]
    links[0, 0] = row
    if row < len(links):
        links[row, 0], links[row, 1], links[row, 2] = start + head, relation, start + word
        links[row, 3] = start + noun if noun >= 0 else -1


@helper
def _link_all(links: Array, head: int, relation: int, words: Array) -> None:
    for word in words:
        _link(links, head, relation, word, _NONE)


@helper
def _sketch_relations(tree: Array, word: int, conjuncts: Array, links: Array) -> None:
    head, label = tree[word, _HEAD], tree[word, _LABEL]
    # A conjunct with a subject of its own starts a clause, and is no item of the list.
    for one in range(len(conjuncts) if label != CONJ else 0):
        for other in range(one + 1, len(conjuncts)):
            if not (one and _has_subject(tree, conjuncts[one])) and not _has_subject(tree, conjuncts[other]):
                _link(links, conjuncts[one], AND_OR, conjuncts[other], _NONE)
    if head < 0:
        return
    if XCOMP <= label <= RELCL and _is_infinitive(tree, word):
        _link_all(links, head, INFINITIVE, conjuncts)
    elif label == OBLIQUE or (label == OBL and tree[word, _FIRST + CASE] < 0):
        _link_all(links, head, OBLIQUE, conjuncts)
    elif label == ADVMOD:
        _link_all(links, head, ADVERB_MODIFIER, conjuncts)
    elif label == PREP:  # without a noun, as in "what it depends on"
        _link(links, head, BARE_PREPOSITION, word, _NONE)
    elif label in (NMOD, OBL):
        for conjunct in conjuncts:
            marker = first = tree[conjunct, _FIRST + CASE]
            while marker >= 0:
                first, marker = min(first, marker), tree[marker, _NEXT]
            if first >= 0:
                _link(links, head, BARE_PREPOSITION, first, _NONE)


@helper
def _classic_relations(tree: Array, word: int, conjuncts: Array, room: Array, links: Array) -> None:
    head, label = tree[word, _HEAD], tree[word, _LABEL]
    if label in (NMOD, OBL):
        for conjunct in conjuncts:
            noun = conjunct if tree[conjunct, _MARKERS] > 0 else word
            if tree[noun, _MARKERS] > 0:
                _link(links, head, PREPOSITION, conjunct, noun)
            elif label == NMOD:
                _link(links, head, NOUN_MODIFIER, conjunct, _NONE)
    elif label == POSSESSOR:
        _link_all(links, head, POSSESSOR, conjuncts)
    elif label <= NOUN_MODIFIER or label in (PATIENT, AGENT):
        relation = OBJECT if label == PATIENT else SUBJECT if label == AGENT else label
        _link_all(links, head, relation, conjuncts)
        # Conjoined verbs that lack such a dependent of their own share it.
        first = tree[head, _HEAD] if tree[head, _LABEL] == CONJ else head
        if label in (SUBJECT, PATIENT):
            for verb in room[1 : _conjuncts(tree, head, room)]:
                if not _has_subject(tree, verb):
                    _link_all(
                        links, verb, OBJECT if tree[verb, _FIRST + PASSIVE] >= 0 else relation, conjuncts
                    )
        elif label == OBJECT and first >= 0:
            for verb in room[: _conjuncts(tree, first, room)]:
                # Only in "buy and sell stocks": not in "sat down and read books".
                if 0 < abs(verb - head) <= 2 and verb < word and tree[verb, _FIRST + OBJECT] < 0:
                    _link_all(links, verb, OBJECT, conjuncts)


@helper
def _marked_noun(tree: Array, word: int) -> int:
    """Return the noun of whose preposition this word is a part, or -1."""
    marker = tree[word, _HEAD] if tree[word, _LABEL] == FIXED else word
    return tree[marker, _HEAD] if marker >= 0 and tree[marker, _LABEL] == CASE else _NONE


@kernel
def find_relations(
    offsets: Array,
    heads: Array,
    labels: Array,
    traits: Array,
    tree: Array,
    room: Array,
    links: Array,
    particles: Array,
    nouns: Array,
) -> None:
    """Fill in the particle of each verb, the noun of each preposition, and the links.

    A link is a head, a relation, a dependent, and the noun whose preposition completes the relation's name.
    """
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for word in range(stop - start):
            for column in range(TREE_COLUMNS):
                tree[word, column] = -1
            tree[word, _TRAITS] = traits[start + word]
        _reshape(tree, heads[start:stop], labels[start:stop], nouns[start:stop])
        for word in range(stop - start):
            particles[start + word] = start + tree[word, _PARTICLE] if tree[word, _PARTICLE] >= 0 else -1
            noun = _marked_noun(tree, word)
            nouns[start + word] = start + noun if noun >= 0 else -1
            if noun >= 0:  # the count passes 0 unless the only marker is a punctuation mark
                tree[noun, _MARKERS] += 2 if tree[word, _TRAITS] & HAS_LEMMA else 1
        links[0, 1] = start
        for word in range(stop - start):
            conjuncts = room[: _conjuncts(tree, word, room)]
            _sketch_relations(tree, word, conjuncts, links)
            if tree[word, _HEAD] >= 0:
                _classic_relations(tree, word, conjuncts, room[MOST_CONJUNCTS:], links)
