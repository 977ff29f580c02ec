"""What a model reads with `--tools agent --replies text`."""

import json
import re

import pytest
from mcp import Client

from kundun.api import limits, parameters_of
from kundun_mcp.server import build_server

pytestmark = pytest.mark.anyio
FILES = {
    "fee.py": "class Base:\n    def fee(self):\n        return 1\n\n\nclass Card(Base):\n    ...\n",
    "pay.py": "from fee import Card\n\n\ndef pay():\n    Card().fee()\n    return Card().fee()\n",
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def ask(sandbox, tool, **arguments):
    async with Client(build_server(sandbox.host, tools="agent", replies="text")) as client:
        return (await client.call_tool(tool, arguments)).content[0].text


async def test_the_agent_set_is_small_and_starts_with_context(sandbox):
    async with Client(build_server(sandbox.host, tools="agent")) as client:
        tools = (await client.list_tools()).tools
    dumped = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert tools[0].name == "context_for"
    assert {"search_code", "analyze_impact", "check_changes"} <= {tool.name for tool in tools}
    assert len(json.dumps(dumped, separators=(",", ":"))) <= 8_500


async def test_every_listed_argument_of_a_tool_is_in_its_schema(sandbox):
    async with Client(build_server(sandbox.host, tools="all")) as client:
        for tool in (await client.list_tools()).tools:
            declared = parameters_of(sandbox.host.operation(tool.name).parameters)
            accepted = {p.key for p in declared if p.options.listed and not p.options.local}
            assert accepted == set(tool.input_schema["properties"]), tool.name


async def test_references_name_each_file_once_and_show_the_lines(make_sandbox):
    text = await ask(make_sandbox(FILES), "find_references", target="Card.fee")
    assert text.startswith("pay.py\n5: Card().fee()  [in pay]\n6: return Card().fee()  [in pay]\n")


async def test_a_range_is_exactly_those_lines(make_sandbox):
    sandbox = make_sandbox(FILES)
    assert await ask(sandbox, "read_symbol", target="fee.py:2-3") == (
        "fee.py:2-3\n    def fee(self):\n        return 1"
    )
    assert sandbox.call("read_symbol", target="fee.py#L6-L99")["endLine"] == 7
    assert "runs backwards" in await ask(sandbox, "read_symbol", target="fee.py:3-2")
    assert "has no line 8" in await ask(sandbox, "read_symbol", target="fee.py:8-9")


async def test_a_range_brings_the_memories_of_its_own_definitions(make_sandbox):
    sandbox = make_sandbox(FILES)
    sandbox.call("add_memory", type="risk", title="Flat", content="It is flat.", about="Base.fee")
    assert "Flat" in await ask(sandbox, "read_symbol", target="fee.py:3-3")
    assert "Flat" not in await ask(sandbox, "read_symbol", target="fee.py:6-7")


async def test_a_long_list_is_cut_between_items_and_says_where_it_goes_on(make_sandbox):
    calls = "".join(f"fee({'1, ' * 40}{number})\n" for number in range(400))
    sandbox = make_sandbox({"a.py": f"def fee(*_): pass\n{calls}"})
    text = await ask(sandbox, "find_references", target="fee", limit=1_000)
    assert len(text) <= limits.REPLY_CHARACTERS
    assert "400 references" in text
    assert int(re.search(r"offset (\d+)", text)[1]) == text.count(": fee(")


async def test_notes_are_part_of_the_text(make_sandbox):
    sandbox = make_sandbox(FILES)
    sandbox.call("scan_project")
    sandbox.call("pause_indexing")
    assert "note: Indexing is paused" in await ask(sandbox, "read_symbol", target="pay")


async def test_a_cut_reply_counts_a_memorys_use_once(make_sandbox):
    sandbox = make_sandbox()
    for number in range(100):
        sandbox.call("add_memory", type="bug", title=f"Heron {number}", content=f"w{number} " * 99)
    async with Client(build_server(sandbox.host, replies="text")) as client:
        reply = await client.call_tool("search_memory", {"query": "heron", "limit": 100})
    assert "offset" in reply.content[0].text
    assert sandbox.project.knowledge.db.execute("SELECT max(use_count) FROM memories").get == 1


async def test_a_miss_is_an_answer_and_a_failed_write_is_not(make_sandbox):
    sandbox = make_sandbox({**FILES, "other.py": "def pay(): ...\n"})
    async with Client(build_server(sandbox.host, tools="agent", replies="text")) as client:
        for tool, arguments, said in (
            ("find_references", {"target": "Cardd"}, "Did you mean `Card`"),
            ("read_symbol", {"target": "pay"}, "Choose one"),
            ("get_file_context", {"path": "fees.py"}, "fee.py"),
            ("rename_symbol", {"target": "Cardd", "newName": "X"}, "Nothing was changed."),
        ):
            reply = await client.call_tool(tool, arguments)
            assert not reply.is_error and said in reply.content[0].text
        assert (await client.call_tool("update_memory", {"id": 9, "title": "X"})).is_error
        assert (await client.call_tool("read_symbol", {})).is_error
