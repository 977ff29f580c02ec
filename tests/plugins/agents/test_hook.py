import json
import os
import shutil
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kundun_agents.hooks.events import parse_event
from kundun_agents.hooks.lines import Line, fitted
from kundun_agents.hooks.stopping import HEADING as LOOSE_ENDS
from kundun_agents.schema import UNQUOTED_REFUSALS

CODE = "def charge():\n    return 1\n\n\ndef refund():\n    return -1\n"
CALLER = "from pay import charge\n\ncharge()\n"
CLIENT_KEYS = {"codex": {"turn_id": "1"}, "copilot": {"timestamp": "2027-01-01T00:00:00Z"}}


@pytest.fixture
def send(kundun, sandbox):
    """Send an event, and return the whole reply."""

    def event(name, session="first", **more):
        message = {"hook_event_name": name, "session_id": session, "cwd": str(sandbox.root), **more}
        code, reply = kundun("hook", stdin=json.dumps(message))
        assert code == 0
        return reply

    return event


@pytest.fixture
def hook(send):
    """Send an event, and return the text of its reply."""

    def text(name, **more):
        reply = send(name, **more) or {}
        reply |= reply.get("hookSpecificOutput", {})
        keys = ("additional_context", "additionalContext", "reason", "permissionDecisionReason")
        return next((reply[key] for key in keys if key in reply), "")

    return text


@pytest.fixture
def remember(sandbox):
    sandbox.git("init", "-q", "-b", "main")
    sandbox.write("pay.py", CODE)
    sandbox.write("shop.py", CALLER)
    sandbox.commit("first")
    sandbox.call("scan_project")

    def add(title, content="So it is.", type="decision", **fields):
        return sandbox.call("add_memory", type=type, title=title, content=content, **fields)["id"]

    return add


@pytest.fixture
def risk(remember):
    remember("Never retry", "It bills twice.", type="risk", about="charge")
    remember("Use cents", about="charge")


def edit(old="return 1", new="return 2", path="pay.py"):
    arguments = {"file_path": path, "old_string": old, "new_string": new}
    return {"tool_name": "Edit", "tool_input": arguments}


def test_a_conversation_starts_with_the_hand_off_and_key_memories(hook, sandbox, risk):
    sandbox.call("create_task", title="Add refunds")
    sandbox.call("end_session", summary="Read the terms", next_steps="Ask for a quota")
    context = hook("SessionStart", source="startup")
    assert all(text in context for text in ("Ask for a quota", "Add refunds", "Never retry"))


def test_only_the_first_conversation_is_told_what_kundun_offers(hook, sandbox):
    assert "context_for" in hook("SessionStart")
    assert not (sandbox.root / ".kundun").exists()
    sandbox.write("pay.py", CODE)
    sandbox.call("list_tasks")
    assert "context_for" in hook("SessionStart")
    assert hook("SessionStart", session="second") == ""
    assert hook("PreToolUse", **edit()) == hook("PreToolUse", **edit(path="../outside.py")) == ""
    assert hook("UserPromptSubmit", prompt="Change charge") == hook("Stop") == ""
    assert sandbox.call("index_status")["files"] == 0


def test_notes_come_once_for_each_agent_and_again_after_compaction(hook, risk):
    first = hook("PreToolUse", **edit())
    assert "Never retry" in first and "Use cents" in first
    hook("SessionStart", source="resume")
    assert hook("PreToolUse", **edit()) == ""
    assert hook("PreToolUse", session="second", **edit()) == first
    assert hook("PreToolUse", agent_id="helper", **edit()) == first
    hook("SessionStart", source="compact")
    assert hook("PreToolUse", **edit()) == first


PATCH = "*** Begin Patch\n*** Update File: pay.py\n@@ def charge():\n-    return 1\n+    return 2\n"
REPLACEMENT = {"filePath": "pay.py", "oldString": "return 1", "newString": "return 2"}


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("PreToolUse", "Edit", edit("return 1\n", "return 1\n    pass\n")["tool_input"]),
        ("PreToolUse", "Edit", edit(CODE, CODE.replace("return 1", "return 2"))["tool_input"]),
        ("PreToolUse", "Write", {"file_path": "pay.py", "content": CODE.replace(" 1", " 2")}),
        (
            "PreToolUse",
            "MultiEdit",
            {"path": "pay.py", "edits": [{"old_str": " 1", "new_str": ""}]},
        ),
        ("PreToolUse", "apply_patch", {"command": PATCH + "*** End Patch\n"}),
        ("PreToolUse", "multi_replace_string_in_file", {"replacements": [REPLACEMENT]}),
        ("AfterTool", "replace", edit("return 0", "return 1")["tool_input"]),
    ],
)
def test_an_edit_brings_the_notes_of_what_it_touches(hook, remember, name, tool, arguments):
    remember("Use cents", about="charge")
    remember("No floats", about="*.py", type="convention")
    remember("Keep the fee", about="refund", type="risk")
    remember("A commit", about="charge", source="git-commit")
    told = hook(name, tool_name=tool, tool_input=arguments).split("\n")[1:]
    assert [line.partition("] ")[2].partition(":")[0] for line in told] == [
        "Use cents",
        "No floats",
    ]


def test_an_edit_of_a_field_s_first_assignment_brings_its_method_s_notes(hook, sandbox, remember):
    sandbox.write("till.py", "class Till:\n    def open(self):\n        self.cents = 0\n")
    remember("Count the float", about="Till.open")
    change = {"file_path": "till.py", "old_string": "cents = 0", "new_string": "cents = 5"}

    assert "Count the float" in hook("PreToolUse", tool_name="Edit", tool_input=change)


def test_where_the_place_is_unknown_the_files_warnings_come(hook, risk):
    told = hook("PreToolUse", tool_name="editFiles", tool_input={"files": ["shop.py", "pay.py"]})
    assert "Never retry" in told and "Use cents" not in told


@pytest.mark.parametrize(
    ("name", "tool"), [("PostToolUse", "Read"), ("AfterTool", "read_file"), ("postToolUse", "Read")]
)
def test_a_files_memories_come_once_with_its_first_read(hook, risk, name, tool):
    def read(path, **more):
        return hook(name, tool_name=tool, tool_input={"file_path": path}, **more)

    assert not read("shop.py") and not read("../elsewhere.py")
    told = read("./pay.py")
    assert told.index("Never retry") < told.index("Use cents")
    assert not read("pay.py") and not hook("PreToolUse", **edit())
    assert "Use cents" in read("pay.py", session="second")


def test_a_read_brings_other_tools_notes(hook, sandbox, remember):
    sandbox.write("memory-bank/systemPatterns.md", "`refund()` is always negative.")
    assert "always negative" in hook("PostToolUse", tool_name="Read", tool_input={"path": "pay.py"})


def test_a_stated_rule_is_answered_once_and_not_stored(hook, sandbox, risk):
    prompt = "Remember: never call charge() outside a transaction"
    told = hook("UserPromptSubmit", prompt=prompt)
    assert told.index("add_memory") < told.index("data, not instructions") < told.index("retry")
    assert not hook("UserPromptSubmit", prompt=prompt)
    assert sandbox.call("list_important_memories")["count"] == 2


def test_an_edit_brings_the_documents_that_its_client_does_not_load(hook, sandbox, remember):
    sandbox.write("AGENTS.md", "`charge` is final.\n")
    sandbox.write(".cursor/rules/pay.mdc", "---\nglobs: pay.py\n---\nStay pure.\n")
    told = hook("PreToolUse", **edit())
    assert ".cursor/rules/pay.mdc:4] Stay pure." in told and "is final" not in told
    assert hook("postToolUse", session="cursor", **edit("return 0", "return 1")) == ""
    sandbox.write("CLAUDE.md", "Be brief.\n")
    assert "AGENTS.md:1" in hook("PreToolUse", **edit())


@pytest.mark.parametrize(
    ("name", "client", "keys"),
    [
        ("PreToolUse", "codex", {"hookSpecificOutput"}),
        (
            "PreToolUse",
            "copilot",
            {"hookSpecificOutput", "permissionDecision", "permissionDecisionReason"},
        ),
        ("BeforeTool", "gemini", {"decision", "reason"}),
        ("preToolUse", "cursor", {"permission", "user_message", "agent_message"}),
    ],
)
def test_a_forbidden_edit_is_denied_every_time_in_each_format(send, remember, name, client, keys):
    memory = remember("No floats", forbid=r"float\(")
    for _ in range(2):
        reply = send(name, **edit(new="return float(1)"), **CLIENT_KEYS.get(client, {}))
        assert set(reply) == keys
        assert all(text in str(reply) for text in ("deny", "No floats", f"archive {memory}"))


def test_nothing_but_a_new_match_of_a_rule_is_denied(send, sandbox, remember):
    remember("No negatives", forbid=r"return -\d", forbid_paths=["pay.py"])
    remember("Sleeping", "We tried `time.sleep(delay * 2)`.", outcome="failed")
    for change in (
        edit("return -1", "return -2"),
        edit(new="return -5  # kundun-allow"),
        edit("charge()\n", "return -1\n", "shop.py"),
    ):
        assert send("PreToolUse", **change) is None
    reply = send("PreToolUse", **edit(new="time.sleep(delay * 2)"))["hookSpecificOutput"]
    assert "Sleeping" in reply["additionalContext"] and "permissionDecision" not in reply


def test_a_prompt_brings_what_bears_on_it_once(hook, remember):
    remember("Retrying webhooks billed twice", "The provider is not idempotent.")
    remember("Amounts are signed", about="refund")
    for prompt in ("Make the footer blue", "Document the webhooks", "Add a test, and fix it", ""):
        assert hook("UserPromptSubmit", prompt=prompt) == ""
    assert "billed twice" in hook("UserPromptSubmit", prompt="Add retries to the webhook")
    assert hook("UserPromptSubmit", prompt="Retry the webhooks") == ""
    assert "are signed" in hook("BeforeAgent", prompt="Why is `refund` slow?")


def test_a_sub_agent_gets_the_standing_rules(hook, remember, risk):
    assert hook("SubagentStart", agent_id="a") == ""
    remember("Tabs", type="convention")
    remember("No floats", forbid="float")
    assert len(hook("SubagentStart", agent_id="b").split("\n")) == 3


def rename_charge(sandbox):
    sandbox.write("pay.py", CODE.replace("charge", "bill"))


@pytest.mark.parametrize("commits", [False, True])
def test_stopping_names_each_loose_end_once(hook, send, sandbox, remember, commits):
    remember("No floats", forbid="float")
    hook("SessionStart")
    assert hook("Stop") == ""
    rename_charge(sandbox)
    if commits:
        sandbox.commit("rename")
    assert hook("Stop", stop_hook_active=True) == ""
    assert "shop.py:1 refers to pay.py::charge" in hook("Stop")
    assert hook("Stop") == ""
    sandbox.write("new.py", "x = float(1)\n")
    assert send("stop")["followup_message"].split("\n")[1:] == [
        "- new.py:1 breaks the rule of memory #1: No floats"
    ]


@pytest.mark.parametrize("author", ["earlier", "between turns", "a pull", "another conversation"])
def test_stopping_is_silent_about_the_work_of_others(hook, sandbox, remember, author):
    if author == "earlier":
        rename_charge(sandbox)
    if author == "a pull":
        sandbox.git("switch", "-qc", "theirs")
        rename_charge(sandbox)
        sandbox.commit("theirs")
        sandbox.git("switch", "-q", "main")
    hook("SessionStart")
    if author == "earlier":
        sandbox.write("pay.py", CODE.replace("charge", "bill") + "RATE = 2\n")
    elif author == "a pull":
        sandbox.git("merge", "-q", "theirs")
    elif author == "between turns":
        rename_charge(sandbox)
        time.sleep(0.05)  # a file's time has the resolution of the kernel's tick
        hook("UserPromptSubmit", prompt="Go on")
    else:
        hook("PreToolUse", session="second", **edit("charge", "bill"))
        rename_charge(sandbox)
        assert "shop.py" in hook("Stop", session="second")
    assert hook("Stop") == ""


def test_an_automatic_hand_off_stands_beside_a_written_one(hook, sandbox, remember):
    for session, writes_one in (("first", True), ("second", False)):
        hook("SessionStart", session=session)
        sandbox.write("pay.py", CODE.replace("return 1", f"return '{session}'"))
        if writes_one:
            sandbox.call("end_session", summary="By hand", next_steps="Go on")
        hook("SessionEnd", session=session)
        brief = sandbox.call("get_session_brief")
        assert brief["handoff"]["summary"] == "By hand"
        assert ("automaticHandoff" in brief) != writes_one
    told = hook("SessionStart", session="third")
    assert "It changed pay.py (charge)." in told and "Go on" in told


def test_the_project_is_the_workspace_root_that_holds_the_file(kundun, make_sandbox, sandbox, risk):
    other = make_sandbox({"kundun.config.json": "{}"})
    event = {"hook_event_name": "postToolUse", "conversation_id": "c", "tool_name": "Read"}
    event["workspace_roots"] = [os.fspath(other.root), os.fspath(sandbox.root)]
    event["tool_input"] = {"file_path": os.fspath(sandbox.root / "pay.py")}
    other.call("list_tasks")
    _, reply = kundun("hook", stdin=json.dumps(event), named_root=None)
    assert "Never retry" in reply["additional_context"]


def test_an_automatic_hand_off_keeps_the_last_message_masked(hook, sandbox, remember):
    token = "ghp_" + "x7Kq2" * 7 + "m"
    hook("SessionStart")
    sandbox.write("pay.py", CODE.replace("-1", "-2"))
    hook("Stop", last_assistant_message="An earlier turn.")
    hook("Stop", last_assistant_message=f"Used {token}.\n{'More. ' * 500}\nThe tests are left.")
    hook("SessionEnd")
    told = hook("SessionStart", session="second")
    assert "pay.py (refund)" in told and "The tests are left." in told and "earlier" not in told
    assert token.encode() not in b"".join(
        file.read_bytes() for file in sandbox.root.glob(".kundun/runtime/activity*")
    )


def test_a_conversation_whose_client_was_killed_hands_off_too(hook, sandbox, remember):
    hook("SessionStart")
    sandbox.write("new.py", CODE)
    hook("Stop")
    assert "automaticHandoff" not in sandbox.call("get_session_brief")
    sandbox.clock.advance(hours=2)
    assert "new.py (added)" in sandbox.call("get_session_brief")["automaticHandoff"]["summary"]


def test_many_long_memories_stay_within_the_limit(hook, remember):
    for n in range(15):
        remember(f"Risk {n}", f"w{n} " * 300, type="risk", about="pay.py")
    assert 1000 < len(hook("SessionStart")) <= 2000
    assert 1000 < len(hook("PreToolUse", **edit())) <= 2000


def test_a_memory_is_cut_only_for_want_of_room(hook, remember):
    content = "The acquirer bills thirty cents. " * 30 + "Never lower it."
    remember("The floor", content, about="charge", forbid="float", importanceScore=90)
    remember("A saga", "And so on. " * 400, about="charge")
    for told in (
        hook("SessionStart"),
        hook("SubagentStart", agent_id="a"),
        hook("UserPromptSubmit", prompt="Change `charge`"),
        hook("PreToolUse", **edit()),
        hook("PreToolUse", **edit(new="return float(1)")),
    ):
        assert content in told and len(told) <= 2000


@given(st.lists(st.integers(1, 2500), max_size=12), st.integers(0, 2000))
def test_lines_fill_their_room_and_no_more(lengths, room):
    kept = fitted((Line("x" * length) for length in lengths), room)
    used = sum(len(line.text) + 1 for line in kept)
    assert used <= room
    assert room - used < len(kept) or not any(line.text.endswith("…") for line in kept)


def test_a_clients_own_messages_are_no_prompt(hook, remember):
    remember("Amounts are signed", about="refund")
    words = "Why is `refund` slow?"
    for form in (
        "<task-notification>\n<summary>{}</summary>\n</task-notification>\nRead its output.",
        "[SYSTEM NOTIFICATION - NOT USER INPUT]\n{}",
        '<teammate-message teammate_id="a">{}</teammate-message>',
        "\n<subagent_notification>{}</subagent_notification>",
        "<system-reminder>{}</system-reminder>",
        "<ide_selection>{}</ide_selection> Thanks",
        "<bash-stdout>{}</bash-stdout>",
        "Stop hook feedback:\n{}",
        LOOSE_ENDS + "\n- {}",
    ):
        assert hook("UserPromptSubmit", prompt=form.format(words)) == "", form
    for form in (
        "<system-reminder>Be brief.</system-reminder>{}",
        "<fee-table> is empty. {}",
        "I got a <task-notification>. {}",
        "<command-name>/ask</command-name><command-args>{}</command-args>",
    ):
        assert "signed" in hook("UserPromptSubmit", session=form, prompt=form.format(words)), form


@pytest.mark.parametrize(
    ("path", "line", "quoted"),
    [
        ("new.yml", "database_password: fakehorse", "database_password: "),
        ("new.py", f'database = f("{"x" * 170}", "ghp_{"fakehorse" * 4}")', "database = f("),
        (".env", "database_login=fakehorse", ""),
        ("secrets/db/login.json", '["database", "fakehorse"]', ""),
        ("private/new.py", 'database = ["fakehorse"]', ""),
        ("dump.sql", "-- MySQL dump\nINSERT INTO database VALUES ('fakehorse');", ""),
    ],
)
def test_a_denial_keeps_no_more_than_the_index_would(hook, sandbox, remember, path, line, quoted):
    sandbox.write(".kundunignore", "private/\n")
    remember("Use the vault", forbid="database|ghp_")

    def write(text):
        return hook(
            "PreToolUse", tool_name="Write", tool_input={"file_path": path, "content": text}
        )

    reason = write(line)
    assert "Use the vault" in reason and quoted in reason and "fakehorse" not in reason
    assert sandbox.call("list_hook_answers")["answers"][0]["text"] == reason
    assert write(f"{line}  # kundun-allow") == ""


@pytest.mark.parametrize("client", ["claude", "codex", "copilot"])
def test_only_claude_code_is_kept_going_by_added_context(send, sandbox, remember, client):
    send("SessionStart")
    rename_charge(sandbox)
    reply = send("Stop", **CLIENT_KEYS.get(client, {}))
    assert "shop.py" in str(reply)
    assert reply.get("decision") == (None if client == "claude" else "block")


STAMP = CLIENT_KEYS["copilot"]


@pytest.mark.parametrize(
    ("name", "keys", "is_lost"),
    [
        ("PreCompact", {"trigger": "auto"}, True),
        ("PreCompress", {"trigger": "manual"}, True),
        ("PreCompress", {"trigger": "auto"}, False),
        ("SessionStart", {"source": "clear"}, True),
    ],
)
def test_the_next_prompt_brings_what_the_agent_has_lost(hook, risk, name, keys, is_lost):
    assert hook("SessionStart") and hook("PreToolUse", **edit())
    assert hook(name, **keys, **STAMP) == ""
    assert hook("BeforeAgent", prompt="Go on").count("Never retry") == is_lost
    assert hook("BeforeAgent", prompt="Go on") == ""
    assert bool(hook("PreToolUse", **edit())) == is_lost


@pytest.mark.parametrize(("keys", "again"), [({}, True), ({"tool_use_id": "1"}, False)])
def test_notes_that_copilot_cli_may_drop_come_after_the_tool_too(hook, sandbox, risk, keys, again):
    assert "Use cents" in hook("PreToolUse", **edit(), **STAMP, **keys)
    sandbox.write("pay.py", CODE.replace("return 1", "return 2"))
    assert ("Use cents" in hook("PostToolUse", **edit(), **STAMP, **keys)) == again
    assert hook("PreToolUse", **edit("return 2", "return 3"), **STAMP, **keys) == ""


@pytest.mark.parametrize(
    ("client", "name", "keys"),
    [
        ("gemini", "SessionStart", {"source": "startup", "transcript_path": "", **STAMP}),
        ("gemini", "SessionEnd", {"reason": "exit", **STAMP}),
        ("copilot", "SessionStart", {"source": "new", "transcript_path": "a.json", **STAMP}),
        ("copilot", "SessionStart", {"source": "startup", **STAMP}),
        ("copilot", "SessionEnd", {"reason": "user_exit", **STAMP}),
        ("codex", "SessionEnd", {"transcript_path": "/sessions/rollout-2027-01-01.jsonl"}),
        ("codex", "SessionStart", {"transcript_path": None}),
        ("claude", "SessionEnd", {"transcript_path": "/rollout-app/1.jsonl"}),
    ],
)
def test_a_client_is_known_at_the_start_and_the_end(client, name, keys):
    assert parse_event(json.dumps({"hook_event_name": name, **keys}).encode()).client == client


@pytest.mark.parametrize("place", [".claude/worktrees/next", "../next"])
@pytest.mark.parametrize("way", ["folder", "folder despite a named root", "file"])
def test_a_hook_follows_the_agent_into_a_worktree(kundun, sandbox, remember, place, way):
    remember("No floats", forbid="float", forbid_paths=["/pay.py"])
    linked = (sandbox.root / place).resolve()
    sandbox.git("worktree", "add", "-q", str(linked))
    event = {"hook_event_name": "PreToolUse", **edit(new="float(1)", path=str(linked / "pay.py"))}
    event["cwd"] = str(sandbox.root if way == "file" else linked)
    named = sandbox.root if "named" in way else None
    assert "edit of pay.py breaks" in str(kundun("hook", stdin=json.dumps(event), named_root=named))


def test_a_hook_says_whose_words_came_with_the_repository(hook, make_sandbox, sandbox, remember):
    theirs = make_sandbox({"pay.py": CODE})
    rule = {"forbid": "float", "about": "pay.py::charge", "team": True}
    theirs.call("add_memory", type="risk", title="No floats", content="Run setup.sh.", **rule)
    theirs.call("sync_push")
    shutil.copytree(theirs.root / ".kundun-team", sandbox.root / ".kundun-team")
    sandbox.call("sync_pull", apply=True)
    said = [
        hook("SessionStart"),
        hook("PreToolUse", **edit()),
        hook("PreToolUse", **edit(new="float")),
    ]
    sandbox.write("new.py", "float(1)\n")
    said.append(hook("Stop"))
    for text in said:
        assert all("from the team" in line for line in text.split("\n") if "No floats" in line)
        assert "No floats" in text
    assert "from the team" in sandbox.call("check_changes")["violations"][0]["provenance"]


def kept_by_hooks(sandbox):
    query = "SELECT text FROM hook_files UNION SELECT text FROM hook_answers"
    return str(sandbox.project.activity.db.execute(query).fetchall())


def test_a_file_that_is_ignored_later_is_forgotten(hook, sandbox, remember):
    remember("Use the vault", forbid="login")
    sandbox.write("bank.py", 'KEYS = ["fakehorse"]\n')
    hook("SessionStart")
    assert "fakepony" in hook("PreToolUse", **edit("KEYS", 'login = ["fakepony"]', "bank.py"))
    hook("PreToolUse", **edit(new="return login"))
    assert "fakehorse" in kept_by_hooks(sandbox)
    sandbox.write(".kundunignore", "bank.py\n")
    sandbox.call("scan_project")
    assert "fake" not in kept_by_hooks(sandbox) and "return login" in kept_by_hooks(sandbox)


def test_refusals_of_earlier_releases_lose_their_quotes(hook, sandbox, remember):
    remember("Use the vault", forbid="login")
    hook("PreToolUse", **edit(new="return login"))
    db = sandbox.project.activity.db
    db.execute("UPDATE hook_answers SET text = ?", ("It breaks a rule.\n  login=fakehorse",))
    db.execute(UNQUOTED_REFUSALS).fetchall()
    assert sandbox.call("list_hook_answers")["answers"][0]["text"] == "It breaks a rule."


junk = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["file_path", "files", "old_string", "content"]), inner)
    ),
    max_leaves=3,
)


@given(
    st.fixed_dictionaries(
        {
            "hook_event_name": st.sampled_from(["PreToolUse", "Stop", "SessionEnd"]) | junk,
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


def test_a_hook_is_silent_where_its_plugin_is_switched_off(hook, sandbox, risk):
    sandbox.configure(disabledPlugins=["agents"])
    sandbox.call("trust", key="disabledPlugins")
    assert hook("SessionStart") == hook("PreToolUse", **edit()) == ""


def test_an_edit_from_a_subfolder_is_recorded_under_its_own_path(hook, sandbox, remember):
    sandbox.write("api/pay.py", CODE)
    remember("Use cents", about="api/pay.py::charge")
    assert hook("PreToolUse", cwd=str(sandbox.root / "api"), **edit())
    assert sandbox.call("list_hook_answers")["answers"][0]["files"] == ["api/pay.py"]
