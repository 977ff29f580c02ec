"""Laravel's named routes, commands and generated model members."""

import re
from collections.abc import Iterator

from kundun.api import Document
from kundun_contracts.frameworks import (
    ROUTE,
    Framework,
    Name,
    Provider,
    Use,
    first_argument,
    named_by_path,
    refers_to,
)
from kundun_lang_php.frameworks.forwarding import (
    QUERY_METHODS,
    RECORD_METHODS,
    generated_members,
    laravel_member,
)
from kundun_lang_php.frameworks.laravel_routes import routes
from kundun_lang_php.frameworks.templates import PHP
from kundun_lang_php.grammar import GRAMMAR
from kundun_treesitter import Code


def commands(document: Document) -> Iterator[Name]:
    command = re.search(r"""\$(?:signature|name)\s*=\s*["']\s*([\w:-]+)""", document.text)
    if command:
        for method in Code(GRAMMAR, document).tokens(r"function (handle)\("):
            yield Name("artisan command", command[1], [method.reference])


LARAVEL = Framework(
    name="Laravel",
    family="php",
    is_used=refers_to("Illuminate", "Route", "Laravel"),
    providers=[
        Provider(PHP, routes, ("Route", "Router", "withRouting")),
        Provider(r"(?:^|/)routes/.*\.php$", routes),
        Provider(PHP, commands, ("Command",)),
        named_by_path("inertia page", r"resources/[jt]s/[pP]ages/(.+)\.(?:vue|svelte|[jt]sx)$"),
    ],
    uses=[
        Use(
            ROUTE,
            first_argument(r"(?<!request->)\b(?:to_)?route|ToRoute|[sS]ignedRoute"),
            r"\.(?:php|vue|[jt]sx?)$",
        ),
        Use(
            "artisan command",
            r"""(?:artisan|call|callSilently|command|queue)\(\s*["'](?P<name>[\w:-]+)""",
            PHP,
        ),
        Use("inertia page", first_argument(r"Inertia::render|\binertia"), PHP),
    ],
    generates=generated_members,
    forwards=laravel_member,
    item_methods=RECORD_METHODS.split(),
    collection_methods=QUERY_METHODS.split(),
    calls=r"(?:^|/)database/|(?:Policies|Observers|Listeners|Providers|Middleware|Jobs|Casts)/"
    r"|\.(?:boot|initialize)[A-Z]\w*$",
)
