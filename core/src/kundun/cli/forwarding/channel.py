"""Messages over a Unix socket or, on Windows, a named pipe."""

from __future__ import annotations

import marshal
import select
import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Connection(Protocol):
        """What is used of `multiprocessing.connection.Connection`."""

        def send_bytes(self, data: bytes, /) -> None: ...
        def recv_bytes(self) -> bytes: ...
        def poll(self, timeout: float, /) -> bool: ...
        def close(self) -> None: ...


CONNECTION_ERRORS = (OSError, EOFError)
LENGTH_BYTES = 4


class Channel:
    """A connection. Its methods raise CONNECTION_ERRORS when the other side is gone or silent."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def send(self, *message: Any) -> None:
        self.connection.send_bytes(marshal.dumps(message))

    def receive(self, seconds: float | None = None) -> tuple[Any, ...]:
        """Return the next message. Its sender must have shown its token."""
        message: tuple[Any, ...] = marshal.loads(self.receive_bytes(seconds))
        return message

    def receive_bytes(self, seconds: float | None) -> bytes:
        if seconds is not None and not self.connection.poll(seconds):
            raise TimeoutError
        return self.connection.recv_bytes()

    @property
    def is_abandoned(self) -> bool:
        """Whether the other side has closed it. Ask only while that side has nothing to send."""
        try:
            return self.connection.poll(0)
        except CONNECTION_ERRORS:
            return True


def connect(address: str, seconds: float, silence: float) -> Channel:
    """Wait up to `seconds` to connect. A message that stalls half way breaks after `silence`."""
    if sys.platform == "win32":
        from _winapi import WaitNamedPipe
        from multiprocessing.connection import Client

        WaitNamedPipe(address, int(seconds * 1000))  # `Client` alone would wait for 20 s
        return Channel(Client(address))
    return Channel(_SocketConnection(address, seconds, silence))


class _SocketConnection:
    """Speaks to a `multiprocessing` listener without that module, which is slow to import."""

    def __init__(self, address: str, seconds: float, silence: float) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(seconds)
        try:
            self._socket.connect(address)
        except OSError:
            self.close()
            raise
        self._socket.settimeout(silence)

    def send_bytes(self, data: bytes) -> None:
        self._socket.sendall(len(data).to_bytes(LENGTH_BYTES) + data)

    def recv_bytes(self) -> bytes:
        return self._exactly(int.from_bytes(self._exactly(LENGTH_BYTES)))

    def _exactly(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (part := self._socket.recv(size - len(data))):
                raise EOFError
            data += part
        return bytes(data)

    def poll(self, timeout: float) -> bool:
        return bool(select.select([self._socket], [], [], timeout)[0])

    def close(self) -> None:
        self._socket.close()
