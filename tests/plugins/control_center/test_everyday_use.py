"""In a browser, what a new user runs into: forms, scans, other projects, and a small window."""

import re
import threading
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from kundun.api import Caller, KundunError
from kundun.index.analysing.analysis import Analyser
from kundun_control_center import site as routes

from .browsing import press

HOLD_SECONDS = 120
CUT_OFF = """() => [...document.querySelectorAll("main :is(a, td, .grow, .clip)")]
  .filter((part) => part.textContent.includes("needle") && part.checkVisibility())
  .filter((part) => (part.clientWidth && part.scrollWidth > part.clientWidth + 1)
    || part.getBoundingClientRect().right > innerWidth)
  .map((part) => part.textContent)"""


@pytest.fixture
def site(shared_site):
    file = shared_site.sandbox.root / "kundun.config.json"
    config = file.read_bytes()
    yield shared_site
    file.write_bytes(config)


def memory_of(site, number):
    return site.sandbox.call("show_memory", id=number)["memory"]


def write_function(site, name, result):
    site.sandbox.write(f"{name}.py", f"def {name}(order):\n    return order.{result}\n")


@contextmanager
def held(monkeypatch, owner, name):
    """Make a function wait until the block ends."""
    release, function = threading.Event(), getattr(owner, name)

    def waiting(*arguments):
        release.wait(HOLD_SECONDS)
        return function(*arguments)

    monkeypatch.setattr(owner, name, waiting)
    try:
        yield
    finally:
        release.set()


def test_a_conflict_is_in_view_in_plain_words_and_enter_does_not_overrule_it(site, visit):
    number = site.remember("Use floats")
    page = visit(f"memory/show?id={number}")
    press(page, "Edit")
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
    page.get_by_label("Content").fill("Mine")
    page.get_by_label("Type").select_option("risk")
    page.get_by_label("Title").fill("Use cents")
    theirs = {"title": "Use decimals", "content": "Long. " * 900, "type": "domain_rule"}
    site.sandbox.call("update_memory", id=number, **theirs)

    page.keyboard.press("Enter")
    warning = page.locator("[data-error]")
    expect(warning).to_be_in_viewport(ratio=1)
    expect(warning).to_be_focused()
    page.keyboard.press("Enter")
    expect(warning).to_contain_text(". Content was changed elsewhere to “Long.")
    expect(warning).to_contain_text(". Type was changed elsewhere to “Domain rule”.")
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
    assert memory_of(site, number)["title"] == "Use decimals"


def test_a_project_that_is_new_or_renamed_is_in_the_switcher_and_opens(site, make_site, visit):
    page = visit("tasks")
    site.client.post("/ui/switch", json={"root": "nowhere"})  # the list has been asked for once
    other = make_site({"a.md": "A"})
    other.sandbox.project.update_config({"projectName": "renamed depot"})

    page.locator(".switcher summary").click()
    page.locator(".menu button", has_text="renamed depot").click()
    expect(page.locator("h1")).to_have_text("renamed depot")


def test_a_rebuild_shows_its_progress_and_holds_no_page_up(site, visit, monkeypatch):
    site.remember("Prices are cents", about=["price"])
    for number in range(10):
        write_function(site, f"rate{number}", "rate")
    site.sandbox.call("scan_project")
    page = visit("indexing")
    with held(monkeypatch, Analyser, "__call__"):
        press(page, "Rebuild")
        expect(page.locator(".progress")).to_contain_text(re.compile(r"Scanning\s+0 of \d+ files"))
        expect(visit("dashboard").locator(".strip")).to_contain_text("Indexing 0 of")
        assert "once the scan has ended" in site.client.get("/ui/diagnostics").text
        for path in ("memory", "code?q=price"):
            expect(visit(path).locator("#problems")).to_contain_text("Indexing has reached 0 of")
        expect(page.locator("#results")).to_contain_text("shop/cart.py")
    expect(page.locator("#problems")).to_be_hidden()


def test_saving_confirms_a_memory_only_when_asked_and_for_the_code_that_was_seen(site, visit):
    write_function(site, "shipping", "weight")
    number = site.remember("Shipping is by weight", about=["shipping"])
    page = visit(f"memory/show?id={number}")
    press(page, "Edit")
    page.get_by_label("Content").fill("In grams.")
    page.get_by_label("The code that it is about").fill("shipping.py::shipping\nprice")
    write_function(site, "shipping", "volume")
    press(page, "Save")
    expect(page.locator("#toasts")).to_contain_text("stale until you confirm it")
    anchors = memory_of(site, number)["anchors"]
    assert {a["symbol"]: a["status"] for a in anchors} == {
        "shipping": "changed",
        "price": "current",
    }

    page.get_by_role("link", name="See what changed").click()
    expect(page.locator(":target .added")).to_contain_text("order.volume")

    press(page, "Edit")
    page.get_by_label("Confirm it").check()
    write_function(site, "shipping", "distance")
    press(page, "Save")
    expect(page.locator("[data-error]")).to_contain_text("Its code changed again")
    assert memory_of(site, number)["stale"]
    press(page, "Save")
    expect(page.locator("#changed")).to_be_hidden()
    assert not memory_of(site, number).get("stale")


def test_escape_asks_before_it_drops_a_draft(visit):
    page = visit("tasks")
    press(page, "New task")
    page.get_by_label("Title").fill("Half")
    for _ in range(2):
        page.keyboard.press("Escape")
        expect(page.locator("#confirm")).to_contain_text("Discard", use_inner_text=True)
        page.keyboard.press("Escape")
        expect(page.locator("#confirm")).to_be_hidden()
        expect(page.get_by_label("Title")).to_have_value("Half")

    page.keyboard.press("Escape")
    press(page, "Discard")
    expect(page.locator("#new-task")).to_be_hidden()


def test_switching_projects_or_leaving_asks_before_it_drops_a_draft(make_sandbox, visit):
    make_sandbox({"a.md": "A"}).call("scan_project")
    page = visit("settings")
    page.get_by_label("Project name").fill("Half")
    page.locator(".setting summary").click()
    page.locator(".setting .menu button").first.click()
    press(page.locator("#confirm"), "Cancel")

    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.assign('/ui/tasks'))")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    expect(page.get_by_label("Project name")).to_have_value("Half")


def test_settings_refuse_a_lockout_and_discarding_takes_the_error_away(site, visit, console):
    page = visit("settings")
    for label, text, words in (
        ("Disabled plugins", "tasks\ndaemon", "“Disabled plugins” cannot name daemon"),
        ("Daemon port", "6000", "browsers refuse"),
    ):
        page.get_by_label(label).fill(text)
        press(page, "Save settings")
        expect(page.locator("[data-error]")).to_contain_text(words)
        expect(page.locator("[data-error]")).to_be_in_viewport(ratio=1)
        press(page, "Discard changes")
        expect(page.locator("[data-error]")).to_be_hidden()
    console.clear()


def test_the_restart_notice_lasts_until_the_restart_and_port_0_reconnects(site, visit, console):
    site.sandbox.call("update_settings", changes={"disabledPlugins": ["history"]})
    page = visit("settings")
    expect(page.locator("#restart")).to_contain_text("Disabled plugins")

    site.stop()
    expect(page.locator("#connection")).to_have_text("Offline")
    site.start(port=0)
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.locator("#restart")).to_be_hidden()
    console.clear()


def test_a_hung_daemon_is_not_shown_as_live(visit, monkeypatch):
    page = visit("tasks")
    page.evaluate("() => { self.patient = AbortSignal.timeout; }")
    with held(monkeypatch, routes, "json_response"):
        page.evaluate("() => { AbortSignal.timeout = () => patient.call(AbortSignal, 100); }")
        expect(page.locator("#connection")).to_have_text("Not answering")
        expect(page.get_by_role("button", name="New task")).to_be_disabled()
        page.evaluate("() => { AbortSignal.timeout = patient; }")
    expect(page.locator("#connection")).to_have_text("Live")


def test_health_lists_a_refused_call_and_logs_find_it_by_the_names_in_sessions(site, visit):
    project = site.sandbox.project
    agent = Caller(transport="stdio", session_id="one", client_name="quill")
    with pytest.raises(KundunError):
        project.dispatch("read_symbol", {"target": "nowhere"}, agent)
    project.announce("client.disconnected", caller=agent)

    for path in ("logs?q=Quill", "logs?q=Read+symbol", "health"):
        main = visit(path).locator("main")
        expect(main).to_contain_text("Nothing in this project is named nowhere")
    expect(main).not_to_contain_text("Nothing went wrong")
    expect(main).not_to_contain_text(re.compile(r"\dT\d\d:"))


def test_a_memory_for_all_projects_reaches_an_open_page(own_home, site, make_sandbox, visit):
    page, elsewhere = visit("memory?scope=user"), make_sandbox()
    fields = {"type": "convention", "title": "Tabs everywhere", "content": "Always."}
    with page.expect_response(page.url):
        site.sandbox.project.emit("test.nudge")  # the refresh on connecting is over after this one
    number = elsewhere.call("add_memory", scope="user", **fields)["id"]
    try:
        expect(page.locator("#memories")).to_contain_text("Tabs everywhere")
        expect(visit("dashboard").locator("main")).to_contain_text(f"Memory created #{number}")
    finally:
        elsewhere.call("delete_memory", id=number, purge=True)


def test_a_search_hit_leads_to_the_line_that_matches_best(site, visit):
    site.sandbox.write("birds.py", "def watch(heron):\n    look()\n    return 'grey heron flies'\n")
    page = visit("code?q=grey+heron+flies")
    expect(page.locator("mark")).to_have_text(["heron", "grey heron flies"])
    page.get_by_role("link", name="birds.py").click()
    expect(page.locator(".line[aria-current]")).to_contain_text("grey heron flies")


def test_the_last_page_of_the_log_counts_its_lines(site, visit):
    for number in range(246):
        site.sandbox.project.log("test", f"Counted line {number}.")
    pager = visit("logs?q=counted+line&offset=200").locator(".pager")
    expect(pager).to_contain_text("201–246 of 246")


def test_toasts_and_findings_count_and_quote_as_people_do(site, visit, console):
    site.sandbox.write("shop/page.php", "")
    site.sandbox.write("shop/tax.py", "try:\n    tax()\nexcept:\n    refund()\n")
    page = visit("diagnostics")
    expect(page.locator("#findings")).to_contain_text("A bare except catches")
    press(page, "Run diagnostics")
    expect(page.locator("#toasts")).to_contain_text(": 1 finding.")

    first = site.remember("Postgres", key="db")
    site.sandbox.call("delete_memory", id=first)
    site.remember("SQLite", key="db")
    press(visit(f"memory/show?id={first}"), "Restore")
    expect(page.locator("#toasts code")).to_have_text("db")
    console.clear()


def test_a_memorys_history_is_in_words_and_an_unchanged_form_just_closes(site, visit):
    number = site.remember("Trial", expires="2099-01-31", type="domain_rule")
    for change in ({"expires": "never", "type": "risk"}, {"action": "archive"}):
        site.sandbox.call("update_memory", id=number, **change)
    site.sandbox.call("restore_memory", id=number)
    page = visit(f"memory/show?id={number}")
    expect(page.locator("#memory")).to_contain_text("The expiry was: 2099-0")
    assert not re.search(r"\dT\d| at was|domain_rule", page.inner_text("#memory"))

    press(page, "Edit")
    press(page, "Save")
    expect(page.locator("#toasts")).to_have_text("Nothing was changed.")
    expect(page.locator("#edit-memory")).to_be_hidden()


def test_a_broken_config_is_told_once_a_page(site):
    site.sandbox.write("kundun.config.json", "{ nope")
    for screen in ("dashboard", "health", "indexing", "memory", "tasks", "code?q=a", "settings"):
        assert site.client.get(f"/ui/{screen}").text.count("the JSON breaks") == 1, screen


def test_long_names_and_log_messages_are_whole_on_a_phone(site, visit):
    long = "A needle in a title that is much too long for one line of a narrow window"
    site.remember(long, importance_score=100)
    site.sandbox.call("create_task", title=long, priority="critical")
    site.sandbox.write(
        "shop/a_folder_with_a_long_name/and_another_one/needle.py", "def needle(): 1"
    )
    site.sandbox.project.report("test", long)
    for path in ("dashboard", "tasks", "health", "code?q=needle", f"logs?q={quote(long)}"):
        page = visit(path)
        page.set_viewport_size({"width": 390, "height": 800})
        expect(page.locator("main")).to_contain_text("needle")
        assert page.evaluate(CUT_OFF) == [], path
