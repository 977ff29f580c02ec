"""Messages and their handlers, as MediatR and its like have them, and keys."""

import re
from collections.abc import Iterator
from itertools import starmap

from kundun.api import Document
from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework
from kundun_contracts.keys import ALWAYS, CONFIG, ENVIRONMENT, KEY, VARIABLES, json_keys, key_use
from kundun_contracts.links import Channel, Dispatch, Keys, Listener
from kundun_lang_csharp.grammar import GRAMMAR
from kundun_treesitter import Code
from kundun_treesitter.subjects import first_arguments, functions, parameter_types
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import named, value_reader

CSHARP = r"\.cs$"


def handlers(document: Document) -> Iterator[Listener]:
    is_handler = re.search(r"\bI\w*(?:Handle|Execute)\w*<", document.text)
    pattern = r"(?<= )((?:Handle|Execute)(?:Async)?)\("
    for method in functions(Code(GRAMMAR, document), pattern) if is_handler else ():
        for message in parameter_types(method):
            yield Listener(method.name_token.line, named(method), subject=message)


def messages(document: Document) -> Iterator[Dispatch]:
    pattern = r"\.((?:Publish|Send|Push|Raise|Dispatch|AddDomain)(?:Event)?(?:Async)?)\("
    return starmap(Dispatch, first_arguments(Code(GRAMMAR, document), pattern))


LINKS = Framework(
    name=".NET's requests, messages and keys",
    family="csharp",
    readers=[value_reader(GRAMMAR, CSHARP)],
    links=[
        Clients(CSHARP, url_reader(GRAMMAR, REQUEST_CALL)),
        Channel("message", CSHARP, handlers, messages),
        Keys(CONFIG, r"(?:^|/)appsettings[\w.]*\.json$", json_keys, ALWAYS),
        VARIABLES,
    ],
    uses=[
        key_use(
            CONFIG,
            rf"(?i:config\w*)(?:\[|\.Get(?:Section|RequiredSection|Value<\w+>)\(){KEY}",
            CSHARP,
            spell=lambda match, path: match["name"].replace(":", "."),
        ),
        key_use(ENVIRONMENT, rf"GetEnvironmentVariable\({KEY}", CSHARP),
    ],
)
