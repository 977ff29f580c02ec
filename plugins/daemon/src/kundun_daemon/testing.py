"""For the tests of plugins that add routes or pages."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kundun.api import Host
from kundun_daemon.control import Daemon
from kundun_daemon.runtime import Runtime
from kundun_daemon.server import open_server


@contextmanager
def daemon_in_thread(host: Host) -> Iterator[Daemon]:
    """Run a real daemon in this process. Set `desktop.localApiPort` to 0 for a free port."""
    project = host.project()
    with open_server(host, project) as server:
        thread = threading.Thread(target=server.serve_until_stopped, daemon=True)
        thread.start()
        try:
            yield Daemon(Runtime(project), server.record)
        finally:
            server.stop()
            thread.join()
