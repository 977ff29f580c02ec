"""The one way into an operation, for every adapter."""

import time
from collections.abc import Mapping
from typing import Any

import apsw

from kundun.declarations.operations import Operation
from kundun.project.project import Project
from kundun.store.faults import DAMAGE, explain_storage_error
from kundun.values import limits
from kundun.values.caller import Caller
from kundun.values.conversion import structure_arguments
from kundun.values.errors import KundunError, describe
from kundun.values.replies import Outcome, fit, to_reply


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
        if not operation.works_with_broken_config:
            call.notes += project.config_warnings()
        value = operation.run(project, parameters)
    reply = {"ok": True, **to_reply(value), **call.extras}
    if call.notes:
        reply["notes"] = list(dict.fromkeys(call.notes))
    if caller.is_mcp:
        offset = getattr(parameters, "offset", 0)
        reply = fit(reply, limits.REPLY_CHARACTERS, paged=operation.paged, offset=offset)
    return Outcome(value, reply)


def explain(error: Exception, project: Project | None = None) -> KundunError:
    """Any exception as one with a cause and a fix. An unforeseen one is logged whole."""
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
