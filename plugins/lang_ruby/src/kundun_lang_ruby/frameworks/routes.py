"""The routes in `config/routes.rb`."""

import re
from collections.abc import Iterator, Mapping
from functools import partial, reduce
from typing import NamedTuple

from kundun.api import Document, Reference, forms
from kundun_contracts.frameworks import (
    ANY_METHOD,
    Declaration,
    Framework,
    Included,
    Provider,
    Route,
    Unread,
    refers_to,
)
from kundun_lang_ruby.grammar import GRAMMAR
from kundun_lang_ruby.inflection import class_name, plural, singular
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression

# The action, its method, whether it acts on one member, and the end of its path.
RESOURCE_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "new"),
    ("edit", "GET", True, "edit"),
    ("show", "GET", True, ""),
    ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)
SCOPED_OPTIONS = ("only", "except", "path_names", "param", "via", "action", "to")
GEM_ROUTES = r"devise_for|use_doorkeeper\w*|mount_devise_token_auth_for|ActiveAdmin\.routes"
MAX_DRAWS = 5


class Place(NamedTuple):
    """A path, and the name of its URL helper."""

    path: forms.Expression = ""
    name: str = ""

    def below(self, *pieces: forms.Expression) -> forms.Expression:
        return forms.joined(self.path, "/", *pieces)

    def joined(self, path: forms.Expression, name: str) -> "Place":
        return Place(self.below(path), _underscored(self.name, name))


class Scope(NamedTuple):
    """What the blocks around a route have set.

    here:    where nested routes go. `member` and `collection` are those of the nearest resource.
    outside_resources: where members go instead, in a shallow resource.
    options: what `with_options` and `scope` give to each call within them.
    """

    here: Place = Place()
    module: str = ""
    controller: str = ""
    member: Place = Place()
    collection: Place = Place()
    is_on_resource: bool = False
    outside_resources: Place = Place()
    is_shallow: bool = False
    options: Mapping[str, Node] = {}

    def option(self, call: Node, key: str) -> Node:
        return call[key] or self.options.get(key, call.nothing)

    def path_name(self, call: Node, action: str) -> forms.Expression:
        return expression(self.option(call, "path_names").option(action)) or action


class Drawing(NamedTuple):
    """How a file came to be read. `files` are those seen on the way, which may define concerns."""

    folder: str
    files: tuple[str, ...] = ()
    depth: int = 0


def _underscored(*words: str) -> str:
    return "_".join(filter(None, words))


def _entered(scope: Scope, call: Node) -> Scope:
    """Return the scope inside a call's block."""
    if call.name in ("namespace", "scope"):
        return _in_scope(scope, call)
    if call.name in ("resources", "resource"):
        inner = _in_resource(scope, call, call[0])
        return inner._replace(options=_with_options(scope, call, ("path_names",)))
    if call.name in ("member", "collection", "new"):
        return _on(scope, call, call.name)
    if call.name == "controller":
        return scope._replace(controller=call[0].path)
    if call.name in ("with_options", "defaults"):
        return scope._replace(options={**scope.options, **call.options})
    return scope._replace(is_shallow=True) if call.name == "shallow" else scope


def _with_options(scope: Scope, call: Node, keys: tuple[str, ...]) -> dict[str, Node]:
    return {**scope.options, **{key: call[key] for key in keys if call[key]}}


def _in_scope(scope: Scope, call: Node) -> Scope:
    implied = call[0].path if call.name == "namespace" else ""
    name, module = (call[key].string or "" if call[key] else implied for key in ("as", "module"))
    here = scope.here.joined(expression(call["path"] or call[0]), name)
    outside = scope.outside_resources
    if call["shallow_path"] or call["shallow_prefix"]:
        outside = outside.joined(expression(call["shallow_path"]), call["shallow_prefix"].path)
    elif scope.here == outside:
        outside = here
    return scope._replace(
        here=here,
        module="/".join(filter(None, (scope.module, module))),
        controller=call["controller"].path or scope.controller,
        outside_resources=outside,
        is_shallow=scope.is_shallow or call["shallow"].text == "true",
        options=_with_options(scope, call, SCOPED_OPTIONS),
    )


def _on(scope: Scope, call: Node, which: str) -> Scope:
    here = scope.member if which == "member" else scope.collection
    if which == "new":
        here = Place(here.below(scope.path_name(call, "new")), f"new_{scope.member.name}")
    return scope._replace(here=here, is_on_resource=True)


def _in_resource(scope: Scope, call: Node, written: Node) -> Scope:
    resource = written.path
    path, name = expression(call["path"] or written), call["as"].path or resource
    stated = scope.option(call, "shallow")
    is_shallow = stated.text == "true" if stated else scope.is_shallow
    member = collection = nested = scope.here.joined(path, name)
    if call.name == "resources":
        key, record = scope.option(call, "param").path or "id", singular(name)
        base = scope.outside_resources if is_shallow else scope.here
        member = base.joined(forms.joined(path, f"/:{key}"), record)
        nested = base.joined(forms.joined(path, f"/:{record}_{key}"), record)
        collection = scope.here.joined(path, f"{name}_index" if name == record else name)
    own = resource if call.name == "resources" else plural(resource)
    return scope._replace(
        here=nested,
        module="/".join(filter(None, (scope.module, scope.option(call, "module").path))),
        controller=scope.option(call, "controller").path or own,
        member=member,
        collection=collection,
        is_on_resource=False,
        is_shallow=is_shallow,
    )


def _action(scope: Scope, controller: str, action: str, line: int) -> list[Reference]:
    path = controller[1:] if controller.startswith("/") else f"{scope.module}/{controller}"
    return [Reference(action, "use", line, -1, f"{class_name(path.lstrip('/'))}Controller")]


def _resource_routes(outer: Scope, call: Node, resource: Node) -> Iterator[Route]:
    scope = _in_resource(outer, call, resource)
    limits = call.options if call["only"] or call["except"] else scope.options
    only, omitted = limits.get("only"), limits.get("except", call.nothing).strings
    for action, method, is_member, ending in RESOURCE_ACTIONS:
        is_wanted = (not only or action in only.strings) and action not in omitted
        if is_wanted and (action, call.name) != ("index", "resource"):
            place = scope.member if is_member else scope.collection
            name = _underscored(action, scope.member.name) if ending else place.name
            handler = _action(scope, scope.controller, action, call.line)
            path = place.below(ending and scope.path_name(call, ending))
            yield Route(method, path, call.line, handler, name)


def _plain_routes(scope: Scope, call: Node, written: Node) -> Iterator[Route]:
    on = scope.option(call, "on")
    scope = _on(scope, call, on.path) if on else scope
    target = scope.option(call, "to")
    if call.name == "root":
        written, target = call.nothing, target or written
    elif not written and call.entries:  # `get "path" => "controller#action"`
        written, target = call.entries[0]
    path = written.path
    words = re.sub(r"\(.*\)", "", path).strip("/").replace("-", "_")
    folder, _, last = words.rpartition("/")
    controller, _, action = (target.string or "").rpartition("#")
    controller = controller or scope.option(call, "controller").path or scope.controller or folder
    action = action or scope.option(call, "action").path or last
    is_inline = bool(target) and target.string is None
    handler = [] if is_inline else _action(scope, controller, action, (target or call).line)
    implied = words.replace("/", "_") if re.fullmatch(r"[\w/]+", words) else ""
    own = call["as"].path or ("root" if call.name == "root" else implied)
    parts = (own, scope.here.name) if scope.is_on_resource else (scope.here.name, own)
    methods = scope.option(call, "via").strings or ["get" if call.name == "root" else call.name]
    for method in methods:
        verb = ANY_METHOD if method in ("all", "match") else method.upper()
        whole = scope.here.below(expression(call["path"] or written))
        yield Route(verb, whole, call.line, handler, own and _underscored(*parts))


def _mounted_application(scope: Scope, call: Node) -> Route:
    """Return the route of `mount Engine => "/a"` or `mount Engine, at: "/a"`."""
    path = call["at"] or next((value for _, value in call.entries), call.nothing)
    return Route(ANY_METHOD, scope.here.below(expression(path), "(/*path)"), call.line)


def routes(document: Document) -> Iterator[Declaration]:
    """Yield the routes of a file that Rails loads itself. Any other is read where it is drawn."""
    is_main = document.path.endswith("config/routes.rb")
    if is_main or re.search(r"\broutes\.(?:draw|prepend|append)\b", document.text):
        folder = re.sub(r"config/routes\b.*", "config/routes", document.path)
        yield from _routes(Scope(), Drawing(folder), "", document)


def _routes(
    outer: Scope, drawing: Drawing, concern: str, document: Document
) -> Iterator[Declaration]:
    """Yield the routes of one `concern` in a file or, given no name, those outside all concerns."""
    names = "get|post|put|patch|delete|options|match|root|resources?|mount|draw|concerns"
    code = Code(GRAMMAR, document)
    calls = list(code.calls(rf"(?<![\w.:])({names})[ (]"))
    drawn = {call: f"{drawing.folder}/{call[0].path}.rb" for call in calls if call.name == "draw"}
    files = tuple(dict.fromkeys((document.path, *drawing.files, *drawn.values())))
    inner = Drawing(drawing.folder, files, drawing.depth + 1)
    for call in calls:
        blocks = call.enclosing_calls
        own = next((block for block in blocks[::-1] if block.name == "concern"), call.nothing)
        if (own[0].path if own else "") != concern:
            continue
        scope = reduce(_entered, blocks[blocks.index(own) :] if own else blocks, outer)
        if call.name == "draw":
            yield _included(drawn[call], call, scope, inner, "")
        elif call.name == "concerns":
            for name in (name for item in call.items for name in item.strings):
                yield _included(files, call, scope, inner, name)
        elif call.name == "mount":
            yield _mounted_application(scope, call)
        elif call.name.startswith("resource"):
            for resource in call.items:
                yield from _resource_routes(scope, call, resource)
                for name in call["concerns"].strings:
                    yield _included(files, call, _in_resource(scope, call, resource), inner, name)
        else:
            for written in call.items or [call.nothing]:
                yield from _plain_routes(scope, call, written)
    for token in () if concern else code.tokens(rf"^[ \t]*({GEM_ROUTES})\b"):
        yield Unread(token.line)


def _included(
    path: str | tuple[str, ...], call: Node, scope: Scope, drawing: Drawing, concern: str
) -> Included | Unread:
    if drawing.depth > MAX_DRAWS:
        return Unread(call.line)
    return Included(path, call.line, partial(_routes, scope, drawing, concern))


RAILS_ROUTES = Framework(
    name="Rails routes",
    family="ruby",
    is_used=refers_to("Rails", "ApplicationController"),
    providers=[Provider(r"(?:^|/)config/routes(?:/.+)?\.rb$", routes)],
)
