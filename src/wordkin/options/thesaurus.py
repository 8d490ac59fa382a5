"""The settings of a thesaurus, which it stores."""

from typing import Any

from wordkin.options.declaration import Option
from wordkin.options.search import MAX_NEIGHBORS, SearchOptions
from wordkin.options.shared import PATH, UNITS, WHERE

MAX_WINDOW = 50
WEIGHTS = (
    "identity", "freq", "relfreq", "tfidf", "gref94", "lin98a", "lin98b", "dice",
    "mi", "ttest", "milog", "smilog", "ttestlog", "chi2", "llr",
)  # fmt: skip
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "classic": {
        "weight": "ttest",
        "strongest": 0,
        "context_min_count": 1,
        "rerank": False,
        "phrases": False,
        "search": "exact",
    },
}


class Settings(SearchOptions):
    """`similarity.settings` fills in the defaults that depend on the preset or on the corpus."""

    heading = "thesaurus"

    preset = Option("default", "classic is the recipe of Gorman and Curran 2005", choices=tuple(PRESETS))
    contexts = Option(
        "window", "what describes a term (default: dependency where parsed)", choices=("window", "dependency")
    )
    window = Option(2, "words on each side, for window contexts", int, limits=(1, MAX_WINDOW))
    unit = Option("form", "what is counted (default: lemma where there are lemmas)", choices=UNITS)
    where = WHERE
    min_count = Option(5, "least frequency of a term", int, limits=(1, 2**62))
    context_min_count = Option(
        5, "least frequency of a context's word (default: as --min-count)", int, limits=(1, 2**62)
    )
    weight = Option("smilog", "how contexts are weighted", choices=WEIGHTS)
    strongest = Option(400, "contexts kept for each term, or 0 for all", int, limits=(0, 2**31 - 1))
    rerank = Option(True, "re-rank the neighbors that the search finds", bool)
    model: Option[str | None] = Option(
        None,
        "a pretrained encoder in ONNX form that helps to rank, such as Xenova/all-MiniLM-L6-v2",
        metavar="NAME|FOLDER",
        accepts=PATH,
    )
    phrases = Option(True, "find multiword terms, and offer them as neighbors", bool)
    neighbors = Option(100, "neighbors stored for each term", int, limits=(1, MAX_NEIGHBORS))

    def to_dict(self) -> dict[str, Any]:
        """Return the settings that have an effect, as the manifest stores them."""
        values = self.as_dict() | {"where": list(self.where)}
        unused = {name for name in values if name.startswith("sash_") or name == "seed"}
        unused = set() if self.search == "sash" else unused
        unused |= {"window"} if self.contexts == "dependency" else set()
        unused |= {"model"} if self.model is None else set()
        return {name: value for name, value in values.items() if name not in unused}
