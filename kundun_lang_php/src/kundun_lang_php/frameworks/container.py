"""The classes that Laravel's container has under strings, which facades and `app()` ask for."""

from collections.abc import Callable, Iterator
from functools import partial

from kundun.api import Document, Facts, File, Index, Location
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.values import CONTAINER_CALLS, SERVICE, service_name
from kundun_treesitter import Code, Node
from kundun_treesitter.variables import returned

BINDING = r"(?:->|App::)((?:bind|singleton|scoped)(?:If)?|instance|alias)\("
ALIASES = r"""["']aliases["']\s*=>[\s\w:()>-]*(\[)"""
TABLE = r"\$(?:bindings|singletons)\s*=\s*(\[)"


def bound_classes(index: Index, file: File, name: str) -> list[Location]:
    """Return the classes of a service, given its `service_name`. It is `Resolver.injected`."""
    if not name.startswith(SERVICE):
        return []
    return index.derived(_services, partial(_services, index)).get(name, [])


def _services(index: Index) -> dict[str, list[Location]]:
    """Return the classes by service. A key that is not bound may be the alias of a class."""
    providers = index.files_mentioning("ServiceProvider") + index.files_ending("bootstrap/app.php")
    aliased = _classes_by_key(index, index.files_ending("config/app.php"), _aliases)
    return aliased | _classes_by_key(index, providers, _bindings)


def _classes_by_key(
    index: Index, files: list[File], read: Callable[[Code], Iterator[tuple[Node, Node]]]
) -> dict[str, list[Location]]:
    found: dict[str, list[Location]] = {}
    for file in files:
        if file.language != "php" or file.role in ("test", "vendored"):
            continue
        for key, value in read(Code(GRAMMAR, Document(file.path, "php", index.text(file)))):
            if key.string:
                classes = _classes_named(index, index.facts(file), _class_of(value))
                found.setdefault(service_name(key.string), []).extend(classes)
    return found


def _bindings(code: Code) -> Iterator[tuple[Node, Node]]:
    """Yield each key that a provider binds, with what it is bound to."""
    for call in code.calls(BINDING):
        yield (call[1], call[0]) if call.name == "alias" else (call[0], call[1])
    for table in code.tokens(TABLE):
        yield from table.entries


def _aliases(code: Code) -> Iterator[tuple[Node, Node]]:
    for table in code.tokens(ALIASES):
        yield from table.entries


def _class_of(value: Node) -> str:
    """Return the class, as it is written, that a value names, is an instance of or returns."""
    if value.is_function:
        results = returned(value)
        value = results[-1] if results else value.nothing
    value = value.value or value
    if value.type == "object_creation_expression":
        return value.parts[0].text
    if value.is_call and value.name in CONTAINER_CALLS:
        value = value[0]
    return value.text.removesuffix("::class") if value.text.endswith("::class") else ""


def _classes_named(index: Index, facts: Facts, written: str) -> list[Location]:
    """Return the project's class that a name means in a file."""
    head, *rest = written.split("\\")
    if not (head or any(rest)):
        return []
    imported = {taken.alias: (taken.module, taken.member) for taken in facts.imports}
    start = imported.get(head, (facts.namespace, head)) if head else ()
    *namespace, name = filter(None, (*start, *rest))
    return [
        found
        for found in index.definitions(name)
        if found.symbol and found.symbol.kind in ("class", "interface")
        if found.symbol.namespace == ".".join(namespace)
    ]
