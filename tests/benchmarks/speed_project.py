"""The project that `speed.py` times: a copy of a code base, as it is after some weeks of use."""

import random
import shutil
import subprocess
from itertools import count
from statistics import mode

from kundun.api import FUNCTION_KINDS, KundunError
from kundun.testing import Sandbox

TARGET_CANDIDATES = 30
TASKS_PER_MEMORY = 0.2
FEWEST_MEMORIES = 5
REPORT_CHARACTERS = 5_000
QUESTION = "Users who lack the permission can still export a record, and the list is out of order"
MEMORY_TYPES = ("decision", "risk", "convention", "bug")
OWN_FOLDERS = shutil.ignore_patterns(".git", ".kundun")


class CallFailed(Exception):
    """A call gave an error or half an answer, so its time says nothing."""


class Bench(Sandbox):
    """`values` fill the `{names}` in a case's arguments."""

    def __init__(self, root, files=None, **options):
        super().__init__(root, files, **options)
        self.values = {"question": QUESTION, "root": str(self.root)}
        self.serial = count(1)
        self.memory_count = 0
        self.server_bytes = 0  # the most that a server was seen to hold

    @classmethod
    def copy_of(cls, folder, root, files):
        """Clone a repository or copy a folder, and repeat it in subfolders up to `files`."""
        if subprocess.run(["git", "clone", "-q", folder, root], capture_output=True).returncode:
            shutil.copytree(folder, root, symlinks=True, ignore=OWN_FOLDERS)
            subprocess.run(["git", "init", "-q", root], check=True)
        bench = cls(root)
        bench.git("config", "gc.auto", "0")
        bench.git("add", "-A")
        for number in range(1, round(files / bench.file_count)):
            bench.git("checkout-index", "--all", f"--prefix=copy{number}/")
        bench.git("add", "-A")
        bench.git("commit", "-q", "--allow-empty", "-m", "Copy")
        return bench

    @property
    def file_count(self):
        return self.git("ls-files", "-z").stdout.count("\0")

    def call(self, name, /, **arguments):
        try:
            return super().call(name, **arguments)
        except KundunError as error:
            raise CallFailed(f"{name}: {error}") from None

    def furnish(self, memories_per_thousand_files):
        """Choose what to ask about, write memories and tasks, and break something."""
        self.project.update_config({"desktop.localApiPort": 0})
        self.write(".serena/memories/style.md", "# Style\n\nErrors name their cause.\n")
        self.commit("Configure")
        with self.project.scope():  # or each of thousands of calls would look at every file
            self._furnish(memories_per_thousand_files)

    def _furnish(self, memories_per_thousand_files):
        functions = self._functions()
        # Every size asks about the same definition, which lies in the original.
        originals = [function for function in functions if not function[0].startswith("copy")]
        random.Random(0).shuffle(originals)
        asked, broken, *_ = sorted(originals[:TARGET_CANDIDATES], key=self._uses, reverse=True)
        path, symbol = asked
        text = (self.root / path).read_text("utf-8", "replace")
        self.values |= {
            "target": _target(asked),
            "path": path,
            "name": symbol.name,
            "line": text.split("\n")[symbol.start_line - 1],
            "report": f"{QUESTION}\n\n{text}"[:REPORT_CHARACTERS],
        }
        wanted = self.file_count * memories_per_thousand_files // 1000
        self.memory_count = max(FEWEST_MEMORIES, wanted)
        others = random.Random(0).choices(functions, k=self.memory_count - 2)
        self._write_knowledge([asked, broken, *others])
        self._rename_definition(*broken)

    def _functions(self):
        """Return the main language's functions with their paths, without a file's namesakes."""
        found = {}
        index = self.project.index
        sources = [file for file in index.files() if file.role == "source"]
        language = mode(file.language for file in sources if index.symbols(file))
        for file in sources:
            for symbol in index.symbols(file) if file.language == language else ():
                if symbol.kind in FUNCTION_KINDS and symbol.name.isidentifier():
                    found.setdefault((file.path, symbol.name), []).append(symbol)
        return [(path, same[0]) for (path, _), same in sorted(found.items()) if len(same) == 1]

    def _uses(self, function):
        if function[1].name.startswith("__"):  # the language calls it, so it cannot be renamed
            return -1
        return self.call("find_references", target=_target(function), limit=1).get("total", 0)

    def _write_knowledge(self, functions):
        ids = [
            self.remember(
                type=MEMORY_TYPES[number % len(MEMORY_TYPES)],
                title=f"{symbol.qualified_name} keeps its order, case {number}",
                content=f"Callers of {symbol.name} in {path} rely on the order of its results.",
                about=_target((path, symbol)),
            )
            for number, (path, symbol) in enumerate(functions)
        ]
        self.remember(type="convention", forbid=r"\bnever_call_this\(")
        tasks = [
            self.call("create_task", title=f"Simplify {symbol.name}", relatedFiles=[path])["id"]
            for path, symbol in functions[: int(len(functions) * TASKS_PER_MEMORY)]
        ]
        self.call("end_session", summary="Looked into the order of exports.")
        self.values |= {"memory": ids[0], "task": tasks[0]}

    def remember(self, **fields):
        number = next(self.serial)
        fields = {"type": "decision", "title": f"Note {number}", "content": f"{number}.", **fields}
        return self.call("add_memory", **fields)["id"]

    def _rename_definition(self, path, symbol):
        """Leave its callers as they are, which gives `check` all of them to look at."""
        lines = (self.root / path).read_bytes().split(b"\n")
        name, line = symbol.name.encode(), symbol.start_line - 1
        lines[line] = lines[line].replace(name, name + b"Again", 1)
        self.write(path, b"\n".join(lines))

    def append_comment(self, path, word):
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(f"\n{'#' if path.endswith(('.py', '.rb', '.sh')) else '//'} {word}\n")


def _target(function):
    path, symbol = function
    return f"{path}::{symbol.qualified_name}"
