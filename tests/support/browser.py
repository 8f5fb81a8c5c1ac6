"""A real browser, which notes what no page may do."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.parts.programs import needing

PATIENCE_MS = 60_000


@contextmanager
def chromium():
    with needing("Chromium"):
        if not (program := shutil.which("chromium")):
            raise OSError("`chromium` is not on PATH; `apt-get install chromium` provides it")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it


@contextmanager
def visitor(browser, origin, expected_errors="^$"):
    """A page with cookies of its own. It may log no error, and ask nothing outside `origin`."""
    faults = []

    def note_error(message):
        if message.type == "error" and not re.search(expected_errors, message.text):
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1400, "height": 860}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", note_error)
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(origin) or faults.append(sent.url))
        yield page
    assert faults == []


@contextmanager
def serving_dashboard(repomesh, *paths):
    """Run `repomesh up`, and yield its URL and its sign-in link."""
    with repomesh.start("up", *paths, "--port", 0) as process:
        try:
            said = ""
            while not (link := re.search(r"(http://\S+)/#/sign-in\S+", said)):
                line = process.stderr.readline()
                assert line, f"repomesh up ended: {said}"
                said += line
            yield link[1], link[0]
        finally:
            process.terminate()
            process.communicate()
