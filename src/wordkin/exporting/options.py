"""What can be exported, and which pairs. This imports nothing heavy."""

import math
from dataclasses import dataclass

from wordkin.errors import UsageError, check_range

EXPORT_TARGETS = ("solr", "elasticsearch", "mythes", "csv", "parquet", "npz")
DEFAULT_TOP = 10
MAX_TOP = 10_000


@dataclass(frozen=True)
class Choice:
    """Which pairs are wanted. None is every term, and the target's own stop words."""

    terms: tuple[str, ...] | None = None
    top: int = DEFAULT_TOP
    min_score: float | None = None
    mutual: bool = False
    stop_words: tuple[str, ...] | None = None
    accepted_only: bool = False
    pos: str | None = None

    def __post_init__(self) -> None:
        check_range("--top", self.top, 1, MAX_TOP)
        floor = self.min_score
        if floor is not None and not (isinstance(floor, int | float) and math.isfinite(floor)):
            raise UsageError(f"--min-score must be a number, not {floor!r}.")
