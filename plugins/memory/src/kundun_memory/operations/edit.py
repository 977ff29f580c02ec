"""`kundun memory edit`."""

from functools import partial
from pathlib import Path
from typing import Any

from kundun.api import (
    InvalidArgument,
    KundunError,
    Operation,
    Project,
    decode,
    read_regular,
    structure_arguments,
    write_atomically,
)
from kundun_memory import store
from kundun_memory.anchors.tracking import states_in, states_of_memories
from kundun_memory.model import LINK_FIELDS, MEMORY_BYTES, Memory
from kundun_memory.operations.update import (
    OneMemory,
    Updated,
    UpdateParameters,
    render,
    update_memory,
)
from kundun_memory.owners import in_own_store

DRAFT_BYTES = 16 * MEMORY_BYTES
CLEARED = {"outcome": "none"}


@in_own_store
def edit_memory(project: Project, given: OneMemory) -> Updated:
    from kundun_memory import front_matter

    memory = store.require(project.knowledge.db, given.id)
    original = front_matter.join(_form(project, memory), memory.content)
    draft = project.data_path("drafts", f"memory-{memory.id}-{project.now():%Y%m%d%H%M%S}.md")
    write_atomically(draft, original)
    _open_editor(draft)
    try:
        changes = _changes(original, decode(read_regular(draft, DRAFT_BYTES)[0]))
        if store.require(project.knowledge.db, given.id).updated_at != memory.updated_at:
            raise KundunError(f"Memory {memory.id} was changed while the editor was open.")
        if changes:
            arguments = changes | {"id": memory.id}
            update_memory(project, structure_arguments(UpdateParameters, arguments, local=True))
    except KundunError as error:
        fix = f"{error.fix} Nothing was changed, and your text is in {draft}."
        raise KundunError(error.cause, fix.strip(), code="invalid_edit") from None
    draft.unlink()
    if not changes:
        project.note("Nothing was changed.")
    return Updated(memory.id)


def _open_editor(draft: Path) -> None:
    import click

    try:
        click.edit(filename=str(draft))
    except click.ClickException as error:
        fix = f"Set VISUAL or EDITOR to an editor that waits. The text is in {draft}."
        raise KundunError(f"{error.message}.", fix, code="editor_failed") from None


def _form(project: Project, memory: Memory) -> dict[str, Any]:
    """Return the editable fields, under the names that `memory update` takes."""
    states = states_in(memory, states_of_memories(project, [memory]))
    about = [
        anchor.about_at(state.target) for anchor, state in states.items() if not anchor.mention
    ]
    form = {
        "type": memory.type,
        "title": memory.title,
        "tags": list(memory.tags),
        "importance": memory.importance,
        "confidence": memory.confidence,
        "about": about,
        "outcome": memory.outcome or "none",
        "expires": memory.expires_at or "never",
        "team": memory.team,
        "rejected": list(memory.rejected),
        "forbid-paths": list(memory.forbid_paths),
    }
    form |= {name: getattr(memory, name) or "" for name in ("rationale", "source", "key", "forbid")}
    for name in LINK_FIELDS:
        linked = (store.with_uid(project.knowledge.db, uid) for uid in getattr(memory, name))
        form[name.replace("_", "-")] = [other.id for other in linked if other]
    return form


def _changes(original: str, edited: str) -> dict[str, Any]:
    """Return the fields that differ. An emptied or removed field is cleared."""
    from kundun_memory import front_matter

    old, new = (
        front | {"content": body} for front, body in map(front_matter.split, (original, edited))
    )
    if unknown := [key for key in new if key not in old]:
        raise InvalidArgument(
            f"There is no field `{unknown[0][:80]}`.", f"They are: {', '.join(old)}."
        )
    return {
        key: new.get(key) or CLEARED.get(key, [] if isinstance(value, list) else "")
        for key, value in old.items()
        if (new.get(key) or None) != (value or None)
    }


EDIT = Operation(
    name="edit_memory",
    summary="Edit a memory in $VISUAL or $EDITOR.",
    details="It is checked on save. A bad edit changes nothing, and your text is kept in a file.",
    parameters=OneMemory,
    run=edit_memory,
    render=partial(render, "Saved"),
    command="memory edit",
    effect="write",
    local=True,
)
