import re
import webbrowser
from html import unescape

import pytest

from kundun.api import Brief, KundunError, hookimpl
from kundun_control_center.desktop import DesktopParameters, open_desktop
from kundun_control_center.formats import score
from kundun_control_center.hookspecs import Page

SCREENS = [
    "dashboard",
    "sessions",
    "indexing",
    "code",
    "memory",
    "tasks",
    "diagnostics",
    "health",
    "logs",
    "settings",
]
PARTS = ["code/routes", "code/unused", "memory/drift", "memory/review"]


def test_an_empty_project_has_every_screen_behind_a_sign_in(make_site):
    client = make_site({}).client
    for screen in SCREENS + PARTS:
        response = client.get(f"/ui/{screen}")
        assert response.status_code == 200, screen
        assert "unsafe" not in response.headers["content-security-policy"]

    client.cookies.clear()
    locked = client.get("/ui/dashboard", headers={"Accept": "text/html"})
    assert locked.status_code == 401 and "kundun desktop" in locked.text
    assert client.get("/ui/static/style.css").status_code == 200
    assert client.get("/ui/static/%2e%2e/site.py").status_code == 404


def test_odd_queries_are_explained_and_never_crash_a_page(site):
    site.remember("One")
    names = (
        "q id target path language severity level type tag state sort stale offset pending reason"
        " scope view mark signature overload references names answers conversation refused archived"
    )
    for screen in [*SCREENS, "memory/show", "tasks/show", "sessions/show", "code/show", *PARTS]:
        for value in ("../\0\"'<x>", "-1", "9" * 30):
            response = site.client.get(f"/ui/{screen}", params=dict.fromkeys(names.split(), value))
            assert response.status_code < 500 and "<x>" not in response.text, (screen, value)


def test_a_broken_config_is_explained_on_the_page(site):
    site.sandbox.write("kundun.config.json", "{ nope")

    for screen in ("settings", "health"):
        assert "the JSON breaks at line 1" in site.client.get(f"/ui/{screen}").text


def test_paging_reaches_every_memory_once_and_counts_no_use(site):
    for number in range(30):
        site.remember(f"Lesson {number}", content=f"Ledger rule r{number}x.")

    for path in ("/ui/memory?sort=created", "/ui/memory?q=ledger"):
        first = site.client.get(path).text
        second = site.client.get(unescape(re.search(r'href="([^"]+)">Next', first)[1])).text
        assert sorted(map(int, re.findall(r"Lesson (\d+)<", first + second))) == list(range(30))
    assert "Score" in first
    site.client.get("/ui/memory/show?id=1")
    assert site.sandbox.call("list_important_memories", never_used=True)["total"] == 30


def test_a_tiny_score_has_no_exponent():
    assert [score(value) for value in (7.13e-05, 0.0713, 1.0, 0)] == ["< 0.001", "0.071", "1", "0"]


def test_without_the_dashboard_a_sign_in_leads_to_another_screen(make_site):
    site = make_site({"kundun.config.json": '{"disabledPlugins": ["monitor"]}'})
    assert site.client.get("/ui/dashboard", follow_redirects=True).status_code == 200


def test_findings_are_filtered_by_language(site):
    assert "shop/page.php:2" in site.client.get("/ui/diagnostics?language=php").text
    assert "shop/page.php" not in site.client.get("/ui/diagnostics?language=python").text


def test_a_plugin_adds_a_page_unless_its_operations_are_absent(make_site, tmp_path):
    template = tmp_path / "hello.html"
    template.write_text('{% extends "layout.html" %}{% block content %}{{ word }}{% endblock %}')

    class Greeter:
        @hookimpl(optionalhook=True)
        def kundun_pages(self):
            page = Page("hello", "Hello", template, lambda visit: {"word": visit.get("word")})
            return [page, page._replace(name="absent", needs=("no_such_operation",))]

    client = make_site(plugins={"greeter": Greeter()}).client
    html = client.get("/ui/hello?word=<hi>").text

    assert "&lt;hi&gt;" in html and 'href="/ui/hello"' in html and "/ui/absent" not in html
    assert client.get("/ui/absent").status_code == 404


def test_only_a_listed_project_can_be_switched_to(site, tmp_path):
    assert site.client.post("/ui/switch", json={"root": str(tmp_path)}).status_code == 404
    assert not list(tmp_path.iterdir())


def test_the_brief_links_to_the_board_while_the_daemon_runs(site):
    assert site.sandbox.ask(Brief(None))["taskBoard"] == f"{site.daemon.url}/ui/tasks"

    site.stop()
    assert "taskBoard" not in site.sandbox.ask(Brief(None))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"maxFileSizeKB": 1}, "Did you mean `maxFileSizeKb`"),
        ({"databasePath": "../elsewhere.sqlite"}, "not changed here"),
        ({"desktop.localApiHost": "shop.example"}, "not changed here"),
        ({"desktop": {"localApiHost": "shop.example"}}, "no setting"),
        ({"projectName": "shop", "desktop.localApiPort": 70_000}, "at most 65,535"),
        ({"desktop.localApiPort": "6000"}, "browsers refuse"),
        ({"desktop.localApiPort": 80}, "the system reserves"),
        ({"disabledPlugins": ["control_center"]}, "cannot name control_center"),
        ({"disabledPlugins": "daemon"}, "cannot name daemon"),
    ],
)
def test_a_refused_setting_changes_nothing(sandbox, changes, words):
    with pytest.raises(KundunError, match=words):
        sandbox.call("update_settings", changes=changes)

    assert not (sandbox.root / "kundun.config.json").exists()


def test_null_restores_a_default_and_no_setting_grants_consent(site):
    def value_of(key):
        settings = site.daemon.call("get_settings")["settings"]
        return next(setting["value"] for setting in settings if setting["key"] == key)

    site.daemon.call("update_settings", changes={"autoScan.intervalMinutes": 3})
    assert value_of("autoScan.intervalMinutes") == 3
    site.daemon.call("update_settings", changes={"autoScan.intervalMinutes": None})
    assert value_of("autoScan.intervalMinutes") == 10
    assert site.client.post("/api/trust", json={"key": "databasePath"}).status_code == 404
    assert site.sandbox.project.consent.granted() == {}


def test_desktop_opens_the_browser_signed_in_unless_a_window_takes_over(make_site, monkeypatch):
    opened, shown = [], []
    monkeypatch.setattr(webbrowser, "open", lambda link: opened.append(link) or True)
    site = make_site()

    def show(project, daemon, started):
        shown.append((daemon.url, started))
        return len(shown) == 1

    # In place of the installed plugins' windows, which would really open.
    plugins = site.sandbox.host.plugins
    collect = plugins.collect
    monkeypatch.setattr(
        plugins, "collect", lambda hook, kind: [show] if "windows" in hook else collect(hook, kind)
    )

    assert open_desktop(site.sandbox.host, DesktopParameters()) is None
    assert (shown, opened) == ([(site.daemon.url, False)], [])
    assert open_desktop(site.sandbox.host, DesktopParameters()).opened
    site.client.cookies.clear()
    assert "Tool latency" in site.client.get(opened[0], follow_redirects=True).text


def test_a_very_long_file_is_shown_without_its_picture(site):
    site.sandbox.write("long.py", "".join(f"def f{n}():\n    f0()\n" for n in range(1_100)))
    assert "too long to picture" in site.client.get("/ui/code/show?target=long.py").text


@pytest.mark.parametrize("time", ["next spring", "2026-03-01 10:00"])
def test_a_memory_with_an_unusual_time_is_shown(site, time):
    """An import keeps the times of a history as they were written."""
    front = f"type: risk\ntitle: Old\nhistory: [{{at: '{time}', action: created}}]"
    file = site.sandbox.write("old.md", f"---\n{front}\n---\nKept.\n")
    site.sandbox.call("import_knowledge", folder=str(file))
    assert site.client.get("/ui/memory/show?id=1").status_code == 200
