"""Answer a question about the project as a whole: its design, folders, ways in and tests."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kundun.api import File, Index, MemorySummary, Project, Summary, count_of, to_reply
from kundun_briefing import related
from kundun_briefing.budget import Budget, cost
from kundun_briefing.excerpts import Excerpt
from kundun_briefing.results import Context
from kundun_contracts.code import CallGraph
from kundun_contracts.memories import Memories

WHOLE = r"project|code ?base|repo|repository|app|application|system|code|source tree"
ASPECTS = (
    r"overview|architecture|structure|layout|organi[sz]ation|tour|big picture|introduction"
    r"|entry ?points?|main (?:folders|directories|components|modules|parts|packages)"
)
ARRANGED = r"structured|organi[sz]ed|laid out|architected|put together"
RUNNING_TESTS = r"(?:run|execute) (?:all )?(?:the |its )?(?:unit )?test(?:s| suite)|tests are run"
CHANGE = re.compile(
    r"(?i)\s*(?:please )?(?:add|fix|change|update|remove|rename|refactor|implement|create|move)\b"
)
PLAIN_WORDS = """
    a about all an and are as can could describe do does explain general get give here high how i in
    is it its level list m me my new of on overall please quick s short should show tell the this to
    us we what whats where which whole you
"""
DESIGN_NAME = re.compile(
    r"(?i)(?:^|/)(?:[\d_-]*(?:(?:project|code|system)[_-]?)?"
    r"(?:(architecture)|design|structure|overview|internals|hacking)(?:[_-]overview)?"
    r"|(architecture)/(?:readme|index|overview))\.(?:mdx?|markdown|rst|adoc|txt)$"
)
GUIDE_NAME = re.compile(
    r"(?i)(?:(?:\.github|\.claude|(?:dev/)?docs?)/)?"
    r"(agents|claude|copilot-instructions|develop\w*|contributing|readme)(?:\.\w+)?"
)
DESIGN_HEADING = re.compile(
    r"(?i)(#{1,4}) .{0,30}\b(?:architecture|structure|layout|organi[sz]ation)\b.{0,30}"
)
ENTRY_NAME = re.compile(
    r"(?:^|/)(?:(?:__main__|manage|wsgi|asgi|main|app|server|cli)\.py|Program\.cs|config\.ru|artisan"
    r"|main\.(?:go|rs|swift|c|cc|cpp)|src/lib\.rs|(?:main|server|app|cli)\.[cm]?[jt]sx?)$"
    r"|^(?:[^/]+/)?index\.(?:php|[cm]?[jt]sx?)$|^(?:src/)?app/layout\.[jt]sx$"
)
FOLDERS, ENTRY_POINTS, ROUTE_FILES, NAMED_PARTS, DOCUMENTS = 14, 6, 5, 8, 4
MEMORIES_READ, RULES = 100, 5
OPENING_CHARACTERS = 700  # of a guide, whose rest is seldom about the design
BULK = re.compile(r"(?i)migrat(?:e|ions)/|\.(?:css|scss|sass|less|txt)$")
LINES_PER_FILE = 10  # what any file adds to its folder's rank, so that tests and docs are listed
DOMINANT = 0.4  # a folder with more of the source than this is shown by its subfolders
PART, MEMORIES = 0.3, 0.15  # the most of a budget that a list takes. The document gets the rest.


def is_asked_for(task: str, project_name: str) -> bool:
    """Return whether a task is about the whole project, and not about some part or change."""
    text = " ".join(task.lower().split())
    name = re.escape(project_name.lower())
    whole = rf"(?:(?:this|the|our) (?:whole |entire )?(?:{WHOLE}|{name})|{name})"
    ends = (
        r"(?=\W*$|[.,:;?!(]| -| —| and\b| for\b| so\b| before\b| as a whole| overall| in\b| at\b)"
    )
    questions = (
        rf"(?:{ASPECTS}) (?:of|in|to) {whole}{ends}",
        rf"{whole}(?:'s)? (?:overall |high.level )?(?:{ASPECTS}){ends}",
        rf"{whole} (?:is )?(?:{ARRANGED})",
        rf"(?:what|how) (?:does|is) {whole}(?: do| about| for| work)?{ends}",
        rf"(?:explain|describe|summari[sz]e|understand|new to|walk me through) {whole}{ends}",
    )
    if CHANGE.match(text):
        return False
    if any(re.search(question, text) for question in questions):
        return True
    rest, cues = re.subn(rf"\b(?:{ASPECTS}|{RUNNING_TESTS}|new here)\b", "", text)
    others = re.findall(r"\w+", re.sub(rf"\b(?:{WHOLE}|{name})\b", "", rest))
    return bool(cues) and set(others) <= set(PLAIN_WORDS.split())


class Folder(NamedTuple):
    """`holds` are its largest subfolders."""

    path: str
    files: int
    kind: str
    holds: Sequence[str] = ()


class Document(NamedTuple):
    file: File
    first_line: int
    last_line: int
    is_on_design: bool = True


def answer(project: Project, new_budget: Callable[[], Budget]) -> Context:
    index, graph = project.index, project.service(CallGraph)
    files = index.files()
    stated = graph.test_commands() if graph else []
    commands = [f"{command}  (from {source})" for command, source in stated]
    documents = _documents(index, files)
    parts: dict[str, Sequence[object]] = {
        "testCommands": commands or _usual_test_commands(project) or _test_example(graph, files),
        "folders": _folders(files),
        "entryPoints": list(dict.fromkeys(_entry_points(index, files)))[:ENTRY_POINTS],
        "routes": list(_routes(graph.routes())) if graph else [],
    }
    memories = _memories(project)
    budget = new_budget()
    budget.left -= cost(dict.fromkeys(parts, ()))
    parts = {key: budget.take(items, PART) for key, items in parts.items()}
    memories = budget.take(related.shortened(memories, budget.share(MEMORIES)), MEMORIES)
    paths = dict.fromkeys(document.file.path for document in documents)
    read_next = budget.take(list(paths)[:DOCUMENTS], PART)
    return Context(
        confidence="high" if parts["folders"] else "low",
        code=[shown for one in documents[:1] if (shown := _excerpt(index, one, budget.left))],
        memories=memories,
        read_next=read_next,
        extra={key: to_reply(items) for key, items in parts.items() if items},
    )


def _usual_test_commands(project: Project) -> list[str]:
    """Return what the project's manifests suggest. The notes on the rest of a summary are moot."""
    with project.scope() as call:
        notes = list(call.notes)
        commands = project.ask(Summary()).suggested_commands
        call.notes[:] = notes
    return [command for command in commands if re.search("test|spec|pest|phpunit", command)]


def _test_example(graph: CallGraph | None, files: Sequence[File]) -> list[str]:
    """Return the command for one test file, which shows how any is run."""
    named = [
        file for file in files if re.search(r"(?i)test_[^/]*$|(?:test|spec)s?\.\w+$", file.path)
    ]
    test = next((file for file in named if file.role == "test"), None)
    command = graph.usual_test_command(test) if graph and test else ""
    return [f"{command}  (for one file)"] if command else []


def _memories(project: Project) -> list[MemorySummary]:
    """Return the important memories about the architecture, and then the standing rules."""
    if (memories := project.service(Memories)) is None:
        return []
    important = memories.most_important(MEMORIES_READ, 0)
    design = (memory for memory in important if memory.type == "architecture")
    by_id = {memory.id: memory for memory in (*design, *memories.standing_rules(RULES))}
    return [replace(memory, importance=None, anchors=()) for memory in by_id.values()]


def _documents(index: Index, files: Sequence[File]) -> list[Document]:
    """Return what describes the project: a page on its design, such a section, then its guides."""
    docs = [file for file in files if file.role == "doc"]
    pages = [
        (not any(name.groups()), file.path.count("/"), file.path, file)
        for file in docs
        if (name := DESIGN_NAME.search(file.path)) and file.path.count("/") <= 3
    ]
    guides = [file for file in docs if GUIDE_NAME.fullmatch(file.path)]
    guides.sort(key=lambda file: not file.path.lower().startswith("readme"))
    sections = [section for file in guides if (section := _design_section(index, file))]
    sections.sort(key=lambda section: section.first_line - section.last_line)
    surest = [file for is_vague, *_, file in sorted(pages) if not is_vague]
    vague = [file for is_vague, depth, _, file in sorted(pages) if is_vague and depth <= 1]
    return [
        *(Document(file, 1, file.line_count) for file in surest),
        *sections,
        *(Document(file, 1, file.line_count, file in vague) for file in vague + guides),
    ]


def _design_section(index: Index, file: File) -> Document | None:
    first, level, is_code = 0, 0, False
    for number, line in enumerate(index.lines(file), 1):
        is_code ^= line.lstrip().startswith("```")
        if is_code:
            continue
        if first and re.match(rf"#{{1,{level}}} ", line):
            return Document(file, first, number - 1)
        if not first and (heading := DESIGN_HEADING.fullmatch(line)):
            first, level = number, len(heading[1])
    return Document(file, first, file.line_count) if first else None


def _excerpt(index: Index, document: Document, room: int) -> Excerpt | None:
    """Return a document's start, without the badges and markup before its first words."""
    file, first, last, is_on_design = document
    room = room if is_on_design else min(room, OPENING_CHARACTERS)
    lines = index.lines(file)
    numbers = range(first, min(last, len(lines)) + 1)
    if first == 1:
        first = next((n for n in numbers if re.match(r"[\w*>]|\[(?!!)", lines[n - 1])), first)
    room -= cost(Excerpt(file.path, last, last, "", partial=True))
    shown = []
    for line in lines[first - 1 : last]:
        if (room := room - cost(line) + len(", ")) < 0:
            break
        shown.append(line)
    end = first + len(shown) - 1
    return Excerpt(file.path, first, end, "\n".join(shown), partial=end < last) if shown else None


def _folders(files: Sequence[File]) -> list[Folder]:
    """Return the folders with the most code. One that has most of it gives way to its parts."""
    own = [file for file in files if file.role in ("source", "test", "doc", "example")]
    own = [file for file in own if "/." not in f"/{file.path}"]
    most = max(DOMINANT * _weight(own), 1)
    groups = _grouped(own, "")
    for _ in range(FOLDERS):
        largest = max(groups, key=lambda path: _weight(groups[path]), default="")
        inner = _grouped(groups.get(largest, ()), largest)
        is_split = sum(map(_weight, inner.values())) > 0.6 * _weight(groups.get(largest, ()))
        if not is_split or _weight(groups[largest]) <= most:
            break
        del groups[largest]
        groups |= inner
    ranked = sorted(
        groups, key=lambda path: -_weight(groups[path]) - len(groups[path]) * LINES_PER_FILE
    )
    return [_folder(path, groups[path]) for path in sorted(ranked[:FOLDERS])]


def _weight(files: Sequence[File]) -> int:
    """Return the lines of source, without those that say little of how a project works."""
    return sum(
        file.line_count for file in files if file.role == "source" and not BULK.search(file.path)
    )


def _grouped(files: Sequence[File], folder: str) -> dict[str, list[File]]:
    """Return files by their subfolder of a folder, which is empty or ends in a slash."""
    groups: dict[str, list[File]] = {}
    for file in files:
        name, slash, _ = file.path.removeprefix(folder).partition("/")
        if slash:
            groups.setdefault(f"{folder}{name}/", []).append(file)
    return groups


def _folder(path: str, files: list[File]) -> Folder:
    roles = Counter(file.role for file in files)
    role = "source" if roles["source"] * 5 >= len(files) else roles.most_common(1)[0][0]
    languages = Counter(file.language for file in files if file.language).most_common(2)
    common = [name for name, count in languages if count * 5 >= len(files)]
    kind = ", ".join(common) if role == "source" and common else role
    inner = _grouped(files, path)
    while len(inner) == 1 and len(next(iter(inner.values()))) == len(files):  # `main/java/com/`
        inner = _grouped(files, path := next(iter(inner)))
    largest = sorted(inner, key=lambda name: -len(inner[name]))[:NAMED_PARTS]
    holds = [name.removeprefix(path).rstrip("/") for name in largest if role == "source"]
    return Folder(path, len(files), kind, holds)


def _entry_points(index: Index, files: Sequence[File]) -> Iterator[str]:
    """Yield the `main` functions, and the files that tools start by custom, the outermost first."""
    found = {
        file.path: file.path
        for file in files
        if file.role == "source" and file.path.count("/") <= 3 and ENTRY_NAME.search(file.path)
    }
    for entry in index.symbol_entries("main"):
        if entry.role == "source" and entry.kind in ("function", "method"):
            found[entry.path] = f"{entry.path}:{entry.start_line}"
    tooling = re.compile(r"(?:^|/)(?:\.\w+|scripts?|tools?|testing|dev|contrib|hack|build|docker)/")
    for path in sorted(found, key=lambda path: (path.count("/"), path)):
        if not tooling.search(path):
            yield found[path]


def _routes(by_file: dict[str, list[str]]) -> Iterator[str]:
    """Yield the files with the most routes, each with the starts that its paths share most."""
    ranked = sorted(by_file, key=lambda path: -len(by_file[path]))
    for path in ranked[:ROUTE_FILES]:
        starts = Counter(re.findall(r"(?m)^(?:/api)?(?:/v\d+)?/[^/\n]*", "\n".join(by_file[path])))
        del starts["/…"]
        common = " ".join(start for start, _ in starts.most_common(NAMED_PARTS)) or "/…"
        yield f"{path}: {count_of(len(by_file[path]), 'route')}, under {common}"
    if rest := ranked[ROUTE_FILES:]:
        more = count_of(sum(len(by_file[path]) for path in rest), "more route")
        yield f"{more} in {count_of(len(rest), 'file')}"
