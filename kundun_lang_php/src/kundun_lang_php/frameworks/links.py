"""Events, jobs, abilities, hooks, mocks and keys."""

import re
from collections.abc import Iterator

from kundun.api import Document, forms
from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework, refers_to
from kundun_contracts.keys import (
    ALWAYS,
    CONFIG,
    ENVIRONMENT,
    KEY,
    TRANSLATION,
    VARIABLES,
    data_keys,
    key_use,
)
from kundun_contracts.links import Channel, Dispatch, Key, Keys, Listener, Mock, Mocks
from kundun_lang_php.frameworks.templates import PHP
from kundun_lang_php.grammar import GRAMMAR
from kundun_treesitter import Code, Node
from kundun_treesitter.subjects import functions, parameter_types, subject
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import expression, named, value_reader
from kundun_treesitter.variables import returned

ARRAY = "array_creation_expression"
LANGUAGE_FILES = r"(?:^|/)lang/[\w-]+/(.+)\.php$"
CONFIG_FILES = r"(?:^|/)[cC]onfig/(.+)\.php$"
# Laravel merges its own files of these names into the application's.
BUILT_IN = (
    r"/(?:app|auth|broadcasting|cache|cors|database|filesystems|hashing|logging|mail|pagination"
    r"|passwords|queue|services|session|validation|view)\.php::"
)
CHECKS = "authorize|can|cannot|cant|canAny|allows|denies|check|inspect"
MOCKING = ("createMock", "createStub", "createPartialMock", "mock", "partialMock", "spy")


def _callable(node: Node) -> forms.Expression:
    """Return the code that `Type::class`, `[Type::class, "method"]` or `"function"` stands for."""
    if node.type == ARRAY and (method := node.item(1).string):
        return forms.Member(node.line, node.start_byte, subject(node.item(0)), method)
    value = subject(node)
    return forms.Named(node.line, node.start_byte, value) if isinstance(value, str) else value


def _listener(event: Node, code: Node) -> Listener:
    topic = subject(event)
    name, about = (topic, None) if isinstance(topic, str) else ("", topic)
    return Listener(code.line, _callable(code), name, about, code.end_line)


def _subscribed(event: Node, entry: Node) -> Iterator[Listener]:
    """Yield the listeners in `"method"`, `["method", priority]` or a list of such pairs."""
    if entry.string:
        own = forms.Member(entry.line, entry.start_byte, named(entry.enclosing_class), entry.string)
        is_class = event.text.endswith("::class")
        name, about = ("", subject(event)) if is_class else (expression(event), None)
        yield Listener(entry.line, own, name, about)
    for item in entry.items if entry.type == ARRAY else ():
        yield from _subscribed(event, item)


def listeners(document: Document) -> Iterator[Listener]:
    code = Code(GRAMMAR, document)
    for method in functions(code, r"function (handle\w*|__invoke|on[A-Z]\w*)\("):
        line, own = method.name_token.line, named(method)
        if re.search(r"(?:^|/)Jobs/", document.path) and method.name == "handle":
            yield Listener(line, own, subject=named(method.enclosing_class))
        elif re.search("Listener|Subscriber|Handler", document.path):
            yield from (Listener(line, own, subject=event) for event in parameter_types(method))
    for method in code.annotations(r"#\[(AsEventListener|AsMessageHandler)\b"):
        line = method.name_token.line
        yield from (Listener(line, named(method), subject=one) for one in parameter_types(method))
    for method in functions(code, r"function (getSubscribedEvents)\("):
        for table in returned(method):
            yield from (one for key, entry in table.entries for one in _subscribed(key, entry))
    for call in code.calls(r"(?:Event::|\$events->)(listen)\("):
        if call[1]:
            yield _listener(call[0], call[1])
        for event in parameter_types(call[0]):
            yield Listener(call.line, expression(call[0]), "", event, call.end_line)
    for table in code.tokens(r"\$listen\s*=\s*(\[)"):
        yield from (_listener(event, one) for event, many in table.entries for one in many.items)


def dispatches(document: Document) -> Iterator[Dispatch]:
    pattern = r"\b(event|broadcast|dispatch(?:_?[sS]ync|Now|If|Unless|AfterResponse)?)\("
    for call in Code(GRAMMAR, document).calls(pattern):
        is_own = call.type.startswith("scoped") and call.receiver.name not in ("Event", "Bus")
        topic, line = subject(call.receiver if is_own else call[0]), call.name_token.line
        yield Dispatch(line, topic) if isinstance(topic, str) else Dispatch(line, subject=topic)
        if call.name == "dispatch" and call[1] and not is_own and not isinstance(topic, str):
            yield Dispatch(line, expression(call[1]))  # Symfony takes a name after the event


def policies(document: Document) -> Iterator[Listener]:
    code = Code(GRAMMAR, document)
    if model := re.search(r"(\w+)Policy\.php$", document.path):
        methods = list(functions(code, r"public function (\w+)\("))
        taken = [one for method in methods for one in parameter_types(method, 1)]
        # `create` takes no record, and is for the same model as the others.
        own = [one for one in taken if isinstance(one, forms.Named) and one.name == model[1]]
        for method in methods:
            line = method.name_token.line
            about = (own or taken or [forms.Named(line, 0, model[1])])[0]
            yield Listener(line, named(method), method.name, about)
    for call in code.calls(r"Gate::(define)\("):
        yield Listener(call.line, _callable(call[1]), expression(call[0]), None, call.end_line)


def _model(node: Node) -> forms.Expression:
    """Return the model that a value is a record of, which is `Song` for `Song::find($id)`."""
    node = node.item(0) if node.type == ARRAY else node
    first = (node.value or node).chain[0]
    found = subject(first.receiver if first.type == "scoped_call_expression" else node)
    return found or forms.Unknown(node.line, node.start_byte)


def checks(document: Document) -> Iterator[Dispatch]:
    if document.path.endswith(".blade.php"):
        for match in re.finditer(r"""@(?:else)?can(?:not)?\(\s*["']([\w.-]+)""", document.text):
            line = document.text.count("\n", 0, match.start()) + 1
            yield Dispatch(line, match[1], forms.Unknown(line, 0))
        return
    for call in Code(GRAMMAR, document).calls(rf"(?:->|Gate::)({CHECKS})\(\s*[^\s)]"):
        yield Dispatch(call.name_token.line, expression(call[0]), _model(call[1]))


def hooks(document: Document) -> Iterator[Listener]:
    for call in Code(GRAMMAR, document).calls(r"\b(add_(?:action|filter))\("):
        yield Listener(call.line, _callable(call[1]), expression(call[0]), None, call.end_line)


def hook_runs(document: Document) -> Iterator[Dispatch]:
    for call in Code(GRAMMAR, document).calls(
        r"\b((?:do_action|apply_filters)(?:_ref_array|_deprecated)?)\("
    ):
        yield Dispatch(call.line, expression(call[0]))


def mocks(document: Document) -> Iterator[Mock]:
    for call in Code(GRAMMAR, document).calls(r"""->(method|shouldReceive|expects)\(\s*["']"""):
        first = call.chain[0]
        made = (first, *first.receiver.value.chain[:1], *call.enclosing_calls[::-1])
        if maker := next((one for one in made if one.is_call and one.name in MOCKING), None):
            # PHPUnit refuses a method that the class lacks, and Mockery does not.
            yield Mock(call[0].line, subject(maker[0]), call[0].path, call.name == "method")


def _array_keys(array: Node, name: str, line: int) -> Iterator[Key]:
    is_computed = any(
        "unpacking" in value.type or (key and key.string is None) for key, value in array.entries
    )
    is_plain = array.type == ARRAY or "string" in array.type
    yield Key(name, line, is_open=is_computed or not is_plain)
    for key, value in array.entries if array.type == ARRAY else ():
        if key:
            yield from _array_keys(value, f"{name}.{key.string or key.text}", key.line)


def array_keys(document: Document) -> Iterator[Key]:
    """Yield the keys of the array that a file returns, each after the file's name."""
    if in_language := re.search(LANGUAGE_FILES, document.path):
        name = in_language[1]
    else:
        name = re.findall(CONFIG_FILES, document.path)[0].replace("/", ".")
    for statement in Code(GRAMMAR, document).tokens(r"(?:^|<\?php )(return)\b"):
        if statement.type == "return_statement":
            yield from _array_keys(statement[0], name, statement.line)


LIBRARIES = Framework(
    name="PHP's requests, events, mocks and environment",
    family="php",
    readers=[value_reader(GRAMMAR, PHP)],
    links=[
        Clients(PHP, url_reader(GRAMMAR, REQUEST_CALL)),
        Channel("PHP event", PHP, listeners, dispatches, method="^(?:handle|__invoke)$"),
        Mocks(PHP, mocks),
        VARIABLES,
    ],
    uses=[key_use(ENVIRONMENT, rf"(?:\b(?:get)?env\(|\$_ENV\[)\s*{KEY}", PHP)],
)
TWIG_FILTER = key_use(
    TRANSLATION, r"""(["'])(?P<name>[\w./-]+)\1\s*\|\s*(?:_|trans)\b""", r"\.twig$"
)
CONFIG_READ = (
    r"(?:(?<![\w>:])config\(|(?:Config::|config\(\)->)(?:get|string|integer|boolean|array)\()\s*"
)
LARAVEL_LINKS = Framework(
    name="Laravel's abilities and keys",
    family="php",
    is_used=refers_to("Illuminate", "Laravel"),
    links=[
        Channel("Laravel ability", PHP, policies, checks, needs_listener=True),
        Keys(TRANSLATION, LANGUAGE_FILES, array_keys, BUILT_IN),
        Keys(TRANSLATION, r"(?:^|/)lang/[\w-]+\.json$", data_keys, ALWAYS),
        Keys(CONFIG, CONFIG_FILES, array_keys, BUILT_IN),
    ],
    uses=[
        key_use(
            TRANSLATION,
            rf"(?:(?<![\w>$])(?:__|trans|trans_choice)|@lang|@choice|Lang::get)\(\s*{KEY}",
            PHP,
        ),
        TWIG_FILTER,
        key_use(TRANSLATION, rf"\btrans(?:_choice)?\(\s*{KEY}", r"\.twig$"),
        key_use(CONFIG, rf"{CONFIG_READ}{KEY}(?=\s*\))", r"\.(?:php|twig)$"),
        # With a default it works without the key.
        key_use(CONFIG, rf"{CONFIG_READ}{KEY}(?=\s*,)", r"\.(?:php|twig)$", "likely"),
    ],
)
SYMFONY_KEYS = Framework(
    name="Symfony's translations",
    family="php",
    is_used=refers_to("TranslatorInterface", "AbstractController"),
    links=[Keys(TRANSLATION, r"(?:^|/)translations/[^/]+\.(?:ya?ml|json)$", data_keys, "::.* ")],
    uses=[
        key_use(TRANSLATION, rf"->trans\(\s*{KEY}", PHP),
        TWIG_FILTER,
    ],
)
WORDPRESS = Framework(
    name="WordPress",
    family="php",
    is_used=refers_to("add_action", "add_filter"),
    links=[Channel("hook", PHP, hooks, hook_runs)],
)
LINKS = (LIBRARIES, LARAVEL_LINKS, SYMFONY_KEYS, WORDPRESS)
