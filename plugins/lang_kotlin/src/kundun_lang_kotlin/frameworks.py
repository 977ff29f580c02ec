"""Spring's request mappings, events and keys in Kotlin."""

from functools import partial

from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.spring import spring_routes
from kundun_contracts.spring_links import spring_links
from kundun_lang_kotlin.grammar import GRAMMAR
from kundun_treesitter import Code
from kundun_treesitter.subjects import annotated_listeners, first_arguments
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import concrete_classes, value_reader

READER = value_reader(GRAMMAR, r"\.kt$")
LINKS = spring_links(
    "Kotlin",
    READER,
    Clients(READER.files, url_reader(GRAMMAR, REQUEST_CALL)),
    lambda document, pattern: annotated_listeners(Code(GRAMMAR, document), pattern),
    lambda document, pattern: first_arguments(Code(GRAMMAR, document), pattern),
)
SPRING = spring_routes("Spring in Kotlin", READER, partial(concrete_classes, GRAMMAR))
