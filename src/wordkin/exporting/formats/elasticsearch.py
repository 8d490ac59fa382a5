"""The body of a request to Elasticsearch's synonyms API. Its rules are Solr's."""

from collections.abc import Iterator
from typing import BinaryIO

import orjson
import xxhash

from wordkin.exporting.formats import Format, solr
from wordkin.exporting.pairs import SynonymTable

MAX_RULES = 100_000  # in one synonyms set


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    # An id stays the same from one export to the next, and is safe in a URL.
    body = [
        {"id": xxhash.xxh3_64_hexdigest(term.encode()), "synonyms": rule} for term, rule in solr.rules(pairs)
    ]
    file.write(orjson.dumps({"synonyms_set": body}, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def warnings(pairs: SynonymTable) -> Iterator[str]:
    yield from solr.warnings(pairs)
    if pairs.terms > MAX_RULES:
        yield (
            f"Elasticsearch takes {MAX_RULES:,} rules a set; this has {pairs.terms:,}. "
            "Export fewer terms, or load a solr file through synonyms_path."
        )


FORMAT = Format((".json",), write, refusal=solr.refusal, warnings=warnings, for_search=True)
