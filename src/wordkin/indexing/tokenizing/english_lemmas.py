"""Lemmatizes English: lemminflect's lexicon lists a word's lemmas, and its two neighbors disambiguate.

The choice is a logistic regression on word classes. `benchmarks/lemmas.py --fit` makes its weights.
"""

import gzip
import json
import re
from collections.abc import Callable
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.errors import import_extra
from wordkin.lookup.words import capitals_of, with_capitals

WEIGHTS = "english_lemmas.json"
ENDINGS = ("s", "ing", "ed", "irregular")
_FUNCTION_WORDS = {
    "article": "a an the my your his its our their thy every no another whose",
    "determiner": "this these those her some any each all both such many much several what which",
    "subject": "i he she we they who thou",
    "pronoun": "it you that there someone anyone everyone nobody something anything everything nothing",
    "object": "me him us them thee myself yourself himself herself itself ourselves themselves",
    "be": "be am is are was were been being",
    "have": "have has had having",
    "modal": "can could may might must shall should will would do does did",
    "to": "to",
    "of": "of",
    "by": "by",
    "preposition": "in on at for from with about into through between during under against like as than",
    "particle": "up out off down over away back around",
    "subordinator": "if when while because after before since without how why where",
    "conjunction": "and or but nor",
    "degree": "very so too more most less least quite rather",
    "adverb": "not never also just still already always ever then now",
}
CLASSES = ("border", *_FUNCTION_WORDS, "adjective", "noun", "verb", "inflected", "noun or verb", "name")
_CLASS_OF = {word: name for name, words in _FUNCTION_WORDS.items() for word in words.split()}
_FUNCTION_LEMMAS = {
    **dict.fromkeys(_FUNCTION_WORDS["be"].split(), "be"),
    **dict.fromkeys(_FUNCTION_WORDS["have"].split(), "have"),
    "does": "do", "did": "do", "an": "a", "these": "this", "those": "that",
    "i": "I", "me": "I", "him": "he", "us": "we", "them": "they",
}  # fmt: skip
# Forms of verbs that are mostly nouns or adjectives. The lexicon does not say which reading is the commoner.
_MOSTLY_NOUNS = """
    thanks regards clothes falls leaves lives shelves halves bit ground crew feed wound dove
    accounting advertising blessing building ceiling clothing darling dressing dwelling earring engineering
    evening farthing feeling funding gathering herring housing lightning lodging manufacturing marketing
    meaning meeting morning offering opening outing painting parking proceeding pudding recording ruling
    shilling shipping shopping stocking timing training understanding warning wedding wording
"""
_MOSTLY_ADJECTIVES = """
    amazing amusing annoying astonishing boring charming cunning daring disappointing disgusting exciting
    fascinating interesting outstanding promising shocking stunning surprising willing
    broken drunk frozen rotten swollen
    advanced aged amazed armed bearded beloved blessed bored complicated concerned confused crooked crowded
    delighted disappointed distinguished excited frightened gifted interested naked pleased ragged related
    rugged satisfied scared skilled sophisticated surprised talented tired united wicked worried wretched
"""
_SELDOM_VERBS = frozenset(_MOSTLY_NOUNS.split() + _MOSTLY_ADJECTIVES.split())
_ACRONYMS = ("US", "IT", "WHO", "AM")
_NAMES = ("Will", "May")
_CONTRACTION = re.compile(r"(.+?)(n't|'s|'m|'re|'ve|'ll|'d)|(can)(not)", re.IGNORECASE)
_CLITICS = {"'s": "be", "'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "'d": "would"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "be"}
_TAKE_IS = {"he", "she", "it", "that", "there", "here", "what", "who", "where", "how"}


class Entry(NamedTuple):
    """A spelling's candidate lemmas, with their capitals, and the features for choosing among them."""

    lemma: str  # where there are two, the verb's
    other: str  # the noun's or adjective's
    as_name: str  # where it has a capital inside a sentence
    is_contraction: bool = False
    word_class: int = 0  # as another word's neighbor: a place in CLASSES
    ending: int = -1  # a place in ENDINGS, where there are two lemmas
    traits: tuple[str, ...] = ()  # what the lexicon tells of such a word


def _read_lexicon() -> dict[str, str]:
    """Return each word's rows, as in "noun,saw verb,see/saw"."""
    # Its table is read directly, because importing lemminflect loads all of spaCy where that is installed.
    package = find_spec("lemminflect") or import_extra("lemminflect", "lemmas").__spec__
    assert package and package.origin
    table = Path(package.origin).with_name("resources") / "lemma_lu.csv.gz"
    lexicon: dict[str, str] = {}
    for row in gzip.decompress(table.read_bytes()).decode().splitlines():
        word, _, rest = row.partition(",")
        lexicon[word] = f"{lexicon[word]} {rest}" if word in lexicon else rest
    return lexicon


class EnglishDictionary:
    def __init__(self, fallback: Callable[[str], str]) -> None:
        """`fallback` gives one lemma for any word. It is also a second opinion where the lexicon has two."""
        self._lexicon, self._fallback = _read_lexicon(), fallback
        self.weights: dict[str, float] = json.loads(files(__package__).joinpath(WEIGHTS).read_text())
        # By ending and neighbor's class. A positive sum speaks for the verb.
        self.before, self.after = (
            np.array([[self.score(neighbor_traits(side, e, name)) for name in CLASSES] for e in ENDINGS])
            for side in ("before", "after")
        )

    def score(self, traits: tuple[str, ...]) -> float:
        return sum(self.weights.get(trait, 0.0) for trait in traits)

    def entry(self, word: str) -> Entry:
        lower = word.lower()
        if ("'" in word or lower == "cannot") and (parts := _CONTRACTION.fullmatch(word)):
            return self._contraction(*filter(None, parts.groups()))
        if word in _ACRONYMS:
            return Entry(word, word, word, False, CLASSES.index("name"))
        if lower in _CLASS_OF:
            lemma = _FUNCTION_LEMMAS.get(lower, lower)
            return Entry(
                lemma, lemma, word if word in _NAMES else lemma, False, CLASSES.index(_CLASS_OF[lower])
            )
        if lower in self._lexicon:
            return self._listed(word, lower)
        lemma = word if "'" in word or word.isupper() else self._fallback(word)
        word_class = "adverb" if word.endswith("ly") else "noun" if word == lower else "name"
        return Entry(lemma, lemma, lemma, False, CLASSES.index(word_class))

    def _contraction(self, stem: str, clitic: str) -> Entry:
        """Take a contraction for its verb, and a possessive for its noun."""
        lower, clitic = stem.lower(), clitic.lower()
        if clitic == "'s" and lower not in _TAKE_IS and lower != "let":
            noun = self.entry(stem.replace("'", "’"))
            lemmas = (lemma.replace("’", "'") for lemma in (noun.other, noun.other, noun.as_name))
            return Entry(next(lemmas), next(lemmas), next(lemmas), True, CLASSES.index("article"))
        verb = _BEFORE_NOT.get(lower, _FUNCTION_LEMMAS.get(lower, lower))
        verb = verb if lower == "let" else _CLITICS.get(clitic, verb)
        return Entry(verb, verb, verb, True, CLASSES.index(_CLASS_OF.get(verb, "modal")))

    def _uninflected(self, word: str, lemmas: dict[str, list[str]]) -> str:
        """Return the lemma of a word that is no inflected verb: "media" stays, but "better" is "good"."""
        choices = [lemma for listed in lemmas.values() for lemma in listed]
        if len(set(choices)) > 1 and ("adj" in lemmas or word not in choices or word.endswith("s")):
            choices = [second] if (second := self._fallback(word)) in choices else choices
        return word if word in choices else choices[0]

    def _listed(self, word: str, lower: str) -> Entry:
        rows = (row.partition(",") for row in self._lexicon[lower].split())
        lemmas = {word_class: listed.split("/") for word_class, _, listed in rows}
        own = [word_class for word_class, listed in lemmas.items() if lower in listed]
        verb = lemmas.get("verb", [lower])[0]
        if verb == lower:
            verb = other = self._uninflected(lower, lemmas)
        elif lower.endswith("s"):
            nouns = [noun for noun in lemmas.get("noun", ()) if noun != verb]
            other = nouns[0] if nouns else lower if lower in _SELDOM_VERBS else verb
        else:
            other = lower if own or lower.endswith(("ing", "ed")) else verb
        as_name = with_capitals(
            other if own or "noun" in lemmas or lower in _SELDOM_VERBS else verb, capitals_of(word)
        )
        entry = Entry(verb, other, as_name, False, CLASSES.index(_open_class(lemmas, lower)))
        if verb == other:
            return entry
        ending = next(n for n, name in enumerate(ENDINGS) if lower.endswith(name) or name == "irregular")
        traits = ["any", *["seldom a verb"] * (lower in _SELDOM_VERBS)]
        if lower.endswith(("ing", "ed")):  # of the other forms, too few have two lemmas to learn more from
            traits += [f"is {word_class}" for word_class in own]
            traits += ["has adverb"] * (lower + "ly" in self._lexicon)
            traits += ["verb is noun"] * ("noun," in self._lexicon.get(verb, ""))
            traits += ["second opinion"] * (self._fallback(lower) != verb)
        return entry._replace(ending=ending, traits=(*traits, *(f"{ENDINGS[ending]}: {t}" for t in traits)))


def _open_class(lemmas: dict[str, list[str]], word: str) -> str:
    if "verb" in lemmas and word not in lemmas["verb"] and not word.endswith("s"):
        return "inflected"
    if "adv" in lemmas and len(lemmas) == 1:
        return "adverb"
    if "adj" in lemmas:
        return "adjective"
    return "noun" if "verb" not in lemmas else "noun or verb" if "noun" in lemmas else "verb"


def neighbor_traits(side: str, ending: str, word_class: str) -> tuple[str, ...]:
    """Return the feature names for a neighbor's word class, on one side of a word with this ending."""
    # The endings that can be a clause's main verb share a weight, as some are rare.
    shared = () if ending == "ing" else (f"{side} {word_class}",)
    return *shared, f"{ending}: {side} {word_class}"
