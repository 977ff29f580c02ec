"""What diagnostics rules on a syntax tree share.

A rule is a function from a file's root `Node` to the nodes that it flags, each plain or in a
`Doubt`. `finder(grammar, function)` makes it the `find` of a `kundun.api.Rule`. A `Flow` tells
which assignments reach a variable, as far as a `Dialect` describes them. For rules against
injection a pack only declares a `Taint`, and `Injections` makes them.
"""

from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.rules.debugging import debug_call_rule
from kundun_treesitter.rules.findings import Doubt, Flagged, finder, flag, words_of
from kundun_treesitter.rules.flow import Binding, Dialect, Flow
from kundun_treesitter.rules.injection import Injections
from kundun_treesitter.rules.taint.declarations import (
    CODE,
    HTML,
    PATH,
    RECEIVER,
    SHELL,
    SQL,
    UPLOAD,
    Sink,
    Taint,
    Use,
)
from kundun_treesitter.rules.taint.judging import taint_finder
from kundun_treesitter.rules.taint.program import program_of
from kundun_treesitter.rules.taint.syntax import Parameter, option_of
from kundun_treesitter.rules.taint.tracing import ANYWHERE, Kind, Tracer

__all__ = [
    "ANYWHERE",
    "CODE",
    "HTML",
    "NOTHING",
    "PATH",
    "RECEIVER",
    "SHELL",
    "SQL",
    "UPLOAD",
    "Binding",
    "Dialect",
    "Doubt",
    "Flagged",
    "Flow",
    "Injections",
    "Kind",
    "Node",
    "Parameter",
    "Sink",
    "Taint",
    "Tracer",
    "Use",
    "debug_call_rule",
    "finder",
    "flag",
    "option_of",
    "program_of",
    "taint_finder",
    "words_of",
]
