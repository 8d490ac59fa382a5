"""What a route takes, and how much of it. This follows from the declared options of its query."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from starlette.datastructures import QueryParams

from wordkin.options.declaring import Option

_LONGEST_TEXT = 1000
_MOST_REPEATS = 20
_MOST_DECISIONS = 200

Text = Annotated[str, Field(min_length=1, max_length=_LONGEST_TEXT)]
Format = Literal["json", "csv"]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Decision(Parameters):
    term: Text
    neighbor: Text
    decision: Literal["accept", "reject"] | None
    both_ways: bool = False


class Decisions(Parameters):
    decisions: Annotated[list[Decision], Field(min_length=1, max_length=_MOST_DECISIONS)]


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


def _field_of(option: Option[Any], default: Any) -> tuple[Any, Any]:
    if option.kind is tuple:
        return _type_of(option), Field([], description=option.help)
    return _type_of(option) | None, Field(default, description=option.help)


def model_of(
    route: str, terms: Iterable[str], declared: Mapping[str, Option[Any]], changes: Mapping[str, Any]
) -> type[Parameters]:
    """`changes` holds the defaults in which the route differs, and its own fields as (type, default)."""
    fields: dict[str, Any] = dict.fromkeys(terms, (Text, ...))
    for name, option in declared.items():
        if not option.local:
            fields[name] = _field_of(option, changes.get(name, option.default))
    fields |= {name: field for name, field in changes.items() if name not in declared}
    return create_model(route, __base__=Parameters, **fields)


def described(model: type[Parameters]) -> list[dict[str, Any]]:
    """As OpenAPI lists them."""
    schema = model.model_json_schema()
    return [
        {"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": own}
        for name, own in schema["properties"].items()
    ]


def reader_of(model: type[Parameters]) -> Callable[[QueryParams], Parameters]:
    repeating = {each["name"] for each in described(model) if each["schema"].get("type") == "array"}

    def read(query: QueryParams) -> Parameters:
        try:
            return model(**{key: query.getlist(key) if key in repeating else query[key] for key in query})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    return read
