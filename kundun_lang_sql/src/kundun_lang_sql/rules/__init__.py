"""Diagnostics rules for SQL."""

from kundun_lang_sql.rules.dynamic import DYNAMIC_CONCAT
from kundun_lang_sql.rules.queries import SELECT_STAR
from kundun_lang_sql.rules.writes import MISSING_TRANSACTION, MISSING_WHERE

RULES = (MISSING_WHERE, DYNAMIC_CONCAT, SELECT_STAR, MISSING_TRANSACTION)
