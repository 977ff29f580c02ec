"""The call graph as other plugins use it."""

import re
from collections.abc import Sequence
from itertools import chain

from kundun.api import File, Location, NotFound, Project, did_you_mean
from kundun_contracts.code import CallGraph, Step, TestCommand
from kundun_contracts.routes import ANONYMOUS_HANDLER, Routes
from kundun_graph.application.reaching import endpoints_in
from kundun_graph.application.routes import handler_location, route_caveat, route_table
from kundun_graph.cache import graph_of
from kundun_graph.chains import find_chain
from kundun_graph.resolution.incoming import sure_sites_of
from kundun_graph.resolution.links import link_of
from kundun_graph.resolution.units import lines_of

ROUTE_TARGET = re.compile(r"(?i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ANY)\s+\S*/\S*|/\S*")
NEAR_ROUTES = 3


class GraphService(CallGraph):
    def __init__(self, project: Project) -> None:
        self._project = project

    def callers(self, location: Location, limit: int) -> list[Location]:
        with graph_of(self._project) as graph:
            targets = graph.definitions(location)
            sites = [site for target in targets for site in sure_sites_of(graph, target)]
        calls = [site for site in sites if site.kind == "call"]
        calls.sort(key=lambda site: (site.certainty, site.unit.file.role != "source"))
        return list(dict.fromkeys(site.owner.location for site in calls if site.owner))[:limit]

    def callees(self, location: Location, limit: int) -> list[Location]:
        with graph_of(self._project) as graph:
            unit = graph.unit(location.file)
            references = unit.references_in(lines_of(location))
            links = [link_of(graph, unit, call) for call in references if call.kind == "call"]
        targets = chain(*(link.exact for link in links), *(link.likely for link in links))
        return list(dict.fromkeys(target.location for target in targets))[:limit]

    def chain(self, starts: Sequence[Location], ends: Sequence[Location], limit: int) -> list[Step]:
        return find_chain(self._project, starts, ends, limit)

    def routes(self) -> dict[str, list[str]]:
        by_file: dict[str, list[str]] = {}
        with graph_of(self._project) as graph:
            for endpoint in route_table(graph).endpoints:
                if (file := endpoint.declared.file).role != "test":
                    by_file.setdefault(file.path, []).append(endpoint.shown_path)
        return by_file

    def test_commands(self) -> list[TestCommand]:
        from kundun_graph.stated_commands import stated_commands

        best: dict[object, TestCommand] = {}
        for stated in stated_commands(self._project):
            best.setdefault((stated.folder, stated.runner.endings), stated.command())
        return list(best.values())

    def usual_test_command(self, file: File) -> str:
        with graph_of(self._project) as graph:
            return graph.rules(file.language).test_command(graph.index, [file])


class RouteService(Routes):
    def __init__(self, project: Project) -> None:
        self._project = project

    def handlers(self, text: str, *, anonymous: bool = False) -> list[Location]:
        with graph_of(self._project) as graph:
            found = [handler_location(graph, route) for route in endpoints_in(graph, text)]
        return list(dict.fromkeys(found if anonymous else map(self._indexed, found)))

    def refuse_unknown(self, target: str) -> None:
        """Raise if a TARGET that names nothing is spelt as a route, and offer the nearest ones."""
        if not ROUTE_TARGET.fullmatch(target := target.strip().strip("`")):
            return
        with graph_of(self._project) as graph:
            names = dict.fromkeys(endpoint.name for endpoint in route_table(graph).endpoints)
            caveat = route_caveat(graph)
        offer = did_you_mean(target, names, NEAR_ROUTES)
        if target.startswith("/") and (not offer or "." in target.rpartition("/")[2]):
            return  # as likely the path of a file
        fix = " ".join(filter(None, (offer, caveat or "`routes` lists them all.")))
        raise NotFound(f"No route matches `{target[:200]}`.", fix, code="unknown_target")

    def _indexed(self, location: Location) -> Location:
        file, symbol = location
        if symbol and symbol.kind == ANONYMOUS_HANDLER:
            return Location(file, self._project.index.symbol_at(file, symbol.start_line))
        return location
