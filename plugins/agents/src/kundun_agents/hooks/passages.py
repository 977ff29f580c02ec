"""The passages of documents that a hook brings, without those that the client loads itself."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial

from kundun.api import Project, Span
from kundun_agents.hooks.events import Client
from kundun_agents.hooks.lines import Line
from kundun_contracts.documents import Documents

PASSAGES = 4
# The documents that each client puts into the conversation by itself.
LOADED: dict[Client, str] = {
    "claude": r"(.*/)?(CLAUDE\.md|\.claude/rules/.*)",
    "codex": r"AGENTS(\.override)?\.md",
    "copilot": r"(AGENTS|CLAUDE)\.md|\.github/(copilot-)?instructions[./].*|\.claude/.*",
    "cursor": r"(.*/)?(AGENTS\.md|\.cursor/rules/.*)|CLAUDE\.md|\.cursorrules",
    "gemini": r"(.*/)?GEMINI\.md",
}
CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def passage_lines(project: Project, client: Client, spans: Sequence[Span]) -> Iterator[Line]:
    documents = project.service(Documents)
    passages = documents.about(spans, partial(_is_loaded, project, client)) if documents else []
    for passage in passages[:PASSAGES]:
        place = f"{passage.relative_path}:{passage.line}"
        yield Line(f"- [the project's {place}] {passage.text}", place)


def _is_loaded(project: Project, client: Client, path: str) -> bool:
    if client == "claude" and path.rpartition("/")[2] == "AGENTS.md":
        own = [file for file in map(project.index.file, CLAUDE_FILES) if file]
        is_linked = os.path.islink(project.root / "CLAUDE.md")
        imports = any(re.search(r"@[./]*AGENTS\.md", project.index.text(file)) for file in own)
        return path == "AGENTS.md" if is_linked or imports else not own
    return re.fullmatch(LOADED[client], path) is not None
