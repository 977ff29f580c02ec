"""Symfony's routes, from attributes, annotations, YAML and PHP, and its commands."""

import posixpath
import re
from collections.abc import Iterator

from kundun.api import Document, Reference, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Given,
    Mount,
    Name,
    Provider,
    Route,
    Use,
    first_argument,
    refers_to,
)
from kundun_lang_php.frameworks.callables import callable_references, class_expression
from kundun_lang_php.frameworks.templates import PHP
from kundun_lang_php.grammar import GRAMMAR
from kundun_treesitter import Code, Lines, Node
from kundun_treesitter.values import expression

DOC_ROUTE = re.compile(r"^([ \t]*)/?\*+[ \t]*@Route\((.*)\)[ \t]*(?:\*/)?$", re.MULTILINE)
YAML_ENTRY = re.compile(r"^([\w.-]+):[ \t]*\n((?:[ \t]++.*\n?|\n)*+)", re.MULTILINE)
YAML_VALUE = re.compile(r"""^\s*?_?(\w+):[ \t]*['"]?(.*?)['"]?[ \t]*$""", re.MULTILINE)


def _with_attributes(document: Document) -> Document:
    """Rewrite `@Route(...)` in doc blocks as attributes, on the same lines."""

    def attribute(line: str) -> str:
        if not (match := DOC_ROUTE.match(line)):
            return ""
        arguments = re.sub(r"(\w+)\s*=\s*", r"\1: ", match[2])
        return re.sub(r": \{([^{}]*)\}", r": [\1]", f"#[Route({arguments})]")

    def block(comment: re.Match[str]) -> str:
        return "\n".join(map(attribute, comment[0].split("\n")))

    if "@Route(" not in document.text:
        return document
    return document._replace(text=re.sub(r"/\*\*.*?(?:\*/|\Z)", block, document.text, flags=re.S))


def attribute_routes(document: Document) -> Iterator[Route]:
    annotated = Code(GRAMMAR, _with_attributes(document)).annotations(r"\b(Route)\(")
    for definition, attributes in annotated.items():
        handler, outer = definition.reference, annotated.get(definition.enclosing_class, [])[:1]
        if definition.type == "class_declaration":
            if any(other.enclosing_class == definition for other in annotated):
                continue
            handler = Reference("__invoke", "use", handler.line, -1, handler.name)
        for attribute in attributes:
            paths = [_paths(call[0] or call["path"]) for call in (*outer, attribute)]
            name = forms.joined(*(expression(call["name"]) for call in (*outer, attribute)))
            methods = attribute["methods"] or next((call["methods"] for call in outer), None)
            for path in _by_locale(paths):
                yield Route(
                    ANY_METHOD,
                    path,
                    attribute.line,
                    [handler],
                    name,
                    methods=expression(methods) if methods else None,
                )


def _paths(given: Node) -> dict[str, forms.Expression]:
    """Return a path by each of its locales, or by the empty string."""
    return {locale: expression(path) for locale, path in (given.options or {"": given}).items()}


def _by_locale(levels: list[dict[str, forms.Expression]]) -> Iterator[forms.Expression]:
    locales = dict.fromkeys(locale for paths in levels for locale in paths if locale)
    for locale in locales or [""]:
        yield forms.joined(*(paths.get(locale, paths.get("", "")) for paths in levels))


def _imported(path: str, resource: str, prefix: Given, name: str, line: int) -> Iterator[Mount]:
    """Yield the mount of the folder or the file that a routing file imports from the project."""
    if resource.startswith("@"):
        return
    place = posixpath.join(posixpath.dirname(path), re.split("[*{]", resource)[0])
    folder = posixpath.normpath(place) + ("/" if place.endswith("/") else "")
    yield Mount(
        prefix,
        line,
        None,
        name_prefix=name,
        within="" if resource == "routing.controllers" else folder,
    )


def configured_routes(document: Document) -> Iterator[Declaration]:
    """Yield what a PHP file adds to a `RoutingConfigurator`."""
    for call in Code(GRAMMAR, document).calls(r"\$rout\w+\s*->(add|import)\("):
        chain = {link.name: link[0] for link in call.chain}
        if call.name == "import":
            prefix, name = (chain.get(key, call.nothing) for key in ("prefix", "namePrefix"))
            yield from _imported(
                document.path, call[0].path, expression(prefix), name.path, call.line
            )
        elif call[1]:
            controller = chain.get("controller", call.nothing)
            invoked = Reference(
                "__invoke", "use", controller.line, -1, class_expression(controller)
            )
            handler = callable_references(controller) if controller.item(1) else [invoked]
            methods = expression(chain["methods"]) if "methods" in chain else None
            for path in _by_locale([_paths(call[1])]):
                yield Route(ANY_METHOD, path, call.line, handler, call[0].path, methods=methods)


def yaml_routes(document: Document) -> Iterator[Declaration]:
    lines = Lines(document.text)
    for entry in YAML_ENTRY.finditer(document.text):
        values, line = dict(YAML_VALUE.findall(entry[2])), lines.at(entry.start())
        if "resource" in values:
            # In its long form, the resource is a mapping with a `path`.
            resource = values["resource"] or values.get("path", "")
            prefix, name = values.get("prefix", ""), values.get("name_prefix", "")
            is_by_locale = "prefix" in values and not prefix
            yield from _imported(
                document.path, resource, "${locale}" if is_by_locale else prefix, name, line
            )
        elif "path" in values:
            controller, _, action = values.get("controller", "").replace("\\", ".").partition("::")
            at = lines.at(entry.start(2) + max(entry[2].find("controller"), 0))
            handler = [Reference(action or "__invoke", "use", at, -1, controller)]
            for method in re.findall("[A-Z]+", values.get("methods", "")) or [ANY_METHOD]:
                yield Route(method, values["path"] or "${locale}", line, handler, entry[1])


def commands(document: Document) -> Iterator[Name]:
    annotated = Code(GRAMMAR, document).annotations(r"(AsCommand)\(")
    for definition, (attribute, *_) in annotated.items():
        name = (attribute[0] or attribute["name"]).path
        yield Name("console command", name, [definition.reference])


SYMFONY = Framework(
    name="Symfony",
    family="php",
    strict_slashes=True,
    is_used=refers_to("Symfony.Component.Routing", "Symfony.Bundle", "AsCommand"),
    providers=[
        Provider(PHP, attribute_routes, ("Route",)),
        Provider(r"config/rout(?:es|ing)(?:/.*)?\.ya?ml$", yaml_routes),
        Provider(r"config/routes(?:/.*)?\.php$|/Kernel\.php$", configured_routes),
        Provider(PHP, commands, ("AsCommand",)),
    ],
    uses=[
        Use(ROUTE, first_argument(r"\b(?:path|url)"), r"\.twig$"),
        Use(ROUTE, first_argument(r"ToRoute|generateUrl|->generate"), PHP),
        Use("console command", first_argument("->find"), PHP),
    ],
    calls=r"(?:^|/)(?:migrations|Entity|DataFixtures|EventListener|EventSubscriber|Form)/",
)
