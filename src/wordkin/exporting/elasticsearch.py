"""The body of a request to Elasticsearch's synonyms API. Its rules are Solr's."""

from typing import BinaryIO

import orjson
import xxhash

from wordkin.exporting.pairs import SynonymTable
from wordkin.exporting.solr import rules

MAX_RULES = 10_000  # in one synonyms set


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    # An id stays the same from one export to the next, and is safe in a URL.
    body = [{"id": xxhash.xxh3_64_hexdigest(term.encode()), "synonyms": rule} for term, rule in rules(pairs)]
    file.write(orjson.dumps({"synonyms_set": body}, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
