"""`kundun why`."""

import attrs

from kundun.api import Operation, lazy, limit_param, limits, param
from kundun_history.results import Explanation, PastCommit


@attrs.frozen(kw_only=True)
class WhyParameters:
    target: str = param(
        help="A definition or a file, as a TARGET.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    limit: int = limit_param(15)


def _commit(commit: PastCommit) -> str:
    change = f"moved from {commit.was}" if commit.was else commit.change
    marks = [] if change == "changed" else [change]
    if commit.reverted:
        marks.append("REVERTED")
    line = f"{commit.date} {commit.sha} {commit.subject}"
    if marks:
        line += f" ({', '.join(marks)})"
    return f"{line}\n    {commit.body}" if commit.body else line


def render(result: Explanation) -> str:
    lines = [result.target, *map(_commit, result.commits)]
    if result.changes_with:
        files = (f"{file.relative_path} ({file.commits})" for file in result.changes_with)
        lines.append(f"Changes with: {', '.join(files)}")
    for memory in result.related_memories:
        marks = ", ".join(filter(None, ("stale" if memory.stale else None, memory.provenance)))
        label = f"Memory #{memory.id} ({marks})" if marks else f"Memory #{memory.id}"
        lines.append(f"{label}: {memory.title}. {memory.content}")
    return "\n".join(lines)


WHY: Operation[WhyParameters, Explanation] = Operation(
    name="explain_history",
    summary="Why code is as it is: commits, reverts and co-changes.",
    details="It follows renames and moves, and skips commits that changed only comments or layout.",
    parameters=WhyParameters,
    run=lazy("kundun_history.why:explain_history"),
    render=render,
    command="why",
    forwardable=True,
    tools="standard",
)
