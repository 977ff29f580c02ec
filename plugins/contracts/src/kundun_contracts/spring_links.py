"""Spring's events, properties and messages, for each language that it is written in."""

from collections.abc import Callable, Iterable
from itertools import starmap
from typing import Any

from kundun.api import Document, forms
from kundun_contracts.clients import Clients
from kundun_contracts.frameworks import Framework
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
from kundun_contracts.links import Channel, Dispatch, Keys, Listener

Ends = Callable[[Document, str], Iterable[tuple[Any, ...]]]

CODE = r"\.(?:java|kt)$"
LISTENING = r"@((?:Transactional)?EventListener|Subscribe)\b"
PUBLISHING = r"\b(publishEvent|registerEvent)\("
KEYS = (
    # The environment and the command line set properties too.
    Keys(CONFIG, r"(?:^|/)application[\w-]*\.(?:properties|ya?ml)$", data_keys, ALWAYS),
    Keys(TRANSLATION, r"(?:^|/)messages\w*\.properties$", data_keys),
    VARIABLES,
)
USES = (
    key_use(CONFIG, r'@\w+\([^()\n]{0,80}?"\\?\$\{(?P<name>[\w.-]+)[:}]', CODE),
    key_use(CONFIG, rf"\bget(?:Required)?Property\({KEY}", CODE),
    key_use(TRANSLATION, rf"\bgetMessage\({KEY}", CODE),
    key_use(TRANSLATION, r"#\{(?P<name>[\w.-]+)[(}]", r"\.html$"),
    key_use(ENVIRONMENT, rf"\bgetenv\({KEY}", CODE),
)


def spring_links(
    language: str, reader: forms.ValueReader, clients: Clients, listeners: Ends, dispatches: Ends
) -> Framework:
    """Return the links of one language, given what finds the two ends of events by a pattern."""
    events = Channel(
        "Spring event",
        reader.files,
        lambda document: starmap(Listener, listeners(document, LISTENING)),
        lambda document: starmap(Dispatch, dispatches(document, PUBLISHING)),
    )
    return Framework(
        name=f"Requests, and Spring's events and keys, in {language}",
        family="java",
        readers=[reader],
        links=[clients, events, *KEYS],
        uses=USES,
    )
