"""In a browser, an action reaches the record that was meant, and loses nobody's work."""

import json
import re

from playwright.sync_api import expect

from .browsing import lane, press


def memory_of(site, number):
    return site.sandbox.call("show_memory", id=number)["memory"]


def test_a_tab_never_writes_into_the_project_that_took_its_port(site, make_site, visit, console):
    other = make_site({"a.md": "A"})
    page = visit("tasks")
    page.context.request.get(other.daemon.sign_in_link())  # the browser is signed in to both
    press(page, "New task")
    page.get_by_label("Title").fill("Meant for the first")
    other.stop()
    site.stop()
    other.start(site.daemon.record.port)

    expect(page.locator("#offline")).to_contain_text("Another project's", use_inner_text=True)
    page.locator("#new-task form").evaluate("form => form.requestSubmit()")
    expect(page.locator("[data-error]")).to_contain_text("Another project's")
    assert other.sandbox.call("list_tasks")["total"] == 0
    page.close()  # it would go on knocking
    console.clear()


def test_a_save_keeps_changes_made_elsewhere_and_shows_a_conflict(site, visit):
    number = site.remember("Use floats", content="One\r\ntwo", tags=["money"])
    page = visit(f"memory/show?id={number}")
    press(page, "Edit")
    page.get_by_label("Title").fill("Use cents")
    site.sandbox.call("update_memory", id=number, title="Use decimals", tags=["tax"])
    expect(page.get_by_label("Tags")).to_have_value("tax")

    press(page, "Save")
    expect(page.locator("[data-error]")).to_contain_text(
        "Title was changed elsewhere to “Use decimals”"
    )
    assert memory_of(site, number)["title"] == "Use decimals"
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Use cents")
    assert memory_of(site, number)["tags"] == ["tax"]


def test_settings_keep_another_change_and_the_files_layout(site, visit):
    file = site.sandbox.root / "kundun.config.json"
    desktop = json.dumps(json.loads(file.read_text())["desktop"])
    text = (
        f'{{\r\n\t"desktop": {desktop},\r\n\t"exclude": ["a", "b"],\r\n\t"maxFileSizeKb": 9\r\n}}'
    )
    file.write_bytes(text.encode("utf-8-sig"))
    page = visit("settings")
    page.get_by_label("Max file size").fill("64")
    site.sandbox.call("update_settings", changes={"desktop.localApiPort": 7777})
    expect(page.get_by_label("Daemon port")).to_have_value("7777")
    press(page, "Save settings")

    expect(page.locator("#toasts")).to_contain_text("saved")
    assert file.read_bytes() == text.replace("9", "64").replace(": 0", ": 7777").encode("utf-8-sig")


def test_a_slow_double_click_acts_on_one_record(site, visit):
    for title in ("First", "Second"):
        site.remember(title, about=["price"])
    site.sandbox.write("shop/cart.py", "def price(item):\n    return item.euros\n")
    page = visit("memory/review")
    page.get_by_role("button", name="Archive").first.click()
    expect(page.locator("article")).to_have_count(1)
    page.mouse.down(click_count=2)  # where the other's button is now
    page.mouse.up(click_count=2)

    press(page, "Still true")
    expect(page.locator("#review")).to_contain_text("Nothing to review")
    assert site.sandbox.call("memory_stats")["byState"]["archived"] == 1


def test_completing_keeps_the_typed_note_and_cancel_drops_a_draft(site, visit):
    task = site.sandbox.call("create_task", title="Round")["id"]
    page = visit(f"tasks/show?id={task}")
    press(page, "Edit")
    page.get_by_label("Title").fill("A draft")
    press(page, "Cancel")
    press(page, "Edit")
    expect(page.get_by_label("Title")).to_have_value("Round")
    page.keyboard.press("Escape")

    page.get_by_label("Note").fill("Done in cents")
    press(page, "Complete")
    expect(page.locator("#task")).to_contain_text("Done in cents")
    expect(page.locator("#task-facts")).to_contain_text("Completed")


def test_an_inferred_anchor_stays_removed(site, visit):
    number = site.remember("Cents", content="`price` and `checkout` use cents.")
    page = visit(f"memory/show?id={number}")
    page.locator("li", has_text="::price").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("button", name="Remove")).to_have_count(1)

    site.sandbox.call("update_memory", id=number, content="`price`, `total` and `checkout`.")
    assert {anchor["symbol"] for anchor in memory_of(site, number)["anchors"]} == {
        "checkout",
        "total",
    }


def test_a_memory_is_not_restored_while_another_has_its_key(site, visit, console):
    first = site.remember("Postgres", key="db")
    site.sandbox.call("delete_memory", id=first)
    second = site.remember("SQLite", key="db")
    page = visit(f"memory/show?id={first}")
    press(page, "Restore")

    expect(page.locator("body")).to_contain_text(f"Memory {second} has the key")
    assert [bool(memory_of(site, n).get("deletedAt")) for n in (first, second)] == [True, False]
    console.clear()


def test_adding_a_duplicate_keeps_its_importance_and_a_near_one_is_pointed_out(site, visit):
    text = "Prices are whole cents, and are rounded half up at the checkout only."
    number = site.remember("Prices are cents", content=text, importance_score=90)
    page = visit("memory")
    for ending, remark in (("", "already has this text"), (" Always.", "may be a duplicate")):
        press(page, "New memory")
        page.get_by_label("Title").fill("Prices are cents")
        page.get_by_label("Content").fill(text + ending)
        press(page, "Save")
        expect(page.locator("#toasts")).to_contain_text(remark)
    assert memory_of(site, number)["importance"] == 90


def test_the_memory_form_has_the_rationale_rejected_options_expiry_and_scope(own_home, site, visit):
    page = visit("memory")
    press(page, "New memory")
    texts = {"Title": "Tabs", "Content": "Always.", "Rationale": "Habit.", "Expires": "2099-01-31"}
    for label, text in (texts | {"Rejected": "Spaces, two\nSpaces, four"}).items():
        page.locator("dialog").get_by_label(label).fill(text)
    page.locator("dialog").get_by_label("Kept for").select_option("user")
    press(page, "Save")
    expect(page.locator("tbody tr")).to_contain_text("All your projects")

    page.get_by_role("link", name="Tabs").click()
    expect(page.locator("#memory")).to_contain_text(re.compile("Habit.*two.*four", re.S))
    press(page, "Edit")
    expect(page.get_by_label("Expires")).to_have_value("2099-01-31")
    page.get_by_label("Expires").fill("")
    press(page, "Save")
    expect(page.locator("dl.facts")).not_to_contain_text("Expires")
    site.sandbox.call("delete_memory", id=page.url.split("=")[-1], purge=True)
    page.close()


def test_quick_key_presses_all_count_and_lead_past_blocked(site, visit):
    task = site.sandbox.call("create_task", title="Round")["id"]
    page = visit("tasks")
    page.locator(".task").focus()
    for key in ("Shift+ArrowRight", "Shift+ArrowRight", "1"):
        page.keyboard.press(key)

    expect(page.locator("#toasts")).to_contain_text("is blocked")
    expect(lane(page, "blocked").locator(".task")).to_be_focused()
    history = site.sandbox.call("show_task", task_id=task)["task"]["history"]
    assert [step["status"] for step in history] == [
        "pending",
        "in_progress",
        "completed",
        "blocked",
    ]


def test_an_update_leaves_the_selection_and_the_focus_where_they_are(site, visit):
    site.remember("Older", content="Selected words")
    page = visit("memory")
    link = page.get_by_role("link", name="Older")
    link.focus()
    page.get_by_text("Selected words").evaluate("text => getSelection().selectAllChildren(text)")
    site.remember("Newer", importance_score=99)

    expect(page.locator("tbody tr").first).to_contain_text("Newer")
    assert page.evaluate("String(getSelection())").strip() == "Selected words"
    expect(link).to_be_focused()
