"""The routes in `config/routes.rb`."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from kundun.api import Document, Reference
from kundun_contracts.frameworks import ANY_METHOD, Framework, Provider, Route, refers_to
from kundun_lang_ruby.grammar import GRAMMAR
from kundun_lang_ruby.inflection import class_name, plural, singular
from kundun_treesitter import Code, Node

# The action, its method, whether it acts on one member, and the end of its path.
RESOURCE_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "/new"),
    ("edit", "GET", True, "/edit"),
    ("show", "GET", True, ""),
    ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)


class Place(NamedTuple):
    """A path, and the name of its URL helper."""

    path: str = ""
    name: str = ""

    def joined(self, path: str, name: str) -> "Place":
        return Place(f"{self.path}/{path}", _underscored(self.name, name))


class Scope(NamedTuple):
    """What the blocks around a route have set.

    here:    where nested routes go. `member` and `collection` are those of the nearest resource.
    shallow: where members go instead, in a shallow resource.
    """

    here: Place = Place()
    module: str = ""
    controller: str = ""
    member: Place = Place()
    collection: Place = Place()
    is_on_resource: bool = False
    outside_resources: Place = Place()
    is_shallow: bool = False


def _underscored(*words: str) -> str:
    return "_".join(filter(None, words))


def _entered(scope: Scope, call: Node) -> Scope:
    """Return the scope inside a call's block."""
    first = call[0].path
    if call.name in ("namespace", "scope"):
        implied = first if call.name == "namespace" else ""
        here = scope.here.joined(call["path"].path or first, call["as"].path or implied)
        module = "/".join(filter(None, (scope.module, call["module"].path or implied)))
        controller = call["controller"].path or scope.controller
        outside = here if scope.here == scope.outside_resources else scope.outside_resources
        return scope._replace(
            here=here, module=module, controller=controller, outside_resources=outside
        )
    if call.name in ("resources", "resource"):
        return _in_resource(scope, call, first)
    if call.name in ("member", "collection"):
        return _on(scope, call.name)
    if call.name == "controller":
        return scope._replace(controller=first)
    return scope._replace(is_shallow=True) if call.name == "shallow" else scope


def _on(scope: Scope, which: str) -> Scope:
    return scope._replace(
        here=scope.member if which == "member" else scope.collection, is_on_resource=True
    )


def _in_resource(scope: Scope, call: Node, resource: str) -> Scope:
    path, name = call["path"].string, call["as"].path or resource
    path = resource if path is None else path
    is_shallow = scope.is_shallow or call["shallow"].text == "true"
    member = collection = nested = scope.here.joined(path, name)
    if call.name == "resources":
        key, record = call["param"].path or "id", singular(name)
        base = scope.outside_resources if is_shallow else scope.here
        member = base.joined(f"{path}/:{key}", record)
        nested = base.joined(f"{path}/:{record}_{key}", record)
        collection = scope.here.joined(path, f"{name}_index" if name == record else name)
    controller = call["controller"].path or (
        resource if call.name == "resources" else plural(resource)
    )
    module = "/".join(filter(None, (scope.module, call["module"].path)))
    return Scope(
        nested, module, controller, member, collection, False, scope.outside_resources, is_shallow
    )


def _action(scope: Scope, controller: str, action: str, line: int) -> list[Reference]:
    path = controller[1:] if controller.startswith("/") else f"{scope.module}/{controller}"
    return [Reference(action, "use", line, -1, f"{class_name(path.lstrip('/'))}Controller")]


def _resource_routes(outer: Scope, call: Node, resource: str) -> Iterator[Route]:
    scope = _in_resource(outer, call, resource)
    for action, method, is_member, ending in RESOURCE_ACTIONS:
        is_wanted = action in call["only"].strings if call["only"] else True
        if (
            is_wanted
            and action not in call["except"].strings
            and (action, call.name) != ("index", "resource")
        ):
            place = scope.member if is_member else scope.collection
            name = _underscored(action, scope.member.name) if ending else place.name
            handler = _action(scope, scope.controller, action, call.line)
            yield Route(method, place.path + ending, call.line, handler, name)


def _plain_routes(scope: Scope, call: Node) -> Iterator[Route]:
    scope = _on(scope, call["on"].path) if call["on"] else scope
    path, target = call[0].path, call["to"]
    if call.name == "root":
        path, target = "", target or call[0]
    elif not call[0] and call.options:  # `get "path" => "controller#action"`
        path, target = next(iter(call.options.items()))
    words = re.sub(r"\(.*\)", "", path).strip("/").replace("-", "_")
    folder, _, last = words.rpartition("/")
    controller, _, action = (target.string or "").rpartition("#")
    controller = controller or call["controller"].path or scope.controller or folder
    action = action or call["action"].path or last
    is_inline = bool(target) and target.string is None
    handler = [] if is_inline else _action(scope, controller, action, (target or call).line)
    implied = words.replace("/", "_") if re.fullmatch(r"[\w/]+", words) else ""
    own = call["as"].path or ("root" if call.name == "root" else implied)
    parts = (own, scope.here.name) if scope.is_on_resource else (scope.here.name, own)
    methods = call["via"].strings or ["get" if call.name == "root" else call.name]
    for method in methods:
        verb = ANY_METHOD if method in ("all", "match") else method.upper()
        yield Route(
            verb, f"{scope.here.path}/{path}", call.line, handler, own and _underscored(*parts)
        )


def routes(document: Document) -> Iterator[Route]:
    pattern = r"(?<![\w.:])(get|post|put|patch|delete|match|root|resources?)[ (]"
    code = Code(GRAMMAR, document)
    for call in code.calls(pattern):
        for blocks in _surroundings(code, call):
            scope = reduce(_entered, blocks, Scope())
            if call.name.startswith("resource"):
                for resource in call.items:
                    yield from _resource_routes(scope, call, resource.path)
            else:
                yield from _plain_routes(scope, call)


def _surroundings(code: Code, call: Node) -> Iterator[list[Node]]:
    """Yield the blocks around a route: once or, in a `concern`, for each place that uses it."""
    blocks = call.enclosing_calls
    concern = next((block for block in blocks if block.name == "concern"), None)
    if concern is None:
        yield blocks
        return
    for user in code.calls(r"\b(resources?|concerns)[ (]"):
        is_call = user.name == "concerns"
        names = (
            [name for item in user.items for name in item.strings]
            if is_call
            else user["concerns"].strings
        )
        if concern[0].path in names:
            yield [*user.enclosing_calls, user, *blocks[blocks.index(concern) :]]


RAILS_ROUTES = Framework(
    name="Rails routes",
    family="ruby",
    is_used=refers_to("Rails", "ApplicationController"),
    providers=[Provider(r"(?:^|/)config/routes(?:/.+)?\.rb$", routes)],
)
