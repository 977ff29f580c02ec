"""The routes that a router of Django REST framework makes for a viewset."""

from collections.abc import Iterator

from kundun_contracts.frameworks import ANY_METHOD, Route
from kundun_contracts.values import Value

# For each action its method, and whether it is on one record.
ACTIONS = {
    "list": ("GET", False),
    "create": ("POST", False),
    "retrieve": ("GET", True),
    "update": ("PUT", True),
    "partial_update": ("PATCH", True),
    "destroy": ("DELETE", True),
}
LIBRARY_ACTIONS = {
    "ModelViewSet": tuple(ACTIONS),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}
PLAIN_BASES = ("ViewSet", "GenericViewSet", "ViewSetMixin", "APIView", "GenericAPIView", "object")


def viewset_routes(
    line: int, router: Value, prefix: str, viewset: Value, basename: str, namespace: str
) -> Iterator[Route]:
    """Yield the routes of a call of `register`. Their paths are regular expressions."""
    made = router.made_by("SimpleRouter", "DefaultRouter")
    slash = "" if made.argument(0, "trailing_slash").text == "false" else "/"
    lookups = (viewset.member(name) for name in ("lookup_url_kwarg", "lookup_field"))
    lookup = next((one.text for one in lookups if one.is_known and one.text), "pk")
    stem = namespace + (basename or _model_name(viewset))
    allowed = {
        one.text.upper() for one in viewset.member("http_method_names").items if one.is_known
    }

    def route(method: str, is_detail: bool, ending: str, name: str, handler: Value) -> list[Route]:
        path = "/".join(filter(None, (prefix, f"<{lookup}>" if is_detail else "", ending)))
        found = Route(method, path + slash, line, (), f"{stem}-{name}", router, served_by=handler)
        return [found] if not allowed or method in (*allowed, ANY_METHOD) else []

    lineage = viewset.lineage
    methods = {method.name: method for base in lineage[::-1] for method in base.methods}
    foreign = [base.name for base in lineage if not base.location]
    inherited = {action for base in foreign for action in LIBRARY_ACTIONS.get(base, ())}
    if foreign and all(base in PLAIN_BASES or base in LIBRARY_ACTIONS for base in foreign):
        for action, (method, is_detail) in ACTIONS.items():
            if action in methods or action in inherited:
                name = "detail" if is_detail else "list"
                yield from route(method, is_detail, "", name, methods.get(action, viewset))
    else:  # a base that is not known may have any action
        yield from route(ANY_METHOD, False, "", "list", viewset)
        yield from route(ANY_METHOD, True, "", "detail", viewset)
    for name, handler in methods.items():
        for action_call in handler.annotated("action"):
            is_detail = action_call.argument(1, "detail").text == "true"
            ending = action_call.argument("url_path").text or name
            url_name = action_call.argument("url_name").text or name.replace("_", "-")
            verbs = [verb.text for verb in action_call.argument(0, "methods").items] or ["get"]
            served = [(verb, handler) for verb in verbs] + list(_mapped(handler, methods))
            for verb, function in served:
                yield from route(verb.upper(), is_detail, ending, url_name, function)


def _mapped(action: Value, methods: dict[str, Value]) -> Iterator[tuple[str, Value]]:
    """Yield the further methods of an action, which `@action.mapping.delete` adds."""
    for method in methods.values():
        for decorator in method.annotations:
            mapping = decorator.receiver
            if mapping.name == "mapping" and mapping.receiver.name == action.name:
                yield decorator.name, method


def _model_name(viewset: Value) -> str:
    """Return the name of the model that a viewset's `queryset` begins with, in lower case."""
    link = viewset.member("queryset")
    while link.receiver and not link.location and not link.name[:1].isupper():
        link = link.receiver
    return (link.name if link.is_known else viewset.name.removesuffix("ViewSet")).lower()
