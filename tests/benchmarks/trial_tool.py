"""The one command of a model in `trial.py`. With Kundun it sends hooks as Claude Code does."""

import json
import os
import subprocess
import sys
from pathlib import Path

ARMS = ("grep", "kundun")
KUNDUN = os.environ.get("KUNDUN") or str(Path(sys.executable).with_name("kundun"))
SERVER = ["mcp", "--tools", "agent", "--replies", "text"]  # as `kundun install` registers it
REPLY_CHARACTERS = 30_000


class Workplace:
    """A checkout, and the record of the tasks that are done in it."""

    def __init__(self, home):
        self.home = home
        self.root = home / "project"
        self.has_kundun = home.name == "kundun"
        self.environment = {**os.environ, "KUNDUN_HOME": str(home / "user")}

    def run(self, *command, stdin=""):
        options = {"cwd": self.root, "env": self.environment, "errors": "replace", "input": stdin}
        return subprocess.run(command, stdout=subprocess.PIPE, check=False, **options).stdout

    def kundun(self, *arguments, stdin=""):
        return self.run(self.record()["kundun"], *arguments, stdin=stdin)

    def create(self, clone, tasks):
        """No reference leads to a later commit, so the history ends before the task."""
        self.root.mkdir(parents=True)
        self.save({"kundun": KUNDUN, "tasks": tasks})
        self.run("git", "init", "-q")
        where = ("rev-parse", "--path-format=absolute", "--git-path", "objects")
        objects = self.run("git", "-C", Path(clone).resolve(), *where)
        (self.root / ".git/objects/info/alternates").write_text(objects)
        self.check_out(tasks[0])

    def check_out(self, task):
        self.run("git", "reset", "-q", "--hard", f"{task['commit']}^")
        self.run("git", "clean", "-qfd", "-e", ".kundun")

    def record(self):
        return json.loads((self.home / "record.json").read_text())

    def save(self, record):
        (self.home / "record.json").write_text(json.dumps(record, indent=1))

    def tasks(self):
        return self.record()["tasks"]

    def ask_server(self, ask):
        import anyio
        from mcp import Client, StdioServerParameters, stdio_client

        async def session():
            server = StdioServerParameters(
                command=self.record()["kundun"], args=SERVER, cwd=self.root, env=self.environment
            )
            async with Client(stdio_client(server)) as client:
                return await ask(client)

        return anyio.run(session)

    def tools(self):
        listed = self.ask_server(lambda client: client.list_tools()).tools
        keys = {"name", "description", "input_schema"}
        return [tool.model_dump(include=keys) for tool in listed]


class Turn:
    """The commands of one task. Each returns its reply."""

    def __init__(self, place, task):
        self.place = place
        self.task = task

    def hook(self, event, **fields):
        if not self.place.has_kundun:
            return {}
        session = {"session_id": self.task["session"], "cwd": str(self.place.root)}
        message = json.dumps({"hook_event_name": event, **session, **fields})
        return json.loads(self.place.kundun("hook", stdin=message) or "{}")

    def told(self, event, **fields):
        said = self.hook(event, **fields).get("hookSpecificOutput", {}).get("additionalContext")
        return f"\n[hook] {said}" if said else ""

    def next(self):
        self.place.check_out(self.task)
        if self.place.has_kundun:
            self.place.kundun("scan")  # a running server would have followed the checkout
        heading = "Make this change" if "files" in self.task else "Answer this question"
        start = self.told("SessionStart", source="startup")
        prompt = self.told("UserPromptSubmit", prompt=self.task["text"])
        return f"{heading}:\n{self.task['text']}{start}{prompt}"

    def rg(self, *arguments):
        command = ("rg", "--line-number", "--max-columns=500", *arguments)
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "errors": "replace"}
        done = subprocess.run(command, cwd=self.place.root, check=False, **options)
        return (done.stdout + done.stderr)[:REPLY_CHARACTERS] or "No match."

    def read(self, path, first="1", last="2000"):
        file = self.place.root / path
        lines = list(enumerate(file.read_text(errors="replace").split("\n"), 1))
        text = "\n".join(f"{n}\t{line}" for n, line in lines[int(first) - 1 : int(last)])
        notes = self.told("PostToolUse", tool_name="Read", tool_input={"file_path": str(file)})
        return text[:REPLY_CHARACTERS] + notes

    def edit(self):
        return "\n".join(self._edit(**edit) for edit in json.load(sys.stdin))

    def _edit(self, path, new, old=None):
        file = self.place.root / path
        text = file.read_text() if old else ""
        if old and text.count(old) != 1:
            return f"{path}: not edited, since the old text is there {text.count(old)} times."
        change = {"old_string": old, "new_string": new} if old else {"content": new}
        name = "Edit" if old else "Write"
        notes = self.told(
            "PreToolUse", tool_name=name, tool_input={"file_path": str(file), **change}
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.replace(old, new) if old else new)
        return f"{path}: edited.{notes}"

    def call(self, name, arguments="{}"):
        if not self.place.has_kundun:
            return "There are no MCP tools here."
        parsed = json.loads(arguments)
        result = self.place.ask_server(lambda client: client.call_tool(name, parsed))
        return "\n".join(part.text for part in result.content)

    def done(self, answer=""):
        if objection := self.told("Stop", stop_hook_active="objection" in self.task):
            self.task["objection"] = objection
            return objection
        self.task["answer"] = answer
        self.task["changed"] = self.place.run("git", "diff", "--name-only", "HEAD").splitlines()
        return "Done."


def main(home, command, *arguments):
    place = Workplace(Path(home))
    record = place.record()
    waiting = [(n, task) for n, task in enumerate(record["tasks"]) if "answer" not in task]
    if not waiting:
        return "There are no more tasks."
    number, task = waiting[0]
    if (command == "next") == ("calls" in task):
        return "End a task with `done`, and then begin one with `next`."
    task["session"] = f"task-{number}"
    try:
        reply = getattr(Turn(place, task), command)(*arguments)
    except (OSError, ValueError, TypeError) as error:
        reply = f"Error: {error}"
    task.setdefault("calls", []).append(
        {"command": command, "arguments": arguments, "reply": reply}
    )
    place.save(record)
    return reply


if __name__ == "__main__":
    print(main(*sys.argv[1:]))
