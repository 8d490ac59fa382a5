"""The methods of Corpus that write to its index."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordkin.corpus.closing_report import Report
    from wordkin.corpus.reader import Reader
    from wordkin.matching.where import Where
    from wordkin.reading.planning import Sources


class WritingMethods:
    _reader: Reader
    report: Report | None

    def _wrote(self, report: Report) -> Report:
        self._reader.reload()
        self.report = report
        return report

    def add(self, sources: Sources, *, replace: bool = False, strict: bool = False, **options: Any) -> Report:
        """Index more documents, with the reading options that the index was built with.

        One whose id is known is skipped. With `replace`, it takes the old one's place if its text or metadata
        differs. With `strict`, anything that would be warned of is an error, and nothing is added.
        Also takes the reading options, default_reading, and threads, memory and scheduler.
        """
        from wordkin.corpus import writing

        options |= {"replace": replace, "strict": strict}
        return self._wrote(writing.add(self._reader.folder, sources, options))

    def remove(
        self,
        ids: str | int | Iterable[str | int] | None = None,
        *,
        where: Where = None,
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> Report:
        """Remove documents: those with these ids, those that meet the conditions, or those that do both.

        Their text stays in the index's folder until each of its thesauri is refreshed.
        """
        from wordkin.corpus import writing

        return self._wrote(
            writing.remove(self._reader.folder, ids, where, {"threads": threads, "memory": memory})
        )

    def thesaurus(self, **options: Any) -> Report:
        """Build a thesaurus. With no setting but `name`, refresh one with its stored settings."""
        from wordkin.corpus import writing

        return self._wrote(writing.thesaurus(self._reader.folder, options))
