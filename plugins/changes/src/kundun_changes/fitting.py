"""Whether a call fits a function, by what the language's pack says of each."""

from collections.abc import Sequence

from kundun.api import FormalParameter, Invocation, Resolver, Symbol, count_of


def misfit(function: Symbol, call: Invocation, rules: Resolver, *, is_bound: bool) -> str | None:
    """Return why a call does not fit a function, or None if it may.

    is_bound: it is called on an object, and not through its type with that as first argument.
    """
    parameters = [
        parameter
        for parameter in function.parameters or ()
        if not (is_bound and parameter.passing == "receiver")
    ]
    reason = None if call.is_spread else _wrong_arguments(parameters, call, rules)
    return reason or _wrong_results(function, call)


def is_widened(before: Symbol, now: Symbol) -> bool:
    """Return whether every call that fitted a function still does. Types are not compared."""
    old, new = before.parameters or (), now.parameters or ()
    are_kept = len(old) <= len(new) and all(
        (was.name, was.passing, was.is_rest)
        == (parameter.name, parameter.passing, parameter.is_rest)
        and (parameter.is_optional or not was.is_optional)
        for was, parameter in zip(old, new, strict=False)
    )
    are_optional = all(parameter.is_optional for parameter in new[len(old) :])
    takes_function = any("->" in parameter.spelling for parameter in old)  # it must stay last
    return are_kept and are_optional and before.results == now.results and not takes_function


def _wrong_arguments(
    parameters: Sequence[FormalParameter], call: Invocation, rules: Resolver
) -> str | None:
    count, keywords = call.labels.count(""), [label for label in call.labels if label]
    takes_keywords = any(parameter.passing == "keyword" for parameter in parameters)
    if rules.keywords_as_map and keywords and not takes_keywords:
        count, keywords = count + 1, []
    single = [parameter for parameter in parameters if not parameter.is_rest]
    rest = [parameter for parameter in parameters if parameter.is_rest]
    if call.trailing > len(single) and not rest:
        return "It passes a function after its brackets, and no parameter takes one."
    waiting = _without_trailing(single, call.trailing, keywords)

    named = {parameter.name for parameter in parameters if parameter.passing != "position"}
    unknown = [keyword for keyword in keywords if keyword not in named]
    if unknown and not any(parameter.passing == "keyword" for parameter in rest):
        return f"There is no parameter `{unknown[0]}`."
    waiting = [p for p in waiting if p.name not in keywords or p.passing == "position"]

    by_position = [parameter for parameter in waiting if _goes_by_position(parameter, rules)]
    if count > len(by_position) and all(parameter.passing == "keyword" for parameter in rest):
        taken = f"at most {len(by_position)} can be" if by_position else "none can be"
        return f"It passes {count_of(count, 'argument')} by position, and {taken}."
    # Ruby and Swift fill the required ones first, wherever they stand.
    if rules.keywords_as_map or rules.needs_labels:
        by_position.sort(key=lambda parameter: parameter.is_optional)
    filled = set(map(id, by_position[:count]))
    for parameter in waiting:
        if not parameter.is_optional and id(parameter) not in filled:
            return f"It passes nothing for {_name_of(parameter, parameters)}."
    return None


def _without_trailing(
    parameters: list[FormalParameter], trailing: int, keywords: Sequence[str]
) -> list[FormalParameter]:
    """Leave out the parameter that a trailing function fills: the last one that is still open."""
    unnamed = [parameter for parameter in parameters if parameter.name not in keywords]
    functions = [parameter for parameter in unnamed if "->" in parameter.spelling]
    required = [parameter for parameter in functions if not parameter.is_optional]
    taker = (required or unnamed)[-1] if trailing and unnamed else None
    return [parameter for parameter in parameters if parameter is not taker]


def _goes_by_position(parameter: FormalParameter, rules: Resolver) -> bool:
    return parameter.name == "_" if rules.needs_labels else parameter.passing != "keyword"


def _name_of(parameter: FormalParameter, parameters: Sequence[FormalParameter]) -> str:
    if parameter.name not in ("", "_"):
        return f"`{parameter.name}`"
    position = next(n for n, other in enumerate(parameters, 1) if other is parameter)
    return f"parameter {position}"


def _wrong_results(function: Symbol, call: Invocation) -> str | None:
    if function.results is None or call.results in (None, function.results):
        return None
    return f"It takes {count_of(call.results or 0, 'result')}, and gets {function.results}."
