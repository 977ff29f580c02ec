"""A secret is planted at each entrance, and every byte that Kundun writes or says is searched."""

import json
from contextlib import suppress

import pytest

from kundun.api import KundunError, user_folder

TOKEN = "ghp_" + "LEAK0" * 8
WORD = "zqunshapedleakword"  # only `.kundunignore` can keep this one out
READS = (
    *("project_summary", "get_session_brief", "list_tasks", "list_important_memories"),
    *("list_handoffs", "get_recent_events", "get_logs", "list_hook_answers", "check_changes"),
    *("run_diagnostics", "get_health", "list_alerts"),
)


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("KUNDUN_HOME", str(tmp_path / "home"))


def hook(sandbox, name, **fields):
    event = {"hook_event_name": name, "session_id": "one", "cwd": str(sandbox.root), **fields}
    return sandbox.run("hook", stdin=json.dumps(event)).stdout


def write_through_hook(sandbox, path, content):
    edit = {"file_path": str(sandbox.root / path), "content": content}
    return hook(sandbox, "PreToolUse", tool_name="Write", tool_input=edit)


def leaks(sandbox, said, secret):
    said += [sandbox.call(name) for name in READS]
    sandbox.call("sync_push")
    sandbox.call("export_knowledge")
    sandbox.close()
    folders = (sandbox.root / ".kundun", sandbox.root / ".kundun-team", user_folder())
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    needle = secret.lower()
    return [reply for reply in said if needle in str(reply).lower()] + [
        file for file in files if needle.encode() in file.read_bytes().lower()
    ]


def test_a_token_is_masked_at_every_entrance(make_sandbox, tmp_path):
    sandbox = make_sandbox({"fees.py": "def fee():\n    return 1\n"}, git=True)
    sandbox.commit("Start")
    text, said = f"{'x' * 130} {TOKEN}", []

    def call(name, **arguments):
        try:
            said.append(sandbox.call(name, **arguments))
        except KundunError as error:
            said.append(error.reply())

    call("end_session", summary=text, nextSteps=text)
    texts = dict.fromkeys(("title", "content", "source", "rationale", "key"), text)
    call("add_memory", type="risk", tags=[TOKEN], about=["fee"], team=True, **texts)
    call("add_memory", type="convention", title="No keys", content=text, forbid="KEY")
    call("update_memory", id=1, content=f"Now {text}", rejected=[text])
    call("create_task", title=text, description=text, relatedFiles=[f"{TOKEN}.py"])
    call("update_task", taskId=1, note=text)
    note = tmp_path / "note.md"
    note.write_text(f"---\ntype: bug\ntitle: {text}\nauthor: {TOKEN}\n---\n{text}\n")
    call("import_knowledge", folder=str(note))
    sandbox.write("fees.py", f'def fee():\n    return eval("{TOKEN}" + x)  # {text}\n')
    sandbox.commit(f"{text}\n\n{text}")
    said.append(write_through_hook(sandbox, "keys.py", f'KEY = "{text}"\n'))
    said.append(hook(sandbox, "SessionStart", source="startup"))
    said.append(hook(sandbox, "UserPromptSubmit", prompt=text))
    sandbox.write("keys.py", f'KEY = "{text}"\n')
    said += [hook(sandbox, "Stop"), hook(sandbox, "SessionEnd")]
    for name in ("explain_history", "read_symbol", "find_references"):
        call(name, target="fee")
        call(name, target=TOKEN)
    call("search_code", query=TOKEN)
    call("context_for", task=text)
    with suppress(KundunError):
        sandbox.project.report("plugin", text, details=[text])

    assert leaks(sandbox, said, "LEAK0LEAK0") == []


def test_an_ignored_file_leaves_every_store(make_sandbox):
    source = f"def login(x):\n    return eval({WORD} + x)\n"
    sandbox = make_sandbox({"bank.py": source, "fees.py": "def fee(): ...\n"}, git=True)
    sandbox.commit("Start")
    sandbox.call("add_memory", type="risk", title="Slow", content="Wait.", about="login", team=True)
    sandbox.call("add_memory", type="convention", title="No exec", content="No.", forbid="exec")
    assert WORD in write_through_hook(sandbox, "bank.py", f"{source}exec({WORD})\n")
    assert leaks(sandbox, [], WORD)

    later = make_sandbox({".kundunignore": "bank.py\n"}, root=sandbox.root)
    later.call("scan_project")

    assert leaks(later, [later.call("show_memory", id=1)], WORD) == []
