"""The daemon's web application."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from kundun.api import Host, InvalidArgument, KundunError, Project, did_you_mean, explain
from kundun_daemon.access import Access
from kundun_daemon.hookspecs import Routes
from kundun_daemon.middleware import SecurityMiddleware, locked_response
from kundun_daemon.openapi import openapi_document
from kundun_daemon.routes import endpoints, route_for
from kundun_daemon.runtime import Runtime
from kundun_daemon.settings import DaemonSettings
from kundun_daemon.stream import event_stream
from kundun_daemon.web import arguments_of, error_response, in_thread, json_response

BODY_BYTES = 1_000_000
OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,2000}")  # a browser reads `//x` and `/\x` as another site


def build_app(
    host: Host,
    project: Project,
    access: Access,
    stop: Callable[[], None],
    restart: Callable[[], str],
) -> ASGIApp:
    """Return the web application. `restart` returns the address at which it will be back."""
    offered = endpoints(host.operations(project.plugins))
    document = openapi_document(offered)
    extensions = project.plugins.collect("kundun_routes", Routes)
    routes: list[BaseRoute] = [
        *(route_for(project, endpoint) for endpoint in offered),
        event_stream(project),
        Route("/openapi.json", lambda _: json_response(document)),
        Route("/daemon/stop", partial(_end, stop), methods=["POST"]),
        Route("/daemon/restart", partial(_end, restart), methods=["POST"]),
        Route("/daemon/sign-in-link", partial(_new_link, access), methods=["POST"]),
        Route("/sign-in", partial(_sign_in, access, extensions)),
    ]
    lifespan = None
    if project.settings(DaemonSettings).desktop.launch_mcp_automatically:
        from kundun_mcp.server import build_server

        mcp = build_server(host).streamable_http_app(max_request_body_size=BODY_BYTES)
        routes += mcp.routes
        lifespan = mcp.router.lifespan_context
    for plugin, extension in project.plugins.each("kundun_routes", Routes):
        with project.plugins.isolated(plugin, "routes"):
            routes += list(extension.build(project))
    failed = partial(_failed, project, [endpoint.path for endpoint in offered])
    app = Starlette(
        routes=routes,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((HTTPException, KundunError, Exception), failed),
        max_body_size=BODY_BYTES,
    )
    return SecurityMiddleware(app, access, extensions, Runtime(project).key)


async def _end(end: Callable[[], str | None], request: Request) -> Response:
    await request.body()  # one that is too large is refused here
    url = await in_thread(end)
    return json_response({"ok": True, "url": url} if url else {"ok": True})


async def _new_link(access: Access, request: Request) -> Response:
    destination = (await arguments_of(request)).get("next", "/")
    if not isinstance(destination, str) or not OWN_PATH.fullmatch(destination):
        raise InvalidArgument("`next` is not a path of this daemon.", "Give one like /ui/tasks.")
    return json_response({"ok": True, "path": f"/sign-in?code={access.new_code(destination)}"})


async def _sign_in(access: Access, extensions: Sequence[Routes], request: Request) -> Response:
    destination = access.redeem(request.query_params.get("code", ""))
    if destination is None:
        return locked_response(request, extensions)
    response = RedirectResponse(destination, HTTPStatus.SEE_OTHER)
    access.set_cookie(response)
    return response


def _failed(project: Project, paths: Sequence[str], request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return error_response(explain(error, project))
    status, path = HTTPStatus(error.status_code), request.scope["path"][:200]
    offer = did_you_mean(path, paths) if status == HTTPStatus.NOT_FOUND else ""
    failure = KundunError(
        f"{request.method} {path}: {status.phrase}.",
        offer or "/openapi.json lists the routes.",
        code=status.name.lower(),
    )
    response = json_response(failure.reply(), status)
    response.headers.update(error.headers or {})
    return response
