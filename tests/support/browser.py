"""One real `serve` and one Chromium for all the browser tests."""

import json
import shutil
import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.service import QUICK_PASSWORDS, Service, ok

PASSWORD = "a pig bites back"
NO_PAUSES = "const later = setTimeout; window.setTimeout = (action) => later(action);"
PHONE = {"viewport": {"width": 375, "height": 553}, "has_touch": True, "is_mobile": True}
SCREENS = {
    "phone": {**PHONE, "locale": "sv-SE"},
    "desktop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"},
}
_PATIENCE_MILLISECONDS = 90_000
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Site:
    def __init__(self, service):
        self.url = service.url
        self.staff = service.client(service.token("boss", staff=True))
        ok(self.staff.patch("me/", json={"visibility": "public"}))
        self.admin_password = service.log.read_text().split("Password: ")[1].split()[0]

    def store(self, record):
        """Import a record for everybody to see, and give its table's id."""
        return ok(self.staff.post("imports/", content=json.dumps(record)))["results"][0]["table"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("site"), KILLE_OPEN_SIGNUP="1", **QUICK_PASSWORDS) as service:
        yield Site(service.start())


# Playwright keeps an event loop running, beside which Django refuses queries. So it ends with each module.
@pytest.fixture(scope="module")
def browser():
    # The headless shell is the same engine, with no windows and tabs to draw.
    chromium = next(filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None)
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


@pytest.fixture(params=SCREENS)
def screen(request, visitor):
    """A small phone in Swedish and light, and a desktop in English and dark."""
    return visitor(**SCREENS[request.param], timezone_id="Europe/Stockholm", reduced_motion="reduce")


def sign_up(page, onward="/play/"):
    page.goto(f"/signup/?next={onward}")
    page.get_by_label("Username").fill(f"u{uuid.uuid4().hex[:8]}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url(f"**{onward}")


def sit_down(page, variant, seats, *, friends=0):
    """Open a table with plenty of time, and give its id."""
    page.goto(f"/play/?variant={variant}")
    page.locator("[name=seats]").fill(str(seats))
    page.locator("[name=friends]").fill(str(friends))
    page.locator("[name=move_seconds]").select_option("3600")
    page.locator("main form button.primary").click()
    page.wait_for_url("**/tables/*/play/")
    return page.url.split("/")[-3]


def play_to_the_end(page, site, variant, seats):
    """As a new user, who always takes the last move that is offered."""
    page.add_init_script(NO_PAUSES)
    # A page that is out of sight skips the moves of the others.
    page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    sign_up(page)
    table = sit_down(page, variant, seats)
    over, last_choice = page.get_by_role("link", name="Watch the replay"), page.locator("[data-part=moves] button").last
    while True:
        expect(over.or_(last_choice)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        if over.is_visible():
            return ok(site.staff.get(f"tables/{table}/"))
        last_choice.click()


def on_a_slow_line(page):
    conditions = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions)


def log_in_as_admin(page, site):
    page.goto("/login/?next=/account/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", site.admin_password)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site.url}/account/")


def obstacles(page):
    """What axe-core finds, and whether the page is wider than its window."""
    found = ["too wide"] * (page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"])
    # Its preloading of style sheets would break the content security policy.
    options = {"preload": False, "resultTypes": ["violations"]}
    if page.viewport_size == SCREENS["desktop"]["viewport"]:
        # The page is the same as on the phone, but for its colours and layout.
        options["runOnly"] = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
    for each in Axe().run(page, options=options).response["violations"]:
        found.append((each["id"], [node["target"] for node in each["nodes"]][:4]))
    return [(page.url, each) for each in found]


def press(page, control):
    """Reach it by the Tab key alone, from a focus that can be seen, and press Enter."""
    expect(control).to_be_enabled()
    expect(page.locator("main :focus-visible")).to_be_in_viewport()
    is_ahead = "to => to.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_PRECEDING"
    key = "Tab" if control.evaluate(is_ahead) else "Shift+Tab"
    while not control.evaluate("to => to === document.activeElement"):
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.matches('main :focus-visible')")
    page.keyboard.press("Enter")


def skip_to_the_content(page):
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
