"""The daemon's socket, which is on loopback whatever the config says."""

import errno
import socket

from kundun.api import KundunError
from kundun_daemon.settings import DEFAULT_PORT, LocalApi

# Names are never resolved, so neither a hosts file nor DNS can widen this.
LOOPBACK = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "::1": "::1", "[::1]": "::1"}
PORTS_TRIED = 100


def loopback_address(settings: LocalApi) -> str:
    """Return the address to listen on. Raises if the config rules the daemon out."""
    if not settings.enabled:
        raise KundunError(
            "The daemon is turned off for this project.",
            "Set `desktop.enabled` to true in kundun.config.json.",
            code="daemon_disabled",
        )
    if address := LOOPBACK.get(settings.local_api_host.strip().lower()):
        return address
    raise KundunError(
        f"`desktop.localApiHost` is `{settings.local_api_host}`, but the daemon listens on "
        "loopback only.",
        "Set it to 127.0.0.1, localhost or ::1 in kundun.config.json, or remove it.",
        code="invalid_config",
    )


def listen(settings: LocalApi, preferred: int | None = None) -> socket.socket:
    """Listen on the preferred port, else the configured one. The default gives way to the next."""
    address, first = loopback_address(settings), settings.local_api_port
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    ports = range(first, first + (PORTS_TRIED if first == DEFAULT_PORT else 1))
    for port in (preferred, *ports) if preferred else ports:
        try:
            listener = socket.create_server((address, port), family=family)
        except OSError as error:
            taken = error.errno == errno.EADDRINUSE
            reason = "another program uses it" if taken else error.strerror
        else:
            # asyncio sets this only on sockets of its own. Without it, each reply waits 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise KundunError(
        f"The daemon cannot listen on port {first} of {address}: {reason}.",
        "Set `desktop.localApiPort` in kundun.config.json to another port, or to 0 for any.",
        code="port_taken",
    )
