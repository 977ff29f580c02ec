"""Which assignments reach a use of a variable, and which values were validated before it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kundun_treesitter.nodes import Node

FOLLOWED_BINDINGS = 60  # for one value, which keeps the work linear in a very long function


class Binding(NamedTuple):
    """An assignment to a variable. A parameter's value is its declaration. `adds` is for `+=`.

    `seen_from` is for a value that is used before it is written, as in a comprehension.
    """

    variable: Node
    value: Node
    adds: bool = False
    seen_from: Node | None = None

    @property
    def start(self) -> int:
        """Return the order of the first node that sees this value."""
        return self.seen_from.order if self.seen_from else max(self.variable.end, self.value.end)


class Dialect(NamedTuple):
    """How a language names values.

    variables: the types of node that name one.
    functions: those that have variables of their own.
    closures:  those among them that also see the variables around them.
    branches:  those whose content may not be run.
    bindings:  all of a file's, given its root.
    checks:    the expressions that a file validates. From there on they count as harmless.
    """

    variables: tuple[str, ...]
    functions: tuple[str, ...]
    closures: tuple[str, ...]
    branches: tuple[str, ...]
    bindings: Callable[[Node], Iterable[Binding]]
    checks: Callable[[Node], Iterable[Node]] = lambda root: ()

    def flow(self, node: Node) -> "Flow":
        """Return the flow of the file that holds a node."""
        return node.root.memo(self._build)

    def _build(self, root: Node) -> "Flow":
        return Flow(self, root)


class Flow:
    def __init__(self, dialect: Dialect, root: Node) -> None:
        self._dialect = dialect
        self._limits = (*dialect.branches, *dialect.functions)
        self._bindings: defaultdict[tuple[Node, str], list[Binding]] = defaultdict(list)
        for binding in sorted(dialect.bindings(root), key=lambda binding: binding.start):
            self._bindings[self._key(binding.variable)].append(binding)
        self._checked_at: dict[tuple[Node, str], int] = {}
        checked = sorted(filter(None, dialect.checks(root)), key=lambda node: node.order)
        for node in checked:
            self._checked_at.setdefault(self._key(node), node.order)
        self._checked_types = {node.type for node in checked}

    def _key(self, node: Node) -> tuple[Node, str]:
        return node.scope(*self._dialect.functions), node.text

    def _scopes(self, node: Node) -> Iterator[Node]:
        yield (scope := node.scope(*self._dialect.functions))
        while scope.type in self._dialect.closures:
            yield (scope := scope.scope(*self._dialect.functions))

    def bindings(self, variable: Node) -> list[Binding]:
        """Return the bindings whose value a use of a variable may hold, the latest first."""
        reaching: list[Binding] = []
        name = variable.text
        for depth, scope in enumerate(self._scopes(variable)):
            bindings = self._bindings.get((scope, name), [])
            end = bisect_right(bindings, variable.order, key=lambda binding: binding.start)
            earlier = bindings[max(0, end - FOLLOWED_BINDINGS) : end]
            # A function may be called after a binding that is written below it.
            for binding in reversed(earlier or (bindings if depth else [])):
                reaching.append(binding)
                if not binding.adds and self.is_certain(binding, variable):
                    return reaching
        return reaching

    def is_certain(self, binding: Binding, use: Node) -> bool:
        """Return whether a binding is made on every way to a use."""
        return binding.variable.scope(*self._limits).holds(use)

    def is_checked(self, node: Node) -> bool:
        """Return whether this same expression was validated further up."""
        if node.type not in self._checked_types:
            return False
        text = node.text
        starts = (self._checked_at.get((scope, text)) for scope in self._scopes(node))
        return any(start is not None and start <= node.order for start in starts)
