import json
import re

from playwright.sync_api import expect

from kundun.api import Caller

from .browsing import lane, press

AGENT = Caller(transport="stdio", session_id="one", client_name="editor")


def test_every_screen_shows_markup_as_text_and_fits_a_narrow_window(site, visit):
    sandbox, markup = site.sandbox, site.markup
    sandbox.project.update_config({"projectName": markup})
    memory = site.remember(markup, content=markup, tags=["<i>"], about=["total"])
    sandbox.write("shop/cart.py", "def total(items):\n    return '</pre><script>'\n")
    task = sandbox.call("create_task", title=markup, description=markup)["id"]
    client = Caller(transport="stdio", session_id="one", client_name=markup)
    sandbox.project.dispatch("index_status", {}, client)
    sandbox.project.report("test", markup)
    screens = "dashboard sessions sessions/show?id=one indexing code code?q=total memory"
    screens += f" code/show?target=total memory/show?id={memory} memory/review tasks"
    screens += f" tasks/show?id={task} diagnostics health logs settings"
    screens += " code/routes code/unused memory/drift code/show?target=total&view=impact"

    for screen in screens.split():
        page = visit(screen)
        page.set_viewport_size({"width": 400, "height": 800})
        assert "cannot be shown" not in page.inner_text("main"), screen
        assert page.locator("main img, main script, main i").count() == 0, screen
        assert markup in page.title()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), screen
        if not screen.startswith(
            ("sessions", "memory/drift", "indexing", "code", "diagnostics", "settings")
        ):
            assert markup in page.inner_text("main"), screen


def test_the_indexing_buttons_pause_scan_and_clean_up(site, visit):
    page = visit("indexing")
    press(page, "Pause indexing")
    expect(page.locator(".progress")).to_contain_text("Paused")
    press(page, "Resume indexing")
    expect(page.locator(".progress")).to_contain_text("Ready")

    press(page, "Scan now")
    expect(page.locator("#toasts")).to_contain_text("Scanned 3 files")
    expect(page.locator("#indexing")).to_contain_text("logo.png")

    press(page, "Run cleanup")
    press(page.locator("#confirm"), "Run cleanup")
    expect(page.locator("#toasts")).to_contain_text("Removed 0 expired memories")


def test_a_client_and_its_log_lines_appear_live(site, visit):
    page = visit("sessions")
    expect(page.locator("#sessions")).to_contain_text("No client has connected")
    site.sandbox.project.announce("client.connected", caller=AGENT)
    expect(page.locator("tbody tr")).to_contain_text(re.compile("editor.*Active", re.S))
    site.sandbox.project.announce("client.disconnected", caller=AGENT)
    expect(page.locator("tbody tr")).to_contain_text("Closed")

    page = visit("logs?level=warning")
    site.sandbox.project.report("test", "The kettle boiled over.")
    expect(page.locator("tbody tr")).to_contain_text("kettle")


def test_a_task_is_created_dragged_and_moved_by_keyboard(site, visit):
    page = visit("tasks")
    press(page, "New task")
    page.get_by_label("Title").fill("Round in cents")
    press(page, "Save")

    lane(page, "pending").locator(".task").drag_to(lane(page, "completed"))
    expect(lane(page, "completed")).to_contain_text("Round in cents")

    page.locator(".task").focus()
    for status in ("in_progress", "pending"):
        page.keyboard.press("Shift+ArrowLeft")
        expect(lane(page, status).locator(".task")).to_be_focused()
    expect(page.locator("#toasts")).to_contain_text("is pending")
    assert site.sandbox.call("list_tasks")["tasks"][0]["status"] == "pending"


def test_a_memory_is_edited_and_deleted_only_after_a_question(site, visit):
    memory = site.remember("Use floats", content="\nTwo\nlines", about=["price"], tags=["money"])
    before = site.sandbox.call("show_memory", id=memory)["memory"]
    page = visit(f"memory/show?id={memory}")
    press(page, "Edit")
    page.get_by_label("Title").fill("Use cents")
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Use cents")
    expect(page.locator("#memory")).to_contain_text("Title was: Use floats")
    after = site.sandbox.call("show_memory", id=memory)["memory"]
    assert all(after[key] == before[key] for key in ("content", "tags", "anchors", "type"))

    press(page, "Delete")
    press(page.locator("#confirm"), "Cancel")
    assert site.sandbox.call("list_important_memories")["count"] == 1
    press(page, "Delete")
    press(page.locator("#confirm"), "Delete")
    expect(page.locator("#memories")).to_contain_text("No memory yet")


def test_an_edit_brings_a_memory_to_review_and_confirming_takes_it_away(site, visit):
    site.remember("Prices are cents", about=["price"])
    page = visit("memory/review")
    site.sandbox.write("shop/cart.py", "def price(item):\n    return item.euros\n")

    expect(page.locator(".added")).to_contain_text("item.euros")
    press(page, "Still true")
    expect(page.locator("#review")).to_contain_text("Nothing to review")


def test_the_code_page_leads_from_a_search_along_the_call_graph(site, visit):
    site.remember("Totals are untaxed", about=["total"])
    page = visit("code")
    page.keyboard.press("/")
    page.keyboard.type("total\n")
    page.get_by_role("link", name="total", exact=True).click()

    expect(page.locator(".source .string").nth(1)).to_have_text("<b>sum</b>")
    expect(page.locator("#definition")).to_contain_text("Totals are untaxed")
    expect(page.locator(".graph a")).to_contain_text(["checkout", "price"])
    page.locator(".graph a", has_text="checkout").click()
    expect(page.locator("h1")).to_contain_text("checkout")


def test_settings_save_only_what_changed_and_refuse_a_wrong_value(site, visit, console):
    file = site.sandbox.root / "kundun.config.json"
    before = json.loads(file.read_text()) | {"mine": {"kept": 1}}
    file.write_text(json.dumps(before))
    page = visit("settings")

    page.get_by_label("Max file size").fill("0")
    press(page, "Save settings")
    expect(page.locator("[data-error]")).to_contain_text("at least 1")
    assert json.loads(file.read_text()) == before
    console.clear()

    page.get_by_label("Max file size").fill("64")
    page.locator("#exclude").fill("build\n\n tmp \n")
    page.get_by_label("php", exact=True).uncheck()
    page.get_by_label("Launch MCP automatically").check()
    press(page, "Save settings")
    expect(page.locator("#restart")).to_be_visible()
    assert json.loads(file.read_text()) == before | {
        "maxFileSizeKb": 64,
        "exclude": ["build", "tmp"],
        "languages": {"php": False},
        "desktop": {"localApiPort": 0, "launchMcpAutomatically": True},
    }


def test_without_its_daemon_a_page_says_so_and_then_reconnects(site, visit, console):
    page = visit("tasks")
    site.stop()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.get_by_role("button", name="New task")).to_be_disabled()

    site.sandbox.call("create_task", title="Made meanwhile")
    site.start(site.daemon.record.port)
    expect(lane(page, "pending")).to_contain_text("Made meanwhile")
    expect(page.get_by_role("button", name="New task")).to_be_enabled()
    console.clear()


def test_the_switcher_opens_another_project_and_the_theme_is_remembered(make_site, visit):
    other = make_site({"a.md": "A"})
    other.sandbox.project.update_config({"projectName": "warehouse"})
    page = visit("dashboard")
    page.locator("#theme").click()
    page.reload()
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"

    page.locator(".switcher summary").click()
    page.locator(".menu button", has_text=other.sandbox.root.parent.name).click()
    expect(page.locator("h1")).to_have_text("warehouse")
