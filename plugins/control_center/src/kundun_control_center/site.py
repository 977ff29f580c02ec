"""The Control Center's routes."""

import mimetypes
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from kundun.api import KundunError, NotFound, Project, explain
from kundun_control_center.configuration import RunningSettings
from kundun_control_center.hookspecs import Page
from kundun_control_center.rendering import render
from kundun_control_center.visit import Visit
from kundun_daemon import control
from kundun_daemon.runtime import Runtime
from kundun_daemon.web import arguments_of, in_thread, json_response, status_of


def build_routes(project: Project) -> list[BaseRoute]:
    # The Windows registry can name other types, and browsers would then refuse the files.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    project.state(RunningSettings).take()
    declared = project.plugins.collect("kundun_pages", Page)
    pages = [page for page in declared if all(map(project.offers, page.needs))]
    menu = sorted((page for page in pages if "/" not in page.name), key=lambda page: page.order)
    home = RedirectResponse(f"/ui/{menu[0].name}")
    return [
        Route("/", home, methods=["GET"]),
        Route("/ui", home, methods=["GET"]),
        Mount("/ui/static", StaticFiles(directory=Path(__file__).parent / "static")),
        Route("/ui/switch", partial(_switch, project), methods=["POST"]),
        Route("/ui/ping", _ping),
        *(Route(f"/ui/{page.name}", partial(_show, project, menu, page)) for page in pages),
        Route("/ui/dashboard", home, methods=["GET"]),  # where sign-in links lead, if it is off
    ]


def _ping(_: Request) -> Response:
    """Not async, so that it needs a worker thread, as a page does: they may all be stuck."""
    return json_response({"ok": True})


async def _show(project: Project, menu: Sequence[Page], page: Page, request: Request) -> Response:
    visit = Visit(project, f"/ui/{page.name}", request.query_params)
    html, status = await in_thread(_render_page, visit, menu, page)
    return Response(html.encode(errors="replace"), status, media_type="text/html")


def _render_page(visit: Visit, menu: Sequence[Page], page: Page) -> tuple[str, int]:
    project = visit.project
    try:
        name = project.name
    except KundunError as error:
        name, visit.config_error = project.root.name, error
    frame = {
        "visit": visit,
        "page": page,
        "menu": menu,
        "now": project.now(),
        "project": {"name": name, "root": str(project.root), "key": Runtime(project).key},
        "projects": visit.attempt("list_projects").get("projects", []),
    }
    try:
        return render(page.template, **{**frame, **page.load(visit)}), 200
    except Exception as error:
        failure = explain(error, project)
        return render("failure.html", **frame, failure=failure), status_of(failure)


async def _switch(project: Project, request: Request) -> Response:
    root = (await arguments_of(request)).get("root")
    return json_response({"ok": True, "url": await in_thread(_link_to, project, root)})


def _link_to(project: Project, root: object) -> str:
    """Return a sign-in link to another project's daemon. Only a known project can be reached."""
    known = project.plugins.collect_afresh("kundun_known_projects", Path)
    if root not in list(map(str, known)):
        raise NotFound(
            "That folder is not one of this machine's projects.", "Run `kundun desktop` in it."
        )
    return control.start(project.host.project(Path(str(root)))).sign_in_link("/ui/dashboard")
