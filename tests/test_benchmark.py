"""The speed benchmark has a working case for all that can be called. Nothing is timed here."""

import json
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest

from kundun.api import Operation, structure_arguments
from kundun_agents.hooks.events import Kind, parse_event
from kundun_daemon.testing import daemon_in_thread

CODE = "def price(item):\n    return 1\n\n\ndef total(items):\n    return sum(map(price, items))\n"
CALLER = "from cart import price, total\n\n\ndef pay(items):\n    total(items) + price(items)\n"


@pytest.fixture(scope="module")
def speed():
    """The benchmark's modules, which import each other as a script's neighbours."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).with_name("benchmarks"))
        names = ("cases", "clients", "project", "report", "ways")
        return SimpleNamespace(**{name: import_module(f"speed_{name}") for name in names})


@pytest.fixture(scope="module")
def bench(speed, tmp_path_factory):
    root = tmp_path_factory.mktemp("bench") / "project"
    bench = speed.project.Bench(root, {"cart.py": CODE, "pay.py": CALLER}, git=True)
    bench.furnish(0)
    yield bench
    bench.close()


def test_every_operation_command_and_page_has_a_case(speed, sandbox):
    pages = [f"/ui/{page.name}" for page in sandbox.host.plugins.collect("kundun_pages", object)]
    expected = {*speed.ways.declarations(sandbox.host), *pages} - set(speed.cases.UNTIMED)
    assert {case.name for case in speed.cases.CASES} == expected


def test_every_hook_event_has_a_case(speed):
    hooks = [case for case in speed.cases.CASES if case.name == "hook"]
    kinds = {case.variant: parse_event(json.dumps(case.event).encode()).kind for case in hooks}
    assert kinds == {kind: kind for kind in get_args(Kind)}


def test_the_cases_of_operations_and_pages_run(speed, bench, monkeypatch):
    """In this process, to be quick. A case that needs one of its own has its arguments checked."""
    monkeypatch.setattr("click.edit", lambda filename: None)
    declarations = speed.ways.declarations(bench.host)
    with daemon_in_thread(bench.host) as daemon:
        pages = speed.clients.HttpServer(bench, daemon)
        for case in speed.cases.CASES:
            declared = declarations.get(case.name)
            if declared and not (isinstance(declared, Operation) and case.is_served):
                structure_arguments(declared.parameters, case.arguments, local=True)
                continue
            with case.prepared(bench) as (arguments, _):
                if declared:
                    speed.clients.checked(bench.call(case.name, **arguments))
                else:
                    pages.call(case.name, arguments)
        with pytest.raises(speed.project.CallFailed):
            pages.call("/ui/memory/show", {"id": "0"})


@pytest.mark.parametrize(
    ("name", "arguments", "way"),
    [
        ("read_symbol", {"target": "nowhere"}, "cold"),
        ("check_changes", {"base": "nowhere"}, "cold"),
        ("hook", {}, "cold"),
        ("read_symbol", {"target": "nowhere"}, "first"),
    ],
)
def test_a_call_that_fails_is_not_timed(speed, bench, name, arguments, way):
    case, options = speed.cases.Case(name, arguments), SimpleNamespace(ways=[way], think=0, runs=1)
    with pytest.raises(speed.project.CallFailed):
        speed.ways.measure(bench, case, speed.ways.Stopwatch(counts_cpu=False), options)


def test_only_what_outgrows_the_project_is_too_steep(speed):
    def timings(files, **seconds):
        return speed.report.Timings(files, {(name, "warm"): s for name, s in seconds.items()}, {})

    small = timings(1_000, linear=1, quadratic=1, tiny=0.001)
    large = timings(10_000, linear=10, quadratic=100, tiny=0.05)
    assert speed.report.show_growth(small, large) == [("quadratic", "warm")]
