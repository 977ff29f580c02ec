"""The tools whose knowledge Kundun reads by itself."""

from functools import partial

from kundun.api import lazy
from kundun_contracts.sources import KnowledgeSource
from kundun_memory.sources.places import claude_folders, in_project, memory_server_files

SOURCES = [
    KnowledgeSource(
        name="claude",
        title="Claude Code",
        places=claude_folders,
        files="*.md",
        read=lazy("kundun_memory.sources.markdown_notes:read_claude"),
        in_place=True,
        advice="Name its memory folder after `--from claude`: `/memory` in Claude Code shows it.",
    ),
    KnowledgeSource(
        name="serena",
        title="Serena",
        places=partial(in_project, ".serena/memories"),
        files="*.md",
        read=lazy("kundun_memory.sources.markdown_notes:read_serena"),
        in_place=True,
    ),
    KnowledgeSource(
        name="cline",
        title="Cline's memory bank",
        places=partial(in_project, "memory-bank"),
        files="*.md",
        read=lazy("kundun_memory.sources.markdown_notes:read_note"),
        in_place=True,
    ),
    KnowledgeSource(
        name="beads",
        title="beads",
        places=partial(in_project, ".beads/issues.jsonl"),
        files="issues.jsonl",
        read=lazy("kundun_memory.sources.beads:read"),
        advice="Run `bd export -o FILE`, and name that file after `--from beads`.",
    ),
    KnowledgeSource(
        name="memory-server",
        title="The MCP memory server",
        places=memory_server_files,
        files="memory.json*",
        read=lazy("kundun_memory.sources.memory_server:read"),
        advice="Name its file after `--from memory-server`. Without an absolute "
        "MEMORY_FILE_PATH, that is `memory.jsonl` in the server's own package.",
    ),
]
