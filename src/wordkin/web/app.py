"""The application: the API's routes, and the page's files."""

import threading
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from wordkin.corpus.explorer import Explorer, opening_thesaurus
from wordkin.corpus.keeping import Edit
from wordkin.corpus.reader import IndexReader
from wordkin.corpus.snapshot import Snapshot
from wordkin.errors import UnknownTermError, WordkinError
from wordkin.reading.small_tables import FileInMemory
from wordkin.version import __version__
from wordkin.web import parameters
from wordkin.web.guard import LISTS_PATH
from wordkin.web.responses import answer_response, error_response, json_response, unknown_term_response
from wordkin.web.routes import ROUTES
from wordkin.web.scheduling import Priority, Scheduler, priority_of, terms_among
from wordkin.web.sent_lists import SentLists

Answer = TypeVar("Answer")
VIEWS = (
    *("/", "/word", "/frequency", "/compare", "/lines", "/passage"),
    *("/corpus", "/list", "/keywords", "/changes", "/queue", "/review", "/entry"),
)
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Service:
    def __init__(self, folder: Path, review: Path, entries: str | None, name: str | None) -> None:
        self.entries, self.lists = entries, SentLists()
        self.reader, self.review, self.scheduler = IndexReader(folder, resident=True), review, Scheduler()
        self._warmed = self.reader.snapshot()
        self.name = opening_thesaurus(self._warmed, name)
        page = Explorer(self._warmed, review, entries, self.name)
        page.review.decisions()  # a faulty file is refused now, and not at the first decision
        page.warm_up()

    def _ask(self, name: str | None, question: Callable[[Explorer], Answer]) -> Answer:
        def answer(snapshot: Snapshot) -> Answer:
            page = Explorer(snapshot, self.review, self.entries, name or self.name)
            if snapshot is not self._warmed:
                self._warmed = snapshot
                threading.Thread(target=page.warm_up, daemon=True).start()
            return question(page)

        return self.reader.run(answer)

    async def answer(self, route: str, values: parameters.Values, request: Request) -> Response:
        def respond(page: Explorer) -> Response:
            try:
                return answer_response(ROUTES[route].answer(page, values | lists), route, values)
            except UnknownTermError as error:
                return unknown_term_response(error, page.absent(terms_among(values)))

        name, lists = values.get("name"), self.lists.among(values)
        priority = self._ask(name, lambda page: priority_of(page, route, values))
        return await self.scheduler.run(priority, lambda: self._ask(name, respond), request)

    async def receive(self, option: str, file: FileInMemory, request: Request) -> Response:
        """Keep a list that can be read, and answer with its token."""

        def read() -> int:
            return self._ask(None, lambda page: page.words_in(option, file))

        words = await self.scheduler.run(Priority.HEAVY, read, request)
        return json_response({"token": self.lists.keep(file), "words": words})

    async def save(
        self, change: Callable[[Explorer], object], request: Request, name: str | None = None
    ) -> Response:
        """Run a change to the review or entries file, in the order of arrival."""
        return json_response(
            await self.scheduler.run(Priority.REVIEW, lambda: self._ask(name, change), request)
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


def create_app(folder: Path, review: Path, entries: str | None, name: str | None) -> FastAPI:
    # FastAPI's own documentation pages would load from a CDN.
    app = FastAPI(
        title="wordkin", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    service = _Service(folder, review, entries, name)

    @app.get("/api/health")
    async def health() -> Response:
        return json_response({"status": "ok"})

    for path, route in ROUTES.items():
        _add_route(app, service, path, route.parameters)

    @app.post("/api/decisions")
    async def decide(asked: parameters.Decisions, request: Request) -> Response:
        rows = [(each.term, each.neighbor, each.decision, each.both_ways) for each in asked.decisions]
        return await service.save(lambda page: {"decisions": page.decide(rows)}, request)

    @app.post("/api/entry")
    async def edit_entry(asked: parameters.EntryEdit, request: Request) -> Response:
        edit = Edit(asked.action, asked.sense, asked.text, asked.position)
        return await service.save(
            lambda page: page.edit_entry(asked.term, asked.pos, edit), request, asked.name
        )

    @app.post("/api/entry/undo")
    async def undo_edit(asked: parameters.Undo, request: Request) -> Response:
        return await service.save(lambda page: page.undo_edit(asked.undo), request)

    @app.post(LISTS_PATH)
    async def send_list(
        option: parameters.ListOption, file: parameters.ListName, request: Request
    ) -> Response:
        return await service.receive(option, FileInMemory(file, await request.body()), request)

    _add_page(app)
    for kind in (WordkinError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, error_response)
    return app
