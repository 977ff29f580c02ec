"""The client behind a call."""

from collections.abc import Callable
from typing import Literal

import attrs

Progress = Callable[[int, int, str], None]


@attrs.frozen(kw_only=True)
class Caller:
    """The client behind a call.

    wait_limit: seconds to wait for a first index before answering from what is there. None waits
                until it is complete, and 0 does not start one.
    scan_limit: the same for any scan of more than a few files. It is for a reader that asks again
                by itself, as a live page does.
    progress:   called with the number done, the total and a message.
    wants_text: the answer will be read as its operation renders it, and not as JSON.
    is_cancelled: whether the client has given up on the call, which then begins no write.
    """

    transport: Literal["cli", "stdio", "mcp-http", "http", "internal"] = "internal"
    session_id: str | None = None
    client_name: str | None = None
    client_version: str | None = None
    wait_limit: float | None = None
    scan_limit: float | None = None
    progress: Progress | None = None
    wants_text: bool = False
    is_cancelled: Callable[[], bool] = lambda: False

    @property
    def is_local(self) -> bool:
        return self.transport in ("cli", "internal")

    @property
    def is_mcp(self) -> bool:
        return self.transport in ("stdio", "mcp-http")
