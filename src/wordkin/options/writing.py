"""The options of the commands that write to an index, put together from their groups."""

from typing import Any

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options, flag_of
from wordkin.options.reading import ReadingOptions
from wordkin.options.senses import ENTRIES
from wordkin.options.shared import SCHEDULER, THREADS, memory_option, repeated
from wordkin.options.thesaurus import Settings
from wordkin.options.words import WordOptions


class ResourceOptions(Options):
    heading = "resources"

    threads = THREADS
    memory = memory_option("memory to stay within, such as 4G (default: half of the machine's)")
    scheduler = SCHEDULER
    progress: Option[bool | None] = Option(None, "progress bars (default: on a terminal)", bool)


class IndexingOptions(ReadingOptions, ResourceOptions):
    heading = "resources"

    segment_words: Option[int | None] = Option(
        None, "most words in one segment file", int, limits=(1, 1 << 24)
    )


class NamedSettings(Settings):
    heading = "thesaurus"

    name: Option[str | None] = Option(
        None, "what to call it, so that an index can hold several (default: default)", metavar="NAME"
    )


class IndexOptions(WordOptions, IndexingOptions):
    overwrite = Option(False, "replace an index that is already there", bool)


class BuildOptions(IndexOptions, NamedSettings):
    pass


class AddOptions(IndexingOptions):
    replace = Option(False, "update documents that are indexed with other text or metadata", bool)
    strict = Option(False, "fail, and write nothing, where there would be a warning", bool)
    default_reading = Option(False, "do not use the reading options that the index was built with", bool)
    entries = ENTRIES

    def __init__(self, **values: Any) -> None:
        for name in values.keys() & WordOptions.declared.keys():
            raise UsageError(f"add cannot change {name}: it keeps the word options of the index.")
        super().__init__(**values)


class RemoveOptions(ResourceOptions):
    where = repeated('the documents that meet a condition, such as "year<1900"', "COND")
    entries = ENTRIES


class ThesaurusOptions(NamedSettings, ResourceOptions):
    delete = Option(False, "delete the thesaurus, and keep the index", bool)

    def check(self) -> None:
        super().check()
        if self.delete and (settings := [name for name in self.given if name in Settings.declared]):
            raise UsageError(f"--delete builds nothing, so it does not go with {flag_of(settings[0])}.")
