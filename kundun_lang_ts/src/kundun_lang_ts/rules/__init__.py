"""The diagnostics rules of this pack."""

from kundun.api import Rule

RULES: tuple[Rule, ...] = ()
