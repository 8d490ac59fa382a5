"""Indexing speed, memory and size, beside the tantivy package."""

import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import Cost, measure

_TANTIVY = """
import sys, orjson, tantivy
out, threads, *files = sys.argv[1:]
schema = tantivy.SchemaBuilder()
schema.add_text_field("text", stored=False, index_option="position")
index = tantivy.Index(schema.build(), path=out)
writer = index.writer(heap_size=int(threads) * 1_000_000_000, num_threads=int(threads))
for path in files:
    with open(path, "rb") as file:
        for line in file:
            writer.add_document(tantivy.Document(text=orjson.loads(line)["text"]))
writer.commit()
writer.wait_merging_threads()
"""


def index_with_tantivy(files: Sequence[Path], out: Path, threads: int = 2) -> Cost:
    """Index the `text` of JSON Lines files with positions, no stored text, and a heap that needs no merge."""
    out.mkdir(parents=True)
    return measure([sys.executable, "-c", _TANTIVY, out, threads, *files])
