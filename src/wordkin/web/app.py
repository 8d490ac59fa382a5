"""The routes."""

import threading
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from wordkin.corpus.reader import Reader, State
from wordkin.errors import UnknownTermError, WordkinError
from wordkin.version import __version__
from wordkin.web import parameters
from wordkin.web.answers import Answers
from wordkin.web.lanes import Lane, Lanes, lane_for
from wordkin.web.responses import answer_response, error_response, json_response, unknown_term_response

VIEWS = ("/", "/word", "/compare", "/lines", "/review")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_TERM_PARAMETERS = ("term", "near", "first", "second")
_QUERIES: dict[str, tuple[type[parameters.Parameters], Callable[..., object]]] = {
    "word": (parameters.Word, Answers.word),
    "complete": (parameters.Complete, Answers.complete),
    "similar": (parameters.Similar, Answers.similar),
    "collocates": (parameters.Collocates, Answers.collocates),
    "compare": (parameters.Compare, Answers.compare),
    "side-by-side": (parameters.Pair, Answers.side_by_side),
    "affinity": (parameters.Affinity, Answers.affinity),
    "concordance": (parameters.Concordance, Answers.concordance),
    "review": (parameters.Decisions, Answers.decisions),
    "export": (parameters.Export, Answers.export),
}


class _Service:
    def __init__(self, reader: Reader, review: Path, name: str | None) -> None:
        self.reader, self.lanes = reader, Lanes()
        self._latest = Answers(reader.current(), name, review)
        self._latest.warm_up()

    def _answers(self, state: State) -> Answers:
        answers = self._latest
        if answers.state is not state:
            answers = self._latest = Answers(state, answers.name, answers.review.path)
            threading.Thread(target=answers.warm_up, daemon=True).start()
        return answers

    def _lane(self, asked: object, terms: list[str]) -> Lane:
        if isinstance(asked, parameters.Export):
            return Lane.ORDINARY if asked.accepted_only else Lane.HEAVY
        if getattr(asked, "top", 0) > parameters.MAX_PAGE:
            return Lane.HEAVY
        stored = type(asked) is parameters.Word and not asked.where and not asked.pos
        return self.reader.ask(lambda state: lane_for(self._answers(state), terms, stored))

    async def respond(self, question: Callable[[Answers], object], asked: object = None) -> Response:
        terms = [term for name in _TERM_PARAMETERS if (term := getattr(asked, name, None))]

        def work(state: State) -> Response:
            answers = self._answers(state)
            try:
                return answer_response(question(answers), getattr(asked, "format", None) == "csv")
            except UnknownTermError as error:
                return unknown_term_response(error, answers.suggestions(terms))

        lane = Lane.ORDINARY if isinstance(asked, parameters.Decision) else self._lane(asked, terms)
        return await self.lanes.run(lane, lambda: self.reader.ask(work))


def _query_route(service: _Service, model: Any, method: Callable[..., object]) -> Callable[..., object]:
    async def route(asked: Annotated[model, Query()]) -> Response:
        return await service.respond(lambda answers: method(answers, asked), asked)

    return route


def _add_page(app: FastAPI) -> None:
    """The page's files are read once, here, so no request ever names a file."""
    assets = {file.name: file.read_bytes() for file in (files("wordkin.web") / "static").iterdir()}

    async def asset(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], media_type=_MEDIA_TYPES.get(Path(name).suffix))

    for path in (*VIEWS, "/static/{name}"):
        app.add_route(path, asset, include_in_schema=False)


def create_app(reader: Reader, review: Path, name: str | None) -> FastAPI:
    # FastAPI's own documentation pages would load from a CDN.
    app = FastAPI(
        title="wordkin", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    service = _Service(reader, review, name)

    @app.get("/api/health")
    async def health() -> Response:
        return json_response({"status": "ok"})

    for route, (model, method) in _QUERIES.items():
        app.get(f"/api/{route}", name=route)(_query_route(service, model, method))

    @app.get("/api/corpus")
    async def corpus() -> Response:
        return await service.respond(Answers.corpus)

    @app.post("/api/review")
    async def decide(asked: parameters.Decision) -> Response:
        return await service.respond(lambda answers: answers.decide(asked), asked)

    _add_page(app)
    for kind in (WordkinError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, error_response)
    return app
