"""Spring's request mappings, which the packs of all JVM languages share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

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


def _mapping(definitions: Sequence[Value]) -> tuple[Value, Value] | None:
    """Return the nearest mapping on a definition or on those that it overrides, and its bearer.

    The project's own annotation counts as the mapping that stands on it.
    """
    for definition in definitions:
        for own in definition.annotations:
            composed = (found for kind in own.lineage[:1] for found in kind.annotated(*MAPPINGS))
            if mapping := own.made_by(*MAPPINGS) or next(composed, None):
                return mapping, own
    return None


def _paths(mapping: tuple[Value, Value] | None) -> list[str]:
    for call in mapping[::-1] if mapping else ():
        given = call.items or [call.argument("value", "path")]  # Kotlin takes any number
        if paths := [path.text for value in given for path in value.items]:
            return paths
    return [""]


def _routes(pending: Pending, values: Sequence[Value]) -> Iterator[Route | Unread]:
    lineage = values[0].lineage
    if not lineage:  # the class was not parsed
        yield Unread(pending.line)
    outer = _mapping(lineage)
    versions: dict[tuple[str, int], list[Value]] = {}
    for holder in lineage:
        for method in holder.methods:
            versions.setdefault(_signature(method), []).append(method)
    own = {method.identity for method in values[0].methods}
    for overriding in versions.values():
        # Namesakes in one class are overloads, each with a mapping of its own.
        overloads = [method for method in overriding if method.identity in own]
        for chain in [[one] for one in overloads] if len(overloads) > 1 else [overriding]:
            if not (mapping := _mapping(chain)):
                continue
            is_own = chain[0].identity in own
            line = mapping[1].line if is_own and _mapping(chain[:1]) else chain[0].line
            verb = mapping[0].name.removesuffix("Mapping").replace("Request", ANY_METHOD).upper()
            methods = mapping[0].argument("method") or (outer and outer[0].argument("method"))
            for prefix, path in product(_paths(outer), _paths(mapping)):
                yield Route(
                    verb,
                    f"{prefix}/{path}",
                    line if is_own else pending.line,
                    served_by=chain[0],
                    methods=methods if verb == ANY_METHOD and methods else None,
                )


def _signature(method: Value) -> tuple[str, int]:
    symbol = method.location.symbol if method.location else None
    return method.name, len(symbol.parameters or ()) if symbol else 0
