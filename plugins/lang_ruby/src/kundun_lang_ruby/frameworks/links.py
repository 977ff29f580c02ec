"""Notifications, Pundit's policies, RSpec's stubs, and keys."""

import re
from collections.abc import Iterator

from kundun.api import Document, forms
from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework, refers_to
from kundun_contracts.keys import ENVIRONMENT, KEY, TRANSLATION, VARIABLES, key_use, yaml_keys
from kundun_contracts.links import Channel, Dispatch, Key, Keys, Listener, Mock, Mocks
from kundun_lang_ruby.grammar import GRAMMAR
from kundun_lang_ruby.inflection import class_name
from kundun_treesitter import Code, Node
from kundun_treesitter.subjects import functions
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import expression, named, value_reader

RUBY = r"\.rb$"
RUBY_OR_MARKUP = r"\.(?:rb|erb|haml|slim|jbuilder)$"
TRANSLATE = r"""(?<![\w])(?:t|translate)[( ]\s*(["'])"""
WHOLE = r"""\1(?!\s*\+|[^\n]*\bscope:)"""
HAS_DEFAULT = r"[^\n]*\bdefault:"
BUILT_IN = (
    r"::(?:activerecord|date|datetime|devise|doorkeeper|errors|helpers|number|support|time)\."
)


def subscriptions(document: Document) -> Iterator[Listener]:
    for call in Code(GRAMMAR, document).calls(r"Notifications\.(subscribe)\b"):
        yield Listener(call.line, expression(call[1]), expression(call[0]), None, call.end_line)


def instruments(document: Document) -> Iterator[Dispatch]:
    for call in Code(GRAMMAR, document).calls(r"Notifications\.(instrument)\b"):
        yield Dispatch(call.line, expression(call[0]))


def policies(document: Document) -> Iterator[Listener]:
    if model := re.search(r"policies/(.+)_policy\.rb$", document.path):
        for method in functions(Code(GRAMMAR, document), r"def (\w+\?)"):
            about = forms.Named(method.line, 0, class_name(model[1]).rpartition(".")[2])
            yield Listener(method.line, named(method), method.name, about)


def authorizations(document: Document) -> Iterator[Dispatch]:
    """Yield the checks of a record, whose model is taken from its variable's name."""
    for call in Code(GRAMMAR, document).calls(r"(?<![\w.])(authorize)[ (]"):
        ability = call[1].string or f"{call.enclosing('method').name}?"
        word = call[0].text.lstrip("@:")
        model = word if word[:1].isupper() else class_name(word)
        yield Dispatch(call.line, ability, forms.Named(call.line, 0, model))


def _described(node: Node) -> Node:
    groups = [call for call in node.enclosing_calls if call.name == "describe"]
    classes = [call[0] for call in groups if call[0].type in ("constant", "scope_resolution")]
    return classes[-1] if classes and node.text in ("described_class", "subject") else node


def stubs(document: Document) -> Iterator[Mock]:
    """Yield the stubs by name. Only a verified one fails without its method."""
    for call in Code(GRAMMAR, document).calls(r"\b(receive|have_received|stubs|expects)\(:"):
        expectation = call.enclosing_calls[-1:] if "receive" in call.name else []
        holder = expectation[0].receiver[0] if expectation else call.receiver
        if holder.is_call and holder.name in ("any_instance", "new"):
            holder = holder.receiver
        if isinstance(held := expression(_described(holder)), forms.Form):
            yield Mock(call.line, held, call[0].path, is_required=False)


def translations(document: Document) -> Iterator[Key]:
    """Yield the keys below the language's own."""
    return (key._replace(name=key.name.partition(".")[2]) for key in yaml_keys(document))


def _from_view(match: re.Match[str], path: str) -> str:
    view = re.sub(r"^.*?app/views/|\..*$", "", path)
    return re.sub("/_?", ".", view) + match["name"]


LIBRARIES = Framework(
    name="Ruby's requests, stubs, notifications, translations and environment",
    family="ruby",
    readers=[value_reader(GRAMMAR, RUBY)],
    links=[
        Clients(RUBY, url_reader(GRAMMAR, REQUEST_CALL)),
        Channel("notification", RUBY, subscriptions, instruments, method="^call$"),
        Mocks(RUBY, stubs),
        Keys(TRANSLATION, r"(?:^|/)locales/.*\.ya?ml$", translations, BUILT_IN),
        VARIABLES,
    ],
    uses=[
        key_use(
            TRANSLATION, rf"{TRANSLATE}(?P<name>\w[\w.-]*){WHOLE}(?!{HAS_DEFAULT})", RUBY_OR_MARKUP
        ),
        key_use(
            TRANSLATION,
            rf"{TRANSLATE}(?P<name>\w[\w.-]*){WHOLE}(?={HAS_DEFAULT})",
            RUBY_OR_MARKUP,
            "likely",
        ),
        key_use(
            TRANSLATION, rf"{TRANSLATE}(?P<name>\.[\w.-]+){WHOLE}", "app/views/", spell=_from_view
        ),
        key_use(ENVIRONMENT, rf"\bENV(?:\[|\.fetch\()\s*{KEY}", RUBY_OR_MARKUP),
    ],
)
PUNDIT = Framework(
    name="Pundit",
    family="ruby",
    is_used=refers_to("Pundit", "ApplicationPolicy"),
    # A policy inherits the abilities that it lacks, so one that is removed proves nothing.
    links=[Channel("Pundit ability", RUBY, policies, authorizations)],
)
LINKS = (LIBRARIES, PUNDIT)
