"""The options that choose a sense, and those of `senses` and `keep`."""

from typing import Any

from wordkin.errors import UsageError, check_range
from wordkin.options.declaration import Option, Options
from wordkin.options.shared import NAME, PATH, POS, Scoped, Spelling, file_option

MAX_SENSES = 100

ENTRIES: Option[str | None] = Option(
    None,
    "the file of kept entries (default: beside the index)",
    metavar="FILE",
    accepts=PATH,
    cited=False,
    local=True,
)


class _Sense(Option[int | str | None]):
    def checked(self, name: str, value: Any) -> int | str:
        if not isinstance(value, str):
            check_range("--sense", value, 1, MAX_SENSES)
            return value
        if not value.strip():
            raise UsageError("--sense takes the name or the number of a sense.")
        return int(value) if value.isdecimal() and len(value) < 3 and value[0] != "0" else value


class SenseSource(Options):
    """The options that say where a term's senses come from."""

    name = NAME
    entries = ENTRIES


class InSense(SenseSource):
    sense = _Sense(
        None,
        "only this sense of the term, by name or by number",
        object,
        metavar="NAME|N",
        accepts="int | str",
    )


class SensesOptions(SenseSource, Scoped, Spelling):
    top = Option(8, "neighbors and collocates to show for each sense", int, limits=(1, 100), web_most=20)
    examples = Option(2, "whole sentences to show for each sense", int, limits=(0, 100), web_most=10)
    pos = POS
    progress: Option[bool | None] = Option(
        None, "a progress bar for many terms (default: on a terminal)", bool, cited=False, local=True
    )


class KeepOptions(SensesOptions):
    labels = file_option(
        "a table of the term's lines, as concordance writes it, with a sense column filled in for some",
        f"{PATH} | Iterable[Mapping[str, object]]",
    )
    forget = Option(False, "delete the entry, and return to the draft", bool)

    def check(self) -> None:
        super().check()
        if self.forget and self.labels is not None:
            raise UsageError("Give only one of --labels and --forget.")
        if self.where:
            raise UsageError("An entry holds for the whole corpus, so keep takes no --where.")
