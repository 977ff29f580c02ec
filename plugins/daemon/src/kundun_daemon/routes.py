"""Operations as routes: each at `/api/<name>`, and some also at a short path."""

from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kundun.api import Operation, Project
from kundun_daemon.web import CALLER, arguments_of, in_thread, json_response

SHORT_PATHS = (
    ("GET", "/health", "get_health"),
    ("GET", "/sessions", "get_sessions"),
    ("GET", "/metrics", "get_metrics"),
    ("GET", "/projects", "list_projects"),
    ("GET", "/logs", "get_logs"),
    ("GET", "/events", "get_recent_events"),
    ("POST", "/scan", "scan_project"),
    ("POST", "/cleanup", "cleanup"),
    ("POST", "/diagnostics", "run_diagnostics"),
    ("POST", "/mcp/restart", "restart_daemon"),
)


class Endpoint(NamedTuple):
    path: str
    methods: tuple[str, ...]
    operation: Operation[Any, Any]


def endpoints(operations: list[Operation[Any, Any]]) -> list[Endpoint]:
    """Return the endpoints. Only an operation that changes nothing has GET, so no link can act."""
    offered = {operation.name: operation for operation in operations if not operation.local}
    short = [
        Endpoint(path, (method,), offered[name])
        for method, path, name in SHORT_PATHS
        if name in offered
    ]
    return short + [
        Endpoint(
            f"/api/{name}", ("GET", "POST") if operation.effect == "read" else ("POST",), operation
        )
        for name, operation in offered.items()
    ]


def route_for(project: Project, endpoint: Endpoint) -> Route:
    async def answer(request: Request) -> Response:
        arguments = await arguments_of(request)
        outcome = await in_thread(project.dispatch, endpoint.operation.name, arguments, CALLER)
        return json_response(outcome.reply)

    return Route(endpoint.path, answer, methods=endpoint.methods)
