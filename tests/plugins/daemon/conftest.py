import time
from contextlib import ExitStack

import httpx2
import pytest

from kundun_daemon.testing import daemon_in_thread

FILES = {"notes.md": "# Notes\n\nSome text.\n"}


class Served:
    """A sandbox with its daemon, and HTTP clients with and without the token."""

    def __init__(self, sandbox, stack):
        self.sandbox = sandbox
        self.daemon = stack.enter_context(daemon_in_thread(sandbox.host))
        token = (sandbox.root / ".kundun/runtime/token").read_text().strip()
        self.bearer = {"Authorization": f"Bearer {token}"}
        options = {"base_url": self.daemon.url, "trust_env": False, "timeout": 60}
        self.client = stack.enter_context(httpx2.Client(headers=self.bearer, **options))
        self.stranger = stack.enter_context(httpx2.Client(**options))


@pytest.fixture
def serve(make_sandbox):
    with ExitStack() as stack:

        def start(desktop=(), plugins=None, files=FILES, **config):
            sandbox = make_sandbox(files, plugins=plugins)
            sandbox.configure(desktop={"localApiPort": 0, **dict(desktop)}, **config)
            return Served(sandbox, stack)

        yield start


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return result

    return wait
