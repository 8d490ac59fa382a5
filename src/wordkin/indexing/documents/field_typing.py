"""Infers the type of each metadata field, and stores its values as numbers and dates."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from wordkin.errors import WordkinError
from wordkin.lookup.fields import Field, fields_of
from wordkin.lookup.index import Index
from wordkin.options.reading import declared_types
from wordkin.reading.fields.field_types import FieldFormat
from wordkin.storage.files import write_arrays
from wordkin.storage.manifest import Manifest


def with_typed_fields(
    folder: Path, manifest: Manifest, previous: Manifest | None, field_type: Iterable[str] = ()
) -> Manifest:
    """Return the manifest with each field typed anew, after documents changed. Earlier --field-type holds."""
    fields = fields_of(Index(folder, replace(manifest, fields=None, field_types={})))
    earlier = previous.field_types if previous else {}
    declared = {name: format["declared"] for name, format in earlier.items()}
    for name, kind in declared_types(field_type).items():
        if (field := fields.find(name)) is None or field.name not in fields:
            listed = ", ".join(fields) or "none"
            raise WordkinError(f"--field-type names {name!r}, which is no field. The fields are: {listed}.")
        declared[field.name] = kind
    types, tables = {}, {}
    for name, source in fields.documents.fields.items():
        kind = declared.get(name) or declared.get(source.attribute, "")
        field = Field(fields.documents, name, fields.language, declared=kind)
        if field.format != FieldFormat():
            types[name] = asdict(field.format)
        if field.type != "text":
            tables[name] = field.table
    return replace(manifest, fields=write_arrays(folder, "fields", tables), field_types=types)
