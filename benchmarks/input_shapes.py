"""Makes corpora of several shapes from prose and a treebank, for benchmarks.inputs."""

import csv
import gzip
import random
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import chain, count, cycle, islice
from pathlib import Path

import orjson

from benchmarks.indexing import texts_of

_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ")
_SENTENCES_PER_DOCUMENT = 40

Sentence = list[list[str]]


def words_of(prose: Sequence[Path]) -> Iterator[str]:
    return chain.from_iterable(text.split() for _ in count() for text in texts_of(prose))


def _sentences(prose: Sequence[Path], treebank: Path, tokens: int) -> Iterator[Sentence]:
    """The treebank over and over, with content words from the prose, so that the vocabulary keeps growing."""
    with (gzip.open if treebank.suffix == ".gz" else open)(treebank, "rt", encoding="utf-8") as file:
        trees = [
            [row for row in block.split("\n") if row[:1].isdigit()] for block in file.read().split("\n\n")
        ]
    words = (word for word in words_of(prose) if len(word) > 3 and word.isalpha())
    for tree in cycle(filter(None, trees)):
        rows = [row.split("\t") for row in tree]
        for row in rows:
            if row[3] in _OPEN_CLASSES:
                row[1] = next(words)
                row[2] = row[1].lower().removesuffix("s")
        yield rows
        if (tokens := tokens - sum(row[0].isdigit() for row in rows)) <= 0:
            return


def write_conllu(path: Path, prose: Sequence[Path], treebank: Path, tokens: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, rows in enumerate(_sentences(prose, treebank, tokens)):
            if number % _SENTENCES_PER_DOCUMENT == 0:
                file.write(f"# newdoc id = d{number}\n")
            file.write(f"# sent_id = {number}\n# text = {' '.join(row[1] for row in rows)}\n")
            file.write("\n".join(map("\t".join, rows)) + "\n\n")


def write_vertical(path: Path, prose: Sequence[Path], treebank: Path, tokens: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, rows in enumerate(_sentences(prose, treebank, tokens)):
            if number % _SENTENCES_PER_DOCUMENT == 0:
                file.write("</doc>\n" * bool(number) + f'<doc id="d{number}">\n')
            lines = "".join(f"{row[1]}\t{row[4]}\t{row[2]}\n" for row in rows if row[0].isdigit())
            file.write(f"<s>\n{lines.replace('<', '&lt;')}</s>\n")
        file.write("</doc>\n")


def _short_records(prose: Sequence[Path], records: int) -> Iterator[dict[str, object]]:
    words, generator = words_of(prose), random.Random(1)
    for number in range(records):
        yield {
            "id": f"r{number}",
            "text": " ".join(islice(words, 9)),
            "user": f"user{generator.randrange(50_000)}",
            "date": str(date(2015, 1, 1) + timedelta(generator.randrange(3650))),
            "category": generator.choice(["billing", "login", "search", "shipping", "other"]),
            "stars": generator.randint(1, 5),
            "price": generator.randrange(100, 20_000) / 100,
        }


def write_records(path: Path, prose: Sequence[Path], _: Path, records: int) -> None:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(record) + b"\n" for record in _short_records(prose, records))


def write_table(path: Path, prose: Sequence[Path], _: Path, records: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(next(_short_records(prose, 1)))
        writer.writerows(record.values() for record in _short_records(prose, records))


def write_wide(path: Path, prose: Sequence[Path], _: Path, records: int) -> None:
    """Thirty words and 200 fields, half of them numbers."""
    words, draw = words_of(prose), random.Random(1).randrange
    with path.open("wb") as file:
        for number in range(records):
            fields = {f"field{n}": f"value {draw(50)}" if n % 2 else draw(1000) for n in range(200)}
            file.write(
                orjson.dumps({"id": f"r{number}", "text": " ".join(islice(words, 30)), **fields}) + b"\n"
            )


def write_files(path: Path, prose: Sequence[Path], _: Path, files: int) -> None:
    """Fifty words each, a thousand to a folder."""
    words = words_of(prose)
    for number in range(files):
        folder = path / f"{number // 1000:03}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(" ".join(islice(words, 50)) + "\n", "utf-8")
