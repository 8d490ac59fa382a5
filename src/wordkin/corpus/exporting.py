"""`export`: gives the formats a thesaurus, and a way to ask for senses."""

from collections.abc import Iterable, Sequence
from os import PathLike

from wordkin.corpus import queries
from wordkin.corpus.snapshot import Snapshot
from wordkin.exporting import export as formats
from wordkin.exporting.report import Export
from wordkin.exporting.request import Headword, SenseLookup
from wordkin.exporting.review import Decisions
from wordkin.options.export import ExportOptions
from wordkin.options.senses import SensesOptions
from wordkin.similarity.senses.listing import Senses

_MOST_PER_SENSE = SensesOptions.declared["top"].limits[1]


def _sense_lookup(snapshot: Snapshot, options: ExportOptions, progress: bool | None) -> SenseLookup:
    def senses(headwords: Sequence[Headword]) -> Iterable[Senses]:
        asked = SensesOptions(
            name=options.name,
            entries=options.entries,
            unit=snapshot.thesaurus(options.name).settings.unit,
            top=min(options.leading, _MOST_PER_SENSE),
            progress=progress,
        )
        return queries.senses_batch(snapshot, headwords, asked)

    return senses


def export(snapshot: Snapshot, to: str, out: str | PathLike[str], options: ExportOptions) -> Export:
    senses = _sense_lookup(snapshot, options, progress=None)
    return formats.export(snapshot.thesaurus(options.name), to, out, options, senses)


def download(snapshot: Snapshot, to: str, decisions: Decisions, options: ExportOptions) -> formats.Download:
    senses = _sense_lookup(snapshot, options, progress=False)
    return formats.download(snapshot.thesaurus(options.name), to, options, decisions, senses)
