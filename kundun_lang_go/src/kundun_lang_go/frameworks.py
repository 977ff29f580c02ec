"""Go's templates, and the list of this pack's frameworks."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    QUOTED,
    ROUTE,
    Framework,
    Name,
    Provider,
    Template,
    Use,
    refers_to,
    wrapper_argument,
)
from kundun_lang_go.grammar import GRAMMAR
from kundun_lang_go.routers import GO, NET_HTTP
from kundun_treesitter import Code, member_references

TEMPLATE_FILES = r"\.(?:html?|tmpl|tpl|gohtml|gotmpl)$"
ACTION = r"\{\{(?:(?!\{\{).)*?\}\}"
IN_ACTION = r"(?=(?:[^{]|\{(?!\{)){0,500}?\}\})"


def template_names(document: Document) -> Iterator[Name]:
    """Yield each ending of a template's path, with and without its extension, and its blocks."""
    parts = document.path.split("/")
    for start in range(len(parts)):
        path = "/".join(parts[start:])
        yield from (Name("go template", name) for name in (path, path.rpartition(".")[0]))
    for name in re.findall(r'\{\{-?\s*define\s+"([^"]+)"', document.text):
        yield Name("go template", name)


def template_functions(document: Document) -> Iterator[Name]:
    for token in Code(GRAMMAR, document).tokens(r"\b(FuncMap)\s*\{"):
        for name, value in token.enclosing("composite_literal").options.items():
            # An anonymous function stands for the definition that holds it.
            definition = value.references or [Reference("", "use", value.line)]
            yield Name("go function", name, definition)


TEMPLATES = Framework(
    name="Go templates",
    family="go",
    is_used=refers_to("template", "LoadHTMLGlob", "LoadHTMLFiles"),
    templates=[
        Template(
            TEMPLATE_FILES,
            lambda document, facts: member_references(document.text, ACTION),
            comments=r"\{\{-?\s*/\*.*?(?:\*/\s*-?\}\}|\Z)",
            marker=r"\{\{-?\s*(?:[.$]|(?:define|template|range|end|if|with|block)\b)",
        )
    ],
    providers=[
        Provider(TEMPLATE_FILES, template_names),
        Provider(GO, template_functions, ("FuncMap",)),
    ],
    uses=[
        Use("go template", rf"\{{\{{-?\s*(?:template|block)\s+{QUOTED}", TEMPLATE_FILES),
        Use("go template", wrapper_argument("render|view|templ|html"), GO, "likely"),
        Use("go template", r'"(?:\./)?(?P<name>[\w/.-]+\.\w+)"', GO, "likely", "use"),
        Use(ROUTE, rf"\b(?:route|urlFor)\s+{QUOTED}", TEMPLATE_FILES, "likely"),
        Use("go function", rf"(?<=[\s({{|-])(?P<name>[A-Za-z_]\w*+){IN_ACTION}", TEMPLATE_FILES),
    ],
)

FRAMEWORKS = (NET_HTTP, TEMPLATES)
