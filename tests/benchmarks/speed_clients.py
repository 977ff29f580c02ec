"""Bare clients, so that no figure holds a library's time. Each raises if its call fails."""

import json
import subprocess
import time
from contextlib import AbstractContextManager
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
from speed_project import CallFailed

from kundun.api import KundunError, parameters_of
from kundun_daemon import control

MISSING_PART = "plugin's part is missing"
UNFINISHED_PAGE = 'data-poll="1"'
POLL_SECONDS = 0.05


def checked(reply):
    """Refuse an error, an answer from half an index, and one that a plugin has no part in."""
    if not reply.get("ok", True) or "indexing" in reply or MISSING_PART in str(reply.get("notes")):
        raise CallFailed(json.dumps(reply)[:500])


def command_line(declared, arguments):
    """Return the words that pass arguments, given by their reply keys, to a command."""
    words = declared.command.split()
    by_key = {parameter.key: parameter for parameter in parameters_of(declared.parameters)}
    for key, value in arguments.items():
        flag = [] if by_key[key].options.positional else [f"--{by_key[key].flag}"]
        words += flag if value is True else [*flag, str(value)]
    return words


def run_command(bench, words, stdin="", *, exits_by_verdict=False):
    done = bench.run("--json", *words, stdin=stdin)
    if done.returncode and not (exits_by_verdict and done.stdout):
        raise CallFailed(f"Exit code {done.returncode}: {done.stderr[-500:]}")
    if done.stdout.startswith('{"ok"'):
        checked(json.loads(done.stdout))


class McpServer(AbstractContextManager):
    def __init__(self, bench):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = bench.command("mcp", "--tools", "all")
        self._process = subprocess.Popen(command, encoding="utf-8", **pipes)
        self.pid = self._process.pid
        client = {"name": "bench", "version": "1"}
        self._ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self._ask("tools/list")  # as every client does, and only then does the server begin

    def __exit__(self, *_):
        self._process.communicate()

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _ask(self, method, **params):
        self._send(id=1, method=method, params=params)
        for message in map(json.loads, self._process.stdout):
            if "error" in message:
                raise CallFailed(message["error"]["message"])
            if "result" in message:
                return message["result"]
        raise CallFailed("The server ended.")

    def call(self, tool, arguments):
        result = self._ask("tools/call", name=tool, arguments=arguments)
        checked(json.loads(result["content"][0]["text"]))


class HttpServer(AbstractContextManager):
    """A daemon of its own, unless it is given one."""

    def __init__(self, bench, daemon=None):
        self._daemon = daemon or control.start(bench.project)
        self.pid = self._daemon.record.pid
        self._browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self._browser.open(self._daemon.sign_in_link("/ui/ping")).close()
        pages = bench.project.plugins.collect("kundun_pages", object)
        self._always_polling = {f"/ui/{page.name}" for page in pages if page.poll_seconds == 1}

    def __exit__(self, *_):
        self._daemon.stop()
        while psutil.pid_exists(self.pid):  # or its processor time would count for the next case
            time.sleep(POLL_SECONDS)

    def call(self, name, arguments):
        """Call an operation, or load a page until it no longer waits for something."""
        try:
            if not name.startswith("/"):
                checked(self._daemon.call(name, **arguments))
                return
            while UNFINISHED_PAGE in self._load(name, arguments):
                if name in self._always_polling:
                    break
                time.sleep(POLL_SECONDS)
        except (KundunError, HTTPError) as error:
            raise CallFailed(str(error)) from None

    def _load(self, path, query):
        with self._browser.open(f"{self._daemon.url}{path}?{urlencode(query)}") as response:
            return response.read().decode()
