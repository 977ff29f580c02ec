"""Async methods that cannot be awaited or cancelled."""

import re

from kundun.api import Rule
from kundun_lang_csharp.grammar import GRAMMAR
from kundun_lang_csharp.rules.syntax import (
    LAMBDAS,
    METHODS,
    TYPES,
    has_modifier,
    is_event_handler,
    members,
    name_of,
    return_type,
    simple_name,
    unconfigured,
)
from kundun_treesitter.rules import Flagged, Node, finder

TAKES_AN_ACTION = {"ForEach", "For", "Thread", "QueueUserWorkItem"}
NEVER_FAILS = {"WaitAsync", "LockAsync", "Delay", "Yield"}
NOTHING_TO_CANCEL = {
    *("Yield", "FromResult", "WhenAll", "WhenAny"),
    *("DisposeAsync", "Invoke", "next", "_next"),
}
# Library calls that are known to have an overload with a token.
CANCELLABLE = r"""(?x) Delay
  | (?: Get(?:String|Stream|ByteArray|FromJson)? | (?:Post|Put)(?:AsJson)? | Send | SaveChanges
      | To(?:List|Array) | (?:First|Single)(?:OrDefault)? | (?:Read|Write)All\w+ | CopyTo )Async
"""
TOKEN_NAMES = r"(?i)_?(?:ct|token|\w*(?:cancel|stopping|aborted)\w*)"
FIXED_SIGNATURES = r"Main|DisposeAsync|On\w+"
TEST_ATTRIBUTES = {"Fact", "Theory", "Test", "TestCase", "TestMethod"}


def find_async_voids(root: Node) -> Flagged:
    for method in root.find(*METHODS):
        if has_modifier(method, "async") and return_type(method) == "void":
            is_unity = "MonoBehaviour" in method.enclosing(*TYPES).child("base_list").text
            is_demanded = is_event_handler(method) or has_modifier(method, "override") or is_unity
            if not (is_demanded or _catches_everything(method)):
                yield method["name"]
    for function in root.find(*LAMBDAS):
        user = function.enclosing("argument_list", "variable_declarator", "block").parent
        taker = name_of(user) or simple_name(user["type"])
        is_void = has_modifier(function, "async") and taker in (*TAKES_AN_ACTION, "Action")
        if is_void and not _catches_everything(function):
            yield function


def _catches_everything(function: Node) -> bool:
    """Return whether all that a function awaits, but for a lock or a pause, is in a catch-all."""
    guarded = [
        attempt
        for attempt in function.find("try_statement")
        if any(map(_swallows_all, attempt.children))
    ]
    return bool(guarded) and all(
        any(attempt.holds(wait) for attempt in guarded)
        or name_of(unconfigured(wait[0])) in NEVER_FAILS
        for wait in function.find("await_expression")
    )


def _swallows_all(clause: Node) -> bool:
    caught = simple_name(clause.child("catch_declaration")["type"])
    lets_some_pass = clause.child("catch_filter_clause") or clause.find("throw_statement")
    return clause.type == "catch_clause" and caught in ("", "Exception") and not lets_some_pass


def find_uncancellable_work(root: Node) -> Flagged:
    for method in root.find(*METHODS):
        calls = _awaited_calls(method)
        tokens = {
            parameter["name"].text
            for parameter in method["parameters"].children
            if simple_name(parameter["type"]) == "CancellationToken"
        }
        unreached = [call for call in calls if not _gets_a_token(call, tokens)]
        if tokens:
            is_used = any(name.text in tokens for name in method["body"].find("identifier"))
            yield from (
                call
                for call in unreached
                if not is_used or re.fullmatch(CANCELLABLE, name_of(call))
            )
        elif calls and unreached == calls and _is_free_to_change(method):
            yield method["name"]


def _awaited_calls(method: Node) -> list[Node]:
    """Return the calls whose tasks a method awaits or returns."""
    if return_type(method) not in ("Task", "ValueTask", "IAsyncEnumerable"):
        return []
    calls = []
    for node in method.find("await_expression", "return_statement", "arrow_expression_clause"):
        call = unconfigured(node[0])
        name = name_of(call)
        is_work = node.type == "await_expression" or name.endswith("Async")
        if (
            name
            and is_work
            and name not in NOTHING_TO_CANCEL
            and node.enclosing(*METHODS) is method
        ):
            calls.append(call)
    return calls


def _gets_a_token(call: Node, tokens: set[str]) -> bool:
    names = (name.text for name in call.find("identifier"))
    return any(name in tokens or re.fullmatch(TOKEN_NAMES, name) for name in names)


def _is_free_to_change(method: Node) -> bool:
    """Return whether the method's signature is its own, and not one that a framework calls."""
    attributes = {simple_name(attribute.field("name")) for attribute in method.find("attribute")}
    types = {simple_name(parameter["type"]) for parameter in method["parameters"].children}
    return not (
        has_modifier(method, "override")
        or method.child("explicit_interface_specifier")
        or re.fullmatch(FIXED_SIGNATURES, method["name"].text)
        or attributes & TEST_ATTRIBUTES
        or types & {"HttpContext", "ServerCallContext"}
        or is_event_handler(method)
    )


ASYNC_VOID = Rule(
    code="cs/async-void",
    languages=("csharp",),
    severity="warning",
    message="Nobody can await an `async void` method. Consider returning a Task.",
    reason="Its exceptions bypass the caller and end the process.",
    fix="Return Task. Keep `async void` for event handlers.",
    find=finder(GRAMMAR, find_async_voids, needs=r"\basync\b"),
    flags=members(
        "private static async\n        void Send(string text) { await Task.Yield(); }",
        "async public void Sync(object state) => await RunAsync();",
        "void F() { async void Step() { await RunAsync(); } }",
        "void F(List<int> ids) { ids.ForEach(async id => await SaveAsync(id)); }",
        "async void F() { try { await RunAsync(); } catch (IOException) { Log(); } }",
        "async void F() { try { await RunAsync(); } catch { Log(); throw; } }",
        "async void F() { await OpenAsync(); try { await RunAsync(); } catch { Log(); } }",
        "void F() { Action save = async () => await SaveAsync(); }",
    ),
    allows=members(
        "async Task Send() { await Task.Yield(); }",
        "async void Loaded(object? s, System.Windows.RoutedEventArgs e) { await RunAsync(); }",
        "protected override async void OnAppearing() { await RunAsync(); }",
        "void F() { timer.Fired += Tick; }\n    async void Tick() { await RunAsync(); }",
        "void F() { Task.Run(async () => await RunAsync()); Click += async (s, e) => await G(); }",
        "async void F() { await gate.WaitAsync(); try { await RunAsync(); } catch { Log(); } }",
        "// async void Send() {}",
    ),
)
MISSING_CANCELLATION = Rule(
    code="cs/missing-cancellation",
    languages=("csharp",),
    severity="info",
    message="This async work gets no CancellationToken. Consider taking one and passing it on.",
    reason="It goes on after the request is abandoned or the host is told to stop.",
    fix="Add a CancellationToken parameter, and give it to each call that is awaited.",
    find=finder(GRAMMAR, find_uncancellable_work, needs="Task|IAsyncEnumerable"),
    flags=members(
        "public async Task<List<Order>> All() { return await db.Orders.ToListAsync(); }",
        "public Task<int> Save() => db.SaveChangesAsync();",
        "async ValueTask Pause() { await Task.Delay(100).ConfigureAwait(false); }",
        "public async Task Run(CancellationToken stop) { await StepAsync(); }",
    ),
    allows=members(
        "public async Task Run(int n, CancellationToken stop = default) { await StepAsync(stop); }",
        "public async Task Run() { await StepAsync(source.Token); }",
        "public override async Task Run() { await StepAsync(); }",
        "static async Task Main() { await RunAsync(); }",
        "public async Task InvokeAsync(HttpContext context) { await LogAsync(context); }",
        "[Fact] public async Task Saves() { await SaveAsync(); }",
        "public async ValueTask DisposeAsync() { await FlushAsync(); }",
        "public Task<int> Zero() => Task.FromResult(0);",
    ),
)
