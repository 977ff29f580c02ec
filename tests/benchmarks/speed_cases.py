"""What `speed.py` times. A test fails if an operation, a hook event or a page is missing here."""

import json
from collections.abc import Callable, Mapping
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from speed_clients import McpServer, run_command

# Whatever is not timed, with the reason.
UNTIMED = {
    "embed": "It needs a model, whose time it would measure.",
    "autostart": "It changes what the user's session starts.",
}


def no_setup(bench):
    return nullcontext()


class Case(NamedTuple):
    """An operation by its name, a command by its words, or a page by its path.

    arguments: a `{name}` in them stands for one of the bench's `values`.
    setup:     an untimed block around each run, which may yield more values.
    event:     for standard input.
    is_served: false keeps an operation from the servers.
    """

    name: str
    arguments: Mapping[str, object] = {}
    variant: str = ""
    setup: Callable = no_setup
    event: Mapping[str, object] | None = None
    is_served: bool = True

    @property
    def title(self):
        return f"{self.name} {self.variant}".strip()

    @contextmanager
    def prepared(self, bench):
        """Yield the arguments and the standard input of one run."""
        with self.setup(bench) as own_values:
            values = {**bench.values, "serial": next(bench.serial), **(own_values or {})}
            event = json.dumps(_filled(self.event, values)) if self.event else ""
            yield _filled(self.arguments, values), event


def _filled(template, values):
    if isinstance(template, Mapping):
        return {key: _filled(item, values) for key, item in template.items()}
    return template.format_map(values) if isinstance(template, str) else template


@contextmanager
def new_memory(bench):
    yield {"memory": bench.remember(about=bench.values["target"])}


@contextmanager
def archived_memory(bench):
    memory = bench.remember()
    bench.call("archive_memory", id=memory)
    yield {"memory": memory}


@contextmanager
def new_task(bench):
    yield {"task": bench.call("create_task", title=f"Task {next(bench.serial)}")["id"]}


@contextmanager
def edited_file(bench):
    file = bench.root / bench.values["path"]
    original, word = file.read_bytes(), f"marker{next(bench.serial)}"
    bench.append_comment(bench.values["path"], word)
    yield {"word": word}
    file.write_bytes(original)
    bench.call("recent_changes")


@contextmanager
def staged_change(bench):
    bench.git("add", "-u")
    yield
    bench.git("reset", "-q")


@contextmanager
def resumed_afterwards(bench):
    yield
    bench.call("resume_indexing")


@contextmanager
def exported(bench):
    bench.call("export_knowledge")
    yield


@contextmanager
def team_repository(bench):
    """There is one new memory to push. Other cases run with no team, as by default."""
    repository = bench.root.with_name("team.git")
    bench.git("init", "-q", "--bare", "-b", "main", str(repository))
    bench.call("sync_init", repository=str(repository))
    bench.remember(team=True)
    yield {"repository": str(repository)}
    bench.project.update_config({"sync": None})


@contextmanager
def past_session(bench):
    """Any call over MCP leaves a session on record."""
    if not bench.call("get_sessions")["sessions"]:
        with McpServer(bench) as server:
            server.call("get_health", {})
    yield {"session": bench.call("get_sessions")["sessions"][0]["sessionId"]}


def around(before=(), after=()):
    """Return a setup that runs a command before a case, or after it."""

    @contextmanager
    def setup(bench):
        if before:
            run_command(bench, before)
        yield
        if after:
            run_command(bench, after)

    return setup


@contextmanager
def conversation(bench):
    """A new one each time, since a hook tells a conversation nothing twice."""
    session = f"conversation-{next(bench.serial)}"
    start = {"hook_event_name": "SessionStart", "session_id": session, "cwd": str(bench.root)}
    run_command(bench, ["hook"], json.dumps(start))
    yield {"session": session}


@contextmanager
def conversation_with_an_edit(bench):
    with conversation(bench) as values, edited_file(bench):
        yield values


def hook(kind, name, setup=conversation, **details):
    event = {"hook_event_name": name, "session_id": "{session}", "cwd": "{root}", **details}
    return Case("hook", variant=kind, setup=setup, event=event)


TARGET, MEMORY, TASK = {"target": "{target}"}, {"id": "{memory}"}, {"taskId": "{task}"}
FILE = {"file_path": "{root}/{path}"}
EDIT = {**FILE, "old_string": "{line}", "new_string": "{line} "}
CLIENT = {"client": "claude"}

CODE = [
    Case("search_code", {"query": "{question}"}),
    Case("search_code", {"query": r"{name}\w*\(", "regex": True}, "regex"),
    Case("search_code", {"query": "{name}", "exact": True}, "exact"),
    Case("search_code", {"query": "{word}"}, "after an edit", edited_file),
    Case("context_for", {"task": "{question}"}),
    Case("context_for", {"task": "{report}"}, "of a report"),
    Case("find", {"query": "{question}"}),
    Case("find_symbol", {"name": "{name}"}),
    Case("read_symbol", TARGET),
    Case("get_file_context", {"path": "{path}"}),
    Case("find_references", TARGET),
    Case("analyze_impact", TARGET),
    Case("analyze_impact", variant="of the change"),
    Case("rename_symbol", {**TARGET, "newName": "{name}Renamed"}),
    Case("list_routes"),
    Case("find_unused"),
    Case("get_repository_map"),
    Case("explain_history", TARGET),
    Case("check_changes"),
    Case("check_changes", variant="after an edit", setup=edited_file),
    Case("check_documents"),
    Case("run_diagnostics"),
    Case("list_findings"),
    Case("project_summary"),
    Case("show_facts", {"path": "{path}"}),
    Case("query", {"sql": "SELECT count(*) FROM memories"}),
]
HOOKS = [
    hook("start", "SessionStart", no_setup, session_id="conversation-{serial}"),
    hook("subagent", "SubagentStart", agent_id="helper"),
    hook("prompt", "UserPromptSubmit", prompt="Why does {name} keep its order?"),
    hook("read", "PostToolUse", tool_name="Read", tool_input=FILE),
    hook("before_edit", "PreToolUse", tool_name="Edit", tool_input=EDIT),
    hook("after_tool", "PostToolUse", conversation_with_an_edit, tool_name="Edit", tool_input=EDIT),
    hook("compact", "PreCompact"),
    hook("stop", "Stop", conversation_with_an_edit, last_assistant_message="Done."),
    hook("end", "SessionEnd", conversation_with_an_edit),
    Case("git-hook pre-commit", setup=staged_change),
    Case("git-hook post-commit"),
    Case("list_hook_answers"),
    Case("list_alerts"),
]
KNOWLEDGE = [
    Case("get_session_brief"),
    Case("end_session", {"summary": "Hand-off {serial}"}),
    Case("list_handoffs"),
    Case(
        "add_memory",
        {"type": "risk", "title": "Risk {serial}", "content": "{question}", "about": "{target}"},
    ),
    Case("search_memory", {"query": "the order of results"}),
    Case("list_important_memories"),
    Case("show_memory", MEMORY),
    Case("review_memories"),
    Case("memory_stats"),
    Case("update_memory", {**MEMORY, "content": "Version {serial}."}, setup=new_memory),
    Case("remove_anchor", MEMORY | TARGET, setup=new_memory),
    Case("archive_memory", MEMORY, setup=new_memory),
    Case("restore_memory", MEMORY, setup=archived_memory),
    Case("delete_memory", MEMORY, setup=new_memory),
    Case("promote_memory", MEMORY, setup=new_memory),
    Case("demote_memory", MEMORY, setup=new_memory),
    Case("edit_memory", MEMORY),
    Case("export_knowledge"),
    Case("import_knowledge", setup=exported),
    Case("list_import_sources"),
    Case("import_source", {"source": "serena"}),
    Case("create_task", {"title": "Task {serial}", "relatedFiles": "{path}"}),
    Case("update_task", {**TASK, "note": "Step {serial}."}),
    Case("complete_task", TASK, setup=new_task),
    Case("archive_task", TASK, setup=new_task),
    Case("next_task"),
    Case("list_tasks"),
    Case("show_task", TASK),
    Case("task_blockers"),
    Case("sync_init", {"repository": "{repository}"}, setup=team_repository),
    Case("sync_push", setup=team_repository),
    Case("sync_pull", setup=team_repository),
    Case("sync_status", setup=team_repository),
    Case("sync_resolve", {"keep": "local"}, setup=team_repository),
]
UPKEEP = [
    Case("scan_project"),
    Case("index_status"),
    Case("skipped_files"),
    Case("explain_indexing", {"path": "{path}"}),
    Case("recent_changes"),
    Case("pause_indexing", setup=resumed_afterwards),
    Case("resume_indexing"),
    Case("cleanup"),
    Case("doctor"),
    Case("trust"),
    Case("get_status"),
    Case("get_health"),
    Case("get_metrics"),
    Case("get_sessions"),
    Case("get_session", {"sessionId": "{session}"}, setup=past_session),
    Case("get_recent_events"),
    Case("get_logs"),
    Case("list_projects"),
    Case("get_settings"),
    Case("update_settings", {"changes": {"projectName": "Bench {serial}"}}),
    Case(
        "restart_daemon",
        setup=around(("daemon", "--background"), ("daemon", "--stop")),
        is_served=False,
    ),
    Case("init"),
    Case("plugins"),
    Case("logs"),
    Case("projects"),
    Case("instructions"),
    Case("install", CLIENT, setup=around(after=("uninstall", "claude"))),
    Case("uninstall", CLIENT, setup=around(before=("install", "claude"))),
    Case("install git", setup=around(after=("uninstall", "git"))),
    Case("uninstall git", setup=around(before=("install", "git"))),
    Case("mcp"),
    Case("daemon", {"background": True}, setup=around(after=("daemon", "--stop"))),
    Case("desktop", {"printLink": True}, setup=around(after=("daemon", "--stop"))),
    Case("watch", {"background": True}, setup=around(after=("watch", "--stop"))),
]
PAGES = [
    Case("/ui/dashboard"),
    Case("/ui/changes"),
    Case("/ui/code", {"q": "{question}"}),
    Case("/ui/code/show", TARGET),
    Case("/ui/code/show", {**TARGET, "view": "impact"}, "impact"),
    Case("/ui/code/show", {**TARGET, "view": "history"}, "history"),
    Case("/ui/code/routes"),
    Case("/ui/code/unused"),
    Case("/ui/diagnostics"),
    Case("/ui/memory"),
    Case("/ui/memory/show", MEMORY),
    Case("/ui/memory/review"),
    Case("/ui/memory/drift"),
    Case("/ui/tasks"),
    Case("/ui/tasks/show", {"id": "{task}"}),
    Case("/ui/sessions"),
    Case("/ui/sessions/show", {"id": "{session}"}, setup=past_session),
    Case("/ui/indexing"),
    Case("/ui/health"),
    Case("/ui/logs"),
    Case("/ui/settings"),
]
CASES = [*CODE, *HOOKS, *KNOWLEDGE, *UPKEEP, *PAGES]
