"""The options of `evaluate`."""

from wordkin.errors import UsageError
from wordkin.options.affinity import METHODS
from wordkin.options.declaration import Option, Options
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
}


class EvaluateOptions(Options):
    synonyms = file_option("rows of a headword and its synonyms", _ROWS)
    ratings = file_option("rows of two words and a rating", _ROWS)
    choices = file_option("rows of a target, its answer and the options", _ROWS)
    blanks = file_option("rows of a sentence with ___, its answer and the options", _ROWS)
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
        if kinds == ["blanks"] and self.method == "likelihood":  # which is how blanks are always filled
            del changed["method"]
        for name in changed.keys() - {*kinds, *_KINDS[kinds[0]]}:
            raise UsageError(f"--{name} {changed[name]} does not go with --{kinds[0]}.")
