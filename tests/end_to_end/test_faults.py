"""Real processes, killed at seeded moments and crowded together."""

import json
import os
import random
import subprocess
import time

import anyio
import pytest
from mcp import Client, StdioServerParameters

FILES = {
    f"p{n % 9}/f{n}.go": f"package p\n\nfunc Mark{n}x() {{}}\n"
    + "".join(f"func F{n}x{i}() {{ G({i}) }}\n" for i in range(60))
    for n in range(1200)
}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def contents(sandbox):
    with sandbox.project.scope():
        index = sandbox.project.index
        counts = [
            index.db.execute(f"SELECT count(*) FROM {t}").get for t in ("symbols", "file_chunks")
        ]
        files = {file.path: (file.hash, index.facts(file)) for file in index.files()}
    found = [
        sandbox.call("search_code", query=f"Mark{n}x")["results"][0] for n in range(0, 1200, 97)
    ]
    return counts, files, [hit["relativePath"] for hit in found]


def kill_when(command, is_time, delay):
    with subprocess.Popen(command, **QUIET) as process:
        while process.poll() is None and not is_time():
            time.sleep(0.002)
        time.sleep(delay)
        process.kill()


def test_killed_scans_heal_to_a_fresh_index(make_sandbox):
    sandbox, moments = make_sandbox(FILES), random.Random(1)
    events = sandbox.project.events
    for round, awaited in enumerate(["index.started", "scan.progress", "scan.started"]):
        seen = events.last_id()

        def has_happened(seen=seen, awaited=awaited):
            return awaited in {event.type for event in events.after(seen)}

        kill_when(sandbox.command("scan"), has_happened, moments.random() / 50)
        if round == 0:
            assert sandbox.call("get_health")["components"]["indexer"]["status"] != "ok"
    assert contents(sandbox) == contents(make_sandbox(FILES))
    assert sandbox.call("doctor")["healthy"]


@pytest.mark.parametrize("seed", range(5))
def test_a_kill_during_migration_or_a_write_leaves_a_usable_store(sandbox, seed):
    store = sandbox.root / ".kundun" / "kundun.sqlite"
    add = ("memory", "add", "--type", "bug", "--content", "Seen once.", "--title")
    kill_when(sandbox.command(*add, "Maybe"), store.exists, random.Random(seed).random() / 40)
    sandbox.call("add_memory", type="risk", title="Acknowledged", content="Kept.")
    kill_when(sandbox.command(*add, "Perhaps"), lambda: True, 0.15 + seed / 30)
    titles = {memory["title"] for memory in sandbox.call("list_important_memories")["memories"]}
    assert {"Acknowledged"} <= titles <= {"Acknowledged", "Maybe", "Perhaps"}
    assert sandbox.project.knowledge.damage() is None


def test_eight_mcp_writers_during_a_scan_lose_nothing(make_sandbox):
    sandbox = make_sandbox(FILES)
    command, *arguments = sandbox.command("mcp")
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    replies, connected = [], []

    async def write(writer):
        async with Client(server, mode="legacy") as client:
            connected.append(writer)
            while len(connected) < 8:
                await anyio.sleep(0.01)
            for n in range(12):
                memory = {"type": "bug", "title": f"w{writer} n{n}", "content": f"Item {n}."}
                result = await client.call_tool("add_memory", memory)
                replies.append(json.loads(result.content[0].text))
                await anyio.sleep(0.1)

    async def crowd():
        async with anyio.create_task_group() as group:
            for writer in range(8):
                group.start_soon(write, writer)
            while len(connected) < 8:
                await anyio.sleep(0.01)
            await anyio.run_process(sandbox.command("scan"))

    anyio.run(crowd)
    assert [reply for reply in replies if not reply["ok"]] == []
    assert sandbox.call("list_important_memories", limit=500)["count"] == 96
    assert len(contents(sandbox)[1]) == len(FILES)
