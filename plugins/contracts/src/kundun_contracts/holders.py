"""Which definition each line of a file lies in."""

from collections.abc import Iterable

from kundun.api import Symbol


def holders_by_line(symbols: Iterable[Symbol]) -> dict[int, Symbol]:
    """Return what `Index.symbol_at` would for every line at once.

    The line that first assigns an undeclared field belongs to its method.
    """
    declared = (symbol for symbol in symbols if not symbol.is_assigned)
    outermost_first = sorted(declared, key=lambda symbol: symbol.first_line - symbol.end_line)
    return {
        line: symbol
        for symbol in outermost_first
        for line in range(symbol.first_line, symbol.end_line + 1)
    }
