"""What diagnostics rules on a syntax tree share.

A rule is a function from a file's root `Node` to the nodes that it flags, each plain or in a
`Doubt`. `finder(grammar, function)` makes it the `find` of a `kundun.api.Rule`. A `Flow` follows
values through the variables of a function, as far as the pack's `Dialect` describes them.
"""

from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.rules.debugging import debug_call_rule
from kundun_treesitter.rules.findings import Doubt, Flagged, finder, flag, words_of
from kundun_treesitter.rules.flow import Binding, Dialect, Flow, Parts
from kundun_treesitter.rules.sql import Hole, Piece, Strings, filled, sql_holes

__all__ = [
    "NOTHING",
    "Binding",
    "Dialect",
    "Doubt",
    "Flagged",
    "Flow",
    "Hole",
    "Node",
    "Parts",
    "Piece",
    "Strings",
    "debug_call_rule",
    "filled",
    "finder",
    "flag",
    "sql_holes",
    "words_of",
]
