"""`evaluate`: picks the scorer for the kind of gold file."""

from wordkin.corpus.snapshot import Snapshot
from wordkin.errors import UsageError
from wordkin.evaluation.question_scoring import evaluate_blanks, evaluate_choices
from wordkin.evaluation.retrieval import evaluate_search
from wordkin.evaluation.thesaurus_scoring import evaluate_ratings, evaluate_recall, evaluate_synonyms
from wordkin.options.evaluate import EvaluateOptions
from wordkin.options.export import ExportOptions
from wordkin.results import Result


def evaluate(snapshot: Snapshot, options: EvaluateOptions) -> Result:
    index, name, unit = snapshot.index, options.name, options.unit
    if options.choices is not None:
        return evaluate_choices(index, options.choices, method=options.method, name=name, unit=unit)
    if options.blanks is not None:
        return evaluate_blanks(index, options.blanks, unit=unit)
    thesaurus = snapshot.thesaurus(name)
    if unit not in (None, thesaurus.settings.unit):
        raise UsageError(
            f"This thesaurus counts by {thesaurus.settings.unit}. Build another with --unit {unit} --name N."
        )
    if options.queries is not None:
        return evaluate_search(thesaurus, options.queries, options.qrels, options.only(ExportOptions))
    if options.recall:
        return evaluate_recall(thesaurus, options.threads)
    if options.ratings is not None:
        return evaluate_ratings(thesaurus, options.ratings)
    return evaluate_synonyms(thesaurus, options.synonyms, options.pos)
