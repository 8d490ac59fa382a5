"""Records of finished tasks, from which an interrupted build resumes."""

from dataclasses import field
from pathlib import Path
from typing import Any

import orjson
import xxhash

from wordkin.storage.files import SCRATCH, StoredFile, is_intact, partial_path, rename
from wordkin.storage.manifest import FORMAT_VERSION
from wordkin.structs import struct
from wordkin.version import __version__


@struct
class Receipt:
    """The result of a task: the files that it wrote, and a few facts that JSON can hold."""

    files: dict[str, StoredFile]
    facts: dict[str, Any] = field(default_factory=dict)


def _path(folder: Path, description: str) -> Path:
    key = xxhash.xxh3_128_hexdigest(
        f"{__version__} {FORMAT_VERSION} {description}".encode(errors="backslashreplace")
    )
    return folder / SCRATCH / f"receipt-{key}.json"


def save_receipt(folder: Path, description: str, receipt: Receipt) -> None:
    partial = partial_path(folder / SCRATCH)
    partial.write_bytes(orjson.dumps(receipt))
    rename(partial, _path(folder, description))


def has_receipts(folder: Path) -> bool:
    return any((folder / SCRATCH).glob("receipt-*"))


def save_state(folder: Path, name: str, value: object) -> None:
    """Store a small value for the run that resumes this one."""
    partial = partial_path(folder / SCRATCH)
    partial.write_bytes(orjson.dumps(value))
    rename(partial, folder / SCRATCH / f"{name}.json")


def load_state(folder: Path, name: str) -> Any:
    """Return the value that an interrupted run stored under this name, or None."""
    try:
        return orjson.loads((folder / SCRATCH / f"{name}.json").read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return None


def load_receipt(folder: Path, description: str) -> Receipt | None:
    """Return the receipt of a task that finished earlier, if its files are still intact."""
    try:
        record = orjson.loads(_path(folder, description).read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return None
    files = {key: StoredFile(**stored) for key, stored in record["files"].items()}
    intact = all(is_intact(folder, stored) for stored in files.values())
    return Receipt(files, record["facts"]) if intact else None
