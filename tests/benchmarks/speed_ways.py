"""Time one case in each way that it can be called.

cold:      a command's first run on this copy, which may leave something on disk for later ones.
command:   a command, with no server.
first:     a new server's first call, hook or page, once a model has had time to think.
warm:      its later ones.
forwarded: a command, which the project's server runs.
"""

import os
import time
from contextlib import contextmanager
from functools import partial
from statistics import median

import psutil
from speed_clients import HttpServer, McpServer, command_line, run_command
from speed_project import CallFailed

from kundun.api import Operation

WAYS = ("cold", "command", "first", "warm", "forwarded")


class Stopwatch:
    """Wall time, or the processor time of the commands that ended and of one running server."""

    def __init__(self, counts_cpu):
        self._counts_cpu = counts_cpu

    def seconds(self, action, server=None):
        started = self._now(server)
        action()
        return self._now(server) - started

    def _now(self, server):
        if not self._counts_cpu:
            return time.perf_counter()
        ended = os.times()
        running = psutil.Process(server.pid).cpu_times()[:4] if server else ()
        return ended.children_user + ended.children_system + sum(running)


def declarations(host):
    """Return each operation by its name, and each other command by its words."""
    return {getattr(found, "name", found.command): found for found in host.declarations()}


@contextmanager
def faults_refused(bench):
    """A hook or a page that fails still answers, and leaves its fault on record."""
    events = bench.project.events
    last = events.last_id()
    yield
    for event in events.recent(1, "health."):
        if event.id > last:
            raise CallFailed(f"{event.data['source']}: {event.data['message']}")


class Runs:
    """Single runs of a case, each of which returns its seconds."""

    def __init__(self, bench, case, stopwatch):
        self._bench, self._case, self._stopwatch = bench, case, stopwatch
        self.declared = None if case.name[0] == "/" else declarations(bench.host)[case.name]

    def as_command(self, server=None):
        with self._case.prepared(self._bench) as (arguments, stdin):
            words, by_verdict = command_line(self.declared, arguments), self.declared.exit_code
            run = partial(run_command, self._bench, words, stdin, exits_by_verdict=bool(by_verdict))
            return self._timed(run, server)

    def as_call(self, server):
        with self._case.prepared(self._bench) as (arguments, _):
            return self._timed(partial(server.call, self._case.name, arguments), server)

    def _timed(self, action, server):
        with faults_refused(self._bench):
            return self._stopwatch.seconds(action, server)


def measure(bench, case, stopwatch, options):
    """Return the seconds of each way that the case has, among `options.ways`."""
    runs, ways, row = Runs(bench, case, stopwatch), set(options.ways), {}
    declared = runs.declared
    is_page = declared is None
    is_operation = isinstance(declared, Operation) and not declared.local
    is_served = is_page or (is_operation and case.is_served)
    is_forwarded = not is_page and declared.forwardable

    def usual(run):
        return median(run() for _ in range(options.runs))

    if not is_page and declared.command and ways & {"cold", "command"}:
        row["cold"] = runs.as_command()
        if "command" in ways:
            row["command"] = usual(runs.as_command)
    served_ways = {"first": is_served or is_forwarded, "warm": is_served, "forwarded": is_forwarded}
    if any(served_ways.get(way) for way in ways):
        needs_http = is_page or (is_operation and not declared.tools)
        with (HttpServer if needs_http else McpServer)(bench) as server:
            time.sleep(options.think)
            if is_served:
                row["first"] = runs.as_call(server)
                row["warm"] = usual(partial(runs.as_call, server))
            else:  # a hook, which reaches a server only as a command
                row["first"] = runs.as_command(server)
            if is_forwarded and "forwarded" in ways:
                row["forwarded"] = usual(partial(runs.as_command, server))
            resident = psutil.Process(server.pid).memory_info().rss
            bench.server_bytes = max(bench.server_bytes, resident)
    return {way: seconds for way, seconds in row.items() if way in ways}
