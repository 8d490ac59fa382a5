"""The attributes of tokens (word, lc, lemma, pos, tag and so on), and which of them an index has."""

from wordkin.arrays import Array
from wordkin.lookup.annotations import decode_annotation
from wordkin.lookup.index import Index
from wordkin.lookup.words import LEMMA_CAPITALS, with_capitals
from wordkin.matching.patterns.nodes import Has, Pattern, walk

# The attributes whose values are terms, apart from letter case, and the vocabulary of each.
LAYERS = {"word": "form", "lc": "form", "lemma": "lemma", "lemma_lc": "lemma"}
_VARIANTS = {"lemma_lc": "lemma", "upos": "pos"}


def attributes_of(index: Index) -> list[str]:
    tagged = index.has_lemmas and any(index.vocabulary("lemma").tags[1])
    names = ["word", "lc", *["lemma"] * index.has_lemmas, *["pos"] * tagged, *index.manifest.attributes]
    return list(dict.fromkeys(names))


def is_word_class(index: Index, attribute: str) -> bool:
    """Tell whether an attribute is the part of speech in a lemma's term, and not a column named pos."""
    return attribute == "upos" or (attribute == "pos" and "pos" not in index.manifest.attributes)


def check_attributes(index: Index, pattern: Pattern) -> None:
    """Refuse an attribute that the index lacks."""
    asked = [(part.attribute, part.place) for part in walk(pattern.root) if isinstance(part, Has)]
    asked += [(side.attribute, side.place) for *sides, _ in pattern.constraints for side in sides]
    for name, place in asked:
        if name not in ("word", "lc") and _VARIANTS.get(name, name) not in (known := attributes_of(index)):
            if index.annotated:
                advice = "Its sources gave no other. For vertical text, name the columns with --columns."
            else:
                advice = "For more, rebuild it with --lemmas or --parse, or from annotated text."
            raise pattern.error(
                f"this index has no attribute {name!r}, only {', '.join(known)}. {advice}", place
            )


def advice_for_no_match(index: Index, pattern: Pattern) -> list[str]:
    """Return hints at the likeliest slips in a pattern that finds nothing."""
    used = {part.attribute: part.value for part in walk(pattern.root) if isinstance(part, Has)}
    advice = []
    if any(name in used and not used[name].ignoring_case for name in ("word", "lemma")):
        advice.append("Letter case counts in word and lemma, unless %c follows the value.")
    if "pos" in used and "tag" in index.manifest.attributes:
        by_class = is_word_class(index, "pos")
        advice.append("For the corpus's own tags, test tag." if by_class else "For word classes, test upos.")
    return advice


def mark_value(mark: str, attribute: str) -> str:
    """Return an attribute of a punctuation mark."""
    spelling, given = decode_annotation(mark)
    word = given.get("word", spelling)
    if attribute in ("word", "lc"):
        return word if attribute == "word" else word.lower().replace("’", "'")
    if attribute in ("pos", "upos"):
        return given.get(attribute) or given.get("upos", "PUNCT")
    if attribute == "lempos":
        return given.get("lemma", word) + given.get(attribute, "")
    return given.get("lemma", word) if attribute in LAYERS else given.get(attribute, "")


def corpus_terms(index: Index, number: int, layer: str, spellings: Array) -> Array:
    """Return the terms of some spellings of a segment, by their numbers in the whole corpus."""
    local = index.segment(number).terms_of(layer, spellings)
    return index.vocabulary(layer).from_segment(number, local)


def _word_classes(index: Index, number: int, spellings: Array) -> Array:
    return index.vocabulary("lemma").tags[0].take(corpus_terms(index, number, "lemma", spellings))


def value_keys(index: Index, number: int, attribute: str, spellings: Array) -> Array:
    """Return a small number for each of some spellings of a segment. Equal numbers mean equal values."""
    if attribute in LAYERS or attribute == "lempos":
        return spellings
    if is_word_class(index, attribute):
        return _word_classes(index, number, spellings)
    keys = index.segment(number).annotations_of(spellings)
    if attribute == "pos":
        classes = len(index.vocabulary("lemma").tags[1])
        return keys.astype(int) * classes + _word_classes(index, number, spellings)
    return keys


def _annotated(index: Index, number: int, name: str, spellings: Array) -> list[str]:
    """Return what the annotations of some spellings give for a name, or else empty strings."""
    segment = index.segment(number)
    texts = segment.annotations
    keys = segment.annotations_of(spellings).tolist()
    decoded = {key: decode_annotation(texts[key])[1].get(name, "") for key in set(keys)}
    return [decoded[key] for key in keys]


def word_values(index: Index, number: int, attribute: str, spellings: Array) -> list[str]:
    """Return an attribute of some spellings of a segment."""
    if attribute in ("pos", "upos"):
        names = index.vocabulary("lemma").tags[1]
        classes = [names[tag] for tag in _word_classes(index, number, spellings).tolist()]
        written = _annotated(index, number, attribute, spellings)
        return [own or word_class for own, word_class in zip(written, classes, strict=True)]
    if attribute == "lempos":  # only the ending is stored
        endings = _annotated(index, number, attribute, spellings)
        return list(map(str.__add__, word_values(index, number, "lemma", spellings), endings))
    if attribute not in LAYERS:
        return _annotated(index, number, attribute, spellings)
    if attribute == "word":
        words = index.segment(number).spellings.take(spellings).tolist()
        if not index.annotated:
            return words
        inside = _annotated(index, number, "word", spellings)  # of a contraction
        return [own or word for own, word in zip(inside, words, strict=True)]
    terms = forms = index.vocabulary("form").texts(corpus_terms(index, number, "form", spellings))
    if attribute != "lc":
        # A verb's term holds its particle ("give up"), which is a token of its own here.
        lemmas = index.vocabulary("lemma").texts(corpus_terms(index, number, "lemma", spellings))
        parsed = index.has_parses
        terms = [
            lemma.rpartition(" ")[0] if parsed and lemma.count(" ") > form.count(" ") else lemma
            for lemma, form in zip(lemmas, forms, strict=True)
        ]
    if attribute == "lemma":
        capitals = _annotated(index, number, LEMMA_CAPITALS, spellings)
        return [with_capitals(*pair, index.options) for pair in zip(terms, capitals, strict=True)]
    return [term.lower() for term in terms] if index.options.keep_case else terms
