"""Variables that several goroutines may write at once."""

from collections.abc import Iterator

from kundun.api import Rule
from kundun_lang_go.grammar import GRAMMAR
from kundun_lang_go.rules.syntax import (
    FUNCTIONS,
    calls_named,
    declaration_of,
    function_called,
    go,
    name_of,
    receives,
)
from kundun_treesitter.rules import Flagged, Node, finder

HANDLER_TYPES = {"http.ResponseWriter", "*gin.Context", "echo.Context"}


def find_shared_writes(root: Node) -> Flagged:
    for start, body in _goroutines(root):
        for target, declared in _unguarded_writes(body):
            if _is_contended(start, body, target, declared):
                yield target
    for function in root.find(*FUNCTIONS):
        if any(
            parameter["type"].text in HANDLER_TYPES for parameter in function["parameters"].children
        ):
            yield from (target for target, _ in _unguarded_writes(function))


def _goroutines(root: Node) -> Iterator[tuple[Node, Node]]:
    """Find where each goroutine starts, and the function that it runs."""
    for statement in root.find("go_statement"):
        if body := function_called(statement[0]):
            yield statement, body
    for call in calls_named(root, "Go"):
        if call["arguments"][0].type == "func_literal":
            yield call, call["arguments"][0]


def _unguarded_writes(body: Node) -> Iterator[tuple[Node, Node]]:
    """Yield the outer variables that a function writes before any lock, and their declarations."""
    locks = calls_named(body, "Lock", "lock", "TryLock")
    locked_from = locks[0].order if locks else body.end
    for target in (target for target in _targets(body) if target.text != "_"):
        declared = declaration_of(_variable_of(target)).variable
        is_once = name_of(target.enclosing("func_literal").parent.parent) == "Do"
        if declared and not body.holds(declared) and target.order < locked_from and not is_once:
            yield target, declared


def _targets(body: Node) -> list[Node]:
    written = [call["arguments"][0] for call in calls_named(body, "delete")]
    for statement in body.find("assignment_statement", "inc_statement", "dec_statement"):
        for target in statement["left"].children or [statement[0]]:
            indexed = target.find("index_expression")[-1:]
            if not indexed or indexed[0]["index"].type == "int_literal":
                written.append(target)
            elif _is_map(indexed[0]):  # the items of a slice are separate variables
                written.append(indexed[0]["operand"])
    return written


def _is_map(item: Node) -> bool:
    holder = item["operand"]
    if holder["field"]:
        return holder["field"].text in item.root.memo(_map_fields)
    is_keyed_by_text = "string_literal" in item["index"].type
    return is_keyed_by_text or bool(declaration_of(holder).value.find("map_type"))


def _map_fields(root: Node) -> set[str]:
    fields = root.find("field_declaration")
    return {field["name"].text for field in fields if field["type"].type == "map_type"}


def _variable_of(target: Node) -> Node:
    while target.children:
        target = target["operand"] or target[0]
    return target


def _is_contended(start: Node, body: Node, target: Node, declared: Node) -> bool:
    starter, loop = start.scope(*FUNCTIONS), start.enclosing("for_statement")
    joined_at = next((join for join in starter.memo(_joins) if join >= start.end), starter.end)
    if starter.holds(loop) and not loop.holds(declared) and joined_at >= loop.end:
        return True  # several of these goroutines run at once
    signals = body.find("send_statement") or calls_named(body, "close", "Done")
    if joined_at == starter.end and not signals:
        return True
    uses = starter.find(target.type)
    return any(start.end <= use.order < joined_at and use.text == target.text for use in uses)


def _joins(function: Node) -> list[int]:
    """Return where a function itself waits for other goroutines."""
    drains = [
        clause
        for clause in function.find("range_clause")
        if declaration_of(clause["right"]).value.find("channel_type")
    ]
    joins = (*calls_named(function, "Wait"), *receives(function), *drains)
    return sorted(join.order for join in joins if join.scope(*FUNCTIONS) is function)


SHARED_STATE = Rule(
    code="go/shared-state",
    languages=("go",),
    severity="warning",
    message="Goroutines may write this at the same time. Consider a mutex, atomic or channel.",
    reason="A data race loses updates, and one on a map ends the program.",
    fix="Guard it, or give each goroutine a variable of its own. `go test -race` confirms it.",
    find=finder(
        GRAMMAR, find_shared_writes, needs=r"\bgo |\.Go\(|ResponseWriter|(?:gin|echo)\.Context"
    ),
    faults=("data race",),
    flags=go(
        "total := 0\nfor _, x := range xs { go func(x int) { total += x }(x) }",
        "all := []int{}\nfor _, x := range xs {\n\twg.Add(1)\n"
        "\tgo func() { defer wg.Done(); all = append(all, x) }()\n}\nwg.Wait()",
        "seen := make(map[string]bool)\nfor _, k := range keys { go func() { seen[k] = true }() }",
        "ready := false\ngo func() { ready = true }()\nuse(ready)",
        "n := 0\ngo func() { n++; wg.Done() }()\ngo func() { n--; wg.Done() }()\nwg.Wait()",
        "func (s *S) f() { go func() { s.count++ }() }",
        "var hits int\nfunc bump() { hits++ }\nfunc f() { for { go bump() } }",
        "var hits = map[string]int{}\n"
        "func h(w http.ResponseWriter, r *http.Request) { hits[r.Host]++ }",
        "n := 0\nfor range 9 { group.Go(func() error { n++; return nil }) }\ngroup.Wait()",
    ),
    allows=go(
        "n := 0\nfor range 9 { go func() { mu.Lock(); defer mu.Unlock(); n++ }() }",
        "n := int64(0)\nfor range 9 { go func() { atomic.AddInt64(&n, 1) }() }",
        "out := make([]int, 9)\nfor i := range out { go func() { out[i] = i }() }\nwg.Wait()",
        "n := 0\nfor range 9 { go func() { n := 1; n++ }() }",
        "for _, job := range jobs { go func(job Job) { job.tries++ }(job) }",
        "sum := 0\ngo func() { sum = add(); close(done) }()\n<-done\nuse(sum)",
        "a, b := 0, 0\ngo func() { a = 1; wg.Done() }()\n"
        "go func() { b = 2; wg.Done() }()\nwg.Wait()",
        "first := 0\nfor i := range 9 { go func() { once.Do(func() { first = i }) }() }",
        "var _ Store = &cache{}\nfunc h(w http.ResponseWriter, r *http.Request) { _ = flush(w) }",
        "var limit int\nfunc init() { limit = 5 }",
    ),
)
