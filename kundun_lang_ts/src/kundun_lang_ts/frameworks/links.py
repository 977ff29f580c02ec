"""Emitters, queues, mocks and keys."""

import re
from collections.abc import Iterator

from kundun.api import Document, forms
from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework, refers_to
from kundun_contracts.keys import ENVIRONMENT, KEY, TRANSLATION, VARIABLES, data_keys, key_use
from kundun_contracts.links import Channel, Dispatch, Key, Keys, Listener, Mock, Mocks
from kundun_contracts.values import Value
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter import Code, Node
from kundun_treesitter.subjects import subject
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import expression, named, value_reader
from kundun_treesitter.variables import returned

SCRIPT = r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$"
LOCALES = r"(?:^|/)(?:locales?|langs?|languages|i18n|translations|messages)/.*\.(?:json|ya?ml)$"
PLURAL = re.compile(r"_(?:zero|one|two|few|many|other|plural)$")
SCOPE = re.compile(r"""(?:(?:use|get)Translations\(\s*|keyPrefix:\s*)["']([\w.-]+)["']""")


def _emitter(call: Node) -> forms.Expression:
    """Return what a call is made on. A socket's listeners are on another object, far away."""
    is_socket = "socket.io" in call.source.document.text
    return forms.Unknown(call.line, call.start_byte) if is_socket else subject(call.receiver)


def listeners(document: Document) -> Iterator[Listener]:
    code = Code(GRAMMAR, document)
    for call in code.calls(r"\.(\$?on|once|addListener|prependListener)\("):
        if call[1]:
            line, name = call.name_token.line, expression(call[0])
            yield Listener(line, expression(call[1]), name, _emitter(call), call.end_line)
    for method, calls in code.annotations(r"@(OnEvent|SubscribeMessage)\(").items():
        yield from (Listener(call.line, named(method), expression(call[0])) for call in calls)


def emits(document: Document) -> Iterator[Dispatch]:
    for call in Code(GRAMMAR, document).calls(r"\.(\$?emit(?:Async|WithAck)?)\("):
        yield Dispatch(call.name_token.line, expression(call[0]), _emitter(call))


def workers(document: Document) -> Iterator[Listener]:
    for call in Code(GRAMMAR, document).calls(r"(?:new |\.)(Worker|process)(?:<\w+>)?\("):
        queue, code = (call[0], call[1]) if call.name == "Worker" else (call.receiver, call[-1])
        yield Listener(call.line, expression(code), expression(queue), end_line=call.end_line)


def jobs(document: Document) -> Iterator[Dispatch]:
    for call in Code(GRAMMAR, document).calls(r"(?i:queue)\w*\s*\.(add(?:Bulk)?)\("):
        yield Dispatch(call.name_token.line, expression(call.receiver))


def queue_name(value: Value) -> str:
    return (value.made_by("Queue", "Bull", "bull").argument(0) or value).text


def mocks(document: Document) -> Iterator[Mock]:
    code = Code(GRAMMAR, document)
    modules = r"\b(?:vi|jest|mock)\.((?:doM|m|unm)ock|module|(?:import|require)(?:Actual|Mock))[(<]"
    for call in code.calls(modules):
        if isinstance(module := expression(call[0]), str) and not call[2].option("virtual"):
            yield Mock(call.line, module)
            exports = (key for made in returned(call[1]) for key, _ in made.unwrapped.entries)
            yield from (Mock(key.line, module, key.text, False) for key in exports if key)
    for call in code.calls(r"(?:\b(?=spyOn)|(?:sinon|sandbox|mock)\.)(spyOn|stub|spy|method)\("):
        holder, name = subject(call[0]), expression(call[1])
        if isinstance(holder, forms.Member) and holder.name == "prototype":
            holder = holder.holder
        if name and isinstance(name, str) and isinstance(holder, forms.Form):
            yield Mock(call[1].line, holder, name)


def translations(document: Document) -> Iterator[Key]:
    """Yield each key, and the one that its plural forms are asked for by."""
    for key in data_keys(document):
        yield key
        if PLURAL.search(key.name):
            yield key._replace(name=PLURAL.sub("", key.name))


def _whole_key(match: re.Match[str], path: str) -> str:
    """Return a key without its namespace, and with the prefix that its function was made for."""
    scopes = SCOPE.findall(match.string, 0, match.start())
    return ".".join([*scopes[-1:], re.sub(r"^[\w-]+:(?=\w)", "", match["name"])])


LIBRARIES = Framework(
    name="Node's requests, events, mocks, translations and environment",
    family=FAMILY,
    readers=[value_reader(GRAMMAR, SCRIPT)],
    links=[
        Clients(SCRIPT, url_reader(GRAMMAR, REQUEST_CALL)),
        Channel("Node event", SCRIPT, listeners, emits),
        Mocks(SCRIPT, mocks),
        # A key with a space is its own text.
        Keys(TRANSLATION, LOCALES, translations, has_fallback="::.* "),
        VARIABLES,
    ],
    uses=[
        key_use(TRANSLATION, rf"(?<!\w)(?:t|tc|translate)\(\s*{KEY}", SCRIPT, spell=_whole_key),
        key_use(
            TRANSLATION, r'\b(?:i18nKey|keypath)="(?P<name>[^"\n]+)"', SCRIPT, spell=_whole_key
        ),
        key_use(
            ENVIRONMENT, r"""\benv(?:\.|\[["']|\.get\(["'])(?P<name>[A-Z][A-Z\d_]+)\b""", SCRIPT
        ),
    ],
)
BULL = Framework(
    name="Bull",
    family=FAMILY,
    is_used=refers_to("bull", "bullmq"),
    links=[Channel("queue", SCRIPT, workers, jobs, name_of=queue_name)],
)
LINKS = (LIBRARIES, BULL)
