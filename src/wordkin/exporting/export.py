"""Writes a thesaurus for another program: to files, or to bytes for a download."""

import dataclasses
import io
import zipfile
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from wordkin.errors import UsageError, WordkinError, check_choice
from wordkin.exporting.files import WordList, read_words, replacing, strings
from wordkin.exporting.options import DEFAULT_TOP, EXPORT_TARGETS, Choice
from wordkin.exporting.report import Export
from wordkin.exporting.review import Review, review_path
from wordkin.exporting.review_sheet import Pair
from wordkin.exporting.targets import TARGETS, prepare
from wordkin.similarity.thesaurus import Thesaurus

_DOWNLOAD_NAME = "synonyms"


@dataclasses.dataclass(frozen=True)
class Download:
    name: str  # tells of unreviewed pairs
    content: bytes
    notes: tuple[str, ...]


def _paths(out: Path, suffixes: tuple[str, ...], index: Path, inputs: list[Path]) -> list[Path]:
    if str(out) == "-" or not out.name:
        raise UsageError("Give --out the name of a file.")
    stem = out.stem if out.suffix in suffixes else out.name
    paths = [out] if len(suffixes) == 1 else [out.with_name(stem + suffix) for suffix in suffixes]
    for path in paths:
        if path.resolve().is_relative_to(index.resolve()):
            raise WordkinError(f"{path} is inside the index. Give --out a path outside it.")
        if path.resolve() in [source.resolve() for source in inputs]:
            raise WordkinError(f"{path} is the review file or the stop list. Give --out another path.")
    return paths


def export(
    thesaurus: Thesaurus,
    to: str,
    out: str | PathLike[str],
    *,
    review: str | PathLike[str] | None = None,
    terms: str | Iterable[str] | None = None,
    top: int | None = None,
    min_score: float | None = None,
    mutual: bool = False,
    stop_list: WordList | None = None,
    accepted_only: bool = False,
    pos: str | None = None,
) -> Export:
    """`terms` are words; `stop_list` is a file or words. With no `review`, the index's own file is used."""
    check_choice("--to", to, EXPORT_TARGETS)
    choice = Choice(
        None if terms is None else strings(terms, "terms"),
        DEFAULT_TOP if top is None else top,
        min_score,
        bool(mutual),
        None if stop_list is None else read_words(stop_list, "--stop-list"),
        bool(accepted_only),
        pos,
    )
    decided = review_path(thesaurus.index, review)
    if to != "npz" and not decided.exists() and (review is not None or accepted_only):
        raise WordkinError(
            f"There is no review file {decided}. Check --review, or review with wordkin serve."
        )
    inputs = [decided, Path(stop_list)] if isinstance(stop_list, str | PathLike) else [decided]
    paths = _paths(Path(out), TARGETS[to].suffixes, thesaurus.index.folder, inputs)
    decisions = {} if to == "npz" else Review(decided, thesaurus.index).decisions()
    with replacing(paths) as files:
        report, write = prepare(thesaurus, to, choice, decisions)
        write(*files)
    return dataclasses.replace(
        report, files=tuple(map(str, paths)), review=str(decided) if decisions else None
    )


def download(thesaurus: Thesaurus, to: str, choice: Choice, decisions: Mapping[Pair, str]) -> Download:
    """Two files come as one archive."""
    report, write = prepare(thesaurus, to, choice, decisions)
    files = {suffix: io.BytesIO() for suffix in TARGETS[to].suffixes}
    write(*files.values())
    stem = _DOWNLOAD_NAME + ("-unreviewed" if report.unreviewed else "")
    if len(files) > 1:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for suffix, file in files.items():
                archive.writestr(zipfile.ZipInfo(stem + suffix), file.getvalue(), zipfile.ZIP_DEFLATED)
        files = {".zip": packed}
    ((suffix, file),) = files.items()
    view = dataclasses.replace(report, files=(stem + suffix,))._view()
    return Download(stem + suffix, file.getvalue(), (view.title, *view.notes, *report.warnings))
