"""Who may use the daemon: the bearer of its token, or a browser that a link signed in."""

import hmac
import secrets
from collections.abc import Callable
from datetime import datetime

from starlette.requests import HTTPConnection
from starlette.responses import Response

LINK_SECONDS = 60
COOKIE_SECONDS = 30 * 86_400
OPEN_LINKS = 100


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


class Access:
    """Checks tokens and cookies. A cookie is a signed expiry time, so it outlives a restart."""

    def __init__(self, token: str, cookie_name: str, clock: Callable[[], datetime]) -> None:
        self._token = token
        self._cookie_name = cookie_name
        self._clock = clock
        self._links: dict[str, tuple[int, str]] = {}

    def allows(self, connection: HTTPConnection) -> bool:
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return _same(token.strip(), self._token)
        cookie = connection.cookies.get(self._cookie_name, "")
        expiry = cookie.partition(".")[0]
        return _same(cookie, self._signed(expiry)) and int(expiry) > self._now()

    def new_code(self, destination: str) -> str:
        if len(self._links) >= OPEN_LINKS:
            del self._links[next(iter(self._links))]
        code = secrets.token_urlsafe(24)
        self._links[code] = (self._now() + LINK_SECONDS, destination)
        return code

    def redeem(self, code: str) -> str | None:
        """Use a code up, and return where its link leads."""
        expiry, destination = self._links.pop(code, (0, ""))
        return destination if expiry > self._now() else None

    def set_cookie(self, response: Response) -> None:
        value = self._signed(str(self._now() + COOKIE_SECONDS))
        response.set_cookie(
            self._cookie_name, value, COOKIE_SECONDS, httponly=True, samesite="strict"
        )

    def _signed(self, text: str) -> str:
        signature = hmac.digest(self._token.encode(), text.encode(errors="replace"), "sha256")
        return f"{text}.{signature.hex()}"

    def _now(self) -> int:
        return int(self._clock().timestamp())
