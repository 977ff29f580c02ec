"""Child processes: supervised ones for work that may hang or crash, and detached servers."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kundun.system.paths import user_folder

if TYPE_CHECKING:
    from subprocess import Popen

_is_child = False


def is_supervised() -> bool:
    """Return whether this is a `Child`, which its parent ends when it takes too long."""
    return _is_child


def can_fork() -> bool:
    """Return whether this process can fork, which is safe only while it has one thread."""
    return sys.platform == "linux" and threading.active_count() == 1


class Child:
    """Runs `serve(pipe, *arguments)` until it is stopped, or until this process ends.

    Unless `can_fork`, the function and its arguments get there by pickle.
    """

    def __init__(self, serve: Callable[..., None], *arguments: object) -> None:
        import multiprocessing

        # A spawned Python would first import from the current folder, which may be the project's.
        os.environ["PYTHONSAFEPATH"] = "1"
        context: Any = multiprocessing.get_context("fork" if can_fork() else "spawn")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_run, args=(serve, far_end, *arguments), daemon=True)
        self._process.start()
        far_end.close()

    @property
    def is_alive(self) -> bool:
        return not self.pipe.closed and bool(self._process.is_alive())

    def send(self, message: object) -> None:
        with suppress(OSError):  # a dead child is noticed when its pipe is read
            self.pipe.send(message)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _run(serve: Callable[..., None], *arguments: object) -> None:
    global _is_child
    _is_child = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        serve(*arguments)


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def start_detached(
    command: Sequence[str], folder: str | Path, output: str | Path = os.devnull
) -> "Popen[bytes]":
    """Start a Kundun that outlives this process, and write what it prints to a file.

    `folder` should lie outside the project, which Windows could otherwise not rename or delete.
    """
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    variables = {
        "KUNDUN_HOME": str(user_folder().absolute()),
        "PYINSTALLER_RESET_ENVIRONMENT": "1",  # a frozen program must not use its parent's files
    }
    with open(output, "wb") as file:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            cwd=folder,
            env=os.environ | variables,
            start_new_session=True,
            creationflags=flags,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
    return process
