import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

CODE = "def charge():\n    return 1\n"


@pytest.fixture
def hook(kundun, sandbox):
    def send(name, session="one", **more):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(sandbox.root), **more}
        code, reply = kundun("hook", stdin=json.dumps(event))
        assert code == 0
        return reply and reply.get(
            "additional_context", reply.get("hookSpecificOutput", {}).get("additionalContext")
        )

    return send


@pytest.fixture
def risk(sandbox):
    sandbox.write("pay.py", CODE)
    sandbox.write("other.py", "x = 1\n")
    sandbox.call(
        "add_memory", type="risk", title="Never retry", content="It bills twice.", about="charge"
    )
    sandbox.call(
        "add_memory", type="decision", title="Use cents", content="No drift.", about="charge"
    )


def edit(path):
    return {"tool_name": "Edit", "tool_input": {"file_path": path}}


def test_a_conversation_starts_with_the_hand_off_and_key_memories(hook, sandbox, risk):
    sandbox.call("create_task", title="Add refunds")
    sandbox.call("end_session", summary="Read the terms", next_steps="Ask for a quota")
    context = hook("SessionStart", source="startup")
    assert all(text in context for text in ("Ask for a quota", "Add refunds", "Never retry"))


def test_risks_come_once_per_conversation_and_again_after_compaction(hook, sandbox, risk):
    change = edit(str(sandbox.root / "pay.py"))
    first = hook("PreToolUse", **change)
    assert "Never retry" in first and "Use cents" not in first
    hook("SessionStart", source="resume")
    assert hook("PreToolUse", **change) is None
    assert hook("PreToolUse", session="two", **change) == first
    hook("SessionStart", source="compact")
    assert hook("PreToolUse", **change) == first


@pytest.mark.parametrize(
    ("name", "tool", "tool_input"),
    [
        ("PreToolUse", "apply_patch", {"command": "*** Begin Patch\n*** Update File: pay.py\n"}),
        ("PreToolUse", "editFiles", {"files": ["other.py", "pay.py"]}),
        ("AfterTool", "read_file", {"file_path": "./pay.py"}),
        ("postToolUse", "Read", {"file_path": "pay.py"}),
    ],
)
def test_each_clients_format_is_understood(hook, risk, name, tool, tool_input):
    assert "Never retry" in hook(name, tool_name=tool, tool_input=tool_input)


def test_it_is_silent_where_there_is_nothing_to_say(hook, sandbox):
    assert hook("SessionStart") is None
    assert not (sandbox.root / ".kundun").exists()
    sandbox.write("a.py", CODE)
    sandbox.call("list_tasks")
    assert hook("SessionStart") is None
    assert hook("PreToolUse", **edit("a.py")) is None
    assert hook("PreToolUse", **edit("../outside.py")) is None
    assert sandbox.call("index_status")["files"] == 0


def test_many_long_memories_stay_within_the_limit(hook, sandbox):
    sandbox.write("pay.py", CODE)
    for n in range(15):
        sandbox.call(
            "add_memory", type="risk", title=f"Risk {n}", content=f"w{n} " * 300, about="pay.py"
        )
    assert 1000 < len(hook("SessionStart")) <= 2000
    assert 1000 < len(hook("PreToolUse", **edit("pay.py"))) <= 2000


junk = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("file_path"), inner),
    max_leaves=3,
)


@given(
    st.fixed_dictionaries(
        {
            "hook_event_name": st.just("PreToolUse") | junk,
            "tool_name": st.just("Edit"),
            "tool_input": junk,
            "cwd": junk,
        }
    ).map(json.dumps)
    | st.text(max_size=9)
)
def test_no_input_makes_it_fail(kundun, sandbox, text):
    sandbox.call("list_tasks")
    assert kundun("hook", "--unknown", stdin=text) == (0, None)
