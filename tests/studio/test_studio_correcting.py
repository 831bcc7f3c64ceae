"""Corrections in Chromium: what is shown is what is saved, once."""

import csv

import pytest
from playwright.sync_api import expect

from gestrel.sources import open_source
from gestrel.studio.recent import MARGIN, SECONDS
from tests.studio.pages import enter, press


def test_a_row_keeps_its_movement_though_no_rest_follows_the_miss(page, taught, start, films):
    with (films / "hurried.csv").open() as table:
        clap, push, *_ = csv.DictReader(table)
    rig = start()
    enter(page, rig, "test")
    rig.rest(0.5)
    began, frames = rig.time, rig.frames("hurried")
    while not rig.moments:
        rig.show([frames.pop(0)])
    (missed,) = rig.moments
    assert missed.when.start - began == pytest.approx(float(clap["start"]), abs=0.5)
    assert missed.when.end - began < float(push["start"]) + 0.5
    page.locator("#log button").click()
    expect(page.locator("#replay")).to_be_visible()

    rig.show(frames)
    assert rig.moments[0] is missed and len(rig.moments) > 1
    rig.time += SECONDS  # the user takes their time
    rig.rest(0.5)
    page.get_by_role("button", name="wave", exact=True).dblclick()
    expect(page.locator("#toasts")).to_contain_text("Saved as a take of wave")
    expect(page.locator("#log button").last).to_contain_text("corrected")
    expect(page.locator("#ask")).to_be_hidden()
    assert [take for take in rig.takes() if "me" in take] == ["wave/me_1.mkv"]
    with open_source(taught / "wave/me_1.mkv") as take:
        saved = list(take)
    assert saved[-1].time == pytest.approx(missed.when.duration + 2 * MARGIN, abs=0.01)
    first = rig.frames("hurried")[round((missed.when.start - began) * 10) - 1]
    assert (saved[0].image == first.image).all()


def test_with_no_row_chosen_it_shows_what_it_would_save_or_declines(page, taught, start):
    rig = start()
    rig.miss(["wave_3", "clap_1"])
    enter(page, rig, "test")
    press(page, "point")
    expect(page.locator(".toast.error")).to_contain_text("no missed movement like point")
    press(page, "wave")
    expect(page.locator("#ask canvas")).to_be_visible()
    press(page, "Cancel")
    assert len(rig.takes()) == 3

    page.get_by_role("button", name="wave", exact=True).dblclick()
    page.get_by_role("button", name="Save", exact=True).dblclick()
    expect(page.locator("#toasts")).to_contain_text("Saved as a take of wave")
    assert len(rig.takes()) == 4
