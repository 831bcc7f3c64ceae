"""The studio in Chromium, as a person uses it."""

import tomllib

import pytest
from playwright.sync_api import expect

import gestrel
from tests.studio.pages import enter, press
from tests.web.client import wait_until

MARKUP = "<script>alert(1)</script><b>"


def tab_to(page, name):
    """Fails unless the Tab key reaches the control."""
    for _ in range(40):
        if page.evaluate("document.activeElement.id") == name:
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {name}")


def download(page, name, path):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(path)
    return path


def test_from_an_empty_folder_to_an_action_by_keyboard(page, start, hook, tmp_path):
    rig, keys = start(), page.keyboard
    enter(page, rig)
    expect(page.locator("#name")).to_be_focused()
    keys.type("hello")
    with page.expect_response("**/api/record"):
        keys.press("Enter")
    rig.rest(1)
    expect(page.locator("#cue-word")).to_have_text("5")
    rig.rest(4.2)
    for take in (1, 2, 3):
        expect(page.locator("#cue-word")).to_have_text("Go")
        expect(page.locator("#cue-title")).to_have_text(f"hello · take {take} of 3")
        rig.perform(f"wave_{take}")
        rig.rest(2)
        if take == 1:  # neither a reload nor a second tab disturbs a recording
            page.reload()
            second = page.context.new_page()
            enter(second, rig)
            expect(second.locator(".take")).to_have_count(1)
            second.close()
    expect(page.locator(".take")).to_have_count(3)
    expect(page.locator("#advice")).to_contain_text("Record anything else")
    expect(page.locator("#status")).to_have_text("Knows 1 gesture")

    tab_to(page, "teach-tab")
    keys.press("ArrowRight")
    rig.rest(0.5)
    rig.perform("wave_2")
    expect(page.locator("#verdict")).to_have_text("Spotted hello")
    expect(page.locator(".meter.passed")).to_have_count(1)
    expect(page.locator("#sentence")).to_contain_text("You moved your right hand")
    expect(page.locator("#sentence")).to_contain_text("That counted as “hello”")
    page.locator("#detail summary").press("Enter")
    expect(page.locator("#blocks svg")).to_be_visible()

    rig.perform("clap_1")
    expect(page.locator("#verdict")).to_have_text("Not a gesture")
    assert len(rig.takes()) == 3
    page.locator("#log button").first.press("Enter")
    press(page, "hello")
    rig.wait_for_takes(*(f"hello/me_{take}.mkv" for take in (1, 2, 3, 4)))
    rig.model()
    rig.rest(0.5)
    rig.perform("clap_1")
    expect(page.locator("#log .event")).to_have_count(2)
    press(page, "That was not a gesture")
    press(page, "Save")
    expect(page.locator("#toasts")).to_contain_text("Saved as anything else")
    expect(page.locator("#not-gesture")).to_be_disabled()
    assert "_other/me_1.mkv" in rig.takes()

    page.locator("#test-tab").press("ArrowRight")
    tab_to(page, "bind-kind")
    keys.press("ArrowDown")
    tab_to(page, "bind-target")
    keys.type(hook.url)
    keys.press("Enter")
    expect(page.locator("#acting")).to_be_checked()
    press(page, "Try")
    wait_until(lambda: len(hook.posts) == 1)
    rig.model()
    rig.rest(0.5)
    rig.perform("wave_3")
    wait_until(lambda: len(hook.posts) == 2)
    assert hook.posts[1]["label"] == "hello"

    actions = download(page, "Export the actions", tmp_path / "actions.toml").read_text()
    assert tomllib.loads(actions) == {"action": [{"gesture": "hello", "webhook": hook.url}]}
    exported = download(page, "Export the model", tmp_path / "exported.gestrel")
    gestrel.train(rig.root).save(tmp_path / "trained.gestrel")
    assert exported.read_bytes() == (tmp_path / "trained.gestrel").read_bytes()


def test_takes_are_edited_at_phone_width(page, taught, start, films):
    rig = start()
    page.set_viewport_size({"width": 360, "height": 700})
    enter(page, rig)
    toasts = page.locator("#toasts")

    press(page, "Rename point")
    page.get_by_label("New name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#gestures h3").first).to_contain_text(MARKUP)
    for panel in ("test", "use", "teach"):
        page.locator(f"#{panel}-tab").click()
        expect(page.locator(f"#{panel}")).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("body script").count() == 0
    press(page, "Delete " + MARKUP)
    expect(page.locator(".take")).to_have_count(2)

    before = (taught / "wave/ann_1.mkv").read_bytes()
    press(page, "Replay ann_1 of wave")
    expect(page.locator("#trim-end + output")).not_to_be_empty()
    page.locator("#trim-end").press("ArrowLeft")
    press(page, "Trim")
    expect(toasts).to_contain_text("Trimmed")
    assert (taught / "wave/ann_1.mkv").read_bytes() != before
    toasts.get_by_role("button", name="Undo").click()
    expect(toasts).to_contain_text("Undone: trim")
    assert (taught / "wave/ann_1.mkv").read_bytes() == before

    press(page, "Replay ann_2 of wave")
    page.locator("#relabel").select_option("_other")
    press(page, "Move")
    rig.wait_for_takes("_other/ann_1.mkv", "wave/ann_1.mkv")

    broken = {"name": "broken.mp4", "mimeType": "video/mp4", "buffer": b"not a video"}
    good = {"name": "a.mkv", "mimeType": "video/mkv", "buffer": (films / "clap_1.mkv").read_bytes()}
    page.locator("#files").set_input_files([broken, good])
    page.locator("#ask input").fill("clap")
    page.keyboard.press("Enter")
    expect(toasts.locator(".error")).to_contain_text("broken.mp4")
    expect(page.locator("[data-label=clap] .take")).to_have_count(1)


def test_trouble_is_explained_on_the_page(page, start, full_disk):
    rig = start()
    enter(page, rig)
    rig.call("record", label="wave", takes=3)
    rig.rest(5.2)
    with full_disk():
        rig.perform("wave_1")
        wait_until(lambda: rig.studio.keeper.fault)
        assert "not saved yet" in rig.refusal("record", label="wave", takes=1)
    page.reload()
    expect(page.locator("#unsaved")).to_contain_text("disk has room")
    assert rig.takes() == []
    press(page, "Save again")
    expect(page.locator("#unsaved")).to_be_hidden()
    expect(page.locator("#status")).to_have_text("Knows 1 gesture")

    rig.studio.server.__exit__()
    expect(page.locator(".trouble")).to_contain_text("Gestrel has stopped")
