"""What each route takes, and how much of it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from wordkin.exporting.options import DEFAULT_TOP

MAX_PAGE = 200
MAX_CSV_ROWS = 10_000
MAX_WINDOW = 20
MAX_WIDTH = 50

Text = Annotated[str, Field(min_length=1, max_length=1000)]
PageSize = Annotated[int, Field(ge=1, le=MAX_PAGE)]
Offset = Annotated[int, Field(ge=0, le=10**15)]
Window = Annotated[int, Field(ge=1, le=MAX_WINDOW)]
Format = Literal["json", "csv"]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Filtered(Parameters):
    where: Annotated[list[Text], Field(max_length=20)] = []


class Complete(Parameters):
    prefix: Annotated[str, Field(max_length=200)]
    top: Annotated[int, Field(ge=1, le=50)] = 8


class Similar(Parameters):
    term: Text
    pos: Text | None = None
    top: PageSize = 20
    format: Format = "json"


class Word(Filtered):
    term: Text
    pos: Text | None = None
    top: PageSize = 20
    measure: Text = "logdice"


class Collocates(Word):
    window: Window | None = None
    by_relation: bool = False
    format: Format = "json"


class Compare(Parameters):
    first: Text
    second: Text
    pos: Text | None = None
    second_pos: Text | None = None
    top: PageSize = 12
    format: Format = "json"


class Pair(Filtered):
    first: Text
    second: Text


class Affinity(Pair):
    baseline: Text | None = None
    format: Format = "json"


class Concordance(Filtered):
    term: Text
    pos: Text | None = None
    near: Text | None = None
    near_pos: Text | None = None
    distance: Text | None = None
    window: Window | None = None
    relation: Text | None = None
    width: Annotated[int, Field(ge=0, le=MAX_WIDTH)] = 7
    top: Annotated[int, Field(ge=1, le=MAX_CSV_ROWS)] = 25
    offset: Offset = 0
    format: Format = "json"


class Decisions(Parameters):
    top: PageSize = 50
    offset: Offset = 0


class Decision(Parameters):
    term: Text
    neighbor: Text
    decision: Literal["accept", "reject"] | None


class Export(Parameters):
    to: Literal["solr", "elasticsearch", "mythes", "csv", "parquet"]
    accepted_only: bool = False
    mutual: bool = False
    min_score: float | None = None
    top: Annotated[int, Field(ge=1, le=100)] = DEFAULT_TOP
