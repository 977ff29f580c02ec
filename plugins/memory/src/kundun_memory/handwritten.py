"""A handwritten memory file, whose front matter may use the flags of `memory add`."""

from collections.abc import Mapping
from typing import Any

import attrs

from kundun.api import InvalidArgument, Project, limits, param, structure_arguments
from kundun_memory import store
from kundun_memory.anchors.creation import AnchorMaker
from kundun_memory.markdown import memory_from
from kundun_memory.model import LINK_FIELDS, Memory

FIELDS_BY_FLAG = {"expires": "expiresAt", "importancescore": "importance"}
ID_DIGITS = 15  # a uid has 16
# What a key sets besides the field of its own name.
ALSO_SET = {"about": "anchors", "forbid": "forbid_paths", "importance": "earned_importance"}


@attrs.frozen(kw_only=True)
class About:
    about: tuple[str, ...] = param((), max_length=limits.PATH_CHARACTERS)


def read_memory(
    project: Project, front: Mapping[str, Any], body: str, maker: AnchorMaker
) -> Memory:
    """Return a file's memory, with its `about` as anchors and its links as uids."""
    fields: dict[str, Any] = {}
    for key, value in front.items():
        flag = _folded(key)
        field = "about" if flag == "about" else FIELDS_BY_FLAG.get(flag, key)
        if field in fields:
            raise InvalidArgument(f"It gives `{field}` twice.", "Keep one of the two.")
        fields[field] = None if (flag, value) == ("outcome", "none") else value
    about = structure_arguments(About, {"about": fields.pop("about", None)}, local=True).about
    memory = memory_from(project, fields, body)
    links: dict[str, Any] = {
        name: tuple(_uid(project, link) for link in getattr(memory, name)) for name in LINK_FIELDS
    }
    anchors = maker.on_targets(about) if about else []
    return attrs.evolve(memory, anchors=(*memory.anchors, *anchors), **links)


def fields_given(front: Mapping[str, Any]) -> set[str]:
    """Return the names of the `Memory` fields that the front matter sets or clears."""
    keys = {FIELDS_BY_FLAG.get(flag, flag).lower() for flag in map(_folded, front)}
    named = {name for name in attrs.fields_dict(Memory) if _folded(name) in keys}
    return named | {name for key, name in ALSO_SET.items() if key in keys}


def _folded(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "")


def _uid(project: Project, link: str) -> str:
    number = link.removeprefix("#")
    is_id = number.isdecimal() and len(number) <= ID_DIGITS
    return store.require(project.knowledge.db, int(number)).uid if is_id else link
