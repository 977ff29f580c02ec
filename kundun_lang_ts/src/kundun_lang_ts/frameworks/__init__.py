"""The frameworks and component markup of this pack."""

from kundun_lang_ts.frameworks.libraries import NUXT, STORES
from kundun_lang_ts.frameworks.markup import COMPONENTS
from kundun_lang_ts.frameworks.servers import EXPRESS, NEST, NEXT

FRAMEWORKS = (COMPONENTS, EXPRESS, NEST, NEXT, NUXT, STORES)
