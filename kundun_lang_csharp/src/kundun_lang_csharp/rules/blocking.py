"""Threads that block on a task."""

from kundun.api import Rule
from kundun_lang_csharp.grammar import GRAMMAR
from kundun_lang_csharp.rules.syntax import (
    ACCESSES,
    LAMBDAS,
    MEMBERS,
    METHODS,
    declaration_of,
    members,
    name_of,
    receiver_of,
    return_type,
    simple_name,
)
from kundun_treesitter.rules import Flagged, Node, finder

TASK_TYPES = ("Task", "ValueTask")
MAKES_A_TASK = {"StartNew", "ContinueWith", "AsTask", "Unwrap", "WhenAll", "WhenAny"}
SETTLES_ALL = {"WhenAll", "WhenAny", "WaitAll"}
COMPLETION_TESTS = {"IsCompleted", "IsCompletedSuccessfully", "Status", "Wait"}
FOLLOWED_VARIABLES = 5


def _is_task(node: Node, hops: int = FOLLOWED_VARIABLES) -> bool:
    """Whether an expression is a task, as far as this file shows."""
    while node.type in ("parenthesized_expression", "postfix_unary_expression"):
        node = node[0]
    if node.type == "invocation_expression":
        return _returns_a_task(node, hops)
    if node.type == "element_access_expression":
        return _is_task(node["expression"], hops) or node["expression"].text.lower().endswith(
            "tasks"
        )
    if node.type not in ("identifier", *ACCESSES):
        return node.type == "conditional_access_expression" and _is_task(node[-1], hops)
    is_own = node.type == "identifier" or node.has_token("this")
    declared = declaration_of(node["name"] or node) if is_own and hops else None
    if declared and declared.role == "type":
        return simple_name(declared) in TASK_TYPES
    if declared and declared.type != "parameter":
        if _is_task(declared, hops - 1) or simple_name(declared["type"]) in TASK_TYPES:
            return True
        if declared.type in ("await_expression", "object_creation_expression"):
            return False
    return simple_name(node).lower().endswith("task")


def _returns_a_task(call: Node, hops: int) -> bool:
    name, receiver = name_of(call), receiver_of(call["function"])
    if name == "ConfigureAwait":
        return _is_task(receiver, hops)
    if simple_name(receiver) in TASK_TYPES and receiver.type != "invocation_expression":
        return not name.startswith("From")
    return name.endswith("Async") or name in MAKES_A_TASK or name in call.root.memo(_task_methods)


def _task_methods(root: Node) -> set[str]:
    return {one["name"].text for one in root.find(*METHODS) if return_type(one) in TASK_TYPES}


def _may_block(task: Node) -> bool:
    """Whether a task may be unfinished here, in a place that need not block."""
    member = task.scope(*MEMBERS)
    if member["name"].text == "Main":
        return False
    if task.type == "invocation_expression":
        return True
    continuation = task.enclosing(*LAMBDAS).enclosing("invocation_expression")
    earlier = [
        node for node in member.find("await_expression", *ACCESSES) if node.end <= task.order
    ]
    return name_of(continuation) != "ContinueWith" and not any(
        _settles(one, task) for one in earlier
    )


def _settles(node: Node, task: Node) -> bool:
    if node.type == "await_expression":
        awaited = node[0]
        if name_of(awaited) == "ConfigureAwait":
            awaited = receiver_of(awaited["function"])
        return awaited.text == task.text
    name = simple_name(node)
    return name in SETTLES_ALL or (name in COMPLETION_TESTS and receiver_of(node).text == task.text)


def find_blocking_results(root: Node) -> Flagged:
    for access in root.find(*ACCESSES):
        name, receiver = simple_name(access), receiver_of(access)
        if name == "GetResult" and name_of(receiver) == "GetAwaiter":
            task = receiver_of(receiver["function"])
            if _may_block(task):
                yield access["name"]
        elif name == "Result" and _is_task(receiver) and _may_block(receiver):
            yield access["name"]


def find_blocking_waits(root: Node) -> Flagged:
    for call in root.find("invocation_expression"):
        name, receiver = name_of(call), receiver_of(call["function"])
        if name in ("WaitAll", "WaitAny") and simple_name(receiver) == "Task":
            if _may_block(call):
                yield call
        elif name == "Wait" and _is_task(receiver) and _may_block(receiver):
            yield call["function"]["name"]


BLOCKING_RESULT = Rule(
    code="cs/blocking-result",
    languages=("csharp",),
    severity="warning",
    message="Reading a task's result blocks the thread. Consider awaiting it.",
    reason="It can deadlock in a synchronization context, and starves the thread pool.",
    mend="Make the method async and await the task.",
    find=finder(GRAMMAR, find_blocking_results),
    flags=members(
        'string F() => client.GetStringAsync("/a")\n        .Result;',
        "int F() { var pending = CountAsync(); return pending.Result + 1; }",
        "int F(Task<int> job) { return job?.Result ?? 0; }",
        "int F() => Task.Run(() => 1).Result;",
        "int F() => CountAsync().ConfigureAwait(false).GetAwaiter().GetResult();",
        "int F() => Count().Result;\n    Task<int> Count() => null;",
        "int F() => this.loading.Result;\n    private Task<int> loading;",
    ),
    allows=members(
        "int F(Match game) { game.Result = 1; return game.Result; }",
        "async Task<int> F() { var reply = await SendAsync(); return reply.Result; }",
        "async Task<int> F() { var task = await FindAsync(); return task.Result; }",
        "async Task<int> F() => (await SendAsync()).Result;",
        "async Task<int> F(Task<int> a, Task<int> b)"
        " { await Task.WhenAll(a, b); return a.Result + b.Result; }",
        "int F(Task<int> job) => job.IsCompletedSuccessfully ? job.Result : 0;",
        "void F() { CountAsync().ContinueWith(task => Show(task.Result)); }",
        "static int Main() => RunAsync().GetAwaiter().GetResult();",
        'string F() => "LoadAsync().Result";',
    ),
)
BLOCKING_WAIT = Rule(
    code="cs/blocking-wait",
    languages=("csharp",),
    severity="warning",
    message="Waiting for a task blocks the thread. Consider awaiting it.",
    reason="It can deadlock in a synchronization context, and starves the thread pool.",
    mend="Make the method async, and await the task or Task.WhenAll.",
    find=finder(GRAMMAR, find_blocking_waits),
    flags=members(
        "void F() { Task.Delay(100).Wait(); }",
        "void F() { var saving = SaveAsync(); saving.Wait(500); }",
        "void F() { var task = compile(code); task.Wait(); }",
        "void F(Task job) => job?.Wait();",
        "void F(Task[] jobs) { Task.WaitAll(jobs); }",
        "void F(List<Task> jobs) { foreach (Task job in jobs) job.Wait(); }",
    ),
    allows=members(
        "void F(ManualResetEventSlim ready) { ready.Wait(); Monitor.Wait(this); }",
        "readonly SemaphoreSlim gate = new(1);\n    void F() { gate.Wait(); }",
        "async Task F() { await gate.WaitAsync(); }",
        "void F(WaitHandle[] handles) { WaitHandle.WaitAll(handles); }",
        "static void Main() { RunAsync().Wait(); }",
    ),
)
