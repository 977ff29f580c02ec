"""Code from strings, unchecked types and unchecked fetches."""

import re

from kundun.api import Rule
from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.rules.syntax import (
    FUNCTIONS,
    LANGUAGES,
    arguments_of,
    callee_of,
    is_global,
    last_name,
    name_of,
    receiver_of,
    unwrapped,
    user_of,
)
from kundun_lang_ts.rules.taint import TAINT
from kundun_treesitter.rules import CODE, Flagged, Node, finder, program_of, words_of

EVALUATORS = ("eval", "Function", "AsyncFunction", "execScript")
VM_CALLS = {"runInContext", "runInNewContext", "runInThisContext", "compileFunction"}
PROBES = r"""["'](?:return this;?)?["']"""  # for the global object, or whether eval is allowed
MAY_RUN_A_STRING = (
    r"\b(?:eval|(?:Async)?Function|execScript|runIn\w*Context|compileFunction|vm\.Script)\b"
    r"|set(?:Timeout|Interval)\(\s*(?![(\s]|async\b|function\b)"
)
MANY_ANYS = 5
RESPONSE_CHECKS = {"check", "handle", "ensure", "assert", "unwrap"}


def _values_of(node: Node) -> list[Node]:
    """Return an expression or, for a variable, the values that it was given."""
    bindings = program_of(node, TAINT).flow.bindings(node) if node.type == "identifier" else []
    return [unwrapped(binding.value) for binding in bindings] or [node]


def find_eval(root: Node) -> Flagged:
    yield from filter(_runs_a_string, root.find("call_expression", "new_expression"))


def _runs_a_string(call: Node) -> bool:
    name, first = name_of(call), unwrapped(arguments_of(call)[0])
    callee = receiver_of(call) if name in ("call", "apply") else callee_of(call)
    if any(is_global(value, *EVALUATORS) for value in _values_of(callee)):
        return bool(first) and not re.fullmatch(PROBES, first.text)
    if is_global(callee, "setTimeout", "setInterval"):
        return any(map(_is_text, _values_of(first)))
    return name in VM_CALLS or (name == "Script" and receiver_of(call).text == "vm")


def _is_text(node: Node) -> bool:
    return node.type in ("string", "template_string") or node["operator"].type == "+"


def find_many_anys(root: Node) -> Flagged:
    anys = [
        node
        for node in root.find("predefined_type")
        if node.text == "any" and not node.enclosing("constraint", "conditional_type")
    ]
    if len(anys) >= MANY_ANYS:
        yield anys[0]


def find_silenced_checks(root: Node) -> Flagged:
    for comment in root.find("comment"):
        if re.match(r"[/*\s]*@ts-(?:ignore|nocheck)\b", comment.text):
            yield comment


def find_unhandled_fetches(root: Node) -> Flagged:
    for call in root.find("call_expression"):
        if is_global(call["function"], "fetch") and not _is_handled(call):
            yield call


def _is_handled(fetch: Node) -> bool:
    function, chain = fetch.scope(*FUNCTIONS), fetch
    if user_of(fetch).type in ("return_statement", "arrow_function"):
        return True  # the caller gets the response and the rejection
    while user_of(chain).role == "function":
        chain = user_of(chain).parent
        if name_of(chain) == "then" and arguments_of(chain)[1]:
            return True
    is_awaited = chain.parent.type != "expression_statement"
    attempt = fetch.enclosing("try_statement")
    while attempt and not (attempt["handler"] and attempt["body"].holds(fetch)):
        attempt = attempt.enclosing("try_statement")
    return (is_awaited and function.holds(attempt)) or function.memo(_looks_at_failures)


def _looks_at_failures(function: Node) -> bool:
    for member in function.find("member_expression"):
        name = last_name(member)
        if name in ("catch", "allSettled") or (
            name in ("ok", "status") and member.role != "function"
        ):
            return True
    names = function.find("identifier", "shorthand_property_identifier_pattern")
    return any(
        name.text in ("ok", "status")
        or (
            words_of(name.text) & RESPONSE_CHECKS
            and words_of(name.text) & {"response", "status", "ok", "error", "errors"}
        )
        for name in names
    )


EVAL = Rule(
    code="js/eval",
    languages=LANGUAGES,
    severity="warning",
    message="A string is run as code. Consider parsing it as data, or passing a function.",
    reason="Whoever controls the string can do anything that the program can.",
    fix="Use JSON.parse, a table of functions or a real function.",
    find=finder(GRAMMAR, find_eval, needs=MAY_RUN_A_STRING),
    faults=(CODE,),
    flags=(
        "const value = eval(\n  text\n);",
        "window.eval(text);",
        'globalThis["eval"](text);',
        "(0, eval)(text);",
        "const run = eval;\nrun(text);",
        'const add = new Function("a", "return a + " + b);',
        "Function(text)();",
        'setTimeout("tick(" + n + ")", 10);',
        "const code = `tick(${n})`;\nwindow.setInterval(code, 10);",
        "vm.runInNewContext(text, {});",
        "new vm.Script(text);",
    ),
    allows=(
        "redis.eval(script, 0);",
        "const evaluate = (x) => x;\nevaluate(text);",
        "setTimeout(() => tick(), 10);\nsetTimeout(tick, 10);",
        'const root = Function("return this")();',
        'try { new Function(""); } catch { canEval = false; }',
        "const isCallable = value instanceof Function;",
        '// eval(text)\nconst hint = "never eval(text)";',
    ),
)
EXPLICIT_ANY = Rule(
    code="ts/explicit-any",
    languages=("typescript", "vue", "svelte"),
    severity="info",
    message=f"This file uses `any` {MANY_ANYS} times or more. Consider `unknown` or real types.",
    reason="`any` switches the checker off, for the value and for all that is made from it.",
    fix="Describe the value, or take it as `unknown` and narrow it.",
    find=finder(GRAMMAR, find_many_anys, needs=rf"(?s)\A(?>.*?\bany\b){{{MANY_ANYS}}}"),
    flags=("let a: any, b: any[], c: Map<any, any>;\nconst d = a as any;",),
    allows=(
        "function log(value: any) {}",
        'const any = "any any any"; // any: any, as any\nPromise.any([any, any]);',
        "type F<T extends (...a: any[]) => any, U extends Map<any, any>, V extends any[]> = T;",
    ),
)
TS_IGNORE = Rule(
    code="ts/ts-ignore",
    languages=LANGUAGES,
    severity="info",
    message="The type checker is silenced here. Consider `@ts-expect-error` with a reason.",
    reason="It hides every error there, now and later, and stays when the error is gone.",
    fix="Correct the type, or use `@ts-expect-error`, which reports when it is no longer needed.",
    find=finder(GRAMMAR, find_silenced_checks, needs="@ts-(?:ignore|nocheck)"),
    flags=("// @ts-ignore\nrun(1);", "/* @ts-ignore: old types */\nrun(1);", "//@ts-nocheck\n"),
    allows=(
        "// @ts-expect-error: old types\nrun(1);",
        'const hint = "// @ts-ignore";',
        "// We never use @ts-ignore here.",
    ),
)
UNHANDLED_FETCH = Rule(
    code="js/unhandled-fetch",
    languages=LANGUAGES,
    severity="info",
    message="Nothing visible handles a failure of this fetch. Consider checking `response.ok`.",
    reason="fetch rejects when the network fails, and resolves as usual on a 404 or a 500.",
    fix="Test `response.ok`, and catch the rejection or leave it to the caller on purpose.",
    find=finder(GRAMMAR, find_unhandled_fetches, needs=r"\bfetch\b"),
    flags=(
        'fetch("/a").then((r) => r.json()).then(show);',
        'async function f() { return (await window.fetch("/a")).json(); }',
        'function f() { return fetch("/a").then((r) => r.json()); }',
        'async function f() { try { await fetch("/a"); } finally { done(); } }',
        'try { fetch("/a"); } catch {}',
        'async function f(res) { const r = await fetch("/a"); res.status(200).send(r.body); }',
    ),
    allows=(
        'fetch("/a").then((r) => r.json()).catch(report);',
        'fetch("/a").then(show, report);',
        'async function f() { const r = await fetch("/a"); if (!r.ok) throw new Error(); }',
        'async function f() { try { return show(await fetch("/a")); } catch (e) { report(e); } }',
        'async function f() { return handleResponse(await fetch("/a")); }',
        "const get = (path) => fetch(base + path);",
        "repository.fetch(id);",
    ),
)
