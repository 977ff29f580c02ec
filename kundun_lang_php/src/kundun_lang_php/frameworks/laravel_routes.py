"""Laravel's routes: plain ones, resources, the groups around them and the files that they load."""

import re
from collections.abc import Iterator

from kundun.api import Document, Reference, forms
from kundun_contracts.frameworks import ANY_METHOD, Declaration, Mount, Route, Unread
from kundun_lang_php.frameworks.callables import callable_references, class_expression
from kundun_lang_php.grammar import GRAMMAR, INCLUDED_PATH
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression

SINGULARS = (
    ("people$", "person"),
    ("children$", "child"),
    ("(?<!mov)(?<!cook)(?<!ser)ies$", "y"),
    ("(ss|sh|ch|x|status|alias)es$", r"\1"),
    ("(?<![su])(?<!new)s$", ""),
)
PAGES = ("view", "inertia", "livewire")
REDIRECTS = ("redirect", "permanentRedirect")
VERBS = "|".join(("get|post|put|patch|delete|options|any|match|fallback", *PAGES, *REDIRECTS))
RESOURCES = "(?:apiR|r|softDeletableR)esources?|(?:apiS|s)ingletons?"
LOADING = re.compile("(?:require|include)(?:_once)?_expression")
RESOURCE_ACTIONS = (
    ("index", "GET", ""),
    ("create", "GET", "/create"),
    ("store", "POST", ""),
    ("show", "GET", "/{}"),
    ("edit", "GET", "/{}/edit"),
    ("update", "PUT", "/{}"),
    ("update", "PATCH", "/{}"),
    ("destroy", "DELETE", "/{}"),
)


def _settings(call: Node) -> dict[str, Node]:
    """Return what a call's chain and its array of attributes say, by the name of the setting."""
    found = {link.name: link[0] for link in call.chain}
    return found | (call[0].options if call.name == "group" else call[1].options | call[2].options)


def _inherited(groups: list[Node], *keys: str) -> list[Node]:
    settings = map(_settings, groups)
    return [given[key] for given in settings for key in keys if key in given]


def _groups(inner: Node) -> list[Node]:
    return [call for call in inner.enclosing_calls if call.name == "group"]


def _prefix(calls: list[Node]) -> list[forms.Expression]:
    """Return the pieces of the path that some groups, and perhaps a route, add up to."""
    return [piece for prefix in _inherited(calls, "prefix") for piece in (expression(prefix), "/")]


def _name(calls: list[Node]) -> list[forms.Expression]:
    return [expression(name) for name in _inherited(calls, "name", "as")]


def _handler(call: Node, action: Node) -> list[Reference]:
    action = action.option("uses") or action
    if action.is_function or call.name in (*PAGES, *REDIRECTS):
        return []
    if action.string is None and action.item(1):
        return callable_references(action)
    controller, _, method = class_expression(action.item(0) or action).partition("@")
    shared = _inherited(_groups(call), "controller")
    if action.string and shared and not method:
        controller, method = class_expression(shared[-1]), controller
    elif action.string:
        controller = _in_namespace(call, controller)
    return [Reference(method or "__invoke", "use", action.line, -1, controller)]


def _computed(action: Node) -> forms.Expression | None:
    """Return an action or a controller that has a variable in it."""
    action = action.option("uses") or action
    has_variable = "$" in action.text and not action.is_function and not action.is_call
    return expression(action) if has_variable else None


def _in_namespace(call: Node, controller: str) -> str:
    """Return a controller that a string names, within the namespaces of the groups around it."""
    folders = [
        class_expression(own) for own in _inherited(_groups(call), "namespace") if own.string
    ]
    return controller if controller.startswith(Reference.ROOT) else ".".join((*folders, controller))


def _plain_route(call: Node) -> Route:
    method, methods, path = call.name.upper(), None, expression(call[0] or call["uri"])
    if call.name == "match":
        methods, path = expression(call[0]), expression(call[1])
    elif call.name in ("any", *REDIRECTS):
        method = ANY_METHOD
    elif call.name in PAGES:
        method = "GET"
    elif call.name == "fallback":
        method, path = "GET", "{*fallback}"
    around = [*_groups(call), call]
    return Route(
        method,
        forms.joined(*_prefix(around), path),
        call.name_token.line,
        _handler(call, call["action"] or call[-1]),
        forms.joined(*_name(around)) if _name([call]) else "",
        end_line=call.end_line,
        served_by=_computed(call["action"] or call[-1]),
        methods=methods,
    )


def _actions(call: Node, options: dict[str, Node]) -> set[str]:
    """Return the actions that a resource has. A singleton's are few unless it asks for more."""
    given = {link.name: [s for item in link.items for s in item.strings] for link in call.chain}
    given |= {key: value.strings for key, value in options.items()}
    actions = {action for action, _, _ in RESOURCE_ACTIONS}
    if "ingleton" in call.name:
        actions -= {"index"} if "creatable" in given else {"index", "create", "store"}
        if not given.keys() & {"creatable", "destroyable"}:
            actions.remove("destroy")
    if call.name.startswith("api"):
        actions -= {"create", "edit"}
    return actions.intersection(given.get("only", actions)).difference(given.get("except", ()))


def _resource_routes(call: Node, resource: str, controller: Node) -> Iterator[Route]:
    options = call[1 if call.name.endswith("s") else 2].options
    given = {link.name: link[0] for link in call.chain[call.chain.index(call) + 1 :]} | options
    pairs = [link for link in call.chain if link.name in ("parameter", "name") and link[1]]
    singly = {(link.name, link[0].path): link[1].path for link in pairs}

    def renamed(setting: str, key: str) -> str:
        listed = given.get(f"{setting}s", call.nothing).option(key).path
        return singly.get((setting, key), listed)

    def parameter(plural: str) -> str:
        return "{" + (renamed("parameter", plural) or _singular(plural)).replace("-", "_") + "}"

    groups = _groups(call)
    folder, _, resource = resource.rpartition("/")
    *parents, own = resource.split(".")
    base = "".join(f"/{parent}/{parameter(parent)}" for parent in parents)
    member = "" if "ingleton" in call.name else parameter(own)
    holder = class_expression(controller)
    holder = _in_namespace(call, holder) if controller.string else holder
    actions = _actions(call, options)
    for action, method, ending in RESOURCE_ACTIONS:
        if action in actions:
            is_shallow = "shallow" in given and "{}" in ending and member
            path = f"{folder}{'' if is_shallow else base}/{own}{ending.format(member)}"
            stem = given.get("names", call.nothing).string or (own if is_shallow else resource)
            name = renamed("name", action) or f"{stem}.{action}"
            yield Route(
                method,
                forms.joined(*_prefix([*groups, call]), path),
                controller.line,
                [Reference(action, "use", controller.line, -1, holder)],
                forms.joined(*_name(groups), name),
                served_by=_computed(controller),
            )


def _singular(plural: str) -> str:
    for ending, replacement in SINGULARS:
        if re.search(ending, plural):
            return re.sub(ending, replacement, plural)
    return plural


def _is_on_router(call: Node) -> bool:
    return bool(re.search(r"(?:\bRoute|[rR]outer)$", call.chain[0].receiver.text))


def routes(document: Document) -> Iterator[Declaration]:
    if not re.search(r"Route::|[rR]outer->|withRouting", document.text):
        return
    code = Code(GRAMMAR, document)
    for call in filter(_is_on_router, code.calls(rf"(?:::|->)({VERBS})\(")):
        if len(call.entries) > 1 or call.name == "fallback":
            yield _plain_route(call)
    for call in filter(_is_on_router, code.calls(rf"(?:::|->)({RESOURCES})\(")):
        if call.name.endswith("s") and not call[0].options:
            yield Unread(call.line)
            continue
        for resource, controller in (call[0].options or {call[0].path: call[1]}).items():
            yield from _resource_routes(call, resource, controller)
    for call in code.calls(r"\bAuth::(routes)\("):
        yield Unread(call.line)
    for token in code.tokens(r"""(\.php)['"]"""):
        if (included := INCLUDED_PATH.search(f"'{token.text}'")) and (mount := _loaded(token)):
            yield mount._replace(target=included[1].lstrip("/"))


def _loaded(file_name: Node) -> Mount | None:
    """Return the mount of a file of routes that a group, `withRouting` or `require` loads."""
    groups = _groups(file_name)
    prefix = forms.joined(*_prefix(groups))
    for call in file_name.enclosing_calls:
        if call.name == "withRouting" and call["api"].holds(file_name):
            return Mount(expression(call["apiPrefix"]) or "api", file_name.line, ())
    is_in_closure = groups and any(item.is_function for item in groups[-1].items)
    if not groups or (is_in_closure and not file_name.nearest(LOADING)):
        return None
    name = "".join(own.path for own in _inherited(groups, "name", "as"))
    return Mount(prefix, file_name.line, (), name_prefix=name)
