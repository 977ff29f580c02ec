"""The frameworks and template languages of this pack."""

from kundun_lang_python.frameworks.django import DJANGO
from kundun_lang_python.frameworks.flask import FLASK_AND_FASTAPI
from kundun_lang_python.frameworks.templates import IMPORT_STRINGS, JINJA

FRAMEWORKS = (IMPORT_STRINGS, JINJA, DJANGO, FLASK_AND_FASTAPI)
