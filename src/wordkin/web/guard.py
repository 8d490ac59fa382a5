"""Refuses requests that another site's page could have made, and requests that are too large."""

import ipaddress
import re
import socket

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_URL_BYTES = 60_000  # a review queue's headwords are in its address
MAX_BODY_BYTES = 16_384
MAX_LIST_BYTES = 8 << 20
LISTS_PATH = "/api/lists"
_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_EVERY_ADDRESS = ("0.0.0.0", "::")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_POLICY = b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app, self.public = app, host in _EVERY_ADDRESS
        self.names = _LOOPBACK | {host.lower(), *([socket.gethostname().lower()] if self.public else [])}

    def _is_ours(self, host: str) -> bool:
        """A stranger's name that resolves here would let that stranger's page read the corpus."""
        match = _HOST.fullmatch(host)
        name = (match[1] or match[2]) if match else ""
        return name in self.names or (self.public and _is_address(name))

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        host, length = headers.get(b"host", ""), headers.get(b"content-length", "0")
        if not self._is_ours(host):
            return 403, "This Host is not the server's. Open the address that wordkin serve printed."
        embedded = headers.get(b"sec-fetch-site") in ("cross-site", "same-site")
        if headers.get(b"origin", f"http://{host}") != f"http://{host}" or (
            embedded and scope["path"].startswith("/api/")
        ):
            return 403, "Requests from other sites are refused."
        if len(scope["path"]) + len(scope["query_string"]) > MAX_URL_BYTES:
            return 414, f"The address is longer than the limit of {MAX_URL_BYTES:,} bytes. Shorten the query."
        if b"transfer-encoding" in headers:
            return 411, "Send the body with a Content-Length."
        is_list = scope["path"] == LISTS_PATH
        if is_list and int(length) > MAX_LIST_BYTES:
            return 413, f"The list is over the limit of {MAX_LIST_BYTES >> 20} MiB. Keep its commonest words."
        if not is_list and int(length) > MAX_BODY_BYTES:
            return 413, f"The body is larger than the limit of {MAX_BODY_BYTES:,} bytes."
        media_type = "application/octet-stream" if is_list else "application/json"  # no form can send these
        if scope["method"] == "POST" and not headers.get(b"content-type", "").startswith(media_type):
            return 415, f"Send the body as {media_type}."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = self._refusal(scope)
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, send_with_headers)
