"""Working the studio's page."""

from playwright.sync_api import expect


def enter(page, rig, panel="teach"):
    page.goto(rig.url)
    expect(page.locator("#folder")).to_have_text("gestures")
    if panel != "teach":
        page.locator(f"#{panel}-tab").click()


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).press("Enter")


def add_action(page, gesture, kind, target, manner="once"):
    for field, value in {"gesture": gesture, "manner": manner, "kind": kind}.items():
        page.locator(f"#bind-{field}").select_option(value)
    page.locator("#bind-target").fill(target)
    with page.expect_response("**/api/bind"):
        page.get_by_role("button", name="Add", exact=True).dblclick()


def focused(page):
    return page.evaluate("document.activeElement.dataset.key ?? document.activeElement.id")
