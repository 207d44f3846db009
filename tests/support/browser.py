"""One real `serve` and one Chromium for all the browser tests."""

import json
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.service import Service, ok

PASSWORD = "a pig bites back"
_PATIENCE_MILLISECONDS = 90_000
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Site:
    def __init__(self, service):
        self.url = service.url
        self.staff = service.client(service.token("boss", staff=True))
        self.admin_password = service.log.read_text().split("Password: ")[1].split()[0]

    def store(self, record):
        """Import a record, and give its table's id."""
        return ok(self.staff.post("imports/", content=json.dumps(record)))["results"][0]["table"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("site"), KILLE_OPEN_SIGNUP="1") as service:
        yield Site(service.start())


# Playwright keeps an event loop running, beside which Django refuses queries. So it ends with each module.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("The browser tests need chromium on PATH.")
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_FLAGS)


@pytest.fixture
def complaints():
    """What the browser objected to. A test that expects something takes it out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visitor(browser, site, complaints):
    """Opens a page with cookies of its own."""
    contexts = []

    def visit(**options):
        context = browser.new_context(base_url=site.url, **options)
        contexts.append(context)
        context.set_default_timeout(_PATIENCE_MILLISECONDS)
        context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(str(error.error)))
        context.on("request", lambda sent: sent.url.startswith((site.url, "data:")) or complaints.append(sent.url))
        return context.new_page()

    yield visit
    for context in contexts:
        context.close()


@pytest.fixture
def page(visitor):
    return visitor()


def sign_up(page, onward="/play/"):
    page.goto(f"/signup/?next={onward}")
    page.get_by_label("Username").fill(f"u{uuid.uuid4().hex[:8]}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url(f"**{onward}")
