"""In a browser, a page says nothing untrue, hides no cut, and leads somewhere from a dead end."""

import json
import re
import socket

import pytest
from playwright.sync_api import expect

from kundun.api import Caller, KundunError
from kundun_agents.hooks.command import answer_event
from kundun_agents.hooks.events import parse_event

from .browsing import press

PROPERTY = """class Cart:
    @property
    def size(self):
        return "read"

    @size.setter
    def size(self, value):
        self.kept = "written"
"""


def test_results_carry_their_notes(site, visit):
    site.sandbox.call("search_code", query="total")
    site.sandbox.call("pause_indexing")
    page = visit("code?q=total")
    expect(page.locator("#results")).to_contain_text("shop/cart.py")
    expect(page.locator("#problems")).to_contain_text("Indexing is paused")


def test_an_address_stays_with_its_overload_and_its_line(site, visit):
    site.sandbox.write("sizes.py", PROPERTY)
    page = visit("code/show?target=sizes.py:8")
    marked = page.locator(".line[aria-current]")
    expect(marked).to_contain_text("written")

    site.sandbox.write("sizes.py", "import os\n" * 5 + PROPERTY)
    expect(marked).to_have_attribute("data-number", "13")
    page.reload()
    expect(marked).to_contain_text("written")
    page.get_by_role("link", name="def size(self)", exact=True).click()
    expect(page.locator(".source")).to_contain_text("read")


def test_a_link_to_a_far_line_scrolls_to_it(site, visit):
    site.sandbox.write("long.txt", "".join(f"This is line {n} of many.\n" for n in range(1, 3000)))
    for line in (500, 2_500):
        marked = visit(f"code/show?target=long.txt:{line}").locator(".line[aria-current]")
        expect(marked).to_have_text(f"This is line {line} of many.")
        expect(marked).to_be_in_viewport()


def test_every_caller_and_memory_can_be_reached(site, visit):
    callers = "".join(f"def caller{n}():\n    price(1)\n" for n in range(30))
    site.sandbox.write("shop/many.py", f"from shop.cart import price\n{callers}")
    for number in range(12):
        site.remember(f"Rule {number}", content=f"r{number}x", about=["price"])
    page = visit("code/show?target=price")
    page.locator("#related").get_by_role("link", name="Next").click()
    expect(page.locator("#related .lines")).to_contain_text("caller29")
    page.get_by_role("link", name="All about this file").click()
    expect(page.locator("tbody tr")).to_have_count(12)


def test_a_page_past_the_end_shows_the_last(site, visit):
    site.remember("Prices are cents", about=["price"])
    site.sandbox.write("shop/cart.py", "def price(item):\n    return item.euros\n")
    for path in ("memory/review?offset=10", "memory?offset=50", "memory?q=cents&offset=50"):
        expect(visit(path).locator("main")).to_contain_text("Prices are cents")


def test_diagnostics_tell_what_was_checked_and_give_their_advice(site, visit):
    expect(visit("diagnostics").locator(".advice").first).to_be_visible()
    site.sandbox.project.update_config({"enableDiagnostics": False})
    expect(visit("diagnostics").locator("#findings .empty b")).to_have_text("Nothing was checked")
    expect(visit("dashboard").locator(".tile", has_text="Diagnostics")).to_contain_text("nothing")


def test_indexing_counts_what_it_lists_and_knows_a_killed_scan(site, visit):
    site.sandbox.call("scan_project")
    site.sandbox.write("other.png", b"\0\0")
    site.sandbox.call("search_code", query="total")
    running = "INSERT INTO scan_runs (started_at, status) VALUES (?, 'running')"
    site.sandbox.project.activity.record(running, (site.sandbox.project.timestamp(),))
    page = visit("indexing")
    expect(page.locator(".tile", has_text="Files skipped").locator("b")).to_have_text("2")
    expect(page.locator("tbody tr").first).to_contain_text("Interrupted")


def test_health_and_a_failed_page_follow_the_config(site, visit, console):
    file = site.sandbox.root / "kundun.config.json"
    sound = file.read_text()
    page = visit("health")
    status = page.locator(".tile b").first
    for text, verdict in (
        ("{ nope", "Error"),
        (sound, "OK"),
        (json.dumps(json.loads(sound) | {"include": ["shoop"]}), "Warning"),
    ):
        file.write_text(text)
        expect(page.locator("h1")).to_have_text("Health")
        site.sandbox.project.emit("test.nudge")
        expect(status).to_have_text(verdict)

    file.write_text("{ nope")
    page = visit("settings")
    file.write_text(sound)
    expect(page.get_by_label("Max file size")).to_be_visible()
    console.clear()


def test_superseded_and_expired_memories_say_so(site, visit):
    old = site.remember("Floats")
    site.remember("Cents", supersedes=[old], expires="1d")
    site.sandbox.clock.advance(days=2)
    page = visit("memory?state=all")
    expect(page.locator("tr", has_text="Floats")).to_contain_text("Superseded")
    expect(page.locator("tr", has_text="Cents")).to_contain_text("Expired")
    expect(visit(f"memory/show?id={old}").locator("#memory")).to_contain_text("replaces it")


def test_the_next_task_is_not_one_whose_part_waits(site, visit):
    call = site.sandbox.call
    whole = call("create_task", title="Whole", priority="critical")["id"]
    part = call("create_task", title="Part", parent_id=whole)["id"]
    call(
        "update_task",
        task_id=call("create_task", title="Bit", parent_id=part)["id"],
        status="blocked",
    )
    call("create_task", title="Free", priority="low")
    expect(visit("tasks").locator(".next")).to_contain_text("Free")


def test_a_signed_out_tab_says_so(visit, console):
    page = visit("sessions")
    page.context.clear_cookies()
    expect(page.locator("#connection")).to_have_text("Signed out")
    expect(page.locator("#offline")).to_contain_text("signed out", use_inner_text=True)
    console.clear()


def test_the_indexing_page_names_the_rule_that_leaves_a_file_out(site, visit):
    site.sandbox.write(".kundunignore", "# generated\n*.out\n")
    site.sandbox.write("a.out", "")
    page = visit("indexing")
    page.get_by_role("searchbox").fill("a.out")
    press(page, "Explain")
    expect(page.locator("#verdict")).to_contain_text(".kundunignore:2: *.out")


def test_a_restart_to_a_port_in_use_is_refused(site, visit, console):
    page = visit("settings")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        page.get_by_label("Daemon port").fill(str(taken.getsockname()[1]))
        press(page, "Save settings")
        press(page, "Restart daemon")
        expect(page.locator("#toasts")).to_contain_text("another program uses it")
    assert site.daemon.call("index_status")["ok"]
    console.clear()


def test_a_page_follows_its_daemon_to_a_new_port(site, visit, console):
    page = visit("tasks")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site.sandbox.project.update_config({"desktop.localApiPort": port})
    site.daemon.request_restart()
    expect(page.locator("#moved")).to_contain_text(str(port))
    site.stop()
    site.start(port)
    page.wait_for_url(f"{site.daemon.url}/ui/tasks")
    console.clear()


def test_a_failed_call_shows_its_reason(site, visit):
    project, agent = site.sandbox.project, Caller(transport="stdio", session_id="one")
    with pytest.raises(KundunError):
        project.dispatch("read_symbol", {"target": "nowhere"}, agent)
    for path in ("logs", "sessions/show?id=one"):
        project.announce("client.connected", caller=agent)
        expect(visit(path).locator("tbody")).to_contain_text("Nothing in this project is named")


def test_archived_tasks_and_ids_are_found(site, visit):
    task = site.sandbox.call("create_task", title="Put away")["id"]
    site.sandbox.call("archive_task", task_id=task)
    for query in ("away", f"%23{task}"):
        expect(visit(f"tasks?q={query}").get_by_role("link", name="Put away")).to_be_visible()
    site.remember("First")
    number = site.remember("Second")
    site.sandbox.call("archive_memory", id=number)
    expect(visit(f"memory?q=%23{number}").locator("tbody .title")).to_have_text("Second")


def test_a_person_sees_what_the_hooks_told_and_stopped(site, visit):
    sandbox = site.sandbox
    site.remember(site.markup, type="risk", about=["shop/"], forbid=r"float\(")
    edit = {"file_path": str(sandbox.root / "shop/cart.py"), "old_string": "item.cents"}
    for new in ("item.pence", "float(item)"):
        event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "session_id": "talk"}
        raw = json.dumps(event | {"tool_input": edit | {"new_string": new}}).encode()
        answer_event(sandbox.project, parse_event(raw))
    sandbox.project.announce("client.connected", caller=Caller(transport="stdio", session_id="one"))

    for path in ("sessions/show?id=one", "sessions"):
        page = visit(path)
        expect(page.locator("#hooks li")).to_contain_text(["Stopped an edit", "Before an edit"])
    expect(page.locator("#hooks")).to_contain_text("<img src=x")
    page.get_by_role("link", name="Refusals").click()
    expect(page.locator("#hooks li")).to_contain_text(["shop/cart.py"])


def test_routes_templates_history_unused_code_and_drift_are_shown(site, visit):
    sandbox = site.sandbox
    sandbox.git("init", "-q")
    sandbox.write("web.py", (
        "from flask import Flask, render_template\napp = Flask('a')\n\n"
        "@app.get('/cart')\ndef show():\n    return render_template('cart.html')\n"
    ))  # fmt: skip
    sandbox.write("templates/cart.html", "<p>Cart</p>\n")
    sandbox.write("shop/old.py", "x = 1\n")
    sandbox.write("AGENTS.md", "Start at `shop/old.py`.\n")
    sandbox.commit(site.markup)
    sandbox.git("rm", "-q", "shop/old.py")
    sandbox.commit("Remove it")

    expect(visit("code/unused").locator("#unused")).to_contain_text("checkout")
    expect(visit("memory/drift").locator("tbody")).to_contain_text(
        re.compile("AGENTS.md:1.*gone", re.S)
    )
    page = visit("code/routes")
    page.get_by_role("link", name="show", exact=True).click()
    page.get_by_role("link", name="History").click()
    expect(page.locator("#related")).to_contain_text(site.markup)
    page = visit("code/show?target=templates/cart.html&view=impact")
    expect(page.locator("#related")).to_contain_text("GET /cart")
