"""The frameworks and component markup of this pack."""

from kundun_lang_ts.frameworks.libraries import NUXT, STORES
from kundun_lang_ts.frameworks.markup import COMPONENTS
from kundun_lang_ts.frameworks.servers import SERVERS

FRAMEWORKS = (COMPONENTS, *SERVERS, NUXT, STORES)
