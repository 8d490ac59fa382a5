"""Reading sources the way the indexer does, into plain values that are easy to compare."""

from dataclasses import dataclass, field

from wordkin.options.reading import ReadingOptions
from wordkin.reading.notes import Notes
from wordkin.reading.option_checks import checked_reading
from wordkin.reading.parts import read_part
from wordkin.reading.planning import plan_parts


@dataclass
class Read:
    id: str | None
    metadata: list
    paragraphs: list = field(default_factory=list)
    sentences: list = field(default_factory=list)
    markup: list = field(default_factory=list)

    @property
    def forms(self):
        return [[token.form for token in sentence] for sentence in self.sentences]

    @property
    def fields(self):
        return {name: value for name, value in self.metadata if name != "folder"}


def passages(sources, notes=None, part_bytes=1 << 25, **options):
    notes, options = notes or Notes(), checked_reading(ReadingOptions(**options))
    parts = plan_parts(sources, options, notes, part_bytes)
    return [passage._replace(file=0) for part in parts for passage in read_part(part, options, notes)]


def read(sources, notes=None, **options):
    documents = []
    for passage in passages(sources, notes, **options):
        if not passage.continues:
            documents.append(Read(passage.id, list(passage.metadata)))
        assert passage.id == documents[-1].id
        lines = passage.text.decode().split("\n")
        documents[-1].paragraphs += [" ".join(line.split()) for line in lines if line.strip()]
        documents[-1].sentences += passage.sentences
        documents[-1].markup += passage.markup
    return [document for document in documents if document.paragraphs or document.sentences]


def texts(sources, notes=None, **options):
    return [document.paragraphs for document in read(sources, notes, **options)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def count(notes, words):
    return sum(number for reason, number in notes.counts.items() if words in reason)


def row(index, form, lemma="_", tag="X", head=0, relation="dep", misc="_"):
    return f"{index}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}\n"


# For each format, a file that holds the words "Café open" and then "Shut now".
SAMPLES = {
    "txt": "Café\nopen\n\nShut now\n",
    "md": "# Café open\nShut now\n",
    "jsonl": '{"text": "Café open"}\n{"text": "Shut now"}\n',
    "json": '[{"text": "Café open"},\n{"text": "Shut now"}]\n',
    "csv": 'n,text\n1,"Café open\nShut now"\n',
    "tsv": "n\ttext\n1\tCafé open\n2\tShut now\n",
    "conllu": row(1, "Café") + row(2, "open") + "\n" + row(1, "Shut") + row(2, "now") + "\n",
    "vrt": "<doc>\n<s>\nCafé\tN\t-\nopen\tA\t-\n</s>\n<s>\nShut\tV\t-\nnow\tR\t-\n</s>\n</doc>\n",
    "xml": "<TEI><text><body>\n<p>Café\nopen</p><p>Shut now</p></body></text></TEI>\n",
    "html": "<html><body>\n<p>Café\nopen</p><p>Shut now</p></body></html>\n",
}
SAMPLE_WORDS = ["Café open", "Shut now"]


def wording(sources, **options):
    """The paragraphs or sentences of all documents."""
    documents = read(sources, **options)
    return [text for document in documents for text in document.paragraphs or map(" ".join, document.forms)]


def workbook(path, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for cells in rows:
            sheet.append(cells)
    book.save(path)
    return path
