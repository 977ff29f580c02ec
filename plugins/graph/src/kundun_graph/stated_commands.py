"""The test commands that a project states itself: in its instructions, or as a memory."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kundun.api import File, Index, Project, limits
from kundun_contracts.code import TestCommand
from kundun_contracts.memories import Memories

INSTRUCTIONS = re.compile(
    r"(?P<folder>(?:[^/]+/)*?)(?:\.claude/|\.github/|(?:dev/)?docs/)?"
    r"(?:agents?|claude|gemini|copilot-instructions"
    r"|(?P<for_people>contributing|development|testing|^readme))\.md",
    re.IGNORECASE,
)
FENCE = re.compile(r"\s*(?:```|~~~)")
CODE_SPAN = re.compile(r"`([^`\n]+)`")
REFUSAL = re.compile(r"(?i)\b(?:not|never|don.t|avoid|instead of|rather than)\b[^.;:`]*$")
# One simple command, perhaps in a folder. More than that is not ours to pass on to a shell.
COMMAND = re.compile(r"(?:\$ )?(?:cd (?P<folder>[\w./-]+) && )?(?P<words>[^|;&`$#()]+?)(?:\s+#.*)?")
LAUNCHER = (
    r"(?:\w+=\S* )*(?:(?:uvx?|poetry|pipenv|pdm|hatch|pixi|python[\d.]*|php|bundle|npx|npm|pnpm"
    r"|yarn|bunx?|docker|docker-compose|podman|ddev|coverage|sh|bash|\S*sail) (?:\S+ ){0,8}?)?"
    r"(?:\S*/)?"
)
NOT_A_RUN = re.compile(
    r" (?:install|add|i|init|require)\b|[ :-]watch|[:-]ui\b|--(?:help|version|update)"
)
SPECIAL = re.compile(r"(?i)e2e|integration|cov|bench|browser|debug|snapshot")
PLACEHOLDER = re.compile(r"[<\[{]|path/to|::|^(?:-[kt]|--?(?:filter|run|grep|tests?))(?:=|$)")


class Runner(NamedTuple):
    """A way to run tests. With no `endings` it serves any language."""

    pattern: str
    endings: tuple[str, ...] = ()
    takes_files: bool = False


SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
TEST_TARGET = r"(?:\S+ ){0,3}?(?:\S+:)?tests?(?:[:_-]\S+)?"
RUNNERS = (
    Runner(r"pytest", (".py",), takes_files=True),
    Runner(r"manage\.py test|unittest|tox|nox", (".py",)),
    Runner(r"vitest(?: run)?|jest|mocha|(?:bun|deno) test|node --test", SCRIPTS, takes_files=True),
    Runner(rf"(?:npm|pnpm|yarn|bun|turbo|nx) {TEST_TARGET}", SCRIPTS),
    Runner(r"phpunit|pest|artisan test", (".php",), takes_files=True),
    Runner(rf"composer {TEST_TARGET}", (".php",)),
    Runner(r"rspec|rails test", (".rb",), takes_files=True),
    Runner(r"rake (?:test|spec)", (".rb",)),
    Runner(r"go test", (".go",), takes_files=True),
    Runner(r"cargo (?:test|nextest run)", (".rs",)),
    Runner(rf"(?:gradlew?|mvnw?) {TEST_TARGET}", (".java", ".kt")),
    Runner(r"dotnet test", (".cs",)),
    Runner(r"swift test", (".swift",)),
    Runner(r"ctest|meson test", (".c", ".cc", ".cpp", ".cxx")),
    Runner(rf"(?:make|just|task|mage|mise|bazel) {TEST_TARGET}|(?:run[_-]?)?tests?\.sh"),
)


class Stated(NamedTuple):
    """A command, split where its runner's own arguments begin. `folder` is where it is run."""

    start: str
    arguments: tuple[str, ...]
    runner: Runner
    folder: str
    source: str
    is_for_people: bool = False

    @property
    def is_example(self) -> bool:
        return any(map(PLACEHOLDER.search, self.arguments))

    @property
    def is_special(self) -> bool:
        return bool(SPECIAL.search(self.command().command))

    @property
    def is_remembered(self) -> bool:
        return self.source.startswith("memory #")

    def serves(self, file: File) -> bool:
        is_inside = file.path.startswith(f"{self.folder}/".lstrip("/"))
        return is_inside and file.path.endswith(self.runner.endings or "")

    def command(self, files: Sequence[File] = ()) -> TestCommand:
        """Return the command for some test files, if its runner takes any, or else as stated."""
        arguments = list(self.arguments)
        if self.runner.takes_files and (files or self.is_example):
            paths = [posixpath.relpath(file.path, self.folder or ".") for file in files]
            if self.runner.endings == (".go",):  # it takes packages
                paths = list(dict.fromkeys(posixpath.dirname(f"./{path}") for path in paths))
            arguments = [*_options(arguments), *map(shlex.quote, paths)]
        line = " ".join([self.start, *arguments])
        line = f"(cd {shlex.quote(self.folder)} && {line})" if self.folder else line
        return TestCommand(line, self.source)


def _options(arguments: Sequence[str]) -> Iterator[str]:
    """Yield a runner's options with their values, and nothing that chooses tests."""
    for before, word in zip(["", *arguments], arguments, strict=False):
        if PLACEHOLDER.search(word):
            return
        is_path = re.search(r"[/.]|^(?:tests?|spec)$", word)
        is_value = before.startswith("-") and "=" not in before
        if word.startswith("-") or (is_value and (not is_path or re.match("-c$|--conf", before))):
            yield word


def stated_commands(project: Project) -> list[Stated]:
    """Return the commands, the best first: memories before files, and plain before special."""
    index = project.index
    found = [*_remembered(project), *index.derived(__name__, lambda: list(_written(index)))]
    usable = [command for command in found if command.runner.takes_files or not command.is_example]
    return sorted(usable, key=lambda command: command.is_special)


def command_for(stated: Sequence[Stated], files: Sequence[File]) -> TestCommand | None:
    """Return the stated command for some test files of one language.

    What a guide tells people is no order, so it counts only if it can run just those files.
    """
    serving = [command for command in stated if all(map(command.serves, files))]
    serving = [
        command for command in serving if command.runner.takes_files or not command.is_for_people
    ]
    serving.sort(
        key=lambda command: (
            command.is_special,
            command.is_for_people,
            not command.is_remembered,
            -len(command.folder),
        )
    )
    return serving[0].command(files) if serving else None


def _remembered(project: Project) -> Iterator[Stated]:
    memories = project.service(Memories)
    if memories is None:
        return
    # Texts are cheap to read, and summaries are not.
    by_id = {
        memory_id: found
        for memory_id, text in memories.texts().items()
        if re.search("test|spec|jest|pest|tox|nox|mocha", text)
        if (found := list(_commands_in(text, "", bare_lines=True)))
    }
    for memory in memories.most_important(limits.RESULTS, 0) if by_id else ():
        if memory.type == "command" and not memory.stale and memory.outcome != "failed":
            source = ", ".join(filter(None, (f"memory #{memory.id}", memory.provenance)))
            yield from (command._replace(source=source) for command in by_id.get(memory.id, ()))


def _written(index: Index) -> Iterator[Stated]:
    named = ((path, INSTRUCTIONS.fullmatch(path)) for path in index.paths(role="doc").values())
    documents = [(bool(m["for_people"]), m["folder"], path) for path, m in named if m]
    for is_for_people, folder, path in sorted(documents):
        found = _commands_in(index.text(index.require_file(path)), folder.rstrip("/"))
        # A runner's bare name is as often a word of the prose. One for a language says more.
        ranked = sorted(
            found, key=lambda command: (command.start.isalpha(), not command.runner.endings)
        )
        yield from (
            command._replace(source=f"{path}:{command.source}", is_for_people=is_for_people)
            for command in ranked
        )


def _commands_in(text: str, folder: str, *, bare_lines: bool = False) -> Iterator[Stated]:
    """Yield the test commands in a text's code blocks and spans, with their lines as sources."""
    is_code, here = False, folder
    for number, line in enumerate(text.split("\n"), 1):
        if FENCE.match(line):
            is_code, here = not is_code, folder
        elif is_code and (moved := re.fullmatch(r"\s*(?:\$ )?cd ([\w./-]+)\s*", line)):
            here = posixpath.join(here, moved[1])
        spans = (
            m[1] for m in CODE_SPAN.finditer(line) if not REFUSAL.search(line[: m.start()][-80:])
        )
        pieces = [line] if is_code else list(spans)
        if bare_lines and "`" not in line:
            pieces = _clauses(line)
        commands = (_parsed(piece.strip(), here, str(number)) for piece in pieces)
        yield from filter(None, commands)


def _clauses(line: str) -> list[str]:
    """Return where a command may stand in a line without markup: `Run them with make test.`"""
    sentences = re.split(r"(?<=\w)\.(?: |$)|, | (?:from|in|before|after|to|because) ", line)
    return [
        sentence[start.end() :]
        for sentence in sentences
        for start in re.finditer(r"(?i)^|\b(?:run|with|use|using|via) |: ", sentence[:300])
        if not REFUSAL.search(sentence[: start.start()])
    ]


def _parsed(text: str, folder: str, source: str) -> Stated | None:
    command = COMMAND.fullmatch(text) if len(text) <= 300 else None
    if not command or NOT_A_RUN.search(words := " ".join(command["words"].split())):
        return None
    folder = posixpath.normpath(posixpath.join(folder, command["folder"] or ""))
    for runner in RUNNERS:
        if match := re.fullmatch(rf"({LAUNCHER}(?:{runner.pattern}))( .*)?", words):
            arguments = re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", match[2] or "")
            folder = "" if folder == "." else folder
            return Stated(match[1], tuple(arguments), runner, folder, source)
    return None
