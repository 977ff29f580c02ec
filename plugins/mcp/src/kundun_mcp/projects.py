"""The projects that one server answers for, and the clients that each has met."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from kundun.api import Caller, Host, InvalidArgument, NoProject, Project, native_path

MAX_CLIENTS = 200


class ServedProjects:
    """The projects of one server. Each is watched from its first use, so many cost nothing."""

    def __init__(self, host: Host, roots: Sequence[Path] = ()) -> None:
        self._host = host
        self.roots = host.served_roots = [root.expanduser().resolve() for root in roots]
        self._clients: dict[tuple[Project, str | None], Caller] = {}
        self._serving = ExitStack()
        self._lock = threading.RLock()
        self._closed = False

    def choose(self, wanted: object = None) -> Project:
        """Return the project that a call's `rootPath` names, by its path or its folder's name."""
        try:
            default = self._host.project()
        except NoProject:
            if not self.roots:
                raise
            default = None
        roots = list(dict.fromkeys([default.root, *self.roots] if default else self.roots))
        if not wanted and (default or len(roots) == 1):
            return default or self._host.project(roots[0])
        text = str(wanted or "").replace("\0", "")[:4096]
        path = (roots[0] / native_path(text)).resolve()
        matches = [root for root in roots if text and (root == path or root.name == text)]
        if len(matches) != 1:
            raise InvalidArgument(
                f"`rootPath` must name one project that is served here, and `{text}` does not.",
                f"Choose from: {', '.join(map(str, roots[:30]))}.",
            )
        return self._host.project(matches[0])

    def enter(self, project: Project, caller: Caller) -> None:
        """Start serving a project and announce a client to it, each only once."""
        with self._lock:
            if self._closed or (project, caller.session_id) in self._clients:
                return
            if project.role is None:
                self._serving.enter_context(project.serving("mcp"))
            if len(self._clients) >= MAX_CLIENTS:  # HTTP clients may leave without a word
                self.leave(next(iter(self._clients.values())).session_id)
            self._clients[project, caller.session_id] = caller
            with project.scope(caller):
                project.announce("client.connected", caller=caller)

    def leave(self, session_id: str | None) -> None:
        with self._lock:
            for project in [project for project, known in self._clients if known == session_id]:
                caller = self._clients.pop((project, session_id))
                with project.scope(caller):
                    project.announce("client.disconnected", caller=caller)

    def close(self) -> None:
        with self._lock, self._serving:
            self._closed = True
            for _, session_id in list(self._clients):
                self.leave(session_id)
