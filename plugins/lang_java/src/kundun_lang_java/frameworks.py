"""Spring's request mappings, and the views that its controllers name."""

from collections.abc import Iterator

from kundun.api import Document
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Framework,
    Provider,
    Route,
    Template,
    Use,
    named_by_path,
    refers_to,
)
from kundun_lang_java.grammar import GRAMMAR
from kundun_treesitter import Code, Node

MAPPINGS = [f"{verb}Mapping" for verb in ("Request", "Get", "Post", "Put", "Patch", "Delete")]
VIEW_FILES = r"(?:resources/templates|WEB-INF/(?:jsp|views))/(.+)\.\w+$"


def _paths(mappings: list[Node]) -> list[str]:
    given = [mapping[0] or mapping["value"] or mapping["path"] for mapping in mappings]
    return [path.path for value in given for path in value.items or [value]] or [""]


def routes(document: Document) -> Iterator[Route]:
    if "@FeignClient" in document.text:  # its mappings are requests
        return
    annotated = Code(GRAMMAR, document).annotations(rf"@({'|'.join(MAPPINGS)})\b")
    for method, (mapping, *_) in annotated.items():
        if method.type == "method_declaration":
            verb = mapping.name.removesuffix("Mapping").replace("Request", ANY_METHOD)
            yield from (
                Route(name.upper(), f"{prefix}/{path}", mapping.line, [method.reference])
                for prefix in _paths(annotated.get(method.enclosing_class, []))
                for path in _paths([mapping])
                for name in mapping["method"].strings or [verb]
            )


SPRING = Framework(
    name="Spring",
    family="java",
    is_used=refers_to("springframework"),
    providers=[Provider(r"\.java$", routes, MAPPINGS), named_by_path("spring view", VIEW_FILES)],
    templates=[Template(VIEW_FILES)],
    uses=[
        Use(
            "spring view",
            r'(?:return |ModelAndView\(|\.name\()"(?P<name>[\w/-]+)"',
            r"\.java$",
            "likely",
        ),
        Use("spring view", r'"(?P<name>[\w-]+/[\w/-]+)"', r"\.java$", "likely"),
        Use("spring view", r'th:(?:replace|insert|include)="~?\{?(?P<name>[\w/-]+)', VIEW_FILES),
    ],
    calls=r"\.(?:get|set|is)[A-Z]\w*$",  # data binding and serialisers call a bean's accessors
)
