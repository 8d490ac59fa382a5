"""The attributes of tokens (word, lc, lemma, pos, tag and so on), and which of them an index has."""

from wordkin.arrays import Array
from wordkin.lookup.annotations import decode_annotation
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize
from wordkin.matching.patterns.nodes import Has, Pattern, walk
from wordkin.storage.strings import Strings


def attributes_of(index: Index) -> list[str]:
    tagged = index.has_lemmas and any(index.vocabulary("lemma").tags[1])
    return ["word", "lc", *["lemma"] * index.has_lemmas, *["pos"] * tagged, *index.manifest.attributes]


def _is_early(index: Index) -> bool:
    """Whether it was made from tokens, by rules that kept only their lemmas and parts of speech."""
    return index.manifest.punctuation is not None and not index.annotated


def check_attributes(index: Index, pattern: Pattern) -> tuple[str, ...]:
    """Refuse an attribute that the index lacks. Returns warnings."""
    tests = [part for part in walk(pattern.root) if isinstance(part, Has)]
    asked = [(test.attribute, test.place) for test in tests]
    asked += [(side.attribute, side.place) for *sides, _ in pattern.agreements for side in sides]
    for name, place in asked:
        if name not in ("word", "lc") and name not in (known := attributes_of(index)):
            if _is_early(index):
                advice = "It was made in format 1, which kept no more: rebuild it from the sources."
            elif index.annotated:
                advice = "Its sources gave no other. For vertical text, name the columns with --columns."
            else:
                advice = "For more, rebuild it with --lemmas or --parse, or from annotated text."
            raise pattern.error(
                f"this index has no attribute {name!r}, only {', '.join(known)}. {advice}", place
            )
    if not _is_early(index):
        return ()
    return (
        "This index was made in format 1, so its punctuation is read from the text, sign by sign, and "
        "the words of a contraction are in lower case. Rebuild it to match the corpus's own tokens.",
    )


def mark_value(index: Index, mark: str, attribute: str) -> str:
    spelling, given = decode_annotation(mark)
    word = given.get("word", spelling)
    if attribute in ("word", "lc"):
        return word if attribute == "word" else word.lower().replace("’", "'")
    return given.get(attribute, {"lemma": word, "pos": "PUNCT"}.get(attribute, ""))


def corpus_terms(index: Index, number: int, layer: str, spellings: Array) -> Array:
    return (
        index.vocabulary(layer)
        .of_segment(number)
        .take(index.segment(number).arrays[f"{layer}.terms"].take(spellings))
    )


def value_keys(index: Index, number: int, attribute: str, spellings: Array) -> Array:
    """For some spellings of a segment, numbers that are equal only where the attribute is."""
    if attribute == "pos":
        return index.vocabulary("lemma").tags[0].take(corpus_terms(index, number, "lemma", spellings))
    if attribute in ("word", "lc", "lemma"):
        return spellings
    return index.segment(number).arrays["spelling.annotations"].take(spellings)


def _annotations(index: Index, number: int, spellings: Array) -> list[dict[str, str]]:
    arrays = index.segment(number).arrays
    texts, chosen = (
        Strings.load(arrays, "annotations"),
        arrays["spelling.annotations"].take(spellings).tolist(),
    )
    decoded = {key: decode_annotation(texts[key])[1] for key in set(chosen)}
    return [decoded[key] for key in chosen]


def word_values(index: Index, number: int, attribute: str, spellings: Array) -> list[str]:
    """An attribute of some spellings of a segment."""
    segment = index.segment(number)
    if attribute == "pos":
        names = index.vocabulary("lemma").tags[1]
        return [names[tag] for tag in value_keys(index, number, attribute, spellings).tolist()]
    if attribute not in ("word", "lc", "lemma"):
        return [given.get(attribute, "") for given in _annotations(index, number, spellings)]
    if attribute == "word" and not _is_early(index):
        words = segment.spellings.take(spellings).tolist()
        if not index.annotated:
            return words
        return [
            given.get("word", word)
            for given, word in zip(_annotations(index, number, spellings), words, strict=True)
        ]
    forms = index.vocabulary("form").texts(corpus_terms(index, number, "form", spellings))
    if attribute == "lc":
        return [form.lower() for form in forms] if index.options.keep_case else forms
    if attribute == "word":
        words = segment.spellings.take(spellings).tolist()
        return [
            word if normalize(word, index.options) == form else form
            for word, form in zip(words, forms, strict=True)
        ]
    # A verb's term holds its particle ("give up"), which is a token of its own here.
    lemmas = index.vocabulary("lemma").texts(corpus_terms(index, number, "lemma", spellings))
    return [
        lemma.rpartition(" ")[0] if index.has_parses and lemma.count(" ") > form.count(" ") else lemma
        for lemma, form in zip(lemmas, forms, strict=True)
    ]
