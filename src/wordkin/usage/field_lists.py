"""The metadata that a page offers for filtering, and shows beside lines."""

from dataclasses import dataclass

import numpy as np

from wordkin.lookup.index import Index

_FIELDS_LISTED, _VALUES_LISTED, _LONGEST_VALUE = 100, 200, 200


@dataclass(frozen=True)
class Field:
    name: str
    total: int
    values: list[str]


def fields(index: Index) -> list[Field]:
    listed = []
    for name in index.documents.fields[:_FIELDS_LISTED]:
        values = index.documents.values(name)[1]
        short = [value for value in values[:_VALUES_LISTED] if len(value) <= _LONGEST_VALUE]
        listed.append(Field(name, len(values), short))
    return listed


def metadata_at(index: Index, positions: list[int]) -> list[dict[str, str]]:
    """The fields of the document around each position, cut short."""
    documents = index.documents.containing(np.array(positions, np.int64)).tolist()
    return [
        {name: value[:_LONGEST_VALUE] for name, value in index.documents.metadata(document).items()}
        for document in documents
    ]
