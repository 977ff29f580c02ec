"""Time Kundun on a copy of a code base: `uv run python tests/benchmarks/speed.py FOLDER`.

Needs Linux and git. `--files N` repeats the folder until it has about that many files.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from kundun.api import own_command

QUESTIONS = [
    "parse header",
    "check the token",
    "apply a migration",
    "render a form field",
    "read a file",
]
REPORT_CHARACTERS = 5_000
BRANCH_FILES = 500
SOURCE_ENDINGS = (".py", ".go", ".php", ".ts", ".js", ".cs", ".rs", ".java", ".rb", ".c", ".cpp")


def timed(action, runs=1):
    """The median of some runs, in seconds."""
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def show(name, seconds):
    print(f"{name:44} {seconds * 1000:10,.1f} ms", flush=True)


class Bench:
    def __init__(self, root):
        self.root = root

    def command(self, *arguments):
        return [*own_command(), "--project-root", str(self.root), *arguments]

    def kundun(self, *arguments, stdin=""):
        done = subprocess.run(
            self.command(*arguments), input=stdin, capture_output=True, text=True, check=True
        )
        return done.stdout

    def git(self, *arguments):
        identity = [
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.invalid",
            "-c",
            "gc.auto=0",
        ]
        subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True
        )

    def sources(self):
        files = (path for path in self.root.rglob("*") if path.suffix in SOURCE_ENDINGS)
        return sorted(
            path for path in files if path.is_file() and 2_000 < path.stat().st_size < 30_000
        )


class Server:
    """A bare client, so that the figures hold no client library's time."""

    def __init__(self, bench):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(bench.command("mcp"), encoding="utf-8", **pipes)

    def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["result"]

    def greet(self):
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        print('{"jsonrpc":"2.0","method":"notifications/initialized"}', file=self.process.stdin)

    def call(self, tool, /, **arguments):
        return json.loads(
            self.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"]
        )


def first_scan(bench):
    largest = together = 0
    started = time.perf_counter()
    with psutil.Popen(bench.command("scan"), stdout=subprocess.DEVNULL) as scan:
        while scan.poll() is None:
            try:
                sizes = [item.memory_info().rss for item in (scan, *scan.children())]
            except psutil.Error:
                continue
            largest, together = max(largest, *sizes), max(together, sum(sizes))
            time.sleep(0.05)
    show("First scan", time.perf_counter() - started)
    disk = sum(
        file.stat().st_size for file in (bench.root / ".kundun").rglob("*") if file.is_file()
    )
    status = json.loads(bench.kundun("--json", "indexing", "status"))
    print(
        f"  {status['files']:,} files, {status['symbols']:,} symbols, {disk / 1e6:.0f} MB on disk"
    )
    print(
        f"  memory: {largest / 1e6:.0f} MB in the largest process, {together / 1e6:.0f} MB in all"
    )


def commands(bench, label):
    """Time whole processes."""
    hits = json.loads(bench.kundun("--json", "search", QUESTIONS[0]))["results"]
    hit = next(hit for hit in hits if hit.get("symbol"))
    path = bench.root / hit["relativePath"]
    line = path.read_text("utf-8").split("\n")[hit["startLine"] - 1]
    change = {"file_path": str(path), "old_string": line, "new_string": f"{line} "}

    def hook(name, session=label, **details):
        event = {"hook_event_name": name, "session_id": session, **details}
        return bench.kundun("hook", stdin=json.dumps(event))

    for name, action in {
        "Start hook": lambda: hook("SessionStart", str(time.time_ns())),
        "Edit hook": lambda: hook("PreToolUse", tool_name="Edit", tool_input=change),
        "Prompt hook": lambda: hook("UserPromptSubmit", prompt="Why do we parse the header so?"),
        "kundun search": lambda: bench.kundun("search", QUESTIONS[0]),
        "kundun references": lambda: bench.kundun("references", f"{path}::{hit['symbol']}"),
    }.items():
        show(f"{name}, {label}", timed(action, 7))


def without_a_server(bench):
    show("Scan with nothing changed", timed(lambda: bench.kundun("scan"), 5))
    memory = ("--type", "risk", "--title", "Headers are parsed leniently", "--content", "Proxies.")
    bench.kundun("memory", "add", *memory)
    commands(bench, "alone")


def reports(bench):
    """Return each question with pasted code after it, whose many names make a report costly."""
    files = [path for path in bench.sources() if path.stat().st_size > REPORT_CHARACTERS]
    return [
        f"{question}\n\n{path.read_text('utf-8', 'replace')}"[:REPORT_CHARACTERS]
        for question, path in zip(QUESTIONS, files[:: len(files) // 5 or 1], strict=False)
    ]


def fields_beside(server, hits):
    """Return the first field of each file that some hits lie in."""
    found = []
    for path in list(dict.fromkeys(hit["relativePath"] for hit in hits))[:25]:
        symbols = server.call("get_file_context", path=path)["symbols"]
        fields = [symbol for symbol in symbols if symbol["kind"] == "field"]
        found += [f"{path}:{field['startLine']}" for field in fields[:1]]
    return found


def over_mcp(bench):
    show(
        "Importing the MCP SDK alone",
        timed(lambda: subprocess.run([sys.executable, "-c", "import mcp.server"])),
    )
    server = Server(bench)
    show("MCP handshake", timed(server.greet))

    def warm(tool, argument, values, label="", **others):
        def ask(value):
            server.call(tool, **{argument: value}, **others)

        for value in values:
            ask(value)
        each = [timed(lambda value=value: ask(value), 3) for value in values]
        show(f"Warm {tool}{label}", statistics.median(each))

    warm("search_code", "query", QUESTIONS)
    warm("context_for", "task", QUESTIONS)
    warm("context_for", "task", reports(bench), f", {REPORT_CHARACTERS:,} characters")
    hits = [
        hit for query in QUESTIONS for hit in server.call("search_code", query=query)["results"]
    ]
    targets = [f"{hit['relativePath']}::{hit['symbol']}" for hit in hits if hit.get("symbol")][:25]
    for tool in ("read_symbol", "find_references", "analyze_impact"):
        warm(tool, "target", targets)
    fields = fields_beside(server, hits)
    if fields:
        warm("find_references", "target", fields, ", a field")
    new = {"newName": "Renamed"}
    allowed = [t for t in targets + fields if server.call("rename_symbol", target=t, **new)["ok"]]
    warm("rename_symbol", "target", allowed, ", a plan", **new)
    commands(bench, "through the server")
    files = iter(bench.sources())

    def edit_and_ask():
        append(next(files), word := f"marker{time.time_ns()}")
        assert server.call("search_code", query=word)["results"]

    show("One edit to an answer", timed(edit_and_ask, 21))
    memory = psutil.Process(server.process.pid).memory_info().rss
    print(f"  memory of the server: {memory / 1e6:.0f} MB")
    server.process.communicate()


def append(path, word):
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{'#' if path.suffix in ('.py', '.rb') else '//'} {word}\n")


def branches(bench):
    for path in bench.sources()[:BRANCH_FILES]:
        append(path, "on a branch")
    bench.git("commit", "-qam", "branch")
    bench.kundun("scan")
    bench.git("checkout", "-q", "HEAD~")
    show(f"Scan after a switch of {BRANCH_FILES} files", timed(lambda: bench.kundun("scan")))
    linked = Bench(bench.root.with_name("linked"))
    bench.git("worktree", "add", "-q", "--detach", str(linked.root))
    show("First scan of a new worktree", timed(lambda: linked.kundun("scan")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=0)
    parser.add_argument("--work", type=Path, help="keep the copy in this folder")
    given = parser.parse_args()
    copies = round(given.files / sum(path.is_file() for path in given.folder.rglob("*")))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KUNDUN_HOME"] = os.path.join(scratch, "home")
        bench = Bench((given.work or Path(scratch)) / "project")
        for place in [f"copy{n}" for n in range(copies)] or [""]:
            shutil.copytree(
                given.folder,
                bench.root / place,
                symlinks=True,
                ignore=shutil.ignore_patterns(".git", ".kundun"),
            )
        for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "all"]):
            bench.git(*arguments)
        for measure in (first_scan, without_a_server, over_mcp, branches):
            measure(bench)


if __name__ == "__main__":
    main()
