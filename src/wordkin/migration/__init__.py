"""Converts an index of format 1 or 2 to the current format. No other package knows those formats."""

import shutil
import warnings
from pathlib import Path

from wordkin.storage.manifest import FORMAT_VERSION, MANIFEST, read_envelope


def migrate(folder: Path) -> Path:
    """Return the folder that holds this index in the current format, converting it first if it is old.

    That is `folder` itself, unless it is old and read-only: then it is a copy in the user's cache.
    """
    envelope = read_envelope(folder)
    if envelope.format_version == FORMAT_VERSION:
        return folder

    import platformdirs

    from wordkin.storage.writer import ReadOnlyError

    copies = platformdirs.user_cache_path("wordkin") / "converted" / envelope.checksum
    copy = copies / f"format-{FORMAT_VERSION}" / folder.resolve().name
    try:
        _convert(folder, folder)
    except ReadOnlyError:
        if not (copy / MANIFEST).exists():
            _convert_into_cache(folder, copy)
        return copy
    shutil.rmtree(copies, ignore_errors=True)  # text that is later removed must not live on there
    return folder


def _convert(source: Path, target: Path) -> None:
    """Commit the converted index to `target`, unless another process does so while this one waits."""
    from wordkin.storage.writer import writing

    with writing(target, "conversion", create=True, overwrite=True, wait=True) as writer:
        if (target / MANIFEST).exists() and read_envelope(target).format_version == FORMAT_VERSION:
            return
        from wordkin.migration.conversion import converted

        writer.commit(converted(source, target))


def _convert_into_cache(folder: Path, copy: Path) -> None:
    from wordkin.storage.writer import ReadOnlyError

    try:
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # the copy holds the corpus's text
        _convert(folder, copy)
    except (OSError, ReadOnlyError) as error:
        raise ReadOnlyError(
            f"{folder} was made by an earlier wordkin and must be converted, but neither it nor the cache "
            f"({copy}) can be written. Copy it to a folder that you can write, and open it there once."
        ) from error
    warnings.warn(
        f"{folder} was made by an earlier wordkin and is read-only, so a converted copy is kept in {copy}.",
        stacklevel=1,
    )
