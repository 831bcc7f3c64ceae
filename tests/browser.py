"""A real browser for the tests of pages. `conftest.py` loads this as a plugin."""

import re

import pytest

PATIENCE_MS = 120_000
"""For any one condition. Only a failing test waits this long."""

EXPECTED = re.compile(r"status of 400|ERR_CONNECTION_(REFUSED|RESET)|^WebSocket connection to")
"""Chromium logs a refusal and a server that has stopped as errors. The pages explain both."""


@pytest.fixture(scope="session")
def browser(program):
    """Headless Chromium, from PATH."""
    from playwright.sync_api import expect, sync_playwright

    chromium = program("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """A Playwright page. The test fails if it, or another tab, throws or logs an error."""
    faults = []

    def note(message):
        if message.type == "error" and not EXPECTED.search(message.text):
            faults.append(f"{message.text} ({message.location['url']})")

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", note)
        yield context.new_page()
    assert not faults
