"""Spring's request mappings, events and keys in Kotlin."""

from functools import partial

from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.spring import spring_routes
from kundun_contracts.spring_links import spring_links
from kundun_lang_kotlin.grammar import GRAMMAR
from kundun_treesitter.subjects import event_readers
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import concrete_classes, value_reader

READER = value_reader(GRAMMAR, r"\.kt$")
CLIENTS = Clients(READER.files, url_reader(GRAMMAR, REQUEST_CALL))
LINKS = spring_links("Kotlin", READER, CLIENTS, *event_readers(GRAMMAR))
SPRING = spring_routes("Spring in Kotlin", READER, partial(concrete_classes, GRAMMAR))
