"""Writes a thesaurus for another program: to files, or to bytes for a download."""

import dataclasses
import io
from os import PathLike
from pathlib import Path

from wordkin.errors import UsageError, WordkinError, check_choice
from wordkin.exporting.oxt import write_archive
from wordkin.exporting.report import Export
from wordkin.exporting.review import Decisions, Review, review_path
from wordkin.exporting.review_sheet import Pair
from wordkin.exporting.targets import TARGETS, prepare
from wordkin.options.export import EXPORT_TARGETS, ExportOptions
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.user_files import replacing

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


def _decisions(thesaurus: Thesaurus, reviews: list[Path], required: bool) -> Decisions:
    decisions: dict[Pair, str] = {}
    for path in reviews:
        if required and not path.exists():
            raise WordkinError(
                f"There is no review file {path}. Check --review, or review with wordkin serve."
            )
        decisions |= Review(path, thesaurus.index).decisions()
    return decisions


def export(thesaurus: Thesaurus, to: str, out: str | PathLike[str], options: ExportOptions) -> Export:
    """With no `review` among the options, the index's own file is used."""
    check_choice("--to", to, EXPORT_TARGETS)
    folder, stop_list = thesaurus.index.folder, options.stop_list
    reviews = list(map(Path, options.review)) or [review_path(folder)]
    inputs = [*reviews, Path(stop_list)] if isinstance(stop_list, str | PathLike) else reviews
    required = bool(options.review) or options.accepted_only
    decisions = {} if to == "npz" else _decisions(thesaurus, reviews, required)
    with replacing(paths := _paths(Path(out), TARGETS[to].suffixes, folder, inputs)) as files:
        report, write = prepare(thesaurus, to, options, decisions)
        write(*files)
    applied = " and ".join(map(str, reviews)) if decisions else None
    return dataclasses.replace(report, files=tuple(map(str, paths)), review=applied)


def download(thesaurus: Thesaurus, to: str, options: ExportOptions, decisions: Decisions) -> Download:
    """Two files come as one archive."""
    report, write = prepare(thesaurus, to, options, decisions)
    files = {suffix: io.BytesIO() for suffix in TARGETS[to].suffixes}
    write(*files.values())
    stem = _DOWNLOAD_NAME + ("-unreviewed" if report.unreviewed else "")
    if len(files) > 1:
        packed = io.BytesIO()
        write_archive(packed, {stem + suffix: file.getvalue() for suffix, file in files.items()})
        files = {".zip": packed}
    ((suffix, file),) = files.items()
    view = dataclasses.replace(report, files=(stem + suffix,))._view()
    return Download(stem + suffix, file.getvalue(), (view.title, *view.notes, *report.warnings))
