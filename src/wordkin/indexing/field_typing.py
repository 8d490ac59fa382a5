"""Settles the type of each metadata field, and stores its values as numbers and dates."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from wordkin.errors import WordkinError
from wordkin.lookup.fields import Field, fields_of
from wordkin.lookup.index import Index
from wordkin.reading.field_types import Spelling
from wordkin.reading.options import declared_types
from wordkin.storage.files import write_arrays
from wordkin.storage.manifest import Manifest


def with_typed_fields(
    folder: Path, manifest: Manifest, previous: Manifest | None, field_type: Iterable[str] = ()
) -> Manifest:
    """Call this whenever the table of documents has changed. Earlier --field-type flags still hold."""
    fields = fields_of(Index(folder, replace(manifest, fields=None)))
    earlier = previous.field_types if previous else {}
    declared = {name: spelling["declared"] for name, spelling in earlier.items()}
    for name, kind in declared_types(field_type).items():
        if (field := fields.find(name)) is None or field.name not in fields:
            listed = ", ".join(fields) or "none"
            raise WordkinError(f"--field-type names {name!r}, which is no field. The fields are: {listed}.")
        declared[field.name] = kind
    types, spans = {}, {}
    for name in fields:
        field = Field(fields.documents, name, fields.language, declared=declared.get(name, ""))
        if field.spelling != Spelling():
            types[name] = asdict(field.spelling)
        if field.type != "text":
            spans[name] = field.spans
    return replace(manifest, fields=write_arrays(folder, "fields", spans), field_types=types)
