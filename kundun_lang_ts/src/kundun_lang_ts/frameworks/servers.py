"""The frameworks that serve routes."""

from kundun_contracts.frameworks import Framework
from kundun_lang_ts.frameworks.file_routes import NEXT, SVELTEKIT
from kundun_lang_ts.frameworks.nest import NEST
from kundun_lang_ts.frameworks.routers import ROUTERS
from kundun_lang_ts.frameworks.routers import SCRIPTS as SCRIPTS
from kundun_lang_ts.frameworks.trpc import TRPC
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.languages import FAMILY
from kundun_treesitter.values import value_reader

VALUES = Framework(
    name="JavaScript values",
    family=FAMILY,
    readers=[value_reader(GRAMMAR, rf"{SCRIPTS}|\.(?:vue|svelte)$")],
)
SERVERS = (VALUES, ROUTERS, NEST, TRPC, NEXT, SVELTEKIT)
