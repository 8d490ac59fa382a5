"""The options of `evaluate`."""

from wordkin.errors import UsageError
from wordkin.options.affinity import METHODS
from wordkin.options.declaration import Option, flag_of
from wordkin.options.export import PairOptions
from wordkin.options.shared import NAME, PATH, POS, THREADS, UNIT, file_option

_ROWS = f"{PATH} | Iterable[Sequence[object]]"
# Each kind of evaluation, and the further options that it takes. Blanks are filled without a thesaurus,
# so its name changes nothing there.
_KINDS = {
    "synonyms": ("name", "unit", "pos"),
    "ratings": ("name", "unit"),
    "choices": ("name", "unit", "method"),
    "blanks": ("name", "unit"),
    "recall": ("name", "unit", "threads"),
    "queries": ("qrels", "unit", *PairOptions.declared),
}


class EvaluateOptions(PairOptions):
    synonyms = file_option("rows of a headword and its synonyms", _ROWS)
    ratings = file_option("rows of two words and a rating", _ROWS)
    choices = file_option("rows of a target, its answer and the options", _ROWS)
    blanks = file_option("rows of a sentence with ___, its answer and the options", _ROWS)
    queries = file_option("rows of an id and a query, to search with and without an export's rules", _ROWS)
    qrels = file_option("the relevant documents of --queries: rows of query, 0, document, grade", _ROWS)
    recall = Option(False, "compare the stored neighbors with exact search, on a sample", bool)
    method = Option("auto", "how the options of --choices are scored", choices=METHODS)
    pos = POS
    threads = THREADS
    name = NAME
    unit = UNIT

    def check(self) -> None:
        super().check()
        changed = self.changed()
        kinds = [kind for kind in _KINDS if kind in changed]
        if len(kinds) != 1:
            raise UsageError(f"evaluate takes exactly one of: {', '.join('--' + kind for kind in _KINDS)}.")
        if kinds == ["queries"] and self.qrels is None:
            raise UsageError("--queries needs --qrels: a file of the documents that each query should find.")
        if kinds == ["blanks"] and self.method == "likelihood":  # which is how blanks are always filled
            del changed["method"]
        for name in changed.keys() - {*kinds, *_KINDS[kinds[0]]}:
            raise UsageError(f"{flag_of(name)} does not go with --{kinds[0]}.")
