"""The diagnostics rules of this pack."""

from kundun_lang_ts.rules.boundary import SERVER_CLIENT_BOUNDARY
from kundun_lang_ts.rules.debugging import DEBUG_CALL
from kundun_lang_ts.rules.handlers import MISSING_VALIDATION, UNESCAPED_OUTPUT, UNSAFE_HANDLER
from kundun_lang_ts.rules.pitfalls import EVAL, EXPLICIT_ANY, TS_IGNORE, UNHANDLED_FETCH

RULES = (
    EVAL,
    UNSAFE_HANDLER,
    UNESCAPED_OUTPUT,
    SERVER_CLIENT_BOUNDARY,
    EXPLICIT_ANY,
    TS_IGNORE,
    UNHANDLED_FETCH,
    MISSING_VALIDATION,
    DEBUG_CALL,
)
