"""What the operations take."""

from typing import Any

import attrs

from kundun.api import ReferenceKind, limit_param, limits, offset_param, param, path_param

TARGET_HELP = "A name, `Class.method`, a path, `path::name`, `path:line`, `path:A-B` or a route."
TARGET_HINT = "name, Class.method, path, path::name, path:A-B or POST /route"


def _target(default: Any = attrs.NOTHING, hint: str = TARGET_HINT) -> Any:
    return param(
        default, help=TARGET_HELP, hint=hint, positional=True, max_length=limits.PATH_CHARACTERS
    )


@attrs.frozen(kw_only=True)
class SymbolParameters:
    name: str = param(
        help="A name or `Class.method`, in any letter case.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    language: str | None = param(None, help="Only this language.", max_length=100)
    kind: str | None = param(None, help="Only this kind, such as `class`.", max_length=100)
    path: tuple[str, ...] = path_param()
    prefix: bool = param(False, help="Also match names that begin so.")
    limit: int = limit_param(20)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class ReadParameters:
    target: str | None = _target(None)
    targets: tuple[str, ...] = param(
        (),
        help="More targets, to read them all at once.",
        positional=True,
        split=False,
        max_length=limits.PATH_CHARACTERS,
    )
    offset: int = param(
        0, help="How many lines to pass over: the `nextOffset` of the last reply.", minimum=0
    )


@attrs.frozen(kw_only=True)
class ReferenceParameters:
    target: str = _target()
    to: str | None = param(
        None,
        help="Give the shortest chain from the target to this other one.",
        hint="Other target: gives the call chain to it",
        max_length=limits.PATH_CHARACTERS,
    )
    source: bool = param(
        False,
        help="Show the function around each use. A long one is shortened around its uses.",
        hint="Add each use's function",
    )
    path: tuple[str, ...] = path_param()
    kind: ReferenceKind | None = param(None, help="Only references of this kind.")
    outgoing: bool = param(False, help="List what the target refers to instead.")
    possible: bool = param(
        False, help="Also list matches by name alone.", hint="Add name-only matches"
    )
    mentions: bool = param(
        False,
        help="Also list every other line that holds the name: comments, strings and config.",
        hint="Add text matches",
    )
    limit: int = limit_param(50)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class ImpactParameters:
    target: str | None = _target(None, "Omit for the uncommitted change")
    base: str | None = param(
        None,
        help="Look at all since this branch left that branch or commit, committed or not.",
        hint="Branch to compare with",
        max_length=limits.PATH_CHARACTERS,
    )
    path: tuple[str, ...] = path_param()
    depth: int = param(3, help="How many calls away to list callers.", minimum=1, maximum=10)
    limit: int = param(40, help="How many callers to list.", minimum=1, maximum=limits.RESULTS)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class RouteParameters:
    query: str | None = param(
        None,
        help="A path such as `POST /pages/7`, or words of a route's path, name or handler.",
        positional=True,
        max_length=limits.PATH_CHARACTERS,
    )
    path: tuple[str, ...] = path_param()
    limit: int = limit_param(100)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class UnusedParameters:
    path: tuple[str, ...] = path_param()
    public: bool = param(False, help="Also list what other projects could use.")
    limit: int = limit_param(100)
    offset: int = offset_param()


@attrs.frozen(kw_only=True)
class MapParameters:
    budget: int = param(
        1_500, help="The size of the reply, in tokens.", minimum=100, maximum=100_000
    )
    path: tuple[str, ...] = path_param()
