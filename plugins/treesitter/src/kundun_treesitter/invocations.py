"""What each call in a file passes, by a pack's `calls` query. It is read only when asked for."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Query, QueryCursor, Tree

from kundun.api import Invocation
from kundun_treesitter.parsing import text_of

TYPE_ARGUMENTS = re.compile(r"(?:type|template)_argument")


def invocations_in(query: Query, tree: Tree) -> Iterator[Invocation]:
    """Yield the calls in the order of their names. One that does not parse is left out."""
    calls: dict[Node, dict[str, list[Node]]] = {}
    labels: dict[Node, str] = {}
    spread, ignored = set[Node](), set[Node]()
    for _, captures in QueryCursor(query).matches(tree.root_node):
        for callee in captures.get("callee", ()):
            calls.setdefault(_last_name(callee), {}).update(captures)
        for argument in captures.get("labelled", ()):
            labels[argument] = text_of(captures["label"][0]).strip(":")
        spread.update(captures.get("spread", ()))
        ignored.update(captures.get("ignore", ()))
    for name, call in sorted(calls.items(), key=lambda item: item[0].start_byte):
        lists = call.get("arguments", [])
        if any(listed.has_error for listed in lists):
            continue
        given = (node for listed in lists for node in listed.named_children)
        arguments = [node for node in given if not node.is_extra and node not in ignored]
        yield Invocation(
            name=text_of(name),
            line=name.start_point.row + 1,
            labels=tuple(labels.get(argument, "") for argument in arguments),
            trailing=len(call.get("trailing", ())),
            is_spread=not spread.isdisjoint((*arguments, *lists)),
            results=call["results"][0].named_child_count if "results" in call else None,
        )


def _last_name(callee: Node) -> Node:
    """Return `c` of `a.b.c<T>`."""
    while parts := [part for part in callee.named_children if not TYPE_ARGUMENTS.match(part.type)]:
        callee = parts[-1]
    return callee
