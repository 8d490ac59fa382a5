"""The senses that a user has kept for a term, with the uses that show each."""

from wordkin.arrays import Array
from wordkin.matching.spans import Spans
from wordkin.structs import struct


@struct
class KeptSenses:
    names: tuple[str, ...]
    definitions: tuple[str | None, ...]
    drafted: tuple[bool, ...]  # the user has neither named nor changed that sense
    uses: Spans  # in corpus order. The arrays below have an item for each
    senses: Array  # from 0
    labelled: Array  # by the user, so that it never moves. The others only hold a drafted sense in place
    pinned: Array  # as an example
    warnings: tuple[str, ...]
