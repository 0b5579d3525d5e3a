"""Find and start a headless Chromium."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, BrowserType, Error, sync_playwright

# The headless shell comes first, since it opens a page with far less work than the whole browser.
_NAMES = ("chromium-headless-shell", "chromium", "google-chrome", "chromium-browser", "chrome")


def _launch(chromium: BrowserType) -> Browser:
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if program or os.path.exists(chromium.executable_path):
        return chromium.launch(executable_path=program)
    return chromium.launch(channel="chrome")  # on macOS and Windows it is not on the PATH


@contextlib.contextmanager
def browser() -> Iterator[Browser]:
    """Use the browser named by ``CHROMIUM``, one on the PATH, Playwright's own, or Chrome."""
    with sync_playwright() as playwright:
        try:
            running = _launch(playwright.chromium)
        except Error as error:
            raise RuntimeError(
                "Chromium did not start. Install Chrome, or name a Chromium in the variable "
                "CHROMIUM, or run: .venv/bin/playwright install chromium"
            ) from error
        with contextlib.closing(running):
            yield running
