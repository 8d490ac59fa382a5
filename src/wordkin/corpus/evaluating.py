"""`evaluate`: picks the scorer for the kind of gold file."""

from collections.abc import Mapping
from typing import Any

from wordkin.corpus.reader import State
from wordkin.errors import UsageError
from wordkin.results import Result

# The options that each kind of evaluation takes.
_KINDS = {
    "synonyms": ("name", "unit", "pos"),
    "ratings": ("name", "unit"),
    "choices": ("name", "unit", "method"),
    "blanks": ("unit",),
    "recall": ("name", "unit", "threads"),
}


def evaluate(state: State, keywords: Mapping[str, Any]) -> Result:
    given = {name: value for name, value in keywords.items() if value is not None and value is not False}
    kinds = [kind for kind in _KINDS if kind in given]
    if len(kinds) != 1:
        raise UsageError(f"evaluate takes exactly one of: {', '.join('--' + kind for kind in _KINDS)}.")
    kind, source = kinds[0], given.pop(kinds[0])
    # A blank is filled by affinity alone, so a thesaurus's name and that method change nothing there.
    if kind == "blanks":
        given.pop("name", None)
        if given.get("method") in ("auto", "likelihood"):
            del given["method"]
    for name in given.keys() - _KINDS[kind]:
        raise UsageError(f"--{name} {given[name]} does not go with --{kind}.")
    if kind in ("choices", "blanks"):
        from wordkin.evaluation.question_scoring import evaluate_blanks, evaluate_choices

        if kind == "choices":
            return evaluate_choices(state.index, source, **given)
        return evaluate_blanks(state.index, source, **given)

    from wordkin.evaluation.thesaurus_scoring import evaluate_ratings, evaluate_recall, evaluate_synonyms

    thesaurus = state.thesaurus(given.get("name"))
    if (unit := thesaurus.settings.unit) != given.get("unit", unit):
        raise UsageError(
            f"This thesaurus counts by {unit}. Build another with --unit {given['unit']} --name N."
        )
    if kind == "recall":
        return evaluate_recall(thesaurus, given.get("threads"))
    if kind == "ratings":
        return evaluate_ratings(thesaurus, source)
    return evaluate_synonyms(thesaurus, source, given.get("pos"))
