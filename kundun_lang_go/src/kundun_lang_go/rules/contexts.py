"""Work that cannot be cancelled."""

import re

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
from kundun_treesitter.rules import Doubt, Flagged, Node, finder, flag, words_of

CONTEXT_TYPES = {"context.Context", "*http.Request", "*gin.Context", "echo.Context"}
FRESH_CONTEXTS = {"context.Background", "context.TODO"}
HAS_A_CONTEXT_VARIANT = r"""(?x)
    http\.(?:NewRequest|Get|Head|Post|PostForm) | exec\.Command
  | (?:\w+\.)*(?:db|DB|tx|stmt)\.(?:Query|QueryRow|Exec|Prepare|Ping)
"""
COORDINATION_WORDS = {
    *("ctx", "context", "done", "stop", "quit", "cancel", "wg", "closed", "closing"),
    *("shutdown", "ch", "chan"),
}
RUNS_LATER = r"AfterFunc|AddFunc|Schedule|Enqueue|Submit|Cleanup|Shutdown|Background|^On[A-Z]"
TIMER = r"\.C$|^time\.(?:After|Tick)\("
EXITS = ("return_statement", "break_statement", "goto_statement")


def find_dropped_contexts(root: Node) -> Flagged:
    for call in root.find("call_expression"):
        function = call["function"]
        if function.type != "selector_expression":
            continue
        if function.text in FRESH_CONTEXTS:
            if (holder := _holder_of_context(call)) and not _detaches(call, holder):
                yield call
        elif re.fullmatch(HAS_A_CONTEXT_VARIANT, function.text):
            holder = _holder_of_context(call)
            if holder and not _passes_a_context(call, holder):
                yield flag(call, certain=not _detaches(call, holder))


def _holder_of_context(node: Node) -> Node:
    """Return the innermost function around a node that is given a context."""
    function = node.enclosing(*FUNCTIONS)
    while function and CONTEXT_TYPES.isdisjoint(
        parameter["type"].text for parameter in function["parameters"].children
    ):
        function = function.enclosing(*FUNCTIONS)
    return function


def _detaches(call: Node, holder: Node) -> bool:
    """Return whether work has to outlive the context, or there is none to pass on."""
    is_deferred = holder.holds(call.enclosing("go_statement", "defer_statement"))
    is_later = is_deferred or _is_scheduled(call, holder)
    is_fallback = re.search(
        r"(?i)(?:ctx|context)\w* == nil", call.enclosing("if_statement")["condition"].text
    )
    has_ended = any(
        done.parent.type == "unary_expression"
        and done.order < call.order
        and done.scope("communication_case", "block").holds(call)
        for done in calls_named(holder, "Done")
    )
    is_wrapped = call.parent.type == "literal_element"  # the base of a context type
    return is_later or is_wrapped or bool(is_fallback) or has_ended


def _is_scheduled(call: Node, holder: Node) -> bool:
    """Return whether a call is in a callback for later, or makes the context of a goroutine."""
    callback = call.enclosing("func_literal")
    if callback is not holder and holder.holds(callback):
        return bool(re.search(RUNS_LATER, name_of(callback.parent.parent)))
    names = call.enclosing("short_var_declaration", "block")["left"].children[:1]
    uses = [
        use
        for name in names
        for use in holder.find("identifier")
        if use.text == name.text and use.order > call.order
    ]
    return bool(uses) and all(holder.holds(use.enclosing("go_statement")) for use in uses)


def _passes_a_context(call: Node, holder: Node) -> bool:
    first = call["arguments"][0]
    is_named_so = words_of(first.text) & {"ctx", "context"}
    is_given = is_named_so and first.type != "interpreted_string_literal"
    return bool(is_given or calls_named(holder, "WithContext", "Clone"))


def find_loose_goroutines(root: Node) -> Flagged:
    for statement in root.find("go_statement"):
        call = statement[0]
        function = function_called(call)
        if _lasts_as_long_as_the_process(statement):
            continue
        if any(map(_never_ends, function.find("for_statement"))):
            yield statement
        elif not (_is_coordinated(call) or _is_coordinated(function) or _is_counted(statement)):
            yield Doubt(statement)


def _lasts_as_long_as_the_process(statement: Node) -> bool:
    """Return whether a goroutine is started by a function that the program ends with."""
    starter = statement.scope("function_declaration", "method_declaration")
    waits_for_the_end = re.search(r"signal\.Notify|ListenAndServe|select \{\s*\}", starter.text)
    return starter["name"].text in ("main", "init") or bool(waits_for_the_end)


def _never_ends(loop: Node) -> bool:
    is_endless = loop[0].role == "body" or loop[0].text == "true"
    if is_endless or re.search(TIMER, loop[0]["right"].text):
        return not (loop.find(*EXITS) or calls_named(loop, "Exit", "Goexit", "Fatal", "panic"))
    return False


def _is_coordinated(code: Node) -> bool:
    """Return whether code shows a context, a channel or a wait group, or runs a server."""
    names = code.find("identifier", "field_identifier")
    return (
        bool(code.find("send_statement", "channel_type") or calls_named(code, "close", "Wait"))
        or any(not re.search(TIMER, receive["operand"].text) for receive in receives(code))
        or any("Serve" in name_of(call) for call in code.find("call_expression"))
        or any(words_of(name.text) & COORDINATION_WORDS or _is_channel(name) for name in names)
    )


def _is_channel(name: Node) -> bool:
    value = declaration_of(name).value
    return value.type != "func_literal" and bool(
        value.find("channel_type") or value.text in CONTEXT_TYPES
    )


def _is_counted(statement: Node) -> bool:
    return statement.scope(*FUNCTIONS).memo(_first_count) < statement.order


def _first_count(function: Node) -> int:
    """Return where a function first adds to a wait group."""
    adds = calls_named(function, "Add")
    counts = (add.order for add in adds if words_of(add["function"].text) & {"wg", "wait", "group"})
    return next(counts, function.end)


CONTEXT_NOT_PROPAGATED = Rule(
    code="go/context-not-propagated",
    languages=("go",),
    severity="warning",
    message="This call does not get the context that is at hand. Consider passing it on.",
    reason="The caller's deadline and cancellation stop here, so the work outlives the request.",
    fix="Pass the context, or use the variant that takes one. To detach, use WithoutCancel.",
    find=finder(GRAMMAR, find_dropped_contexts, needs=r"\.Context\b|\*http\.Request"),
    flags=go(
        "func f(ctx context.Context) { save(context.TODO()) }",
        "func (s *S) f(\n\tc context.Context,\n) {\n"
        "\tt, stop := context.WithCancel(context.Background())\n}",
        "func f(w http.ResponseWriter, r *http.Request) { load(context.Background()) }",
        "func f(ctx context.Context) { retry(func() { load(context.Background()) }) }",
        'func f(ctx context.Context) { req, err := http.NewRequest("GET", url, nil) }',
        'func (s *S) f(ctx context.Context) { rows, err := s.db.Query("SELECT 1") }',
    ),
    allows=go(
        "func main() { run(context.Background()) }",
        "func Load() { LoadContext(context.Background()) }\n"
        "func LoadContext(ctx context.Context) {}",
        "func f(ctx context.Context) { if ctx == nil { ctx = context.Background() } }",
        "func f(ctx context.Context) { <-ctx.Done(); server.Shutdown(context.Background()) }",
        "func f(ctx context.Context) { use(detached{context.Background(), ctx}) }",
        "func f(ctx context.Context) { time.AfterFunc(d, func() { expire(context.TODO()) }) }",
        "func f(ctx context.Context) { own := context.Background(); go index(own) }",
        "func f(ctx context.Context) { go audit(context.Background()) }",
        'func f(ctx context.Context) { db.Query(ctx, "SELECT 1"); db.ExecContext(ctx, q) }',
        "func f(ctx context.Context) {\n"
        '\tr, _ := http.NewRequest("GET", u, nil); do(r.WithContext(ctx)) }',
    ),
)
GOROUTINE_NO_SYNC = Rule(
    code="go/goroutine-no-sync",
    languages=("go",),
    severity="warning",
    message="Nothing visible stops or awaits this goroutine. Consider a context or a WaitGroup.",
    reason="It may run on after its work is moot, or be cut off halfway when the program ends.",
    fix="Return when a context is done, or count it in a WaitGroup or errgroup.",
    find=finder(GRAMMAR, find_loose_goroutines, needs=r"\bgo\s+[\w(]"),
    flags=go(
        "go func() { for { refresh(); time.Sleep(time.Second) } }()",
        "go func() { for range ticker.C { refresh() } }()",
        "go func() { for { select { case <-ticker.C: refresh() } } }()",
        "go notify(user)",
        "func f(ctx context.Context) { go func() { send(mail) }() }",
        "func (s *S) loop() { for { s.poll() } }\nfunc (s *S) Start() { go s.loop() }",
    ),
    allows=go(
        "go func() { for { select { case <-quit: return; case <-t.C: refresh() } } }()",
        "go worker(ctx, 1)",
        "func main() { go func() { for { report(); time.Sleep(pause) } }(); serve() }",
        "wg.Add(1)\ngo func() { defer wg.Done(); work() }()",
        "go func() { results <- load() }()",
        "jobs := make(chan int)\ngo func() { for job := range jobs { run(job) } }()",
        "func f(jobs <-chan int) { go consume(jobs) }",
        "func (s *S) loop() { <-s.halt }\nfunc (s *S) Start() { go s.loop() }",
        "go server.ListenAndServe()",
        'hint := "go func() {}()"',
    ),
)
