"""`kundun memory add`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from kundun.api import Operation, Project, param
from kundun_memory import store
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.checks import checked
from kundun_memory.model import LINK_FIELDS, Memory, MemoryType
from kundun_memory.operations.fields import Fields, changes_in, content_param, save_with_links
from kundun_memory.owners import Scope, in_scope
from kundun_memory.rendering import attributed
from kundun_memory.saving import Writer, writer
from kundun_memory.similarity import Similar, similar_to


@attrs.frozen(kw_only=True)
class AddParameters(Fields):
    type: MemoryType = param(help="What kind of knowledge it is.")
    title: str = param(help="One line.")
    content: str = content_param()
    scope: Scope = param("project", help="`user` keeps it for you, in all your projects.")
    skip_unknown: bool = param(
        False, help="Pass over any `--about` that names nothing.", local=True
    )


class Added(NamedTuple):
    """The reply of `add_memory`. `anchors` includes those inferred from the text."""

    id: int
    anchors: Sequence[str] = ()
    similar: Sequence[Similar] = ()


def add_memory(project: Project, given: AddParameters) -> Added:
    with in_scope(project, given.scope) as owner:
        return _add(owner, given)


def _add(project: Project, given: AddParameters) -> Added:
    changes = changes_in(project, given)
    new = checked(Memory(**changes))
    maker = AnchorMaker(project)
    asked_for = maker.on_targets(given.about or (), skip_unknown=given.skip_unknown)
    new = attrs.evolve(new, anchors=maker.with_mentions(asked_for, new.prose))
    with writer(project) as writing:
        store.keep_code(writing.db, maker.sources)
        saved = _save(project, writing, new, {name: getattr(new, name) for name in changes})
    if saved.has_expired(writing.now):
        project.note(f"It expired on {saved.expires_at}, so it is hidden already.")
    similar = similar_to(project.knowledge.db, saved, writing.now)
    return Added(
        saved.id, [anchor.target for anchor in saved.anchors if not anchor.dropped_at], similar
    )


def _save(project: Project, writing: Writer, new: Memory, changes: dict[str, Any]) -> Memory:
    """Save a new memory, replace the memory of the same key, or extend that of the same text."""
    keyed = store.first(writing.db, "key = :key AND deleted_at IS NULL", key=new.key)
    old = keyed or store.with_same_text(writing.db, new)
    if old is None or (old.key and new.key and old.key != new.key):
        return save_with_links(writing, None, new, "created")
    if (old.type, old.title, old.content) != (new.type, new.title, new.content):
        project.note(f"It replaces the text of memory {old.id}, which has the key `{old.key}`.")
        return save_with_links(writing, old, _replaced(old, new, changes), "replaced")
    project.note(f"Memory {old.id} already has this text.")
    return save_with_links(writing, old, _joined(old, new, changes, writing.now), "added again")


def _replaced(old: Memory, new: Memory, changes: dict[str, Any]) -> Memory:
    """Return the old memory with the new text. Fields that explained the old text are reset."""
    fresh = ("rationale", "rejected", "outcome", "confidence", "source", "expires_at", "anchors")
    changes = {name: getattr(new, name) for name in fresh} | changes
    return checked(attrs.evolve(old, **changes, archived_at=None, origin=None))


def _joined(old: Memory, new: Memory, changes: dict[str, Any], now: str) -> Memory:
    """Return the old memory, restored, with the new tags, links and anchors added."""
    for name in ("tags", "rejected", *LINK_FIELDS):
        changes[name] = tuple(dict.fromkeys(getattr(old, name) + getattr(new, name)))
    if old.has_expired(now):
        changes.setdefault("expires_at", None)
    anchors = {anchor.target: anchor for anchor in old.anchors}
    for anchor in new.anchors:
        known = anchors.get(anchor.target)
        known = None if known and known.dropped_at else known
        is_new = not known or known.fingerprint != anchor.fingerprint or anchor.relation
        if is_new and not (known and anchor.mention):
            anchors[anchor.target] = anchor
    changes |= {"anchors": tuple(anchors.values()), "archived_at": None, "deleted_at": None}
    return checked(attrs.evolve(old, **changes))


def render(result: Added) -> str:
    about = f", about {', '.join(result.anchors)}" if result.anchors else ""
    warnings = (
        f"Possible {other.reason} of {other.id}: {attributed(other.title, other.provenance)}"
        for other in result.similar
    )
    return "\n".join([f"Saved memory {result.id}{about}.", *warnings])


ADD = Operation(
    name="add_memory",
    summary="Save a decision, risk or failed approach, tied to its code.",
    details="Names and paths in the text are anchored too, where they are unambiguous. "
    "The same type, title and content again returns the first id. Secrets are masked.",
    parameters=AddParameters,
    run=add_memory,
    render=render,
    command="memory add",
    forwardable=True,
    tools="lean",
    advice="keep a decision, risk or failed approach; tie it to code with `about`.",
    order=10,
    effect="write",
)
