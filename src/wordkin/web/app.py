"""The application: the API's routes, and the page's files."""

import threading
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from wordkin.corpus.front import Corpus
from wordkin.errors import UnknownTermError, WordkinError
from wordkin.version import __version__
from wordkin.web import parameters
from wordkin.web.answers import Answers, Values
from wordkin.web.lanes import Lane, Lanes, lane_for, terms_among
from wordkin.web.responses import answer_response, error_response, json_response, unknown_term_response
from wordkin.web.routes import ROUTES

Answer = TypeVar("Answer")
VIEWS = (
    *("/", "/word", "/frequency", "/compare", "/lines", "/passage"),
    *("/corpus", "/list", "/keywords", "/changes", "/queue", "/review"),
)
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Service:
    def __init__(self, corpus: Corpus, review: Path, name: str | None) -> None:
        self.corpus, self.review, self.name, self.lanes = corpus, review, name, Lanes()
        self._latest = corpus._ask_pinned(lambda pinned: Answers(pinned, review))
        self._latest.warm_up(name)

    def _ask(self, question: Callable[[Answers], Answer]) -> Answer:
        def answer(pinned: Corpus) -> Answer:
            answers = self._latest
            if answers.corpus is not pinned:
                answers = self._latest = Answers(pinned, self.review)
                threading.Thread(target=answers.warm_up, args=[self.name], daemon=True).start()
            return question(answers)

        return self.corpus._ask_pinned(answer)

    async def answer(self, route: str, asked: parameters.Parameters, request: Request) -> Response:
        given = ((key, value) for key, value in vars(asked).items() if value not in (None, []))
        values: Values = {key: tuple(value) if isinstance(value, list) else value for key, value in given}
        if self.name is not None and "name" in vars(asked):
            values.setdefault("name", self.name)

        def respond(answers: Answers) -> Response:
            try:
                return answer_response(ROUTES[route].answer(answers, values), route, values)
            except UnknownTermError as error:
                return unknown_term_response(error, *answers.absent(terms_among(values), values.get("name")))

        lane = self._ask(lambda answers: lane_for(answers, route, values))
        return await self.lanes.run(lane, lambda: self._ask(respond), request)

    async def decide(self, asked: list[parameters.Decision], request: Request) -> list[Any]:
        return await self.lanes.run(
            Lane.REVIEW, lambda: self._ask(lambda latest: latest.decide(asked)), request
        )


def _add_route(app: FastAPI, service: _Service, route: str, model: type[parameters.Parameters]) -> None:
    """FastAPI would inspect the model anew for each request, which costs as much as finding neighbors."""
    read = parameters.reader_of(model)

    async def endpoint(request: Request) -> Response:
        return await service.answer(route, read(request.query_params), request)

    app.get(f"/api/{route}", name=route, openapi_extra={"parameters": parameters.described(model)})(endpoint)


def _add_page(app: FastAPI) -> None:
    """The page's files are read once, here, so no request ever names a file."""
    assets = {file.name: file.read_bytes() for file in (files("wordkin.web") / "static").iterdir()}

    def asset(name: str, status: int = 200) -> Response:
        return Response(assets[name], status, media_type=_MEDIA_TYPES.get(Path(name).suffix))

    async def known(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in assets:
            raise HTTPException(404)
        return asset(name)

    async def unknown(request: Request, error: Exception) -> Response:
        """The page itself tells a reader of a mistyped address."""
        if request.url.path.startswith(("/api/", "/static/")):
            return await error_response(request, error)
        return asset("index.html", 404)

    for path in (*VIEWS, "/static/{name}"):
        app.add_route(path, known, include_in_schema=False)
    app.add_exception_handler(404, unknown)


def create_app(corpus: Corpus, review: Path, name: str | None) -> FastAPI:
    # FastAPI's own documentation pages would load from a CDN.
    app = FastAPI(
        title="wordkin", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    service = _Service(corpus, review, name)

    @app.get("/api/health")
    async def health() -> Response:
        return json_response({"status": "ok"})

    for route, (model, _) in ROUTES.items():
        _add_route(app, service, route, model)

    @app.post("/api/review")
    async def decide(asked: parameters.Decision, request: Request) -> Response:
        change = (await service.decide([asked], request))[0]
        return json_response({"term": change.term, "neighbor": change.neighbor, "decision": change.decision})

    @app.post("/api/decisions")
    async def decide_many(asked: parameters.Decisions, request: Request) -> Response:
        return json_response({"decisions": await service.decide(asked.decisions, request)})

    _add_page(app)
    for kind in (WordkinError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, error_response)
    return app
