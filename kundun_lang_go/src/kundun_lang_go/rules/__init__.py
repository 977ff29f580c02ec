"""The diagnostics rules of this pack."""

from kundun_lang_go.rules import injection
from kundun_lang_go.rules.contexts import CONTEXT_NOT_PROPAGATED, GOROUTINE_NO_SYNC
from kundun_lang_go.rules.errors import IGNORED_ERROR
from kundun_lang_go.rules.races import SHARED_STATE

RULES = (IGNORED_ERROR, GOROUTINE_NO_SYNC, CONTEXT_NOT_PROPAGATED, SHARED_STATE, *injection.RULES)
