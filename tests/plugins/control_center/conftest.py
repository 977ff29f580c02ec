import os
import shutil
from contextlib import ExitStack

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from kundun.testing import Sandbox
from kundun_daemon.testing import daemon_in_thread

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
WAIT_MS = 30_000
MARKUP = "<img src=x onerror=\"document.title='ran'\"> {{7*7}} '</textarea><script>"
FILES = {
    "shop/cart.py": (
        "def price(item):\n    return item.cents\n\n\n"
        "def total(items):\n    note = '<b>sum</b>'\n"
        "    return sum(price(one) for one in items)\n\n\n"
        "def checkout(items):\n    return total(items)\n"
    ),
    "shop/page.php": "<?php\necho $_GET['name'] . '<script>';\n",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0",
}


class Site:
    """A sandbox whose daemon runs in this process."""

    markup = MARKUP

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self._write_in_place, sandbox.write = sandbox.write, self._write_whole
        self._running = ExitStack()
        self.start(port=0)

    def _write_whole(self, name, content):
        """A live page could otherwise meet a file that is emptied and not yet written."""
        path = self.sandbox.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return self._write_in_place("../draft", content).replace(path)

    def start(self, port):
        self.sandbox.project.update_config(
            {"desktop.localApiPort": port, "desktop.launchMcpAutomatically": False}
        )
        self.daemon = self._running.enter_context(daemon_in_thread(self.sandbox.host))
        self.client = self._running.enter_context(
            httpx2.Client(base_url=self.daemon.url, trust_env=False, timeout=60)
        )
        self.client.get(self.daemon.sign_in_link())

    def stop(self):
        self._running.close()

    def remember(self, title, **fields):
        fields = {"type": "decision", "content": f"About {title}.", **fields}
        return self.sandbox.call("add_memory", title=title, **fields)["id"]


@pytest.fixture
def make_site(make_sandbox):
    with ExitStack() as stack:

        def make(files=FILES, **options):
            site = Site(make_sandbox(files, **options))
            stack.callback(site.stop)
            return site

        yield make


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Ask for it before `site`, so that memories for all projects reach no other test."""
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path / "home"))


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    """One daemon for a whole module, whose tests each work on records of their own."""
    site = Site(Sandbox(tmp_path_factory.mktemp("shared") / "project", FILES))
    yield site
    site.stop()
    site.sandbox.close()


@pytest.fixture(scope="module")
def browser():
    """KUNDUN_TEST_FIREFOX names a Firefox to drive in place of Chromium: see CONTRIBUTING.md."""
    firefox = os.environ.get("KUNDUN_TEST_FIREFOX")
    program = next(filter(None, map(shutil.which, [firefox] if firefox else BROWSERS)), None)
    if program is None:
        pytest.skip("The browser tests need Chromium, Chrome or Edge on PATH.")
    expect.set_options(timeout=WAIT_MS)
    with sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def console():
    """What the page has complained of. A test that provokes a complaint clears it."""
    complaints = []
    yield complaints
    assert complaints == []


@pytest.fixture
def visit(browser, site, console):
    """`visit(path)` returns the signed-in tab, once it shows that page and is live."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("console", lambda message: console.append(message.text))
        page.on("pageerror", lambda error: console.append(str(error)))

        def go(path):
            page.goto(site.daemon.sign_in_link(f"/ui/{path}"))
            expect(page.locator("#connection")).to_have_text("Live")
            return page

        yield go
