import json
import os
import re
import signal
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from kundun.api import Host, NoParameters, Operation, hookimpl
from kundun_mcp.projects import ServedProjects
from kundun_mcp.server import build_server

pytestmark = pytest.mark.anyio
FILES = {"pay/fee.py": "def card_fee(cents):\n    return cents // 40\n"}
LEAN = {
    "context_for",
    "read_symbol",
    "find_references",
    "add_memory",
    "get_session_brief",
    "end_session",
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    (block,) = result.content
    reply = json.loads(block.text)
    assert result.is_error is not reply["ok"]
    assert result.structured_content is None
    return reply


def listed_bytes(tools):
    dumped = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    return len(json.dumps(dumped, separators=(",", ":")))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_real_process_answers_without_init_or_scan(make_sandbox, mode):
    command, *arguments = make_sandbox(FILES).command("mcp")
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        assert "search_code" in {tool.name for tool in (await client.list_tools()).tools}
        reply = await call(client, "kundun.search_code", query="card fee", limit="5", language=None)
        assert reply["results"][0]["relativePath"] == "pay/fee.py"


@pytest.mark.parametrize(("tools", "budget"), [("lean", 4_000), ("standard", 14_000)])
async def test_tool_lists_stay_within_their_budget(sandbox, tools, budget):
    async with Client(build_server(sandbox.host, tools=tools)) as client:
        listed = (await client.list_tools()).tools
    assert listed_bytes(listed) <= budget
    assert ({tool.name for tool in listed} == LEAN) == (tools == "lean")
    for tool in listed:
        assert tool.description and tool.annotations and tool.output_schema is None
        assert "properties" in tool.input_schema


async def test_all_adds_tools_and_names_may_be_dotted(sandbox):
    async with Client(build_server(sandbox.host, tools="all", dotted_names=True)) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
    assert {"kundun.find", "kundun.get_repository_map", "kundun.search_code"} <= names


async def test_instructions_name_context_for_first_and_only_listed_tools(sandbox):
    text = build_server(sandbox.host, tools="lean").instructions
    assert text.split("\n- ")[1].startswith("context_for")
    assert "search_code" not in text
    assert len(build_server(sandbox.host).instructions) <= 2048


async def test_mistakes_come_back_as_errors_with_a_mend(sandbox):
    async with Client(build_server(sandbox.host)) as client:
        assert "`force`" in (await call(client, "scan_project", forse=True))["error"]["message"]
        for unknown, mend in (
            ("scan_projekt", "scan_project"),
            ("trust", ""),
            ("pause_indexing", ""),
        ):
            with pytest.raises(MCPError, match=f"Unknown tool.*{mend}") as refusal:
                await client.call_tool(unknown, {})
            assert refusal.value.code == -32602
        assert not (await call(client, "scan_project", rootPath=".."))["ok"]
        assert (await call(client, "scan_project", rootPath=str(sandbox.root)))["ok"]
    logged = [line["message"] for line in sandbox.call("get_logs", query="scan_projekt")["logs"]]
    assert len(logged) == 1 and "There is no operation" in logged[0]


async def test_a_plugin_that_raises_costs_one_call(make_sandbox):
    broken = Operation(
        name="divide",
        summary="Fails.",
        parameters=NoParameters,
        run=lambda *_: 1 / 0,
        tools="standard",
    )
    plugin = SimpleNamespace(kundun_operations=hookimpl(lambda: [broken]))
    async with Client(build_server(make_sandbox(plugins={"broken": plugin}).host)) as client:
        assert "ZeroDivisionError" in (await call(client, "divide"))["error"]["message"]
        assert (await call(client, "scan_project"))["ok"]


async def test_a_broken_config_is_explained_and_can_be_mended_live(sandbox):
    sandbox.configure(maxFileSizeKb="big")
    server = build_server(sandbox.host)
    assert "maxFileSizeKb" in server.instructions
    async with Client(server) as client:
        assert (await client.list_tools()).tools
        assert "maxFileSizeKb" in (await call(client, "scan_project"))["error"]["message"]
        sandbox.configure()
        assert (await call(client, "scan_project"))["ok"]


async def test_without_a_project_it_says_so_and_creates_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with Client(build_server(Host())) as client:
        await client.list_tools()
        assert (await call(client, "scan_project"))["error"]["code"] == "no_project"
    assert not list(tmp_path.iterdir())


async def test_several_projects_keep_their_own_memories(make_sandbox, tmp_path):
    shop, blog = (make_sandbox(root=tmp_path / name) for name in ("shop", "blog"))
    server = build_server(shop.host, projects=ServedProjects(shop.host, [blog.root]))
    async with Client(server) as client:
        await call(client, "add_memory", type="bug", title="Feed", content="Late.", rootPath="blog")
        listing = partial(call, client, "list_important_memories")
        assert (await listing())["count"] == 0
        assert (await listing(rootPath=str(blog.root)))["count"] == 1
        assert "blog" in (await listing(rootPath=str(tmp_path)))["error"]["message"]


async def test_a_scan_reports_progress(make_sandbox):
    heard, arrived = [], anyio.Event()

    async def hear(done, total, message):
        heard.append((done, total))
        arrived.set()

    async with Client(build_server(make_sandbox(FILES).host)) as client:
        await client.call_tool("scan_project", {}, progress_callback=hear)
        with anyio.fail_after(60):  # the client may run its callback after it has the reply
            await arrived.wait()
    assert heard[0] == (0, 1)


async def test_every_resource_reads_and_every_prompt_has_text(make_sandbox):
    async with Client(build_server(make_sandbox(FILES).host)) as client:
        resources = (await client.list_resources()).resources
        assert len(resources) >= 8
        for resource in resources:
            assert json.loads((await client.read_resource(resource.uri)).contents[0].text)["ok"]
        for prompt in (await client.list_prompts()).prompts:
            assert (await client.get_prompt(prompt.name)).messages[0].content.text


@pytest.mark.parametrize(("mode", "code"), [("auto", -32602), ("legacy", -32002)])
async def test_a_missing_resource_has_the_code_of_the_clients_version(sandbox, mode, code):
    async with Client(build_server(sandbox.host), mode=mode) as client:
        templates = (await client.list_resource_templates()).resource_templates
        absent = [re.sub(r"\{.*\}", "99", template.uri_template) for template in templates]
        for uri in ("kundun://project/nothing", *absent):
            with pytest.raises(MCPError) as refusal:
                await client.read_resource(uri)
            assert refusal.value.code == code, uri


async def test_the_main_tools_ask_to_be_loaded_without_a_search(sandbox):
    claude = types.Implementation(name="claude-code", version="2")
    async with Client(build_server(sandbox.host), client_info=claude) as client:
        tools = (await client.list_tools()).tools
    loaded = {tool.name for tool in tools if tool.meta == {"anthropic/alwaysLoad": True}}
    assert loaded > LEAN and "cleanup" not in loaded


async def test_subscribers_hear_of_a_change(make_sandbox):
    sandbox, uri = make_sandbox(FILES), "kundun://project/recent-changes"
    async with (
        Client(build_server(sandbox.host)) as client,
        client.listen(resource_subscriptions=[uri]) as updates,
    ):
        sandbox.call("scan_project")
        with anyio.fail_after(60):
            assert (await anext(updates)).uri == uri


@pytest.mark.parametrize("ending", ["eof", "signal"])
def test_the_server_ends_with_its_client(make_sandbox, ending):
    if ending == "signal" and sys.platform == "win32":
        pytest.skip("Windows has no SIGTERM to catch")
    hello = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    command = make_sandbox(FILES).command("mcp")
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        print(json.dumps(request), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "kundun"
        server.stdin.close() if ending == "eof" else server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
        assert server.stdout.read() == ""
