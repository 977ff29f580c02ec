"""What the browser tests do on many pages."""


def press(page, name):
    """`page` may be a part of one. A button does nothing before the page's script has run."""
    getattr(page, "page", page).locator("#connection[data-tone]").wait_for()
    page.get_by_role("button", name=name, exact=True).filter(visible=True).last.click()


def lane(page, status):
    return page.locator(f".lane[data-status={status}]")
