"""Breakpoints that were left behind."""

from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter.rules import debug_call_rule

DEBUG_CALL = debug_call_rule(
    "py",
    ("python",),
    GRAMMAR,
    r"(?<![\w.])(?<!def )(?:breakpoint\(\)|(?:i?pdb|pudb|pytest|__import__\(.\w+.\))\.set_trace\()",
    flags=("def save():\n    breakpoint()", "import pdb; pdb.set_trace()"),
    allows=("# breakpoint()", "hint = 'call breakpoint()'", "layout.breakpoint()"),
)
