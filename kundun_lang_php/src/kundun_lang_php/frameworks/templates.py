"""Blade, Twig and plain PHP views."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kundun.api import Document, Facts, Reference
from kundun_contracts.frameworks import (
    QUOTED,
    Framework,
    Name,
    Provider,
    Template,
    Use,
    as_pattern,
    computed_name,
    first_argument,
    named_by_path,
    wrapper_argument,
)
from kundun_lang_php.frameworks.callables import callable_references
from kundun_lang_php.grammar import GRAMMAR
from kundun_treesitter import Code, Embedded, Region, bracketed, is_whole, jinja, member_references

PHP = r"\.php$"
BLADE_FILES = r"\.blade\.php$"
BLADE_ECHO = re.compile(r"(?<!@)\{(?:\{|!!)((?:(?!\{\{|\{!!).)*?)(?:\}\}|!!\})", re.DOTALL)
BLADE_BLOCK = re.compile(r"@php\b(?!\s*\()((?:(?!@php\b).)*?)@endphp", re.DOTALL)
BLADE_ATTRIBUTE = re.compile(r'\s:[\w-]+="([^"]*+)"')
BLADE_COMPONENT = re.compile(r'<(?:x-|livewire:)(?:"[^"]*+"|[^"<>])*+')
BLADE_STATEMENTS = {"foreach": "foreach", "forelse": "foreach", "for": "for"}
CSS_RULES = "media|supports|container|import|layer"
# In these a dotted string is a key of something other than a view.
NO_OTHER_KEY = "".join(
    rf"(?<!{function}\()" for function in ("trans", "choice", "__", "lang", "config", "[rR]oute")
)
TWIG_FILES = r"\.twig$"
GETTER = re.compile(r"(?:get|is|has)([A-Z])")


def blade_regions(path: str, text: str) -> Iterator[Region]:
    yield Region(0, "<?php")
    expressions = [*BLADE_ECHO.finditer(text)]
    for tag in BLADE_COMPONENT.finditer(text):
        expressions += BLADE_ATTRIBUTE.finditer(text, *tag.span())
    regions = [
        Region(match.start(1), f"{match[1]};")
        for match in (*expressions, *BLADE_BLOCK.finditer(text))
        if is_whole(match[1])
    ]
    for match, code in bracketed(text, rf"(?<![\w@])@(?!(?:{CSS_RULES})\b)(\w+)[ \t]*\("):
        keyword = BLADE_STATEMENTS.get(match[1])
        regions.append(Region(match.end(), f"{keyword} ({code}) {{}}" if keyword else f"[{code}];"))
    yield from sorted(regions)


def _dotted(path: str) -> str:
    return path.replace("/", ".")


def _component_name(path: str) -> str:
    """Return `forms.date-picker` for `Forms/DatePicker`."""
    return _dotted(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", path).lower()).removesuffix(".index")


def _view_name(match: re.Match[str], path: str) -> str:
    return _dotted(match["name"].rpartition("::")[2])


IN_BLADE = Embedded(GRAMMAR, blade_regions)
BLADE = Framework(
    name="Blade",
    family="php",
    templates=[
        Template(
            BLADE_FILES,
            IN_BLADE.references,
            invocations=IN_BLADE.invocations,
            comments=r"\{\{--.*?(?:--\}\}|\Z)|@verbatim\b.*?(?:@endverbatim|\Z)",
        )
    ],
    providers=[
        named_by_path("blade", r"(?:^|/)[vV]iews/(.+)\.blade\.php$", _dotted),
        named_by_path("blade component", r"views/components/(.+)\.blade\.php$", _component_name),
        named_by_path("blade component", r"/View/Components/(.+)\.php$", _component_name),
        named_by_path("livewire", r"/Livewire/(.+)\.php$", _component_name),
    ],
    uses=[
        Use("blade", first_argument("@extends"), BLADE_FILES, "exact", "inherit", _view_name),
        Use(
            "blade",
            first_argument(
                r"\b(?:view|markdown|assertViewIs)|View::make|@(?:include\w*|each|component)"
            ),
            PHP,
            spell=_view_name,
        ),
        Use("blade", wrapper_argument(), PHP, "likely", spell=_view_name),
        Use("blade", rf"{NO_OTHER_KEY}(?=\W[\w-]++\.){QUOTED}", PHP, "likely"),
        Use("blade", NO_OTHER_KEY + computed_name(r"\."), PHP, "likely", spell=as_pattern),
        Use("blade component", r"<x-(?P<name>[\w.-]+)", BLADE_FILES),
        Use("livewire", r"""(?:<livewire:|@livewire\(["'])(?P<name>[\w.-]+)""", BLADE_FILES),
    ],
    calls=r"/(?:View/Components|Livewire)/",
)


def twig_references(document: Document, facts: Facts) -> Iterator[Reference]:
    """Yield members, each also as the getters that Twig tries: `post.title` may be `getTitle()`."""
    for reference in member_references(document.text, jinja.TAG):
        yield reference
        stem = reference.name[0].upper() + reference.name[1:]
        yield from (
            replace(reference, name=verb + stem, kind="call") for verb in ("get", "is", "has")
        )


def _property_of(getter: str) -> str:
    match = GETTER.match(getter)
    return match[1].lower() + getter[match.end() :] if match else getter


def twig_extensions(document: Document) -> Iterator[Name]:
    for call in Code(GRAMMAR, document).calls(r"\b((?:As)?Twig(?:Filter|Function))\("):
        target = call.annotated.references or callable_references(call[1])
        name = (call[0] or call["name"]).string
        if name and target:
            yield Name("twig filter" if "Filter" in call.name else "twig function", name, target)


TWIG = Framework(
    name="Twig",
    family="php",
    templates=[Template(TWIG_FILES, twig_references, r"\{#.*?(?:#\}|\Z)", word=_property_of)],
    providers=[
        named_by_path("twig", r"(?:^|/)(?:templates|[vV]iews)/(.+\.twig)$"),
        Provider(
            PHP,
            twig_extensions,
            ("TwigFilter", "TwigFunction", "AsTwigFilter", "AsTwigFunction"),
        ),
    ],
    uses=[
        Use("twig", rf"\{{%-?\s*extends\s+{QUOTED}", TWIG_FILES, reference_kind="inherit"),
        Use(
            "twig",
            r"""["'](?:@\w+/)?(?P<name>[\w./-]+\.twig)["']""",
            r"\.(?:php|twig)$",
        ),
        Use("twig", r"\s(?P<name>[\w./-]+\.twig)\b", r"\.ya?ml$", reference_kind="use"),
        Use("twig", computed_name("/"), PHP, "likely", spell=as_pattern),
        Use("twig filter", rf"\|\s*(?P<name>\w++){jinja.IN_TAG}", TWIG_FILES),
        Use("twig function", jinja.FUNCTION_CALL, TWIG_FILES),
    ],
)

PLAIN_VIEW_FILES = r"(?:^|/)(?:[vV]iews?|[tT]emplates?)/((?!.*\.blade\.)(.+)\.(?:php|phtml))$"
PLAIN_VIEWS = Framework(
    name="PHP views",
    family="php",
    templates=[Template(PLAIN_VIEW_FILES, marker=r"<\?=|\?>")],
    providers=[named_by_path("php view", PLAIN_VIEW_FILES)],
    uses=[
        Use("php view", wrapper_argument(), r"\.(?:php|phtml)$", "likely"),
        Use("php view", rf"(?=\W[\w-]++/){QUOTED}", r"\.(?:php|phtml)$", "likely"),
    ],
)
