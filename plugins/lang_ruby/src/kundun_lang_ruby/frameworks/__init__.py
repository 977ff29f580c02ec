"""Rails and ERB."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference
from kundun_contracts.frameworks import (
    ROUTE,
    Framework,
    MissingMember,
    Name,
    Provider,
    Use,
    refers_to,
)
from kundun_lang_ruby.frameworks.callbacks import CALLBACKS
from kundun_lang_ruby.frameworks.routes import RAILS_ROUTES
from kundun_lang_ruby.frameworks.views import ERB, RUBY_OR_VIEW, VIEW_USES, VIEWS
from kundun_lang_ruby.inflection import class_name

CONTROLLERS = r"app/controllers/(.+)_controller\.rb$"
CONTROLLER_TESTS = r"controllers/(.+)_controller_(?:spec|test)\.rb$"
ENQUEUING = ("perform_now", "perform_later", "perform_async", "perform_in", "perform_at")
MODEL_BASES = {"ApplicationRecord", "Base"}
RECORD_METHODS = """
    build create create! find find_by find_by! find_or_create_by find_or_create_by!
    find_or_initialize_by first first! last sole take
"""
QUERY_METHODS = (
    "all distinct eager_load includes joins limit not offset order preload unscoped where"
)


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


def rails_member(missing: MissingMember) -> str | None:
    """Return what a job's or a model's class method runs or gives."""
    name, own = missing.name, f"{Reference.SELF}.{Reference.CALL}"
    if not missing.on_type:
        return None
    if name in ENQUEUING and missing.members("perform"):
        return f"{own}.perform"
    if name in ("set", "with") and re.search("(?:Job|Worker|Mailer)$", missing.holder.name):
        return f"{own}.{Reference.CLASS}"
    if MODEL_BASES.isdisjoint(missing.ancestors):
        return None
    if name in QUERY_METHODS.split():
        return f"{own}.{Reference.MANY}"
    return own if name in RECORD_METHODS.split() else None


RAILS = Framework(
    name="Rails",
    family="ruby",
    is_used=refers_to("Rails", "ApplicationController", "ApplicationRecord", "ApplicationJob"),
    generates=lambda symbol: ENQUEUING if symbol.name == "perform" else (),
    forwards=rails_member,
    item_methods=RECORD_METHODS.split(),
    collection_methods=QUERY_METHODS.split(),
    providers=[Provider(CONTROLLERS, actions), VIEWS],
    links=CALLBACKS,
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

FRAMEWORKS = (ERB, RAILS, RAILS_ROUTES)
