"""What programs may rely on, one name a line. Run this file to add today's names to the record."""

import inspect
import os
import re
import tempfile
from pathlib import Path
from typing import get_args

from kundun import api, hookspecs
from kundun.testing import Sandbox

RECORD = Path(__file__).with_name("surface.txt")
DOCS = Path(__file__).parents[2] / "docs"
CODE = "def fee(cents):\n    return eval(cents)\n\n\ndef total(n):\n    return fee(n)\n"
MEMORY = {"type": "risk", "title": "Fee", "content": "It rounds down.", "about": "fee"}
CALLS = [
    ("scan_project", {"details": True}),
    ("end_session", {"summary": "Began.", "nextSteps": "Go on."}),
    ("add_memory", MEMORY),
    ("update_memory", {"id": 1, "importanceScore": 90}),
    ("create_task", {"title": "Round up", "relatedFiles": "pay.py"}),
    ("update_task", {"taskId": 1, "priority": "high"}),
    *((name, {"query": "fee"}) for name in ("search_code", "search_memory", "find")),
    *((name, {"target": "fee"}) for name in ("read_symbol", "find_references", "analyze_impact")),
    ("find_symbol", {"name": "fee"}),
    ("get_file_context", {"path": "pay.py"}),
    ("context_for", {"task": "fee"}),
    *(
        (name, {})
        for name in ("list_important_memories", "list_tasks", "next_task", "run_diagnostics")
    ),
    *((name, {}) for name in ("get_session_brief", "project_summary", "check_changes", "cleanup")),
    *((name, {}) for name in ("get_sessions", "get_health", "get_metrics", "restart_daemon")),
]


def parameter_lines(owner, parameter, name):
    yield f"{owner} {name}"
    if not parameter.required:
        yield f"{owner} {name} is optional"
    for choice in parameter.choices:
        yield f"{owner} {name}={choice}"


def declared_names(host):
    for declared in host.declarations():
        is_served = isinstance(declared, api.Operation) and not declared.local
        owners = [f"command {declared.command}"] if declared.command else []
        owners += [f"route /api/{declared.name}"] if is_served else []
        yield from owners
        if is_served and declared.tools:
            sets = get_args(api.ToolSet)
            yield from (
                f"tool {declared.name} in {name}" for name in sets[sets.index(declared.tools) :]
            )
        for parameter in api.parameters_of(declared.parameters):
            if declared.command:
                flag = (
                    parameter.flag.upper()
                    if parameter.options.positional
                    else f"--{parameter.flag}"
                )
                yield from parameter_lines(owners[0], parameter, flag)
            if is_served and not parameter.options.local:
                yield from parameter_lines(owners[-1], parameter, parameter.key)
    collect = host.plugins.collect
    yield from (
        f"resource {resource.uri}" for resource in collect("kundun_resources", api.Resource)
    )
    yield from (f"prompt {prompt.name}" for prompt in collect("kundun_prompts", api.Prompt))
    yield from (f"config {key}" for key, _ in api.config_keys(collect("kundun_settings", type)))
    for module in (hookspecs, *collect("kundun_hookspecs", object)):
        yield from (f"hook {name}" for name in vars(module) if name.startswith("kundun_"))


def members_of(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("kundun")]
    return {member for base in own for member in vars(base) if member[0] != "_"}


def api_names():
    """Only the names that the guides show are promised."""
    guides = ("plugins.md", "writing-rules.md", "frameworks.md")
    text = "".join((DOCS / guide).read_text(encoding="utf-8") for guide in guides)
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", text))))
    for name in shown.intersection(api.__all__):
        yield f"api {name}"
        if inspect.isclass(value := getattr(api, name)):
            yield from (f"api {name}.{member}" for member in members_of(value) & shown)


def reply_keys(sandbox):
    for name, arguments in CALLS:
        for key, value in sandbox.tool(name, **arguments).items():
            if key != "notes":
                yield f"reply {name} {key}"
            if isinstance(value, list) and value and isinstance(value[0], dict):
                yield from (f"reply {name} {key}[].{inner}" for inner in value[0])


def surface(folder):
    sandbox = Sandbox(folder, {"pay.py": CODE}, git=True)
    names = {*declared_names(sandbox.host), *api_names(), *reply_keys(sandbox)}
    sandbox.close()
    return names


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KUNDUN_HOME"] = scratch
        names = recorded() | surface(Path(scratch, "project"))
    RECORD.write_text("\n".join(sorted(names)) + "\n", encoding="utf-8", newline="\n")
