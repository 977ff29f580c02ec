"""Spring's events and keys."""

from itertools import starmap

from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework
from kundun_contracts.links import Channel, Dispatch, Listener
from kundun_contracts.spring_links import KEYS, LISTENING, PUBLISHING, USES
from kundun_lang_kotlin.grammar import GRAMMAR
from kundun_treesitter import Code
from kundun_treesitter.subjects import annotated_listeners, first_arguments
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import value_reader

FILES = r"\.kt$"
EVENTS = Channel(
    "Spring event",
    FILES,
    lambda document: starmap(Listener, annotated_listeners(Code(GRAMMAR, document), LISTENING)),
    lambda document: starmap(Dispatch, first_arguments(Code(GRAMMAR, document), PUBLISHING)),
)
LINKS = Framework(
    name="Requests, and Spring's events and keys, in Kotlin",
    family="java",
    readers=[value_reader(GRAMMAR, FILES)],
    links=[Clients(FILES, url_reader(GRAMMAR, REQUEST_CALL)), EVENTS, *KEYS],
    uses=USES,
)
