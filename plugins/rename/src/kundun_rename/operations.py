"""The declaration. Every command loads it, so the operation's code is imported on use."""

from typing import Any

import attrs

from kundun.api import Operation, lazy, limit_param, limits, offset_param, param

NAME_CHARACTERS = 200


@attrs.frozen(kw_only=True)
class RenameParameters:
    target: str = param(
        help="A name, `Class.method`, `path::name` or `path:line`.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    new_name: str = param(help="Its new name.", positional=True, max_length=NAME_CHARACTERS)
    apply: bool = param(False, help="Write the edits. Without it nothing changes.")
    limit: int = limit_param(200)
    offset: int = offset_param()


RENAME_SYMBOL: Operation[RenameParameters, Any] = Operation(
    name="rename_symbol",
    summary="Rename a definition, its overrides and uses. Only apply writes.",
    details="It shows the edits as a diff, and lists for review the other lines that hold the "
    "name. All files are written or none.",
    parameters=RenameParameters,
    run=lazy("kundun_rename.rename:rename_symbol"),
    render=lazy("kundun_rename.rename:render"),
    command="rename",
    forwardable=True,
    tools="agent",
    advice="every use at once, and no namesake.",
    order=9,
    effect="write",
)
