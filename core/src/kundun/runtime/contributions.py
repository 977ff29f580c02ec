"""Run the sections that answer a request, and check what each returns."""

from collections.abc import Mapping
from typing import Any

import msgspec

from kundun.declarations.sections import Section
from kundun.project.project import Project
from kundun.store.faults import DAMAGE
from kundun.values.contributions import Contribution, R, Request
from kundun.values.errors import KundunError, describe
from kundun.values.replies import to_reply


def contributions(project: Project, request: Request[R]) -> list[Contribution[R]]:
    found = []
    with project.scope() as call:
        for plugin, section in project.plugins.each("kundun_sections", Section):
            if section.request is not type(request):
                continue
            try:
                value = _checked(section.build(project, request), request.result_type)
            except DAMAGE:
                raise  # the dispatcher rebuilds the damaged store
            except Exception as error:
                project.plugins.blame(plugin, type(request).__name__, error)
                call.failed_plugins.append(plugin)
                project.note(f"The {plugin} plugin's part is missing. {describe(error)}")
            else:
                found.append(Contribution(plugin, value))
    return found


def _checked(value: object, result_type: type[Any]) -> Any:
    try:
        if isinstance(value, Mapping):
            return _from_reply_keys(result_type, value)
        if type(value) is not result_type:
            raise TypeError(f"It is of type {type(value).__name__}")
        # A constructor checks no types, and converting there and back checks them all.
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=to_reply), result_type)
    except (msgspec.ValidationError, TypeError) as error:
        raise KundunError(
            f"Its result is not a valid {result_type.__name__}: {error}.",
            "Upgrade the plugin, or name it in the config's `disabledPlugins`.",
        ) from None


def _from_reply_keys(result_type: type[R], mapping: Mapping[str, Any]) -> R:
    """Convert a section's mapping. The keys that its result has no field for are `extra`."""
    reply = to_reply(mapping)
    known = set(result_type.__struct_encode_fields__) - {"extra"}
    fields = {key: reply.pop(key) for key in known & reply.keys()}
    return msgspec.convert(fields | {"extra": reply}, result_type)
