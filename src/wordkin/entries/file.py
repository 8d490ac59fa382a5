"""The entries file of an index: where it lies, which entry serves a term, and how it is changed safely."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordkin.entries.entry import Entry
from wordkin.entries.file_format import Entries, format_entries, parse_entries
from wordkin.errors import WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.query import Query
from wordkin.storage.user_files import UserFile


def entries_path(index_folder: Path, given: str | None = None) -> Path:
    """Return the given file, or the one beside the index, which deleting the index leaves alone."""
    return (
        index_folder.with_name(f"{index_folder.name}.entries.tsv")
        if given is None
        else Path(given).absolute()
    )


def key_of(query: Query) -> tuple[str, str | None]:
    return " ".join(query.text.split()), query.pos and query.pos.upper()


class EntriesFile(UserFile[Entries]):
    """A file that does not exist yet holds no entry."""

    def _parse(self) -> Entries:
        if not self.path.exists():
            return Entries()
        from wordkin.reading.small_tables import read_text

        return parse_entries(read_text(self.path), str(self.path))

    def entry_for(self, matches: Matches) -> Entry | None:
        """Return the entry that serves a term.

        One without a part of speech serves them all, and one with the term's only part of speech serves
        a query that names none.
        """
        kept, (term, pos) = self.content().by_key, key_of(matches.query)
        if entry := kept.get((term, pos)) or kept.get((term, None)):
            return entry
        terms = matches.query.terms or ()
        if pos is None and len(terms) == 1:
            return kept.get((term, matches.index.vocabulary(matches.unit).label(terms[0])[1]))
        return None

    def other_readings(self, matches: Matches) -> list[str]:
        """Return the parts of speech under which the term has entries."""
        term, _ = key_of(matches.query)
        return [pos for other, pos in self.content().by_key if other == term and pos]

    @contextmanager
    def editing(self) -> Iterator[dict[tuple[str, str | None], Entry]]:
        """Yield the entries to change, while no other writer can. All changes reach the disk, or none."""
        with self.locked():
            entries = self._parse()
            before = dict(entries.by_key)
            yield entries.by_key
            if entries.by_key != before:
                self._save(format_entries(entries))

    def _save(self, text: str) -> None:
        from wordkin.reading.small_tables import MAX_BYTES

        if len(content := text.encode()) > MAX_BYTES:
            raise WordkinError(
                f"{self.path} would pass the limit of {MAX_BYTES >> 20} MiB, so nothing was kept. "
                "Keep further entries in another file, with --entries."
            )
        parse_entries(text, str(self.path))  # never write what cannot be read back
        self.write(content)
