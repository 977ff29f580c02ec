"""The checks that every request passes, and the headers that every response carries."""

import re
from collections.abc import Sequence

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kundun.api import KundunError
from kundun_daemon.access import Access
from kundun_daemon.hookspecs import Routes
from kundun_daemon.web import error_response

OPEN_PATHS = ("/health", "/sessions", "/metrics", "/sign-in")
# Any port, so that a forwarded one works. A rebound DNS name is what this keeps out.
LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
FOREIGN = KundunError(
    "The daemon answers only requests for a loopback address, from its own pages or from no page.",
    "Use the address that `kundun status` shows.",
    code="forbidden",
)
PROJECT_HEADER = "kundun-project"
OTHER_PROJECT = KundunError(
    "Another project's daemon has this address now, so nothing was done.",
    "Run `kundun desktop` in this page's project.",
    code="other_project",
)
LOCKED = KundunError(
    "This needs the project's token.",
    "Send `Authorization: Bearer` with the content of .kundun/runtime/token, "
    "or sign a browser in with `kundun desktop`.",
    code="unauthorized",
)


def locked_response(connection: HTTPConnection, extensions: Sequence[Routes]) -> Response:
    pages = [extension.locked_page for extension in extensions if extension.locked_page]
    response = error_response(LOCKED)
    if pages and "text/html" in connection.headers.get("accept", ""):
        response = HTMLResponse(pages[0](), response.status_code)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


class SecurityMiddleware:
    def __init__(
        self, app: ASGIApp, access: Access, extensions: Sequence[Routes], project_key: str
    ) -> None:
        self._project_key = project_key
        self._app = app
        self._access = access
        self._extensions = extensions
        self._open_prefixes = tuple(
            path for extension in extensions for path in extension.open_prefixes
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        host = connection.headers.get("host", "").lower()
        origin = connection.headers.get("origin")
        # Another port of this machine is another program, and is as foreign as another site.
        if not LOOPBACK_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
            return error_response(FOREIGN)
        # A page names its project, since another project's daemon may have taken over its port.
        # A WebSocket can carry no header.
        is_socket = connection.scope["type"] == "websocket"
        named = connection.query_params if is_socket else connection.headers
        if named.get(PROJECT_HEADER, self._project_key) != self._project_key:
            return error_response(OTHER_PROJECT)
        if self._is_open(connection.scope) or self._access.allows(connection):
            return None
        return locked_response(connection, self._extensions)

    def _is_open(self, scope: Scope) -> bool:
        path = scope["path"]
        reads = scope.get("method") in ("GET", "HEAD")
        return reads and (path in OPEN_PATHS or path.startswith(self._open_prefixes))
