"""Spring's request mappings, which the packs of all JVM languages share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from kundun.api import Document, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Pending,
    Provider,
    Route,
    Unread,
    refers_to,
)
from kundun_contracts.values import Value

MAPPINGS = [f"{verb}Mapping" for verb in ("Request", "Get", "Post", "Put", "Patch", "Delete")]
CONTROLLERS = ("Controller", "RestController")


class RequestMapping(NamedTuple):
    """`annotation` stands on a definition. It is `call`, or the project's own that bears `call`."""

    call: Value
    annotation: Value


def spring_routes(
    name: str,
    reader: forms.ValueReader,
    classes: Callable[[Document], Iterable[forms.Named | forms.Unknown]],
) -> Framework:
    """Return the framework for one language, given what finds a file's concrete classes."""

    def controllers(document: Document) -> list[Declaration]:
        return [Pending("controller", found.line, [found]) for found in classes(document)]

    return Framework(
        name=name,
        family="java",
        is_used=refers_to("springframework"),
        providers=[Provider(reader.files, controllers, (*MAPPINGS, *CONTROLLERS))],
        readers=[reader],
        expand=_routes,
    )


def _mapping(definitions: Sequence[Value]) -> RequestMapping | None:
    """Return the nearest mapping on a definition or on those that it overrides."""
    for definition in definitions:
        for own in definition.annotations:
            composed = (found for kind in own.lineage[:1] for found in kind.annotated(*MAPPINGS))
            if call := own.made_by(*MAPPINGS) or next(composed, None):
                return RequestMapping(call, own)
    return None


def _paths(mapping: RequestMapping | None) -> list[str]:
    for call in (mapping.annotation, mapping.call) if mapping else ():
        given = call.items or [call.argument("value", "path")]  # Kotlin takes any number
        if paths := [path.text for value in given for path in value.items]:
            return paths
    return [""]


def _routes(pending: Pending, values: Sequence[Value]) -> Iterator[Route | Unread]:
    (controller,) = values
    if not controller.lineage:  # the class was not parsed
        yield Unread(pending.line)
    outer = _mapping(controller.lineage)
    own = {method.identity for method in controller.methods}
    for method, *overridden in _methods_of(controller):
        if not (mapping := _mapping([method, *overridden])):
            continue
        line = pending.line
        if method.identity in own:
            line = mapping.annotation.line if _mapping([method]) else method.line
        verb = mapping.call.name.removesuffix("Mapping").replace("Request", ANY_METHOD).upper()
        methods = mapping.call.argument("method") or (outer and outer.call.argument("method"))
        for prefix, path in product(_paths(outer), _paths(mapping)):
            yield Route(
                verb,
                f"{prefix}/{path}",
                line,
                served_by=method,
                methods=methods if verb == ANY_METHOD and methods else None,
            )


def _methods_of(controller: Value) -> Iterator[list[Value]]:
    """Yield each method that a class has or inherits, followed by those that it overrides."""
    by_signature: dict[tuple[str, int], list[Value]] = {}
    for holder in controller.lineage:
        for method in holder.methods:
            by_signature.setdefault(_signature(method), []).append(method)
    own = {method.identity for method in controller.methods}
    for namesakes in by_signature.values():
        # Namesakes in one class are overloads, each with a mapping of its own.
        overloads = [method for method in namesakes if method.identity in own]
        if len(overloads) > 1:
            yield from ([method] for method in overloads)
        else:
            yield namesakes


def _signature(method: Value) -> tuple[str, int]:
    symbol = method.location.symbol if method.location else None
    return method.name, len(symbol.parameters or ()) if symbol else 0
