"""The diagnostics rules of this pack."""

from kundun_lang_csharp.rules import injection
from kundun_lang_csharp.rules.blocking import BLOCKING_RESULT, BLOCKING_WAIT
from kundun_lang_csharp.rules.lifetimes import DI_LIFETIME
from kundun_lang_csharp.rules.signatures import ASYNC_VOID, MISSING_CANCELLATION

RULES = (
    ASYNC_VOID,
    BLOCKING_RESULT,
    BLOCKING_WAIT,
    MISSING_CANCELLATION,
    DI_LIFETIME,
    *injection.RULES,
)
