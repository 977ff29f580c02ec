"""The diagnostics rules of this pack."""

from kundun_lang_python.rules.debugging import DEBUG_CALL
from kundun_lang_python.rules.injection import (
    EVAL,
    PATH_TRAVERSAL,
    SHELL_INJECTION,
    SQL_CONCAT,
    UNESCAPED_OUTPUT,
)
from kundun_lang_python.rules.pitfalls import BARE_EXCEPT, MUTABLE_DEFAULT

RULES = (
    SQL_CONCAT,
    SHELL_INJECTION,
    EVAL,
    PATH_TRAVERSAL,
    UNESCAPED_OUTPUT,
    BARE_EXCEPT,
    MUTABLE_DEFAULT,
    DEBUG_CALL,
)
