"""Translation and environment keys."""

from kundun_contracts.frameworks import Framework
from kundun_contracts.keys import ENVIRONMENT, KEY, TRANSLATION, VARIABLES, data_keys, key_use
from kundun_contracts.links import Keys

GO = r"\.go$"
LOCALES = r"(?:^|/)(?:locales?|i18n|translations)/.*\.(?:json|ya?ml|ini)$"
LINKS = Framework(
    name="Go's keys",
    family="go",
    links=[Keys(TRANSLATION, LOCALES, data_keys), VARIABLES],
    uses=[
        key_use(ENVIRONMENT, rf"\b(?:Getenv|LookupEnv)\({KEY}", GO),
        key_use(TRANSLATION, rf"\b(?:Tr?|Translate)\({KEY}", GO),
        key_use(
            TRANSLATION, r'(?:[{(]-?\s*t|\.Tr?) "(?P<name>[\w.-]+)"', r"\.(?:html|tmpl|gohtml)$"
        ),
    ],
)
