"""What an MCP client can read or send by name."""

from kundun.api import Prompt, Resource

RESOURCES = (
    Resource(
        uri="kundun://project/summary",
        name="summary",
        description="The project at a glance.",
        operation="project_summary",
        updated_by=(
            "index.completed",
            "memory.created",
            "memory.updated",
            "task.created",
            "task.updated",
            "cleanup.completed",
        ),
    ),
    Resource(
        uri="kundun://project/handoffs",
        name="handoffs",
        description="The latest hand-offs in full.",
        operation="list_handoffs",
        updated_by=("handoff.created",),
    ),
)

RESUME = Prompt(
    name="resume",
    description="Pick up the work where the last conversation left it.",
    text="""\
Pick up the work on this project.

1. Call `get_session_brief`. Read the hand-off and any parallel ones, then what has changed \
since. One from another worktree is about the files there.
2. Treat `staleMemories` as doubtful: their code changed after they were written. Read that \
code before you rely on one.
3. If the gap is `stale`, the branch is another, or commits touch what the hand-off describes, \
check its next steps against the code.
4. Take the task in progress, else the next one, and call `context_for` with it.
5. Tell me in a few lines where things stand and what you will do first. Ask before you go \
against the hand-off.

Before you stop, call `end_session` with a summary and the next steps.""",
)
