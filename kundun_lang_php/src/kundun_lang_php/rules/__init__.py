"""The diagnostics rules of this pack."""

from kundun_lang_php.rules.authorization import MISSING_AUTHORIZATION
from kundun_lang_php.rules.calls import DANGEROUS_CALL
from kundun_lang_php.rules.debugging import DEBUG_CALL
from kundun_lang_php.rules.requests import RAW_INPUT, UNESCAPED_OUTPUT
from kundun_lang_php.rules.sql import SQL_CONCAT

RULES = (SQL_CONCAT, RAW_INPUT, UNESCAPED_OUTPUT, DANGEROUS_CALL, MISSING_AUTHORIZATION, DEBUG_CALL)
