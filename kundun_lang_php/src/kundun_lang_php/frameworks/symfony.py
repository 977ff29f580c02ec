"""Symfony's routes, from attributes, annotations and YAML, and its commands."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    ANY_METHOD,
    ROUTE,
    Declaration,
    Framework,
    Mount,
    Name,
    Provider,
    Route,
    Use,
    first_argument,
    refers_to,
)
from kundun_lang_php.grammar import GRAMMAR
from kundun_treesitter import Code, Lines

DOC_ROUTE = re.compile(r"^([ \t]*)/?\*+[ \t]*@Route\((.*)\)[ \t]*(?:\*/)?$", re.MULTILINE)
YAML_ENTRY = re.compile(r"^([\w.-]+):[ \t]*\n((?:[ \t]++.*\n?|\n)*+)", re.MULTILINE)
YAML_VALUE = re.compile(r"""^\s*?_?(\w+):[ \t]*['"]?(.*?)['"]?[ \t]*$""", re.MULTILINE)


def _with_attributes(document: Document) -> Document:
    """Rewrite `@Route(...)` in doc blocks as attributes, on the same lines."""

    def attribute(line: str) -> str:
        match = DOC_ROUTE.match(line)
        arguments = re.sub(r"(\w+)\s*=\s*", r"\1: ", match[2]) if match else ""
        return re.sub(r": \{([^{}]*)\}", r": [\1]", f"#[Route({arguments})]") if match else ""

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
            path = "".join((call[0] or call["path"]).path for call in (*outer, attribute))
            name = "".join(call["name"].path for call in (*outer, attribute))
            for method in attribute["methods"].strings or [ANY_METHOD]:
                verb = method.upper().removeprefix("METHOD_")
                yield Route(verb, path, attribute.line, [handler], name)


def yaml_routes(document: Document) -> Iterator[Declaration]:
    lines = Lines(document.text)
    for entry in YAML_ENTRY.finditer(document.text):
        values, line = dict(YAML_VALUE.findall(entry[2])), lines.at(entry.start())
        if "prefix" in values and re.search("(?i)controllers?/?$", values.get("resource", "")):
            yield Mount(values["prefix"], line, None)
        elif "path" in values and "resource" not in values:
            controller, _, action = values.get("controller", "").replace("\\", ".").partition("::")
            at = lines.at(entry.start(2) + max(entry[2].find("controller"), 0))
            handler = [Reference(action or "__invoke", "use", at, -1, controller)]
            for method in re.findall("[A-Z]+", values.get("methods", "")) or [ANY_METHOD]:
                yield Route(method, values["path"], line, handler, entry[1])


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
        Provider(r"\.php$", attribute_routes, ("Route",)),
        Provider(r"config/rout(?:es|ing)(?:/.*)?\.ya?ml$", yaml_routes),
        Provider(r"\.php$", commands, ("AsCommand",)),
    ],
    uses=[
        Use(ROUTE, first_argument(r"\b(?:path|url)"), r"\.twig$"),
        Use(ROUTE, first_argument(r"ToRoute|generateUrl|->generate"), r"\.php$"),
        Use("console command", first_argument("->find"), r"\.php$"),
    ],
    calls=r"(?:^|/)(?:migrations|Entity|DataFixtures|EventListener|EventSubscriber|Form)/",
)
