"""Requests, and translation and environment keys."""

from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework
from kundun_contracts.keys import ENVIRONMENT, KEY, TRANSLATION, VARIABLES, data_keys, key_use
from kundun_contracts.links import Keys
from kundun_lang_go.grammar import GRAMMAR
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import value_reader

GO = r"\.go$"
LOCALES = r"(?:^|/)(?:locales?|i18n|translations)/.*\.(?:json|ya?ml|ini)$"
LINKS = Framework(
    name="Go's requests and keys",
    family="go",
    readers=[value_reader(GRAMMAR, GO)],
    links=[
        Clients(GO, url_reader(GRAMMAR, REQUEST_CALL)),
        Keys(TRANSLATION, LOCALES, data_keys),
        VARIABLES,
    ],
    uses=[
        key_use(ENVIRONMENT, rf"\b(?:Getenv|LookupEnv)\({KEY}", GO),
        key_use(TRANSLATION, rf"\b(?:Tr?|Translate)\({KEY}", GO),
        key_use(
            TRANSLATION, r'(?:[{(]-?\s*t|\.Tr?) "(?P<name>[\w.-]+)"', r"\.(?:html|tmpl|gohtml)$"
        ),
    ],
)
