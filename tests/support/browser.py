"""Chromium for the tests: one browser a worker, phones and TVs, and checks on what they show.

Pages are opened by a name that is not localhost, so that they are in an insecure context, as on
a real phone. The browser can look up no other name.
"""

import shutil
import threading
from contextlib import contextmanager
from functools import cache
from importlib.resources import files

import pytest

TABLE_NAME = "table.test"
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The shell comes first, since it opens a page in half the time."""
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
TV = {"viewport": {"width": 1920, "height": 1080}}
PATIENCE_MS = 30_000
AXE_RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
AWKWARD_NAMES = [
    "Maximiliana Wolfeschlegelsteinhausenbergerdorff",
    "さくら",
    "ليلى",
    "<b>Zoë</b>",
    "Дмитрий",
    "Bo",
]


@contextmanager
def serving(app, port=0):
    """Run an app on the production server, and give its port."""
    from web.server import Server

    server = Server(app, "127.0.0.1", port)
    thread = threading.Thread(target=server.serve, daemon=True)
    thread.start()
    try:
        yield server.port
    finally:
        server.stop()
        thread.join(30)


@contextmanager
def launched():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    rules = f"MAP {TABLE_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None),
            args=[f"--host-resolver-rules={rules}", "--no-proxy-server", "--disable-gpu"],
        )


class Screens:
    """Opens pages, each in a browser profile of its own, and collects their errors."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self._expected = []
        self._errors = []

    def phone(self, port, path="/", pin=None, **options):
        """With `pin`, the page is the host's. `script` runs before the page's own.

        Other `options` go to Playwright's `new_context`.
        """
        return self._open(port, path, pin, PHONE | options)

    def laptop(self, port, path="/", pin=None, **options):
        return self._open(port, path, pin, LAPTOP | options)

    def tv(self, port, path="/tv", **options):
        return self._open(port, path, None, TV | options)

    def allow(self, *fragments):
        """Expect console errors that hold one of these, such as "401" for a refused request."""
        self._expected += fragments

    @property
    def errors(self):
        return [e for e in self._errors if not any(part in e for part in self._expected)]

    def close(self):
        for context in self._contexts:
            context.close()

    def _open(self, port, path, pin, options):
        address = f"http://{TABLE_NAME}:{port}"
        script = options.pop("script", None)
        context = self._browser.new_context(
            **{"base_url": address, "reduced_motion": "reduce"} | options
        )
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if script is not None:
            context.add_init_script(script)
        if pin is not None:
            context.add_cookies([_host_cookie(port, pin) | {"url": address}])
        page = context.new_page()
        page.on("pageerror", lambda error: self._errors.append(f"{error}\n{error.stack}"))
        page.on("console", self._note)
        page.goto(path)
        return page

    def _note(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url']})")


def _host_cookie(port, pin):
    import http.client
    import json

    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_MS / 1000)
    connection.request("POST", "/api/sign-in", json.dumps({"pin": pin}))
    response = connection.getresponse()
    assert response.status == 200, response.read()
    name, _, value = response.headers["Set-Cookie"].partition(";")[0].partition("=")
    connection.close()
    return {"name": name, "value": value, "httpOnly": True, "sameSite": "Strict"}


@cache
def _axe_source():
    return (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")


def check_accessible(page):
    """The page passes axe at WCAG 2.2 AA, and nothing makes it scroll sideways."""
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(f"() => {{ {_axe_source()} }}")
    violations = page.evaluate(
        """async (runOnly) => {
            const found = await axe.run({runOnly, resultTypes: ["violations"], preload: false});
            return found.violations.flatMap((rule) =>
                rule.nodes.map((node) => `${rule.id}: ${node.html}\n${node.failureSummary}`));
        }""",
        AXE_RULES,
    )
    assert not violations, "\n\n".join(violations)
    too_wide = page.evaluate(
        """(width) => [document.documentElement, ...document.querySelectorAll("main, .sheet-body")]
            .filter((box) => box.scrollWidth > Math.min(width, box.clientWidth) + 1)
            .map((box) => `${box.tagName} is ${box.scrollWidth} px wide`)""",
        page.viewport_size["width"],
    )
    assert not too_wide, too_wide


@pytest.fixture(scope="session")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture
def screens(chromium):
    """Fails the test if any page logged an error that it did not `allow`."""
    opened = Screens(chromium)
    yield opened
    errors = opened.errors
    opened.close()
    assert not errors, "\n".join(errors)
