"""Fields that nothing declares, and that methods define by assigning them."""

from heapq import merge
from operator import attrgetter

from msgspec.structs import force_setattr, replace

from kundun.api import Facts, Symbol


def with_assigned_fields(facts: Facts, assigned: list[Symbol]) -> Facts:
    """Add those fields that their type does not define otherwise, in source order."""
    if not assigned:
        return facts
    defined = {(symbol.parent, symbol.name) for symbol in facts.symbols}
    fields = [field for field in assigned if (field.parent, field.name) not in defined]
    symbols = list(merge(facts.symbols, fields, key=attrgetter("start_byte")))
    positions = [number for number, symbol in enumerate(symbols) if not symbol.is_assigned]
    for reference in facts.references:
        if reference.owner >= 0:  # in place, since nothing has seen it yet and there are many
            force_setattr(reference, "owner", positions[reference.owner])
    return replace(facts, symbols=symbols)
