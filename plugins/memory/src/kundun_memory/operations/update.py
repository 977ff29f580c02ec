"""`kundun memory update`, and the commands that archive, restore, delete, promote and demote."""

from functools import partial
from typing import Any, Literal, NamedTuple

import attrs

from kundun.api import InvalidArgument, KundunError, NotFound, Operation, Project, limits, param
from kundun_memory import store
from kundun_memory.anchors import editing
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.anchors.tracking import states_of
from kundun_memory.checks import checked
from kundun_memory.model import Anchor, Memory, MemoryType
from kundun_memory.operations.fields import Fields, changes_in, content_param, save_with_links
from kundun_memory.owners import in_own_store
from kundun_memory.saving import writer
from kundun_memory.views import views

Action = Literal["archive", "restore", "delete", "promote", "demote"]
IMPORTANCE_STEP = 10
UNANCHORED = "anchor removed"


def id_param() -> Any:
    return param(help="The memory's id.", positional=True)


@attrs.frozen(kw_only=True)
class UpdateParameters(Fields):
    id: int = id_param()
    type: MemoryType | None = param(None, help="What kind of knowledge it is.")
    title: str | None = param(None, help="One line.")
    content: str | None = content_param(None)
    confirm: bool = param(False, help="It still holds: tie it to its code as that is now.")
    keep_stale: bool = param(
        False, help="New content or `about` does not confirm a stale memory.", listed=False
    )
    action: Action | None = param(None, help="The same as the command of that name.")


@attrs.frozen(kw_only=True)
class OneMemory:
    id: int = id_param()


@attrs.frozen(kw_only=True)
class DeleteParameters(OneMemory):
    purge: bool = param(False, help="Erase it and its history for good.", local=True)


@attrs.frozen(kw_only=True)
class AnchorParameters(OneMemory):
    target: str = param(
        help="The anchor, as `memory show` spells it.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )


class Updated(NamedTuple):
    id: int
    importance: int | None = None


@in_own_store
def update_memory(project: Project, given: UpdateParameters) -> Updated:
    changes = changes_in(project, given)
    is_edit = bool(changes) or given.about is not None or given.confirm
    if not is_edit and not given.action:
        raise InvalidArgument("There is nothing to change.", "Give a field, `confirm` or `action`.")
    maker = AnchorMaker(project)
    if is_edit:
        seen = store.require(project.knowledge.db, given.id)
        if seen.deleted_at and given.action != "restore":
            raise KundunError(
                f"Memory {seen.id} is deleted.",
                f"Restore it first: `kundun memory restore {seen.id}`.",
                code="deleted_memory",
            )
        edited = checked(attrs.evolve(seen, **changes))
        if (anchors := _anchors_after(project, maker, seen, edited, given)) is not None:
            changes["anchors"] = anchors
    with writer(project) as writing:
        old = store.require(writing.db, given.id)  # again: another process may have edited it
        new = checked(attrs.evolve(old, **changes)) if changes else old
        if given.action:
            new = attrs.evolve(new, **_effect(given.action, new, writing.now))
        store.keep_code(writing.db, maker.sources)
        save_with_links(writing, old, new, _history_action(given))
    if given.keep_stale and views(project, [new])[0].stale:
        project.note("Its code has changed, so it is stale until you confirm it.")
    return Updated(new.id, new.importance if new.importance != old.importance else None)


def _anchors_after(
    project: Project, maker: AnchorMaker, seen: Memory, edited: Memory, given: UpdateParameters
) -> tuple[Anchor, ...] | None:
    """Return the anchors of an edited memory, or None if the edit does not bear on them."""
    is_rewritten = given.about is not None or edited.content != seen.content
    if not (given.confirm or is_rewritten or edited.prose != seen.prose):
        return None
    # Once an inferred anchor was removed, only names that an edit adds are inferred.
    actions = (change.action for change in store.history(project.knowledge.db, seen.id))
    settled = seen.prose if UNANCHORED in actions else ""
    if given.confirm or (is_rewritten and not given.keep_stale):
        return editing.confirmed(maker, edited, given.about, settled)
    if given.about is not None:
        edited = attrs.evolve(
            edited, anchors=editing.retargeted(project, maker, edited, given.about)
        )
    return editing.reworded(project, maker, edited, settled)


@in_own_store
def remove_anchor(project: Project, given: AnchorParameters) -> Updated:
    seen = store.require(project.knowledge.db, given.id)
    states = states_of(project, seen.anchors)
    named = [
        anchor for anchor in seen.anchors if given.target in (anchor.target, states[anchor].target)
    ]
    if not named:
        targets = ", ".join(states[anchor].target for anchor in seen.anchors) or "none"
        raise NotFound(
            f"Memory {seen.id} has no anchor `{given.target[:200]}`.", f"It has: {targets}."
        )
    with writer(project) as writing:
        old = store.require(writing.db, given.id)
        kept = tuple(anchor for anchor in old.anchors if anchor not in named)
        action = UNANCHORED if any(anchor.mention for anchor in named) else "edited"
        writing.save(old, attrs.evolve(old, anchors=kept), action)
    return Updated(given.id)


def _effect(action: Action, memory: Memory, now: str) -> dict[str, Any]:
    if action == "archive":
        return {"archived_at": memory.archived_at or now}
    if action == "delete":
        return {"deleted_at": memory.deleted_at or now}
    if action == "restore":
        expires_at = None if memory.has_expired(now) else memory.expires_at
        return {"archived_at": None, "deleted_at": None, "expires_at": expires_at}
    step = IMPORTANCE_STEP if action == "promote" else -IMPORTANCE_STEP
    return {"importance": max(0, min(100, memory.importance + step)), "earned_importance": 0}


def _history_action(given: UpdateParameters) -> str:
    return f"{given.action}d" if given.action else "confirmed" if given.confirm else "edited"


def _act(action: Action, project: Project, given: OneMemory) -> Updated:
    if isinstance(given, DeleteParameters) and given.purge:
        with writer(project) as writing:
            memory = store.require(writing.db, given.id)
            store.erase(writing.db, [memory.id])
            writing.announce(memory, memory, "purged")
        return Updated(given.id)
    return update_memory(project, UpdateParameters(id=given.id, action=action))


def render(verb: str, result: Updated) -> str:
    importance = "" if result.importance is None else f" Its importance is {result.importance}."
    return f"{verb} memory {result.id}.{importance}"


SUMMARIES: dict[Action, str] = {
    "archive": "Put a memory away: it is kept, and no longer shown.",
    "restore": "Bring back an archived, deleted or expired memory.",
    "delete": "Delete a memory. `kundun memory restore` brings it back.",
    "promote": f"Raise a memory's importance by {IMPORTANCE_STEP}.",
    "demote": f"Lower a memory's importance by {IMPORTANCE_STEP}.",
}
UPDATES: list[Operation[Any, Updated]] = [
    Operation(
        name="update_memory",
        summary="Correct or archive a memory, or confirm a stale one.",
        details="A list replaces the old one, and an empty value clears a field. "
        "New content or `--about` renews the anchors, as `--confirm` does.",
        parameters=UpdateParameters,
        run=update_memory,
        render=partial(render, "Updated"),
        command="memory update",
        forwardable=True,
        tools="agent",
        effect="write",
    ),
    Operation(
        name="remove_anchor",
        summary="Untie a memory from some code, also where that was inferred from its text.",
        parameters=AnchorParameters,
        run=remove_anchor,
        render=partial(render, "Updated"),
        command="memory unanchor",
        forwardable=True,
        effect="write",
    ),
    *(
        Operation(
            name=f"{action}_memory",
            summary=summary,
            parameters=DeleteParameters if action == "delete" else OneMemory,
            run=in_own_store(partial(_act, action)),
            render=partial(render, f"{action.title()}d"),
            command=f"memory {action}",
            forwardable=True,
            effect="write",
        )
        for action, summary in SUMMARIES.items()
    ),
]
