"""Threads that block on a task."""

import re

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
    unconfigured,
)
from kundun_treesitter.rules import Flagged, Node, finder, flag

TASK_TYPES = ("Task", "ValueTask")
MAKES_A_TASK = {"StartNew", "ContinueWith", "AsTask", "Unwrap", "WhenAll", "WhenAny"}
SETTLES_ALL = {"WhenAll", "WhenAny", "WaitAll"}
ALL_TASKS = "*"
COMPLETION_TESTS = {"IsCompleted", "IsCompletedSuccessfully", "Status", "Wait"}
NO_TASK = r"^(?:From|Try|Parse|Match|Validate|First|Last|Single)|Lock|Semaphore|Event"
CANNOT_AWAIT = {"Main", "Dispose"}
FINISHED_TASK = r"(?:Value)?Task\.(?:FromResult|CompletedTask)"
FOLLOWED_VARIABLES = 5


def _is_task(node: Node, hops: int = FOLLOWED_VARIABLES) -> bool:
    """Return whether an expression is a task, as far as this file shows."""
    while node.type in ("parenthesized_expression", "postfix_unary_expression"):
        node = node[0]
    if node.type == "invocation_expression":
        return _returns_a_task(node)
    if node.type == "element_access_expression":
        many = node["expression"]
        return _is_task(many, hops) or many.text.lower().endswith("tasks")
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


def _returns_a_task(call: Node) -> bool:
    name, receiver = name_of(call), receiver_of(call["function"])
    if simple_name(receiver) in TASK_TYPES and receiver.type != "invocation_expression":
        return not name.startswith("From")
    returned = call.root.memo(_return_types).get(name)
    return name.endswith("Async") or name in MAKES_A_TASK or returned in TASK_TYPES


def _return_types(root: Node) -> dict[str, str]:
    return {method["name"].text: return_type(method) for method in root.find(*METHODS)}


def _may_block(task: Node) -> bool:
    """Return whether a task may be unfinished here, in a place that need not block."""
    member = task.scope(*MEMBERS)
    if member["name"].text in CANNOT_AWAIT or _is_made_finished(task):
        return False
    if task.type == "invocation_expression":
        return True
    continuation = task.enclosing(*LAMBDAS).enclosing("invocation_expression")
    settled = member.memo(_settled)
    settled_at = min(settled.get(text, member.end) for text in (task.text, ALL_TASKS))
    return name_of(continuation) != "ContinueWith" and task.order < settled_at


def _is_made_finished(task: Node) -> bool:
    """Return whether all that a variable or field is ever given is a finished task."""
    values = task.root.memo(_assigned).get(simple_name(task), []) if not name_of(task) else [task]
    return bool(values) and all(re.match(FINISHED_TASK, value.text) for value in values)


def _assigned(root: Node) -> dict[str, list[Node]]:
    assigned: dict[str, list[Node]] = {}
    for node in root.find("assignment_expression", "variable_declarator"):
        if len(node.parts) > 1:
            assigned.setdefault(simple_name(node[0]), []).append(node[-1])
    return assigned


def _settled(member: Node) -> dict[str, int]:
    """Return where a member first awaits each task, or tests whether it is finished."""
    settled: dict[str, int] = {}
    for node in member.find("await_expression", *ACCESSES):
        if node.type == "await_expression":
            settled.setdefault(unconfigured(node[0]).text, node.end)
        elif simple_name(node) in SETTLES_ALL:
            settled.setdefault(ALL_TASKS, node.end)
        elif simple_name(node) in COMPLETION_TESTS:
            settled.setdefault(receiver_of(node).text, node.end)
    return settled


def find_blocking_results(root: Node) -> Flagged:
    for access in root.find(*ACCESSES):
        name, receiver = simple_name(access), receiver_of(access)
        if name == "GetResult" and name_of(receiver) == "GetAwaiter":
            if _may_block(receiver_of(receiver["function"])):
                yield access["name"]
        elif name == "Result":
            yield from _blocks(access["name"], receiver)


def find_blocking_waits(root: Node) -> Flagged:
    for call in root.find("invocation_expression"):
        name, receiver = name_of(call), receiver_of(call["function"])
        if name in ("WaitAll", "WaitAny") and simple_name(receiver) == "Task":
            if _may_block(call):
                yield call
        elif name == "Wait":
            yield from _blocks(call["function"]["name"], receiver)


def _blocks(member: Node, receiver: Node) -> Flagged:
    """Flag a member that blocks on a task. Another file's method may return one."""
    name, is_task = name_of(receiver), _is_task(receiver)
    is_known = name in receiver.root.memo(_return_types) or re.search(NO_TASK, name)
    if (is_task or (name and not is_known)) and _may_block(receiver):
        yield flag(member, certain=is_task)


BLOCKING_RESULT = Rule(
    code="cs/blocking-result",
    languages=("csharp",),
    severity="warning",
    message="Reading a task's result blocks the thread. Consider awaiting it.",
    reason="It can deadlock in a synchronization context, and starves the thread pool.",
    fix="Make the method async and await the task.",
    find=finder(GRAMMAR, find_blocking_results, needs=r"\.\s*(?:Get)?Result\b"),
    flags=members(
        'string F() => client.GetStringAsync("/a")\n        .Result;',
        "int F() { var pending = CountAsync(); return pending.Result + 1; }",
        "int F(Task<int> job) { return job?.Result ?? 0; }",
        "Order F() => orders.Load(1).Result;",
        "int F() => Task.Run(() => 1).Result;",
        "int F() => CountAsync().ConfigureAwait(false).GetAwaiter().GetResult();",
        "int F() => Count().Result;\n    Task<int> Count() => null;",
        "int F() => this.loading.Result;\n    private Task<int> loading;",
    ),
    allows=members(
        "int F(Match game) { game.Result = 1; return game.Result; }",
        "async Task<int> F() { var reply = await SendAsync(); return reply.Result; }",
        "async Task<int> F() { var task = await FindAsync(); return task.Result; }",
        "int F() => Play().Result + games.Last().Result;\n    Match Play() => null;",
        "async Task<int> F() => (await SendAsync()).Result;",
        "async Task<int> F(Task<int> a, Task<int> b)"
        " { await Task.WhenAll(a, b); return a.Result + b.Result; }",
        "int F(Task<int> job) => job.IsCompletedSuccessfully ? job.Result : 0;",
        "void F() { CountAsync().ContinueWith(task => Show(task.Result)); }",
        "static int Main() => RunAsync().GetAwaiter().GetResult();",
        "public void Dispose() => CloseAsync().GetAwaiter().GetResult();",
        "Task<int> zero;\n    Shop() { zero = Task.FromResult(0); }\n    int F() => zero.Result;",
        'string F() => "LoadAsync().Result";',
    ),
)
BLOCKING_WAIT = Rule(
    code="cs/blocking-wait",
    languages=("csharp",),
    severity="warning",
    message="Waiting for a task blocks the thread. Consider awaiting it.",
    reason="It can deadlock in a synchronization context, and starves the thread pool.",
    fix="Make the method async, and await the task or Task.WhenAll.",
    find=finder(GRAMMAR, find_blocking_waits, needs=r"\.\s*Wait(?:All|Any)?\b"),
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
