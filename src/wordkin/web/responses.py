"""Answers and errors as HTTP responses."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import orjson
import xxhash
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from wordkin.errors import PatternError, UnknownTermError, UsageError, WordkinError
from wordkin.results import Result, Table, spreadsheet_cell

_NAMING_PARAMETERS = ("term", "first", "second", "near", "pos", "by", "where", "against")
_LONGEST_NAME = 60


def json_response(content: object, status: int = 200) -> Response:
    # orjson writes dataclasses as Result.to_dict does: no underscored field, and null for NaN.
    body = orjson.dumps(content, default=dict, option=orjson.OPT_SERIALIZE_NUMPY)
    return Response(body, status, media_type="application/json")


def _attachment(name: str, content: bytes, media_type: str, **headers: str) -> Response:
    """A name holds only letters, digits, hyphens and its suffix."""
    spelled = f'filename="{name}"' if name.isascii() else f"filename*=UTF-8''{quote(name)}"
    headers["content-disposition"] = f"attachment; {spelled}"
    return Response(content, media_type=media_type, headers=headers)


def _csv_name(route: str, values: Mapping[str, Any]) -> str:
    """It says what was asked, and its last part differs for any two different requests."""
    asked = " ".join(str(values[name]) for name in _NAMING_PARAMETERS if name in values)
    words = "-".join([route, *re.findall(r"[^\W_]+", asked)])[:_LONGEST_NAME]
    return f"{words}-{xxhash.xxh32_hexdigest(ascii(sorted(values.items())).encode())[:6]}.csv"


def _csv_bytes(table: Table) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(spreadsheet_cell, row) for row in (table.columns, *table.rows))
    return text.getvalue().encode("utf-8-sig")  # the mark makes a spreadsheet keep the accents


def answer_response(answer: Any, route: str, values: Mapping[str, Any]) -> Response:
    if route == "export":
        notes = {"wordkin-notes": quote("\n".join(answer.notes))}
        return _attachment(answer.name, answer.content, "application/octet-stream", **notes)
    if values.get("format") != "csv":
        return json_response(answer)
    table = answer._records() if isinstance(answer, Result) else answer
    return _attachment(_csv_name(route, values), _csv_bytes(table), "text/csv")


def _message(text: str) -> str:
    return text.encode(errors="replace").decode()


def unknown_term_response(error: UnknownTermError, hints: Mapping[str, object]) -> Response:
    return json_response({"error": _message(str(error)), **hints}, 404)


async def error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, PatternError):
        place = {"term": _message(error.term), "place": error.place, "cause": _message(error.cause)}
        return json_response({"error": _message(str(error))} | place, 400)
    if isinstance(error, RequestValidationError):
        problems = (f"{problem['loc'][-1]}: {problem['msg']}." for problem in error.errors()[:3])
        status, message = 400, " ".join(problems)
    elif isinstance(error, HTTPException):
        status, message = error.status_code, f"{error.detail}. The routes are listed at /api/openapi.json."
    elif isinstance(error, WordkinError):
        status, message = 400 if isinstance(error, UsageError) else 422, str(error)
    else:
        status, message = 500, "The server failed. The terminal that runs wordkin serve has the details."
    return json_response({"error": _message(message)}, status)
