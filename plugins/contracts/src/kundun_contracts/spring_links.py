"""Spring's events, properties and messages, for each language that it is written in."""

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
from kundun_contracts.links import Keys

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
