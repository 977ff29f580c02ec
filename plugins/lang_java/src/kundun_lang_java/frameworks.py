"""Spring's request mappings, events and keys, and the views that its controllers name."""

from functools import partial

import attrs

from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Template, Use, named_by_path
from kundun_contracts.spring import spring_routes
from kundun_contracts.spring_links import spring_links
from kundun_lang_java.grammar import GRAMMAR
from kundun_treesitter.subjects import event_readers
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import concrete_classes, value_reader

READER = value_reader(GRAMMAR, r"\.java$")
CLIENTS = Clients(READER.files, url_reader(GRAMMAR, REQUEST_CALL))
LINKS = spring_links("Java", READER, CLIENTS, *event_readers(GRAMMAR))
VIEW_FILES = r"(?:resources/templates|WEB-INF/(?:jsp|views))/(.+)\.\w+$"
ROUTES = spring_routes("Spring", READER, partial(concrete_classes, GRAMMAR))

SPRING = attrs.evolve(
    ROUTES,
    providers=[*ROUTES.providers, named_by_path("spring view", VIEW_FILES)],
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
