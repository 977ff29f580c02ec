"""The frameworks and component markup of this pack."""

from kundun_lang_ts.frameworks.file_routes import NEXT, SVELTEKIT
from kundun_lang_ts.frameworks.libraries import NUXT, STORES
from kundun_lang_ts.frameworks.markup import COMPONENTS
from kundun_lang_ts.frameworks.nest import NEST
from kundun_lang_ts.frameworks.routers import ROUTERS
from kundun_lang_ts.frameworks.trpc import TRPC

FRAMEWORKS = (COMPONENTS, ROUTERS, NEST, TRPC, NEXT, SVELTEKIT, NUXT, STORES)
