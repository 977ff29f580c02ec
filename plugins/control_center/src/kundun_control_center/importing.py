"""The Memory page's import. It names no path, so a page can have no other file read."""

from typing import Any

import attrs

from kundun.api import Operation, Project, Reply, count_of, param


@attrs.frozen(kw_only=True)
class SourceParameters:
    source: str = param(help="A name that `kundun sources` lists.", max_length=100)


def import_source(project: Project, given: SourceParameters) -> Reply:
    caller = attrs.evolve(project.caller, transport="internal")  # `import` is a local operation
    reply = project.dispatch("import_knowledge", {"source": given.source}, caller).reply
    if skipped := reply["skipped"]:
        project.note(
            f"{count_of(len(skipped), 'item')} could not be read: "
            f"`kundun import --from {reply['source']}` says why."
        )
    if gone := reply["goneCode"]:
        at_least = "" if reply["isGoneCodeComplete"] else "At least "
        naming = count_of(len(gone), "note names", "notes name")
        project.note(f"{at_least}{naming} code that is gone.")
    return {kind: reply[kind]["created"] + reply[kind]["updated"] for kind in ("memories", "tasks")}


IMPORT_SOURCE: Operation[Any, Any] = Operation(
    name="import_source",
    summary="Import another tool's notes and issues from their usual place, and count the new.",
    parameters=SourceParameters,
    run=import_source,
    effect="write",
)
