"""The diagnostics rules of this pack."""

from kundun_lang_python.rules.debugging import DEBUG_CALL
from kundun_lang_python.rules.injection import EVAL, SHELL_INJECTION, SQL_CONCAT
from kundun_lang_python.rules.pitfalls import BARE_EXCEPT, MUTABLE_DEFAULT

RULES = (SQL_CONCAT, SHELL_INJECTION, EVAL, BARE_EXCEPT, MUTABLE_DEFAULT, DEBUG_CALL)
