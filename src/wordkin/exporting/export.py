"""Writes a thesaurus for another program: to files, or to bytes for a download."""

import dataclasses
import io
from os import PathLike
from pathlib import Path

from wordkin.entries.file import entries_path
from wordkin.errors import UsageError, WordkinError
from wordkin.exporting.archives import write_archive
from wordkin.exporting.formats import Format, format_named, solr
from wordkin.exporting.pairs import SynonymTable, choose_pairs
from wordkin.exporting.report import Export, summarize
from wordkin.exporting.request import Content, Request, SenseLookup
from wordkin.exporting.review import Decisions, Review, review_path
from wordkin.exporting.review_sheet import Pair
from wordkin.exporting.words import ABSENT
from wordkin.lookup.words import normalize
from wordkin.options.export import ExportOptions
from wordkin.reading.small_tables import read_words
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.user_files import replacing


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
            raise WordkinError(
                f"{path} is the review file, the entries file or the stop list. Give --out another path."
            )
    return paths


def _review_paths(thesaurus: Thesaurus, options: ExportOptions) -> list[Path]:
    return list(map(Path, options.review)) or [review_path(thesaurus.index.location)]


def _decisions(thesaurus: Thesaurus, options: ExportOptions) -> Decisions:
    decisions: dict[Pair, str] = {}
    for path in _review_paths(thesaurus, options):
        if (options.review or options.accepted_only) and not path.exists():
            raise WordkinError(
                f"There is no review file {path}. Check --review, or review with wordkin serve."
            )
        decisions |= Review(path, thesaurus.index).decisions()
    return decisions


def _request(
    thesaurus: Thesaurus, target: Format, options: ExportOptions, decisions: Decisions, senses: SenseLookup
) -> Request:
    words = thesaurus.index.options
    given = None if options.stop_list is None else read_words(options.stop_list, "--stop-list")
    usual = solr.ENGLISH_STOP_WORDS if target.for_search and words.language in (None, "en") else ()
    stop_words = {normalize(word, words).lower() for word in (usual if given is None else given)}
    return Request(
        thesaurus, options, decisions, given, stop_words, target.refusal, target.for_search, senses
    )


def _choose(
    thesaurus: Thesaurus, to: str, options: ExportOptions, decisions: Decisions, senses: SenseLookup
) -> tuple[Content, Export]:
    """Return what is to be written, and the report, as yet without file names."""
    target = format_named(to)
    if options.language_tags and not target.has_language:
        raise UsageError("--locale names the language of a file. It needs --to oxt, dmlex or tei.")
    content = target.choose(request := _request(thesaurus, target, options, decisions, senses))
    left_out = summarize(content.words.left_out)
    if not content.terms and (not request.safe or ABSENT in content.words.left_out):
        advice = "Accept some pairs first" if options.accepted_only else "Loosen the options"
        raise WordkinError(" ".join(["There is nothing to export.", *map(str, left_out), f"{advice}."]))
    warnings = (*content.warnings(), *target.warnings(content))
    if options.strict and warnings:
        raise WordkinError("\n".join(["Nothing was written, since --strict allows no warning.", *warnings]))
    counts = content.terms, content.pairs, content.unreviewed
    return content, Export(
        to, (), *counts, None, left_out, warnings, request.provenance(), content.summary(), request.safe
    )


def export(
    thesaurus: Thesaurus, to: str, out: str | PathLike[str], options: ExportOptions, senses: SenseLookup
) -> Export:
    """Write the files of a format. Without `options.review`, the review file beside the index applies."""
    target, reviews, stop_list = format_named(to), _review_paths(thesaurus, options), options.stop_list
    entries = entries_path(thesaurus.index.location, options.entries)
    if options.entries and not entries.exists():
        raise WordkinError(f"There is no entries file {entries}. Check --entries.")
    inputs = [*reviews, entries, *([Path(stop_list)] if isinstance(stop_list, str | PathLike) else [])]
    decisions = {} if to == "npz" else _decisions(thesaurus, options)
    with replacing(paths := _paths(Path(out), target.suffixes, thesaurus.index.location, inputs)) as files:
        content, report = _choose(thesaurus, to, options, decisions, senses)
        target.write(content, *files)
    applied = " and ".join(map(str, reviews)) if decisions else None
    return dataclasses.replace(report, files=tuple(map(str, paths)), review=applied)


def download(
    thesaurus: Thesaurus, to: str, options: ExportOptions, decisions: Decisions, senses: SenseLookup
) -> Download:
    """Return an export as bytes. A format of two files comes as one archive."""
    target, (content, report) = format_named(to), _choose(thesaurus, to, options, decisions, senses)
    files = {suffix: io.BytesIO() for suffix in target.suffixes}
    target.write(content, *files.values())
    stem = content.download_name()
    if len(files) > 1:
        packed = io.BytesIO()
        write_archive(packed, {stem + suffix: file.getvalue() for suffix, file in files.items()})
        files = {".zip": packed}
    ((suffix, file),) = files.items()
    view = dataclasses.replace(report, files=(stem + suffix,))._view()
    return Download(stem + suffix, file.getvalue(), (view.title, *view.notes, *report.warnings))


def search_rules(thesaurus: Thesaurus, options: ExportOptions) -> SynonymTable:
    """Return the pairs that an export for a search engine would write."""
    return choose_pairs(
        _request(thesaurus, solr.FORMAT, options, _decisions(thesaurus, options), lambda headwords: ())
    )
