"""Answers and errors as HTTP responses."""

import io
from urllib.parse import quote

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from wordkin.errors import UnknownTermError, UsageError, WordkinError
from wordkin.exporting.export import Download
from wordkin.exporting.spreadsheet import write_rows
from wordkin.results import Result, spreadsheet_rows


def json_response(content: object, status: int = 200) -> Response:
    # orjson writes dataclasses as Result.to_dict does: no underscored field, and null for NaN.
    return Response(orjson.dumps(content, default=dict), status, media_type="application/json")


def _attachment(name: str, content: bytes, media_type: str, **headers: str) -> Response:
    """No name holds text from a user or a corpus."""
    headers["content-disposition"] = f'attachment; filename="{name}"'
    return Response(content, media_type=media_type, headers=headers)


def answer_response(answer: object, as_csv: bool) -> Response:
    if isinstance(answer, Download):
        notes = quote("\n".join(answer.notes))
        return _attachment(
            answer.name, answer.content, "application/octet-stream", **{"wordkin-notes": notes}
        )
    if not as_csv or not isinstance(answer, Result):
        return json_response(answer)
    table, file = spreadsheet_rows(answer), io.BytesIO()
    write_rows(file, table.columns, table.rows)
    return _attachment(f"{type(answer).__name__.lower()}.csv", file.getvalue(), "text/csv")


def _message(text: str) -> str:
    return text.encode(errors="replace").decode()


def unknown_term_response(error: UnknownTermError, suggestions: list[str]) -> Response:
    return json_response({"error": _message(str(error)), "suggestions": suggestions}, 404)


async def error_response(request: Request, error: Exception) -> Response:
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
