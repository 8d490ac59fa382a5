"""Starts and stops the explorer."""

import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from wordkin.corpus.front import Corpus
from wordkin.errors import UsageError, WordkinError, check_range, import_extra
from wordkin.results import printable

DEFAULT_PORT = 8765
LOOPBACK = "127.0.0.1"
_GRACE_SECONDS = 2


def _listen(host: str, port: int) -> socket.socket:
    check_range("--port", port, 0, 65535)
    if not isinstance(host, str) or not host:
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


def _check_review(corpus: Corpus, path: Path) -> None:
    """Find out now, and not at the first decision."""
    if not path.parent.is_dir():
        raise WordkinError(f"There is no folder {path.parent}. Make it, or give --review another path.")
    corpus._review(path).decisions()


@contextmanager
def running(
    corpus: Corpus, port: int, host: str, review: Path, name: str | None
) -> Iterator[tuple[str, threading.Thread]]:
    """Serve from a thread, which also works under a notebook's event loop."""
    import_extra("fastapi", "web")
    uvicorn = import_extra("uvicorn", "web")
    from wordkin.web.app import create_app
    from wordkin.web.guard import Guard

    name = corpus._opening_thesaurus(name)
    _check_review(corpus, review)
    with _listen(host, port) as listener:
        config = uvicorn.Config(
            Guard(create_app(corpus, review, name), host),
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


def serve(
    corpus: Corpus,
    *,
    port: int = DEFAULT_PORT,
    host: str = LOOPBACK,
    review: str | PathLike[str] | None = None,
    name: str | None = None,
) -> None:
    """Serve the explorer until interrupted. Port 0 takes any free port."""
    if not isinstance(corpus, Corpus):
        raise UsageError(f"serve takes a Corpus, as in wordkin.serve(wordkin.open(PATH)), not {corpus!r}.")
    path = corpus._review_path(review)
    with running(corpus, port, host, path, name) as (address, thread), suppress(KeyboardInterrupt):
        lines = [f"Explore {corpus.path.name} at {address} (Ctrl+C stops it).", f"Decisions go to {path}."]
        if host not in (LOOPBACK, "localhost", "::1"):
            lines.append("Warning: whoever can reach this address can read the corpus and change decisions.")
        sys.stderr.writelines(f"{printable(line)}\n" for line in lines)
        sys.stderr.flush()
        while thread.is_alive():
            thread.join(0.5)  # Windows delivers Ctrl+C only between waits
