"""Starts and stops the explorer."""

import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from wordkin.corpus.explorer import review_file
from wordkin.corpus.front import Corpus
from wordkin.errors import UsageError, WordkinError, import_extra
from wordkin.options.explorer import LOOPBACK, ServeOptions
from wordkin.options.signatures import takes
from wordkin.results import printable

if TYPE_CHECKING:
    from wordkin.options import keywords

_GRACE_SECONDS = 2


def _listen(host: str, port: int) -> socket.socket:
    if not host:
        raise UsageError(f"--host is an address such as {LOOPBACK}, not {host!r}.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError, UnicodeError) as error:
        raise WordkinError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port, or check --host."
        ) from None
    # Otherwise each body waits some 40 ms for its headers to be acknowledged. Connections inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def running(
    corpus: Corpus, port: int, host: str, review: Path, name: str | None, entries: str | None = None
) -> Iterator[tuple[str, threading.Thread]]:
    """Serve from a thread, which also works under a notebook's event loop."""
    import_extra("fastapi", "web")
    uvicorn = import_extra("uvicorn", "web")
    from wordkin.web.app import create_app
    from wordkin.web.guard import Guard

    app = create_app(corpus.path, review, entries, name)
    with _listen(host, port) as listener:
        config = uvicorn.Config(
            Guard(app, host),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        thread.start()
        try:
            yield address, thread
        finally:
            server.should_exit = True
            thread.join()


@takes(ServeOptions)
def serve(corpus: Corpus, **options: "Unpack[keywords.Serve]") -> None:
    """Serve the explorer until interrupted. Port 0 takes any free port."""
    if not isinstance(corpus, Corpus):
        raise UsageError(f"serve takes a Corpus, as in wordkin.serve(wordkin.open(PATH)), not {corpus!r}.")
    asked = ServeOptions(**options)
    host, path = asked.host, review_file(corpus.path, asked.review)
    with (
        running(corpus, asked.port, host, path, asked.name, asked.entries) as (address, thread),
        suppress(KeyboardInterrupt),
    ):
        lines = [f"Explore {corpus.path.name} at {address} (Ctrl+C stops it).", f"Decisions go to {path}."]
        if host not in (LOOPBACK, "localhost", "::1"):
            lines.append("Warning: whoever can reach this address can read the corpus and change decisions.")
        sys.stderr.writelines(f"{printable(line)}\n" for line in lines)
        sys.stderr.flush()
        while thread.is_alive():
            thread.join(0.5)  # Windows delivers Ctrl+C only between waits
