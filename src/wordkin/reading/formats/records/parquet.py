"""Parquet, through pyarrow."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordkin.errors import import_extra
from wordkin.reading.documents import Passage
from wordkin.reading.files.binary_files import seekable
from wordkin.reading.files.inputs import Input, InputFile
from wordkin.reading.files.opening import READ_ERRORS, unreadable
from wordkin.reading.formats.records.conversion import Record, fold, record_passages, text_fields

_BATCH_ROWS = 128


def read(source: Input) -> Iterator[Passage]:
    return record_passages(source, records)


def records(source: Input, wanted: Sequence[str] = ()) -> Iterator[Record]:
    parquet, file = import_extra("pyarrow.parquet", "parquet"), source.file
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(seekable(source))
            table = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            groups = range(file.start, table.num_row_groups if file.end is None else file.end)
            columns = _columns(source, table.schema_arrow)
            batches = table.iter_batches(_BATCH_ROWS, groups, columns, use_threads=False) if groups else ()
            rows = (row for batch in batches for row in _convertible(batch).to_pylist())
            for number, row in enumerate(rows, file.first_line):
                yield Record(number, number, row)
        except _errors() as error:
            raise unreadable(file.label, error) from error


def split_row_groups(file: InputFile, part_bytes: int) -> list[tuple[InputFile, int]]:
    """Split a file into ranges of row groups of about `part_bytes`, each with its size."""
    parquet = import_extra("pyarrow.parquet", "parquet")
    try:
        with Path(file.path).open("rb") as stream:
            layout = parquet.read_metadata(stream)
    except _errors():
        return [(file, file.size)]  # reading it will name the fault, or skip the file
    ranges = []
    start, first_row, rows, size = 0, 1, 0, 0
    for number in range(layout.num_row_groups):
        group = layout.row_group(number)
        if size and size + group.total_byte_size > part_bytes:
            ranges.append((replace(file, start=start, end=number, first_line=first_row), size))
            start, first_row, size = number, rows + 1, 0
        rows += group.num_rows
        size += group.total_byte_size
    return [*ranges, (replace(file, start=start, first_line=first_row), size)]


def _columns(source: Input, schema: Any) -> list[str]:
    """All columns but those of raw bytes, such as images, and the row index that pandas adds."""
    named = {fold(name) for name in (*text_fields(source.options), source.options.id_field or "id")}
    columns = []
    for column in schema:
        if "binary" in str(column.type) and fold(column.name) not in named:
            if not source.file.start:
                source.notes.add("columns of raw bytes skipped", f"{source.file.label}: {column.name}")
        elif not column.name.startswith("__index_level_"):
            columns.append(column.name)
    return columns


def _convertible(batch: Any) -> Any:
    """Cast a batch to types that Python has: no nanoseconds, and float32 without spurious digits."""
    arrow = import_extra("pyarrow", "parquet")

    def coarser(kind: Any) -> Any:
        if "[ns" not in str(kind):
            return kind
        if arrow.types.is_struct(kind):
            return arrow.struct([field.with_type(coarser(field.type)) for field in kind])
        if arrow.types.is_map(kind):
            return arrow.map_(coarser(kind.key_type), coarser(kind.item_type))
        if hasattr(kind, "value_type"):
            return (
                coarser(kind.value_type)
                if arrow.types.is_dictionary(kind)
                else arrow.list_(coarser(kind.value_type))
            )
        if arrow.types.is_timestamp(kind):
            return arrow.timestamp("us", kind.tz)
        return arrow.duration("us") if arrow.types.is_duration(kind) else arrow.time64("us")

    columns = [
        column.cast("string").cast("double")
        if column.type == arrow.float32()
        else column.cast(coarser(column.type), safe=False)
        for column in batch.columns
    ]
    return arrow.RecordBatch.from_arrays(columns, batch.schema.names) if columns else batch


def _errors() -> tuple[type[Exception], ...]:
    return (*READ_ERRORS, OverflowError, import_extra("pyarrow", "parquet").ArrowException)
