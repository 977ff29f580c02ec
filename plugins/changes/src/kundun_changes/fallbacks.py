"""Whether something else answers for a removed member, such as a library's base class."""

import re

from kundun.api import FileChange, Reference
from kundun_changes.doubts import is_defined_in_block, library_bases, may_make_members
from kundun_changes.outsiders import is_dynamic, may_be_filled
from kundun_contracts.keywords import modifiers_of
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.hierarchy import lineage, own_members
from kundun_graph.resolution.incoming import generated_names
from kundun_graph.resolution.links import Certainty
from kundun_graph.resolution.units import Definition
from kundun_graph.resolution.values import only_definitions

OF_EVERY_OBJECT = re.compile(
    r"(?i)equals|(?:get)?hashcode|tostring|valueof|to_s|inspect|__(?:init|str|repr|eq|hash)__"
)
OVERRIDE = re.compile(r"(?i)\boverride\b")


def certainty_of_loss(graph: Graph, change: FileChange, gone: Definition) -> Certainty | None:
    """Return how surely the uses of a removed definition fail, or None if they still work."""
    symbol, file = gone.symbol, graph.index.file(change.path)
    holders = graph.unit(file).by_name.get(symbol.parent, ()) if file and symbol.parent else ()
    if (holder := next((found for found in holders if found.is_type), None)) is None:
        is_doubtful = is_defined_in_block(gone, change.old_text.split("\n"))
        return "likely" if is_doubtful or _may_still_be_offered(change, gone) else "exact"
    rules = holder.unit.rules
    if OF_EVERY_OBJECT.fullmatch(symbol.name) or _is_column(graph, gone, holder):
        return None
    ancestors = only_definitions(lineage(graph, holder))
    if any(own_members(graph, base, name) for base in ancestors for name in rules.dynamic_members):
        return "likely"
    if _may_be_set_instead(graph, change, gone, holder):
        return "likely"
    if _may_be_declared_instead(graph, change, gone, holder):
        return "likely"
    if not library_bases(graph, holder):
        # A mixin's method may have passed the call on, to a base that only its users have.
        return "likely" if _calls_super(gone) and is_dynamic(holder.unit) else "exact"
    if _is_override(change, gone):
        return "likely" if _is_renamed(change, gone) else None
    is_projects = (
        rules.proofs.marks_overrides
        or "private" in modifiers_of(symbol)
        or gone.is_type
        or generated_names(graph, gone)
        or _is_renamed(change, gone)
    )
    return "exact" if is_projects else "likely"


def _is_column(graph: Graph, gone: Definition, holder: Definition) -> bool:
    """Return whether a model's table gives it a member of that name."""
    rules = holder.unit.rules
    if gone.is_callable and rules.separate_fields:
        return False
    models = (column.model for column in graph.models.columns(rules.family, gone.symbol.name))
    own = [base.location for base in only_definitions(lineage(graph, holder))]
    return any(model in own for model in models)


def _may_be_declared_instead(
    graph: Graph, change: FileChange, gone: Definition, holder: Definition
) -> bool:
    """Return whether a new line may make the member by its name, as `delegate :total` does."""
    spelt = re.compile(rf"""(?<![\w:])[:"']{re.escape(gone.symbol.name)}(?!\w)""")
    is_spelt = any(spelt.search(line) for _, line in change.added_lines)
    return is_spelt and is_dynamic(holder.unit) and may_make_members(graph, holder)


def _may_be_set_instead(
    graph: Graph, change: FileChange, gone: Definition, holder: Definition
) -> bool:
    """Return whether a field that is no longer spelt out may be set under a computed name."""
    if gone.is_callable or not is_dynamic(holder.unit) or _is_renamed(change, gone):
        return False
    is_made = gone.symbol.is_assigned and may_make_members(graph, holder)
    return is_made or may_be_filled(graph, holder, gone.symbol.name, holder.unit, is_called=False)


def _may_still_be_offered(change: FileChange, gone: Definition) -> bool:
    """Return whether a module that makes names at run time has a removed one as a string."""
    is_spelt = re.search(rf"""["']{re.escape(gone.symbol.name)}["']""", change.text)
    return bool(is_spelt and re.search(gone.unit.rules.proofs.makes_names, change.text))


def _calls_super(method: Definition) -> bool:
    symbol = method.symbol
    return any(
        use.receiver.startswith(Reference.SUPER)
        and symbol.start_line <= use.line <= symbol.end_line
        for use in method.unit.references_to(symbol.name)
    )


def _is_override(change: FileChange, gone: Definition) -> bool:
    symbol = gone.symbol
    heading = change.old_text.split("\n")[symbol.first_line - 1 : symbol.start_line]
    return _calls_super(gone) or any(
        OVERRIDE.search(line) for line in heading if not line.lstrip().startswith(("*", "/", "#"))
    )


def _is_renamed(change: FileChange, gone: Definition) -> bool:
    """A member that replaced a library's would lose its purpose under another name."""
    before = gone.symbol.signature
    return any(
        status == "added"
        and symbol.parent == gone.symbol.parent
        and symbol.signature == before.replace(gone.symbol.name, symbol.name, 1)
        for symbol, status in change.symbols
    )
