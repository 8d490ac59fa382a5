"""The two parts that `keywords` and `changes` compare, and why some cannot be compared."""

from wordkin.errors import WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.scope import Scope
from wordkin.matching.where import select
from wordkin.results import counted

# Word rules that only drop or mend some text or add lemmas, so the remaining words are cut alike.
_HARMLESS = ("drop_repeated", "dehyphenate", "lemmas")


def other_part(scope: Scope, against: tuple[str, ...]) -> Scope:
    """The text that meets other conditions, or else all the rest."""
    if not against:
        return scope.rest()
    other = Scope(scope.index, select(scope.index, against), scope.within)
    ranges, first, second = scope.beside(other)
    if (first & second).any():
        both = scope.only(ranges, first & second)
        shared = both.document_words.nonzero()[0].tolist()
        raise WordkinError(
            f"The parts overlap: {'text of ' * both.is_partial}{counted(len(shared), 'document')}, such as "
            f"{scope.index.documents.id(shared[0])}, would be in both. "
            "Narrow --where or --against, or leave out --against to compare with the rest."
        )
    return other


def reference_warnings(index: Index, reference: Index) -> list[str]:
    """Warnings about a reference index. One whose words are cut by other rules is refused."""
    own, other = index.options.as_dict(), reference.options.as_dict()
    for settings in (own, other):
        settings["language"] = settings["language"] or "en"
    if differing := [name for name in own if name not in _HARMLESS and own[name] != other[name]]:
        listed = "; ".join(
            f"--{name.replace('_', '-')} is {own[name]} here and {other[name]} there" for name in differing
        )
        raise WordkinError(f"The reference has other word rules: {listed}. Build both in the same way.")
    if index.manifest.corpus_hash == reference.manifest.corpus_hash:
        raise WordkinError(
            "The parts overlap: the reference is the same corpus. Use --where to compare with the rest."
        )
    warnings = []
    if (index.manifest.punctuation is None) != (reference.manifest.punctuation is None):
        warnings.append(
            'The reference has other word rules: one corpus came as tokens, so "don\'t" may be two words.'
        )
    return warnings
