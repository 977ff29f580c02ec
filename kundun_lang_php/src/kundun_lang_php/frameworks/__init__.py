"""The frameworks and template languages of this pack."""

from kundun_lang_php.frameworks.forwarding import ENUMS
from kundun_lang_php.frameworks.laravel import LARAVEL
from kundun_lang_php.frameworks.symfony import SYMFONY
from kundun_lang_php.frameworks.templates import BLADE, PLAIN_VIEWS, TWIG

FRAMEWORKS = (BLADE, TWIG, PLAIN_VIEWS, LARAVEL, SYMFONY, ENUMS)
