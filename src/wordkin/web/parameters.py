"""What a route takes, and how much of it. This follows from the declared options of its query."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, get_args

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from starlette.datastructures import QueryParams

from wordkin.corpus.keeping import Action
from wordkin.errors import UsageError
from wordkin.options.declaration import Option

_LONGEST_TEXT = 1000
_MOST_REPEATS = 20
_MOST_DECISIONS = 200

Text = Annotated[str, Field(min_length=1, max_length=_LONGEST_TEXT)]
Values = dict[str, Any]  # the parameters that a request gave
Format = Literal["json", "csv"]
ListOption = Literal["stop_list", "reference_list"]  # these take a sent list's token in place of a file
LIST_OPTIONS = get_args(ListOption)
ListName = Annotated[str, Field(min_length=1, max_length=255)]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Decision(Parameters):
    term: Text
    neighbor: Text
    decision: Literal["accept", "reject"] | None
    both_ways: bool = False


class Decisions(Parameters):
    decisions: Annotated[list[Decision], Field(min_length=1, max_length=_MOST_DECISIONS)]


class EntryEdit(Parameters):
    term: Text
    pos: Text | None = None
    name: Text | None = None  # of the thesaurus
    action: Action
    sense: Text | None = None
    text: str | None = None
    position: Annotated[int, Field(ge=0, lt=2**62)] | None = None


class Undo(Parameters):
    undo: Text


def _type_of(option: Option[Any]) -> Any:
    """The options check their own choices, and word the message."""
    choices: Any = {"enum": list(option.choices)} if option.choices else None
    if option.kind is int:
        return Annotated[int, Field(ge=option.limits[0], le=option.web_most or option.limits[1])]
    if option.kind is tuple:
        item = Annotated[Text, Field(json_schema_extra=choices)]
        return Annotated[list[item], Field(max_length=option.web_most or _MOST_REPEATS)]
    if option.kind in (bool, float):
        return option.kind
    longest = option.web_most or _LONGEST_TEXT
    return Annotated[str, Field(min_length=1, max_length=longest, json_schema_extra=choices)]


def _field_of(option: Option[Any]) -> tuple[Any, Any]:
    """Return a field that stays empty unless it is given, so that the option's own default applies."""
    if option.kind is tuple:
        return _type_of(option), Field([], description=option.help)
    return _type_of(option) | None, Field(None, description=option.help)


def model_of(declared: Mapping[str, Option[Any]], own: Mapping[str, Any]) -> type[Parameters]:
    """Return the model of a route. `own` holds the fields that are no options, as (type, default)."""
    fields: dict[str, Any] = {
        name: _field_of(option) for name, option in declared.items() if not option.local
    }
    sent = Text | None, Field(None, description="a token from POST /api/lists")
    fields |= {name: sent for name in LIST_OPTIONS if name in declared}
    return create_model("Query", __base__=Parameters, **{**own, **fields})


def described(model: type[Parameters]) -> list[dict[str, Any]]:
    """As OpenAPI lists them."""
    schema = model.model_json_schema()
    return [
        {"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": own}
        for name, own in schema["properties"].items()
    ]


def reader_of(model: type[Parameters]) -> Callable[[QueryParams], Values]:
    """Return a function from a query string to the checked values in it."""
    repeating = {each["name"] for each in described(model) if each["schema"].get("type") == "array"}

    def read(query: QueryParams) -> Values:
        for key in query.keys() - repeating:
            if len(set(query.getlist(key))) > 1:
                raise UsageError(f"{key}: it takes one value, and was given several.")
        try:
            asked = model(**{key: query.getlist(key) if key in repeating else query[key] for key in query})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        return {key: tuple(value) if key in repeating else value for key, value in asked if key in query}

    return read
