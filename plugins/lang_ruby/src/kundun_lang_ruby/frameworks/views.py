"""ERB, and the names by which Rails renders views, partials and layouts."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from kundun.api import Document, Facts, Reference
from kundun_contracts.frameworks import QUOTED, Framework, Template, Use, named_by_path
from kundun_lang_ruby.grammar import GRAMMAR
from kundun_lang_ruby.inflection import plural, singular
from kundun_treesitter import UNKNOWN, Embedded, Region

RUBY_OR_VIEW = r"\.(?:rb|erb|haml|slim|jbuilder|builder)$"
CONTROLLERS = r"app/(?:controllers/(.+)_controller|mailers/(.+))\.rb$"
TAG = re.compile(r"<%(?!%)[=-]*+((?:(?!<%).)*?)-?%>", re.DOTALL)
UNTYPED = re.compile(r"(?:<self>\.@)?([a-z_]\w*)(?:\.\(\))?")
NAME = r"""(?::(?=\w)|["'])(?P<name>[\w/.-]+)(?![\w/.#-])"""


def erb_regions(path: str, text: str) -> Iterator[Region]:
    return (Region(tag.start(1), tag[1]) for tag in TAG.finditer(text))


EMBEDDED = Embedded(GRAMMAR, erb_regions)


def erb_references(document: Document, facts: Facts) -> Iterator[Reference]:
    """Yield a view's references. A bare call is a helper's, and a variable has no known type."""
    for reference in EMBEDDED.references(document):
        if variable := UNTYPED.fullmatch(reference.receiver):
            yield replace(reference, receiver=UNKNOWN + variable[1])
        elif reference.receiver or reference.name[0].isupper():
            yield reference
        else:
            yield replace(reference, receiver=f"{UNKNOWN}helper")


ERB = Framework(
    name="ERB",
    family="ruby",
    templates=[
        Template(
            r"\.erb$",
            erb_references,
            comments=r"<%#.*?(?:%>|\Z)",
            invocations=EMBEDDED.invocations,
        )
    ],
)


def _own_folder(path: str) -> str:
    """Return the folder of views that a controller, a mailer or a view renders from."""
    if controller := re.search(CONTROLLERS, path):
        return controller[1] or controller[2]
    return posixpath.dirname(path.partition("app/views/")[2])


def _view(match: re.Match[str], path: str) -> str:
    name = match["name"].partition(".")[0]
    return name.lstrip("/") if "/" in name else f"{_own_folder(path)}/{name}"


def _partial(match: re.Match[str], path: str) -> str:
    folder, _, name = _view(match, path).rpartition("/")
    return f"{folder}/_{name}"


def _partial_of_record(match: re.Match[str], path: str) -> str:
    """Return `stories/_story` for `render @story` and for `render @stories`."""
    record = singular(match["name"])
    return f"{plural(record)}/_{record}"


VIEWS = named_by_path("rails view", r"app/views/([^.]+)\.")
VIEW_USES = [
    Use("rails view", rf"\bpartial(?::|\s*=>)\s*{NAME}", RUBY_OR_VIEW, spell=_partial),
    Use(
        "rails view",
        rf"\brender[ (]\s*{NAME}",
        r"app/(?:views|helpers|components)/",
        spell=_partial,
    ),
    Use(
        "rails view",
        rf"\brender\w*[ (]\s*(?::?(?:action|template)(?::|\s*=>)\s*)?{NAME}(?!\s*=>)",
        RUBY_OR_VIEW,
        spell=_view,
    ),
    Use(
        "rails view",
        rf"\blayout:?\s+{NAME}",
        CONTROLLERS,
        reference_kind="inherit",
        spell=lambda match, path: f"layouts/{match['name']}",
    ),
    Use(
        "rails view",
        r"\brender[ (]\s*@?(?:\w+\.)?(?P<name>[a-z_]++)(?![:.(])",
        r"app/views/",
        "likely",
        spell=_partial_of_record,
        words=("{}", "{}s"),
    ),
    # An action renders the view of its own name.
    Use("rails view", r"\bdef (?P<name>\w+)", CONTROLLERS, "likely", spell=_view),
    Use("rails view", rf"(?=\W\w++/){QUOTED}", RUBY_OR_VIEW, "likely"),
]
