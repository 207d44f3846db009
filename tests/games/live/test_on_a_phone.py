"""A small phone, a slow line and impatient thumbs."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import NO_PAUSES, PHONE, on_a_slow_line, sign_up, sit_down
from tests.support.cases import RECORDS
from tests.support.service import ok

pytestmark = pytest.mark.processes

# Frozen, so that a busy machine cannot make a second tap late.
STOPPED_WATCH = "performance.now = () => 1;"


@pytest.fixture
def phone(visitor):
    return visitor(**PHONE)


def log_of(site, table):
    return ok(site.staff.get(f"tables/{table}/events/"))["results"]


def lowest_edge(locator):
    return max(box["y"] + box["height"] for box in (each.bounding_box() for each in locator.all()))


@pytest.mark.parametrize(
    ("variant", "seats"), [("no-reentry", 4), ("gnav", 13), ("krypkille", 3), ("femkortskille", 5)]
)
def test_the_table_and_every_move_fit_on_the_screen(phone, variant, seats):
    sign_up(phone)
    # Its lines are the longer.
    phone.goto("/language/sv/")
    moves = phone.locator("[data-part=moves] button")
    sit_down(phone, variant, seats)
    expect(moves.first).to_be_visible()

    assert lowest_edge(moves) <= PHONE["viewport"]["height"]
    assert lowest_edge(phone.locator(".seat")) <= phone.locator(".choice").bounding_box()["y"]
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert all(card.bounding_box()["width"] >= 36 for card in phone.locator(".choice .card:visible").all())


def test_a_game_of_tricks_says_how_it_stands(phone):
    sign_up(phone)
    sit_down(phone, "femkortskille", 4)

    expect(phone.locator(".standing")).to_contain_text("Deal 1 of 4. The fifth trick takes 4 counters")
    expect(phone.locator(".score")).to_have_text(["\N{MINUS SIGN}1"] * 4)
    expect(phone.get_by_role("link", name="how to play")).to_have_attribute("href", "/rules/#five_card")


def test_a_trick_lies_large_by_its_players_whole_names(phone, site):
    phone.set_viewport_size({"width": 360, "height": 640})
    phone.add_init_script(NO_PAUSES)
    sign_up(phone)
    table = sit_down(phone, "krypkille", 4)
    phone.locator("[data-part=moves] button").first.tap()
    expect(phone.locator("[data-part=hand] .card")).to_have_count(9)
    expect(phone.locator("[data-part=moves] button").first).to_be_enabled()

    state = ok(site.staff.get(f"tables/{table}/state/"))
    plays = state["trick"] or state["last_trick"]
    expect(phone.locator(".played .card")).to_have_count(len(plays))
    for play in plays:
        card = phone.locator(f"[data-seat='{play['seat']}'] .played .card")
        assert card.get_attribute("data-card") == play["card"]
        assert card.evaluate("card => card.clientWidth") >= 48
    assert phone.locator(".plate > span").evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")


def test_skipping_is_at_once_and_a_second_tap_plays_no_card(phone, site):
    # No pause ends by itself, so only the skip can bring the next turn.
    phone.add_init_script("""
        const later = setTimeout;
        window.setTimeout = (action, wait) => (window.held && wait > 100 ? 0 : later(action, wait));
    """)
    sign_up(phone)
    table = sit_down(phone, "krypkille", 7)
    cards, skip = phone.locator("[data-part=moves] button"), phone.get_by_role("button", name="Skip ahead")
    expect(cards.first).to_be_enabled()
    phone.evaluate(f"{STOPPED_WATCH} window.held = true")
    # Plenty of time to watch, however late the reply comes.
    info = ok(site.staff.get(f"tables/{table}/")) | {"deadline": "2999-01-01T00:00:00Z"}
    phone.route(f"**/api/v1/tables/{table}/", lambda route: route.fulfill(json=info))
    cards.first.tap()
    skip.wait_for()
    spot = skip.bounding_box()
    skip.tap()
    expect(cards.first).to_be_visible()
    card = cards.first.bounding_box()
    for box in (spot, card):
        phone.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    expect(cards.first).to_be_disabled()
    assert sum(event["type"] == "card_played" and event["seat"] == 0 for event in log_of(site, table)) == 1


def test_two_taps_on_sit_down_over_a_slow_line_open_one_table(phone):
    sign_up(phone)
    phone.get_by_label("Friends").fill("1")
    on_a_slow_line(phone)
    # Twice past the page's own guard, as when its script has not come yet.
    addresses = phone.evaluate("""() => {
        const send = () => fetch("/play/", { method: "POST", body: new FormData(document.querySelector("main form")) });
        return Promise.all([send(), send()]).then((replies) => replies.map((reply) => reply.url));
    }""")
    phone.get_by_role("button", name="Sit down").dblclick()
    phone.wait_for_url("**/tables/*/play/")

    assert addresses == [phone.url] * 2
    phone.goto("/play/")
    expect(phone.get_by_text("not begun")).to_have_count(1)


def test_a_second_tap_does_nothing_on_the_page_that_the_first_one_led_to(phone, site):
    def tap_and_stop_the_time(button):
        # However slow the machine is, the next page comes at once, and its second never ends.
        phone.add_init_script("performance.now = () => -1e6; window.setTimeout = () => 0;")
        with phone.expect_navigation():
            button.tap()

    def tap_blindly(button):
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        phone.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    sign_up(phone, "/account/")
    phone.get_by_role("button", name="Make a token").tap()
    revoke, sent = phone.locator("summary", has_text="Revoke"), []
    expect(revoke).to_have_count(1)
    tap_and_stop_the_time(phone.get_by_role("button", name="Make a token"))
    phone.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    revoke.first.press("Enter")
    tap_blindly(phone.get_by_role("button", name="Revoke the token"))
    expect(phone.locator("form[aria-busy]")).to_have_count(0)
    expect(revoke).to_have_count(2)

    phone.goto("/play/?variant=krypkille")
    with phone.expect_navigation():
        phone.get_by_role("button", name="Sit down").press("Enter")
    card = phone.locator("[data-part=moves] button").first
    expect(card).to_be_disabled()
    tap_blindly(card)
    assert sent == [f"{site.url}/play/?variant=krypkille"]


def test_the_clock_is_right_on_a_fast_device_and_outlives_a_failed_move(phone, complaints):
    phone.add_init_script("const now = Date.now; Date.now = () => now() + 2 * 3600 * 1000;")
    sign_up(phone)
    sit_down(phone, "krypkille", 3)
    clock, cards = phone.get_by_role("timer"), phone.locator("[data-part=moves] button")
    expect(clock).to_contain_text(":")
    phone.route("**/moves/", lambda route: route.abort(), times=1)
    cards.first.tap()

    expect(phone.get_by_role("alert")).to_contain_text("Check your connection, and choose it again")
    expect(cards.first).to_be_enabled()
    assert int(clock.inner_text().split(":")[0]) > 50
    assert ["ERR_FAILED" in complaint for complaint in complaints] == [True]
    complaints.clear()


def test_a_clock_that_has_run_out_asks_again_and_shows_the_time_that_a_restart_gave_back(phone, site):
    sign_up(phone)
    table = sit_down(phone, "krypkille", 3)
    clock, address = phone.get_by_role("timer"), f"**/api/v1/tables/{table}/"
    overdue = ok(site.staff.get(f"tables/{table}/")) | {"deadline": "2000-01-01T00:00:00Z"}
    phone.route(address, lambda route: route.fulfill(json=overdue))
    phone.reload()
    expect(clock).to_have_text("0:00")

    phone.unroute(address)
    expect(clock).to_have_text(re.compile(r"5\d:\d\d"))


def test_a_player_who_is_logged_out_is_told_what_to_do(phone, complaints):
    sign_up(phone)
    sit_down(phone, "krypkille", 3)
    card = phone.locator("[data-part=moves] button").first
    expect(card).to_be_enabled()
    phone.context.clear_cookies(name="sessionid")
    card.tap()

    problem = phone.get_by_role("alert")
    expect(problem).to_contain_text("You are no longer logged in")
    expect(problem.get_by_role("link", name="Log in")).to_be_visible()
    phone.close()
    complaints.clear()


def test_a_hidden_tab_hears_of_the_start_and_a_player_leaves_and_comes_back(visitor):
    host, friend = visitor(**PHONE), visitor(**PHONE)
    sign_up(host)
    sit_down(host, "krypkille", 3, friends=1)
    link = host.get_by_label("Send this link").input_value()
    host.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    sign_up(friend)
    friend.goto(link)
    friend.get_by_role("button", name="Take a seat").tap()
    host.wait_for_function("() => document.title.startsWith('The game has begun')")

    friend.get_by_text("Leave the table").tap()
    friend.get_by_role("button", name="Leave now").tap()
    expect(friend.get_by_role("status")).to_contain_text("You have left the table")
    host.reload()
    expect(host.locator("[data-seat='1'] .note")).to_have_text("Away")
    friend.goto(link)
    expect(friend.locator("[data-seat='1'] .note")).to_have_text("Away")
    friend.get_by_role("button", name="I am back").press("Enter")
    expect(friend.locator("[data-part=asked]")).to_be_focused()
    for page in (friend, host):
        expect(page.locator("[data-seat='1'] .note")).to_be_empty()


def test_a_showdown_and_one_s_own_loss_are_shown_however_short_the_time(page):
    page.goto("/rules/")
    steps = page.evaluate("""async () => {
        const { plan } = await import("/static/games/js/pacing.js");
        const events = Array.from({ length: 40 }, (_, at) => ({ seq: at + 1, text: "Bo stands.", type: "stood" }));
        events[30].type = "deal_ended";
        for (const seat of [1, 2]) Object.assign(events[30 + seat], { type: "lives_lost", seat });
        return [plan(events, 0, 2), plan(events, 15000, 2)];
    }""")

    assert [(step["seq"], step["dwell"]) for step in steps[0]] == [(31, 1500), (33, 1500)]
    assert (len(steps[1]), round(sum(step["dwell"] for step in steps[1]))) == (40, 15000)
    assert steps[1][32]["dwell"] == 2500


def test_one_s_own_loss_is_told_first_and_stays_until_one_has_chosen_again(page):
    page.goto("/rules/")
    lines = page.evaluate("""async () => {
        const { recap } = await import("/static/games/js/recap.js");
        const loss = (deal, seat, name) => ({ type: "lives_lost", deal, seat, text: `${name} loses.` });
        const stood = (forced) => ({ type: "stood", deal: 3, seat: 0, forced });
        const events = [loss(1, 1, "Bo"), loss(1, 0, "Åsa"), loss(2, 2, "Cia"), stood("timeout"), stood(null)];
        const words = (node) => node.textContent ?? node;
        return [0, 1, 2, 4, 5].map((count) => recap(events.slice(0, count), 0).map(words).join("").replace(/ +/g, " "));
    }""")

    assert lines == ["", "Deal 1: Bo loses.", *["Deal 1: Åsa loses. Bo loses."] * 2, "Deal 2: Cia loses."]


def test_only_the_bots_of_the_chosen_game_are_offered_each_with_a_word_on_it(phone):
    sign_up(phone)
    phone.get_by_label("Variant").select_option("krypkille")
    bots = phone.get_by_label("Bots")

    assert "counter" not in bots.evaluate("menu => [...menu.options].map((option) => option.value)")
    bots.select_option("random")
    expect(phone.get_by_text("Makes any legal move")).to_be_visible()


def test_the_chosen_game_goes_along_to_a_house_rule_and_to_a_scorecard(phone):
    sign_up(phone)
    phone.get_by_label("Variant").select_option("gnav")
    phone.get_by_role("link", name="Make a house rule").tap()
    expect(phone.get_by_text("It begins as Gnav")).to_be_visible()

    phone.go_back()
    phone.get_by_role("link", name="Keep the score here").tap()
    expect(phone.get_by_label("Rules")).to_have_value("gnav")


def test_a_swedish_phone_plays_in_swedish_and_can_switch(visitor, site):
    phone = visitor(**PHONE, locale="sv-SE")
    phone.goto(f"/tables/{site.store(RECORDS[0])}/?at=4")
    expect(phone.locator(".pot")).to_contain_text("Pott")
    expect(phone.locator(".story")).to_contain_text("Giv 1")
    phone.get_by_label("Se som").select_option(index=2)
    phone.keyboard.press("ArrowRight")
    phone.wait_for_url(re.compile(r"(?=.*at=5)(?=.*seat=1)"))
    address = phone.url

    phone.get_by_role("link", name="English").tap()
    expect(phone.locator(".story")).to_contain_text("Deal 1")
    assert phone.url == address


def test_a_password_can_be_shown_while_it_is_typed(phone):
    phone.goto("/login/")
    phone.get_by_role("button", name="Show").tap()

    expect(phone.get_by_label("Password")).to_have_attribute("type", "text")
