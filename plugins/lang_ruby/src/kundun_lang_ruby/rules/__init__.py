"""The diagnostics rules of this pack."""

from kundun_lang_ruby.rules import injection
from kundun_lang_ruby.rules.debugging import DEBUG_CALL

RULES = (*injection.RULES, DEBUG_CALL)
