"""What a change broke, on the Changes page and on the pages that it touches."""

import re
import threading
import time
from html import unescape

import pytest
from playwright.sync_api import expect

from kundun.api import Check, CheckResult, Section, hookimpl

from .browsing import press

PAY = "def charge(order):\n    cents = order.total * 100\n    return send(order.card, cents)\n"
FILES = {
    "pay.py": PAY + "\n\ndef refund(order):\n    return order\n",
    "shop.py": "import pay\n\n\ndef buy(order):\n    return pay.charge(order)  # <i>now</i>\n",
    "tests/test_shop.py": "import shop\n\n\ndef test_buy():\n    assert shop.buy(1)\n",
    "AGENTS.md": "# Rules\n\nCall `refund` only after <b>approval</b>.\n",
}
DJANGO = {
    "requirements.txt": "django\n",
    "app/__init__.py": "",
    "app/views.py": "def home(request):\n    return 1\n\n\ndef about(request):\n    return 2\n",
    "app/urls.py": (
        "import os\nfrom django.urls import path\n"
        "from django.contrib.auth import views as auth\n"
        "from app import views\n\nurlpatterns = [\n"
        "    path('home/', views.home),\n"
        "    path('about/', views.about),\n"
        "    path(os.environ['AREA'] + '/start/', views.home),\n"
        "    path('login/', auth.LoginView.as_view()),\n"
        "]\n"
    ),
    "api.js": "const express = require('express')\nexpress().use('/more', more['<i>' + name])\n",
}


def text_of(site, path, status=200):
    """Return a page's words, once it no longer asks to be fetched again at once."""
    for _ in range(600):
        response = site.client.get(f"/ui/{path}")
        if 'data-poll="1"' not in response.text:
            break
        time.sleep(0.05)
    assert response.status_code == status
    assert not re.search("<i>|<b>approval|<img src=x", response.text)
    main = response.text.partition('id="top"')[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", "", main)).split())


def committed(site):
    site.sandbox.git("init", "-qb", "main")
    site.sandbox.commit("Start")
    return site


def edit(site, name, old, new):
    site.sandbox.write(name, (site.sandbox.root / name).read_text().replace(old, new))


@pytest.fixture
def site(make_site):
    return committed(make_site(FILES))


def test_an_open_page_follows_a_breaking_edit_and_its_repair(site, visit):
    page = visit("dashboard")
    expect(page.locator("#conclusion")).to_contain_text("Nothing has changed.")
    page.get_by_role("link", name="See the changes").click()
    edit(site, "pay.py", "def charge", "def collect")

    expect(page.locator("#conclusion")).to_have_text("Broken: 1 broken place, from 1 changed file.")
    expect(page.locator("#broken")).to_contain_text("return pay.charge(order)  # <i>now</i>")
    expect(page.locator("#changed")).to_contain_text("charge is now collect")
    expect(page.locator("#tests")).to_contain_text("tests/test_shop.py")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.locator("#broken").get_by_role("link", name="charge").click()
    expect(page.locator("#definition")).to_contain_text("1 place still uses it")
    edit(site, "pay.py", "def collect", "def charge")
    expect(page.locator("#definition .source")).to_contain_text("def charge(order):")


def test_a_base_shows_what_is_committed_and_a_wrong_one_is_named(site):
    site.sandbox.git("switch", "-qc", "topic")
    edit(site, "pay.py", "def charge", "def collect")
    assert "Broken: 1 broken place" in text_of(site, "changes")
    site.sandbox.commit("Rename")

    assert re.search("Since main.*Nothing has changed", text_of(site, "changes"))
    assert "shop.py:5" in text_of(site, "changes?base=main")
    assert "has no branch, tag or commit <i>" in text_of(site, "changes?base=<i>")
    assert "is now collect" in text_of(site, "code/show?target=charge&base=main")
    assert re.search("no uncommitted change.*shop.py:5", text_of(site, "code/show?target=charge"))


def test_rules_memories_overlaps_and_blind_spots_are_shown(site, tmp_path):
    site.sandbox.git("worktree", "add", "-qb", "other", str(tmp_path / "other"))
    (tmp_path / "other/pay.py").write_text(FILES["pay.py"].replace("100", "1000"))
    edit(site, "pay.py", "100", "float(100)")
    site.sandbox.write("tool.lua", "return 1\n")
    assert "Found nothing broken by 2 changed files. 1 file could not be judged." in text_of(
        site, "changes"
    )

    site.remember(site.markup, about=["charge"], forbid=r"float\(")
    text = text_of(site, "changes")
    assert "Broken: 1 violation" in text and f"Breaks the rule {site.markup}" in text
    assert f"Memories about the changed code · 1 {site.markup}" in text
    assert "charge on other" in text and "No language pack reads it tool.lua" in text


def test_a_file_that_was_left_out_comes_with_its_reason(site):
    for number in range(5):
        site.sandbox.write("rates.py", f"RATE = {number}\n")
        site.sandbox.write("rates.sql", f"SELECT {number};\n")
        site.sandbox.commit(f"Set the rate to {number}")
    site.sandbox.write("rates.py", "RATE = 9\n")

    [omission] = site.sandbox.call("check_changes")["usuallyChangedToo"]
    assert f"rates.sql{omission['reason'].replace('`', '')}" in text_of(site, "changes")


def test_a_slow_check_holds_no_page_and_a_failed_one_is_no_pass(make_site):
    may_end = threading.Event()

    def check(project, request):
        if request.changes:
            may_end.wait(60)
            raise RuntimeError("out of order")
        return CheckResult()

    class Slow:
        @hookimpl
        def kundun_sections(self):
            return [Section(Check, check)]

    site = committed(make_site(FILES, plugins={"slow": Slow()}))
    assert "Nothing has changed." in text_of(site, "changes")
    edit(site, "pay.py", "100", "10")
    assert "Before the latest edit: Nothing has changed." in site.client.get("/ui/changes").text
    may_end.set()
    assert "The check is incomplete: slow failed." in text_of(site, "changes")


def test_a_folder_without_git_says_so(make_site):
    site = make_site(FILES)
    assert "is not in a git repository" in text_of(site, "changes")
    assert "git" not in text_of(site, "dashboard").partition("Last cleanup")[2]


def test_a_long_change_is_paged(site):
    for number in range(55):
        site.sandbox.write(f"notes/{number:02}.md", "Text.\n")
    assert "notes/50.md" not in text_of(site, "changes")
    assert "notes/54.md" in text_of(site, "changes?offset=50")
    assert "notes/00.md" in text_of(site, "changes?offset=500")


def test_a_definition_has_its_documents_and_a_gone_one_its_fate(site):
    assert "AGENTS.md:3Call refund only after <b>approval</b>." in text_of(
        site, "code/show?target=refund"
    )
    site.sandbox.write("pay.py", PAY)
    assert "was removed, and nothing" in text_of(site, "code/show?target=pay.py::refund")
    assert "Nothing in this project is named" in text_of(site, "code/show?target=nowhere", 404)

    site.sandbox.commit("Drop refunds")
    site.sandbox.git("mv", "pay.py", "billing.py")
    assert "pay.py is now billing.py" in text_of(site, "code/show?target=pay.py")


def test_routes_are_marked_when_partial_unread_or_without_their_handler(make_site):
    site = committed(make_site(DJANGO))
    text = text_of(site, "code/routes")
    assert "/start/ Partial" in text and "Handler " not in text.partition("Declared at")[2]
    assert re.search(r"Not followed · 1 line.*api.js:2express", text)

    edit(site, "app/views.py", "def about", "def info")
    assert "/about/ about Handler is gone" in text_of(site, "code/routes")
    site.sandbox.commit("Rename")
    assert "/about/ about Handler not found" in text_of(site, "code/routes")


def test_the_memory_page_imports_another_tools_notes(site, visit):
    site.sandbox.write(".serena/memories/fees.md", "# Fees\n\n`charge` works in cents.\n")
    page = visit("memory")
    expect(page.locator("#importable")).to_contain_text("Serena has 1 note for this project")
    press(page, "Import")

    expect(page.locator("#toasts")).to_contain_text("Imported 1 memory and 0 tasks.")
    expect(page.locator("#memories")).to_contain_text("works in cents")
    expect(page.locator("#importable")).to_be_hidden()
    refused = site.client.post("/api/import_source", json={"source": "serena", "folder": "tests"})
    assert refused.status_code == 400
