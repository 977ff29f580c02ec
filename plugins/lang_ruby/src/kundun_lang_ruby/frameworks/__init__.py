"""Rails and ERB."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_contracts.frameworks import ROUTE, Framework, Name, Provider, Use, refers_to
from kundun_lang_ruby.frameworks.routes import routes
from kundun_lang_ruby.frameworks.views import ERB, RUBY_OR_VIEW, VIEW_USES, VIEWS
from kundun_lang_ruby.inflection import class_name

CONTROLLERS = r"app/controllers/(.+)_controller\.rb$"
CONTROLLER_TESTS = r"controllers/(.+)_controller_(?:spec|test)\.rb$"


def actions(document: Document) -> Iterator[Name]:
    """Yield a controller's methods, which its own tests request by a symbol: `get :show`."""
    for controller in re.findall(CONTROLLERS, document.path):
        holder = f"{class_name(controller)}Controller"
        for action in re.findall(r"^\s*def (\w+)", document.text, re.MULTILINE):
            yield Name(
                "rails action", f"{controller}#{action}", [Reference(action, "use", 1, -1, holder)]
            )


def _tested_action(match: re.Match[str], path: str) -> str:
    return f"{re.findall(CONTROLLER_TESTS, path)[0]}#{match['name']}"


RAILS = Framework(
    name="Rails",
    family="ruby",
    is_used=refers_to("Rails", "ApplicationController"),
    providers=[
        Provider(r"(?:^|/)config/routes(?:/.+)?\.rb$", routes),
        Provider(CONTROLLERS, actions),
        VIEWS,
    ],
    uses=[
        Use(ROUTE, r"\b(?P<name>\w+)_(?:path|url)\b", RUBY_OR_VIEW, words=("{}_path", "{}_url")),
        Use(
            "rails action",
            r"\b(?:get|post|put|patch|delete)[ (]:(?P<name>\w+)",
            CONTROLLER_TESTS,
            spell=_tested_action,
        ),
        *VIEW_USES,
    ],
    calls=r"(?:^|/)(?:db|config|app/policies|app/serializers)/|\.perform$|::\w+Helper$",
)

FRAMEWORKS = (ERB, RAILS)
