"""Run an operation for any adapter: the command line, MCP or HTTP."""

import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import apsw
import attrs
from msgspec.structs import replace

from kundun.declarations.operations import Operation
from kundun.project.calls import Call
from kundun.project.project import Project
from kundun.store.faults import DAMAGE, explain_storage_error
from kundun.values import limits
from kundun.values.caller import Caller
from kundun.values.conversion import structure_arguments
from kundun.values.errors import KundunError, NotFound, describe
from kundun.values.fitting import fit
from kundun.values.masking import mask_secrets, mask_shapes, mask_within
from kundun.values.paging import shortened_page
from kundun.values.parameters import parameters_of
from kundun.values.rendering import outline, printable
from kundun.values.replies import Outcome, to_reply

P = TypeVar("P")
NOTES_CHARACTERS = 4_000
CUT_NOTICE_CHARACTERS = 100
MISSED_TARGET = ("unknown_target", "ambiguous_target")


def dispatch(
    project: Project,
    operation: Operation[Any, Any],
    arguments: Mapping[str, object],
    caller: Caller,
) -> Outcome:
    """Validate, run, time and announce one call. Raises nothing but KundunError."""
    started, failure = time.perf_counter(), None
    try:
        try:
            return _attempt(project, operation, arguments, caller)
        except DAMAGE as error:
            if not project.stores.heal(error):
                raise
            return _attempt(project, operation, arguments, caller)
    except Exception as error:
        failure = explain(error, project)
        raise failure from error
    finally:
        project.announce(
            "call.finished",
            caller=caller,
            operation=operation.name,
            durationMs=(time.perf_counter() - started) * 1000,
            error=failure and failure.code,
            reason=failure and failure.cause,
        )


def _attempt(
    project: Project,
    operation: Operation[Any, Any],
    arguments: Mapping[str, object],
    caller: Caller,
) -> Outcome:
    with project.scope(caller) as call:
        project.announce("call.started", caller=caller, operation=operation.name)
        parameters = structure_arguments(operation.parameters, arguments, local=caller.is_local)
        if operation.effect != "read" and not operation.local:
            parameters = _masked(parameters)
        if not operation.works_with_broken_config:
            call.notes += project.config_warnings()
        is_read_as_text = caller.is_mcp and caller.wants_text
        try:
            value = operation.run(project, parameters)
        except KundunError as error:
            if is_read_as_text and _is_miss(operation, parameters, error):
                return _miss_as_text(operation, error, call)
            raise
        offset = getattr(parameters, "offset", 0)
        if is_read_as_text:
            return _as_text(operation, value, offset, call)
    reply = {"ok": True, **mask_within(to_reply(value), mask_shapes), **call.extras}
    if call.notes:
        reply["notes"] = list(dict.fromkeys(call.notes))
    if caller.is_mcp:
        reply = fit(reply, limits.REPLY_CHARACTERS, paged=operation.paged, offset=offset)
    return Outcome(value, reply)


def _is_miss(operation: Operation[Any, Any], parameters: object, error: KundunError) -> bool:
    """Return whether a call failed only because what it named is unknown or ambiguous.

    For a write that holds only for its `target`: any other failure might be taken for success.
    """
    if operation.effect == "read":
        return isinstance(error, NotFound) or error.code in MISSED_TARGET
    return hasattr(parameters, "target") and error.code in MISSED_TARGET


def _miss_as_text(operation: Operation[Any, Any], error: KundunError, call: Call) -> Outcome:
    """Return a miss as an answer, because a model that gets an error stops using the tool."""
    unchanged = "" if operation.effect == "read" else "Nothing was changed. "
    as_it_is = replace(operation, render=str, paged=None)
    return _as_text(as_it_is, f"{unchanged}{error}", 0, call)


def _masked(parameters: P) -> P:
    """Return a write's arguments without their secrets, so that none reaches a store."""
    changes: dict[str, object] = {}
    for parameter in parameters_of(type(parameters)):
        value = getattr(parameters, parameter.name)
        if parameter.options.verbatim or not value:
            continue
        if parameter.item_type is str:
            changes[parameter.name] = tuple(map(mask_secrets, value))
        elif parameter.type is str:
            changes[parameter.name] = mask_secrets(value)
    return attrs.evolve(parameters, **changes)  # type: ignore[misc]


def _as_text(operation: Operation[Any, Any], value: Any, offset: int, call: Call) -> Outcome:
    """Return a reply whose `text` is the rendered value and its notes, within the size limit.

    A page that is too long is rendered with fewer items, so that it states the next offset.
    """
    ending = [f"note: {note}" for note in dict.fromkeys(call.notes)]
    if call.extras:
        ending.append(outline(call.extras))
    body, notes = render(operation.render, value), "\n".join(ending)[:NOTES_CHARACTERS]
    room = limits.REPLY_CHARACTERS - len(notes) - CUT_NOTICE_CHARACTERS
    if len(body) > room and operation.paged:
        count = len(to_reply(value).get(operation.paged, ()))
        while len(body) > room and count > 1:
            count = max(1, count * room // len(body) * 9 // 10)
            value = shortened_page(value, operation.paged, count, offset)
            body = render(operation.render, value)
    if len(body) > room:
        body = f"{body[:room]}…\nCut: this is {room:,} of {len(body):,} characters."
    text = printable("\n".join(filter(None, (body, notes)))) or "Nothing."
    return Outcome(value, {"ok": True, "text": text})


def render(renderer: Callable[[Any], str] | None, value: object) -> str:
    """Return a result as text: by its operation's renderer, or else as an outline of its keys."""
    if renderer:
        return mask_shapes(renderer(value))
    reply = {key: item for key, item in to_reply(value).items() if key != "notes"}
    return mask_shapes(outline(reply))


def explain(error: Exception, project: Project | None = None) -> KundunError:
    """Return any exception as one with a cause and a fix. An unforeseen one is logged whole."""
    if isinstance(error, KundunError):
        return error
    if isinstance(error, apsw.Error | OSError) and (known := explain_storage_error(error)):
        return known
    if project:
        import traceback

        project.report(
            "core", describe(error), traceback="".join(traceback.format_exception(error))
        )
    return KundunError(
        f"Kundun failed unexpectedly: {describe(error)[:500]}.",
        "Run `kundun doctor`. If it finds nothing, report this with the output of `kundun logs`.",
        code="internal_error",
    )
