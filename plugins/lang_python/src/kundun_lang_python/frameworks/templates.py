"""Django's and Jinja's templates, and strings that name Python code."""

from collections.abc import Iterator

from kundun.api import Document
from kundun_contracts.frameworks import (
    DOTTED_PATH,
    QUOTED,
    Framework,
    Name,
    Provider,
    Template,
    Use,
    as_pattern,
    computed_name,
    named_by_path,
)
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code, jinja, member_references

PYTHON = r"\.py$"
VIEW_FILES = r"(?:^|/)(?:templates|jinja2)/(?!.*\.(?:py|go|php|twig|erb|[jt]sx?)$)(.+)"
TEMPLATE_FILES = rf"{VIEW_FILES}|\.(?:html?|jinja2?|j2)$"
PYTHON_OR_TEMPLATE = f"{PYTHON}|{TEMPLATE_FILES}"
KIND_BY_REGISTRAR = {
    **dict.fromkeys(
        ("filter", "template_filter", "app_template_filter", "add_template_filter"), "filter"
    ),
    **dict.fromkeys(("tag", "simple_tag", "simple_block_tag", "inclusion_tag"), "tag"),
    **dict.fromkeys(("template_global", "app_template_global", "add_template_global"), "global"),
}


def template_functions(document: Document) -> Iterator[Name]:
    """Yield the filters, tags and globals that a file registers."""
    code = Code(GRAMMAR, document)
    names = "|".join(KIND_BY_REGISTRAR)
    for call in code.calls(rf"(?:\bregister\.|\.(?=\w*template_))({names})\b"):
        function = call.annotated or next(
            (item for item in call.items if item.string is None), None
        )
        given = call["name"].string or (call.name != "inclusion_tag" and call[0].string)
        given = given or (call[1].string if not call.annotated else None)
        if function:
            yield Name(KIND_BY_REGISTRAR[call.name], given or function.name, [function.reference])
    for token in code.tokens(r"""\.(?:filters|globals)\[(["'])"""):
        assignment = token.assignment
        if assignment.variable.type == "subscript":
            table, key = assignment.variable.parts[:2]
            yield Name(table.name.removesuffix("s"), key.path, assignment.parts[-1].references)


JINJA = Framework(
    name="Django and Jinja templates",
    family="python",
    templates=[
        Template(
            TEMPLATE_FILES,
            lambda document, facts: member_references(document.text, jinja.TAG),
            comments=r"\{#[^\n]{0,500}?#\}|\{#\s.*?(?:#\}|\Z)"
            r"|\{%-?\s*(comment|raw|verbatim)\b.*?(?:\{%-?\s*end\1|\Z)",
            marker=r"\{%|\{\{-?\s*+(?!(?:define|template|range|end|if|with|block)\b)[A-Za-z_]",
        )
    ],
    providers=[
        named_by_path("template", VIEW_FILES),
        Provider(
            PYTHON,
            template_functions,
            ("Library", "filters", "globals", *list(KIND_BY_REGISTRAR)[1:]),
        ),
    ],
    uses=[
        Use("template", rf"\{{%-?\s*extends\s+{QUOTED}", TEMPLATE_FILES, reference_kind="inherit"),
        Use("template", rf"\{{%-?\s*(?:include|import|from)\s+{QUOTED}", TEMPLATE_FILES),
        Use(
            "template",
            rf"(?:\b(?:render\w*|get_template|TemplateResponse|inclusion_tag)\(\s*(?:\w+,\s*)?"
            rf"|template_name\s*=\s*){QUOTED}",
            PYTHON,
        ),
        Use("template", r"""["'](?P<name>[\w/.-]+\.\w+)["']""", PYTHON_OR_TEMPLATE, "likely"),
        Use("template", computed_name("/"), PYTHON, "likely", spell=as_pattern),
        Use("filter", rf"(?:\||\{{%-?\s*filter\s)\s*(?P<name>\w++){jinja.IN_TAG}", TEMPLATE_FILES),
        Use("tag", r"\{%-?\s*(?P<name>\w+)", TEMPLATE_FILES),
        Use("global", jinja.FUNCTION_CALL, TEMPLATE_FILES),
    ],
)

IMPORT_STRINGS = Framework(
    name="Python import strings",
    family="python",
    uses=[
        Use(
            DOTTED_PATH,
            r"""["'](?P<name>[A-Za-z_]\w*+(?:[.:]\w++)++)["']""",
            PYTHON,
            reference_kind="use",
        )
    ],
)
