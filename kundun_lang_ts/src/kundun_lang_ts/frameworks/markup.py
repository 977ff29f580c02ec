"""The markup of Vue, Svelte and Astro components."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kundun.api import Document, Facts, Reference
from kundun_contracts.frameworks import Framework, Name, Provider, Template, Use
from kundun_lang_ts.components import FRONT_MATTER
from kundun_lang_ts.grammar import TSX
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import UNKNOWN, Embedded, Region, blank_text, bracketed, is_whole

NOT_MARKUP = r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)"
TAG = re.compile(r"<([A-Z][\w.]*+|[a-z]\w*+(?:-\w++)++)")
VUE_ATTRIBUTE = re.compile(r"""\s(v-[\w-]++|[@:#])[\w:.\[\]-]*+=(?:"([^"]*+)"|'([^']*+)')""")
VUE_INTERPOLATION = re.compile(r"\{\{((?:(?!\{\{).)*?)\}\}", re.DOTALL)
VUE_LOOP = re.compile(r"(.*?)\s(?:in|of)\s(.*)", re.DOTALL)
SVELTE_BLOCK = re.compile(r"[#:@](?:else if|\w+)|/\w+|\.\.\.")
SVELTE_DIRECTIVE = re.compile(r"\s(?:use|transition|in|out|animate):(\w+)")


def _markup(text: str) -> str:
    return re.sub(NOT_MARKUP, lambda match: blank_text(match[0]), text, flags=re.DOTALL)


def _pascal_case(tag: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in tag.split("-"))


def _tags(markup: str) -> Iterator[Region]:
    return (Region(tag.start(), f"{_pascal_case(tag[1])}();") for tag in TAG.finditer(markup))


def vue_regions(path: str, text: str) -> Iterator[Region]:
    markup = _markup(text)
    regions = [
        Region(match.start(1), f"({match[1]}\n);") for match in VUE_INTERPOLATION.finditer(markup)
    ]
    for match in VUE_ATTRIBUTE.finditer(markup):
        directive, code = match[1], match[2] or match[3] or ""
        if directive in ("@", "v-on"):  # a handler's bare name is called too
            code = f"{code}();" if re.fullmatch(r"[\w$.]+", code) else f"{code}\n;"
        elif directive == "v-for" and (loop := VUE_LOOP.match(code)):
            code = f"for (const [{loop[1].strip(' ()')}] of {loop[2]});"
        else:
            code = "" if directive in ("#", "v-slot") else f"({code}\n);"
        regions.append(Region(match.start(match.lastindex or 0), code))
    yield from sorted(region for region in (*regions, *_tags(markup)) if is_whole(region.code))


IN_VUE = Embedded(TSX, vue_regions)


def vue_references(document: Document, facts: Facts) -> Iterator[Reference]:
    """Yield the markup's references. With the Options API, a name is a member of the component."""
    parents = {symbol.name: symbol.parent for symbol in facts.symbols if "." not in symbol.parent}
    members = {name for name, parent in parents.items() if parent == Reference.DEFAULT}
    has_options = Reference.DEFAULT in parents
    for reference in IN_VUE.references(document):
        if reference.receiver.startswith("$"):  # such as `$root`
            yield replace(reference, receiver=UNKNOWN)
        elif reference.receiver or not has_options or reference.name[0].isupper():
            yield reference
        elif reference.name in members:
            yield replace(reference, receiver=Reference.DEFAULT)
        else:
            is_known = reference.name in parents or any(
                reference.name == taken.alias for taken in facts.imports
            )
            is_mixed_in = reference.kind == "call" and not is_known
            yield replace(reference, receiver=UNKNOWN) if is_mixed_in else reference


def braced_regions(path: str, text: str) -> Iterator[Region]:
    """Yield the `{expressions}`, tags and directives of Svelte or Astro."""
    markup = _markup(FRONT_MATTER.sub(lambda match: blank_text(match[0]), text))
    regions = [*_tags(markup)]
    regions += (
        Region(match.start(1), f"{match[1]}();") for match in SVELTE_DIRECTIVE.finditer(markup)
    )
    for match, code in bracketed(markup, r"\{"):
        if block := SVELTE_BLOCK.match(code):
            code = re.split(r"\s(?:as|then)\s", code[block.end() :])[0]
        if code.strip():
            regions.append(Region(match.end(), f"({code}\n);"))
    yield from sorted(regions)


def component_names(document: Document) -> Iterator[Name]:
    """Yield the tags of a component that is registered globally or imported automatically."""
    *folders, name = document.path.removesuffix(".vue").split("/")
    inner = folders[folders.index("components") + 1 :] if "components" in folders else []
    for words in ([name], [*inner, name]) if name != "index" else (folders[-1:], inner):
        tag = _pascal_case("-".join(words))
        yield Name("component", tag)
        if (hyphenated := re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", tag).lower()) != tag.lower():
            yield Name("component", hyphenated)


IN_BRACES = Embedded(TSX, braced_regions)
COMPONENTS = Framework(
    name="Vue, Svelte and Astro",
    family=FAMILY,
    templates=[
        Template(
            r"\.vue$",
            vue_references,
            comments=r"<!--.*?(?:-->|\Z)",
            invocations=IN_VUE.invocations,
        ),
        Template(r"\.(?:svelte|astro)$", IN_BRACES.references, invocations=IN_BRACES.invocations),
    ],
    providers=[Provider(r"\.vue$", component_names)],
    uses=[Use("component", r"(?<!\w)<(?P<name>[A-Za-z][\w-]*)", r"\.vue$", "likely")],
    calls=r"(?:^|/)(?:\+(?:page|layout|server)[\w.]*|hooks\.\w+\.[jt]s)::[a-zA-Z]+$|::getStaticPaths$",
)
