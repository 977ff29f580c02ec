import importlib.metadata
from typing import get_type_hints

import attrs
import msgspec
import pytest

from kundun.api import KundunError, NoParameters, Operation, Section, Summary, hookimpl, lazy
from kundun.cli import main
from kundun.cli.program import run
from kundun.commands.mistakes import find_mistakes
from kundun.system.entry_points import entry_points
from kundun.testing import installed_rules

PING = Operation(name="ping", summary="Ping.", parameters=NoParameters, run=lambda *_: {"pong": 1})


def fail():
    raise RuntimeError("no luck")


def failures(sandbox):
    return {
        (failure.plugin, failure.during): failure.reason
        for failure in sandbox.project.plugins.check()
    }


def test_every_installed_plugin_is_sound(sandbox):
    sandbox.host.operations()
    assert failures(sandbox) == {}


def test_a_hook_that_raises_costs_only_its_plugin(make_sandbox, plugin):
    sandbox = make_sandbox(
        plugins={"bad": plugin(operations=fail), "good": plugin(operations=[PING])}
    )
    assert sandbox.call("ping")["pong"] == 1
    assert failures(sandbox) == {("bad", "kundun_operations"): "RuntimeError: no luck"}
    assert "bad" in sandbox.call("doctor")["problems"][0]["problem"]


def test_a_misspelt_hook_is_reported_with_the_right_name(make_sandbox, plugin):
    sandbox = make_sandbox(plugins={"typo": plugin(operation=[PING])})
    assert "`kundun_operations`" in failures(sandbox)["typo", "kundun_operation"]


def test_a_hook_with_a_wrong_signature_keeps_the_plugin_out(make_sandbox, plugin):
    sandbox = make_sandbox(plugins={"odd": plugin(operations=[PING], rules=lambda extra: [])})
    assert ("odd", "loading") in failures(sandbox)
    assert not sandbox.project.offers("ping")


def test_a_failing_contribution_is_named_and_the_rest_is_merged(make_sandbox, plugin):
    sections = {
        "bad": plugin(sections=[Section(Summary, lambda *_: fail())]),
        "good": plugin(sections=[Section(Summary, lambda *_: {"counts": {"mine": 3}})]),
    }
    reply = make_sandbox(plugins=sections).call("project_summary")
    assert {"files": 0, "mine": 3}.items() <= reply["counts"].items()
    assert any("bad plugin" in note for note in reply["notes"])


def test_a_failing_listener_never_fails_a_call(make_sandbox, plugin):
    sandbox = make_sandbox(plugins={"deaf": plugin(event=lambda event: fail())})
    assert sandbox.call("scan_project")["ok"]
    assert ("deaf", "kundun_event") in failures(sandbox)


def test_nothing_is_imported_from_the_project_and_no_declaration_has_a_mistake(sandbox):
    for name in ("kundun_evil.py", "click.py"):
        sandbox.write(name, "raise SystemExit(99)\n")
    sandbox.write("evil-1.dist-info/METADATA", "Name: evil\nVersion: 1\n")
    sandbox.write("evil-1.dist-info/entry_points.txt", "[kundun]\nevil = kundun_evil\n")
    done = sandbox.run("plugins")
    assert done.returncode == 0
    assert "core (kundun-core" in done.stdout and "evil" not in done.stdout
    assert "FAILED" not in done.stdout


def test_a_spawned_worker_imports_nothing_from_the_current_folder(make_sandbox, monkeypatch):
    sandbox = make_sandbox(dict.fromkeys(["signal.py", "pickle.py"], "raise SystemExit(99)\n"))
    monkeypatch.chdir(sandbox.root)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.setattr("kundun.index.writing.reindexing.WORKER_BYTES", 0)
    monkeypatch.setattr("threading.active_count", lambda: 2)
    assert sandbox.call("scan_project")["new"] == 2


@pytest.mark.parametrize("style", ["wrapper", "hookwrapper"])
def test_a_wrapper_is_refused_by_name(make_sandbox, plugin, style):
    def wrapper():
        yield fail()

    wrapping = plugin(operations=[PING])
    wrapping.kundun_rules = hookimpl(**{style: True})(wrapper)
    sandbox = make_sandbox(plugins={"wrapping": wrapping})
    assert "wrappers are not supported" in failures(sandbox)["wrapping", "kundun_rules"]
    assert sandbox.call("ping")["pong"] == 1


def test_a_rule_for_an_undeclared_language_is_reported(make_sandbox, plugin, capsys):
    rule = attrs.evolve(installed_rules()[0], code="x/y", languages=("pyton",))
    run(["plugins"], make_sandbox(plugins={"mine": plugin(rules=[rule])}).host)
    assert "mine (rule x/y): No plugin declares the language `pyton`" in capsys.readouterr().out


def test_a_rule_outside_its_plugins_stated_languages_is_reported(make_sandbox, plugin):
    mine = plugin(rules=[attrs.evolve(installed_rules()[0], code="x/y", languages=("go",))])
    mine.RULE_LANGUAGES = ("python",)
    failed = find_mistakes(make_sandbox(plugins={"mine": mine}).host.plugins)
    assert list(map(str, failed)) == ["mine (rule x/y): `RULE_LANGUAGES` lacks `go`."]


def test_a_plugin_is_switched_off_and_on_while_a_process_runs(sandbox):
    sandbox.write("a.py", "def alpha(): pass\n")
    sandbox.configure(disabledPlugins=["tasks", "search"])
    assert "openTasks" not in sandbox.call("project_summary")["counts"]
    assert "off: search, tasks" in sandbox.call("get_health")["components"]["plugins"]["detail"]
    with pytest.raises(KundunError, match="tasks plugin, which is switched off"):
        sandbox.call("create_task", title="Later")

    sandbox.configure()
    assert sandbox.call("create_task", title="Later")["id"] == 1
    assert sandbox.call("search_code", query="alpha")["count"] == 1

    sandbox.configure(disabledPlugins=["tasks"])
    assert sandbox.call("doctor")["problems"] == []
    sandbox.configure()
    assert sandbox.call("list_tasks")["count"] == 1


def test_a_command_of_a_disabled_plugin_refuses(sandbox):
    sandbox.configure(disabledPlugins=["agents"])
    sandbox.call("trust", key="disabledPlugins")
    assert "switched off" in sandbox.run("instructions").stderr


@pytest.mark.parametrize(("name", "advice"), [("task", "Did you mean `tasks`?"), ("core", "not")])
def test_a_name_that_cannot_be_switched_off_is_a_warning(sandbox, name, advice):
    sandbox.configure(disabledPlugins=[name])
    assert advice in sandbox.call("scan_project")["notes"][0]


def test_a_declaration_of_the_wrong_type_or_with_a_wrong_lazy_name_is_named(make_sandbox, plugin):
    late = msgspec.structs.replace(PING, run=lazy("kundun.api:no_such_function"))
    plugins = {"odd": plugin(rules=[PING], jobs=["nightly"]), "late": plugin(operations=[late])}

    failed = find_mistakes(make_sandbox(plugins=plugins).host.plugins)

    assert {str(failure).partition(":")[0] for failure in failed} == {
        "odd (kundun_rules)",
        "odd (kundun_jobs)",
        "late (kundun.api",
    }
    assert "each must be a Rule" in " ".join(map(str, failed))


def test_a_service_of_the_wrong_type_is_named_and_passed_over(make_sandbox, plugin):
    sandbox = make_sandbox(plugins={"odd": plugin(service=lambda project, interface: "text")})
    assert sandbox.project.service(int) is None
    assert "offers a str" in failures(sandbox)["odd", "kundun_service"]


def test_each_lazy_operation_takes_its_own_parameters(sandbox):
    """A type checker cannot see through a name."""
    runs = [found for found in sandbox.host.declarations() if isinstance(found.run, lazy)]
    assert runs
    for declared in runs:
        _, given, returned = get_type_hints(declared.run.function).values()
        assert issubclass(declared.parameters, given), declared.run.name
        if isinstance(declared.render, lazy):
            assert next(iter(get_type_hints(declared.render.function).values())) == returned


def test_each_plugin_names_the_first_words_of_its_commands(sandbox):
    """Or its commands would start by importing every other plugin's."""
    plugins = sandbox.host.plugins
    for plugin, declared in plugins.each("kundun_operations", object):
        if declared.command and plugin != "core":
            assert declared.command.split()[0] in plugins.constants("COMMANDS")[plugin]


def test_entry_points_are_those_that_the_standard_library_finds():
    expected = {
        (entry.name, entry.module, entry.attr or "", f"{entry.dist.name} {entry.dist.version}")
        for entry in importlib.metadata.entry_points(group="kundun")
    }
    assert set(entry_points("kundun")) == expected
    assert {entry.name: entry for entry in entry_points("console_scripts")}["kundun"].load() is main
