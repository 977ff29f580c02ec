"""What the browser tests do on many pages."""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).last.click()


def lane(page, status):
    return page.locator(f".lane[data-status={status}]")
