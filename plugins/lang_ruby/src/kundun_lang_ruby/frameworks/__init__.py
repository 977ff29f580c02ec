"""Rails and ERB."""

from kundun_contracts.frameworks import ROUTE, Framework, Provider, Use, refers_to
from kundun_lang_ruby.frameworks.routes import routes
from kundun_lang_ruby.frameworks.views import ERB, RUBY_OR_VIEW, VIEW_USES, VIEWS

RAILS = Framework(
    name="Rails",
    family="ruby",
    is_used=refers_to("Rails", "ApplicationController"),
    providers=[Provider(r"(?:^|/)config/routes(?:/.+)?\.rb$", routes), VIEWS],
    uses=[
        Use(ROUTE, r"\b(?P<name>\w+)_(?:path|url)\b", RUBY_OR_VIEW, words=("{}_path", "{}_url")),
        *VIEW_USES,
    ],
    calls=r"(?:^|/)(?:db|config|app/policies|app/serializers)/|\.perform$",
)

FRAMEWORKS = (ERB, RAILS)
