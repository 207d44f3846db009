"""A whole evening on two phones, with the network cut in the middle. The games are made up."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, log_in_as_admin, obstacles, press, skip_to_the_content
from tests.support.service import ok

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
NAMES = ["Åsa", "Bo", "Cia", "Dag", "Eva", "Finn", "Gun", "Hedvig Ljungqvist-Åkerström"]
COUNT_WAKE_LOCKS = """
    window.locks = 0;
    navigator.wakeLock.request = async () => (window.locks++, { released: false });
"""


@pytest.fixture
def evening(site):
    """Its page, and its plan of two sittings at two tables."""
    club = ok(site.staff.post("clubs/", json={"name": f"Club {uuid.uuid4().hex[:6]}"}))["slug"]
    people = [ok(site.staff.post("players/", json={"name": name, "club": club}))["slug"] for name in NAMES]
    season = ok(
        site.staff.post("seasons/", json={"club": club, "name": "Cup", "kind": "championship", "final_size": 3})
    )
    address = f"seasons/{season['id']}/rounds/"
    made = ok(site.staff.post(address, json={"players": people, "sittings": 2, "table_size": 4}))
    return f"/{address}{made['id']}/", made["plan"]


def tile(phone, name):
    return phone.locator("[data-part=tiles] .tile", has=phone.get_by_text(name, exact=True))


def goes_out(phone, name, *, buys_back=False):
    tile(phone, name).tap()
    if buys_back:
        phone.locator("[data-part=offers] .tile", has=phone.get_by_text(name, exact=True)).tap()
    phone.get_by_role("button", name="Score deal").tap()


def scan(visitor, address):
    phone = visitor(**SMALL_PHONE)
    phone.add_init_script(COUNT_WAKE_LOCKS)
    phone.goto(address)
    phone.wait_for_selector("html[data-offline=ready]")
    phone.evaluate("navigator.serviceWorker.ready.then(() => true)")
    return phone


def forgive(complaints, *words):
    complaints[:] = [each for each in complaints if not any(word in each for word in words)]


def test_an_evening_on_two_phones(site, visitor, evening, complaints):
    page, plan = evening
    organiser = visitor(**SMALL_PHONE)
    log_in_as_admin(organiser, site)
    organiser.goto(page)
    found = obstacles(organiser)
    organiser.get_by_role("button", name="Keep score on phones").first.click()
    expect(organiser.get_by_role("img", name="QR code")).to_have_count(2)
    found += obstacles(organiser)
    links = [each.get_attribute("href") for each in organiser.get_by_role("link", name="Keep the score here").all()]
    first, second = (scan(visitor, link) for link in links)
    (a, b, c, d), (e, f, g, h) = plan[0]["names"], plan[1]["names"]

    # One loser takes two taps, with all in sight.
    tile(first, a).tap()
    expect(first.get_by_text("buys back in for 1")).to_be_in_viewport()
    expect(first.get_by_role("button", name="Score deal 1")).to_be_in_viewport(ratio=1)
    found += obstacles(first)
    first.get_by_role("button", name="Score deal 1").tap()
    expect(first.locator("[data-part=figures] dd")).to_have_text([b, "4", "1"])
    assert first.evaluate("window.locks") == 1

    # In the cellar.
    first.context.set_offline(True)
    goes_out(first, b, buys_back=True)
    goes_out(first, d)
    first.get_by_role("button", name="Undo").tap()
    first.reload()
    goes_out(first, c)
    first.reload()
    expect(first.get_by_text("2 changes are kept")).to_be_visible()
    goes_out(first, d)
    for name in (e, f, g):
        goes_out(second, name)
    expect(second.get_by_role("heading", name=f"{h} wins.")).to_be_visible()

    first.context.set_offline(False)
    expect(first.get_by_role("heading", name=f"{b} wins.")).to_be_visible()
    expect(first.get_by_role("heading", name="2 games together")).to_be_visible()
    found += obstacles(first)
    card = ok(site.staff.get(links[0].split("?")[0].removeprefix(f"{site.url}/")))
    assert (len(card["deals"]), card["version"], list(card["net"].values())) == (4, "1.4", [-1, 3, -1, -1])

    # The second sitting was scored on paper.
    organiser.goto(page)
    organiser.get_by_role("link", name="Type in the result").first.click()
    for game in plan[2:]:
        expect(organiser.get_by_role("heading", name=f"Sitting 2, table {game['number']}")).to_be_visible()
        for name, net in zip(game["names"], "3111", strict=True):
            organiser.get_by_role("textbox", name=f"The net of {name}").fill(net)
        expect(organiser.locator("#sum")).to_have_text("+6")
        for name in game["names"][1:]:
            organiser.get_by_role("button", name=f"Change the sign: The net of {name}").tap()
        expect(organiser.locator("#sum")).to_have_text("0")
        found += obstacles(organiser) if game["number"] == 1 else []
        organiser.get_by_role("button", name="Save").click()
    organiser.get_by_role("link", name="Make the cut").click()
    found += obstacles(organiser)
    organiser.get_by_role("button", name="Seat the final").click()
    organiser.get_by_role("link", name="For a projector").click()
    expect(organiser.get_by_role("heading", name="The final")).to_be_visible()
    assert found + obstacles(organiser) == []
    forgive(complaints, "ERR_INTERNET_DISCONNECTED")


def test_two_scorers_never_overwrite_each_other_and_a_third_follows(site, visitor, evening, complaints):
    page, _plan = evening
    game = ok(site.staff.post(f"{page.removeprefix('/')}scorecards/", json={"sitting": 1}))["plan"][0]
    (a, b, c, _d), address = game["names"], f"scorecards/{game['scorecard']}/"
    first, second = scan(visitor, game["scorer_url"]), scan(visitor, game["scorer_url"])
    follower = scan(visitor, ok(site.staff.get(address))["follow_url"])

    second.context.set_offline(True)
    for phone in (first, second):
        goes_out(phone, a)
    goes_out(first, b)
    goes_out(second, c)
    expect(tile(follower, b)).to_contain_text("out")
    second.context.set_offline(False)

    expect(second.get_by_role("alert")).to_contain_text(f"{c} went out.")
    expect(second.get_by_role("alert")).to_contain_text("Deal 2 has been scored already")
    second.get_by_role("button", name="Drop them").tap()
    expect(second.get_by_role("heading", name="Deal 3: who went out?")).to_be_visible()
    assert [deal["out"] for deal in ok(site.staff.get(address))["deals"]] == [[each] for each in game["players"][:2]]
    assert follower.locator("#scorecard button:visible").count() == 0
    forgive(complaints, "ERR_INTERNET_DISCONNECTED", "409")


def test_a_deal_that_the_rules_refuse_later_is_mended_and_those_after_it_are_kept(site, visitor, evening, complaints):
    players, names = ([*evening[1][0][field], *evening[1][1][field]][:5] for field in ("players", "names"))
    card = ok(site.staff.post("scorecards/", json={"players": players, "variant": "oberg-1967"}))
    phone = scan(visitor, card["scorer_url"])

    phone.context.set_offline(True)
    goes_out(phone, names[0], buys_back=True)
    goes_out(phone, names[1])
    phone.context.set_offline(False)

    expect(phone.get_by_role("alert")).to_contain_text("no re-entry")
    expect(tile(phone, names[0])).to_have_attribute("aria-pressed", "true")
    phone.locator("[data-part=offers] .tile").tap()
    phone.get_by_role("button", name="Score deal 1").tap()
    expect(phone.locator("[data-part=figures] dd").first).to_have_text(names[2])
    expect(phone.get_by_role("heading", name="Deal 3")).to_be_visible()
    forgive(complaints, "ERR_INTERNET_DISCONNECTED", "400")


@pytest.mark.parametrize("is_silent", [False, True])
def test_a_deal_that_was_undone_with_no_network_is_in_nobody_s_way(site, visitor, evening, complaints, is_silent):
    """A silent network is one that the browser takes for working."""
    game = ok(site.staff.post(f"{evening[0].removeprefix('/')}scorecards/", json={"sitting": 1}))["plan"][0]
    (a, b, c, d), phone = game["names"], scan(visitor, game["scorer_url"])

    phone.route("**/api/**", lambda route: route.abort()) if is_silent else phone.context.set_offline(True)
    goes_out(phone, a)
    phone.get_by_role("button", name="Undo").tap()
    tile(phone, a).tap()
    for name in (b, c, d):
        goes_out(phone, name)
    ok(site.staff.post(f"scorecards/{game['scorecard']}/deals/", json={"number": 1, "out": game["players"][1:2]}))
    phone.unroute("**/api/**") if is_silent else phone.context.set_offline(False)

    expect(phone.get_by_role("heading", name=f"{a} wins.")).to_be_visible(timeout=15_000)
    forgive(complaints, "ERR_INTERNET_DISCONNECTED", "ERR_FAILED", "409")


@pytest.mark.parametrize(
    ("variant", "taps", "told"),
    [("gnav", [0, 1], "Åsa lost 1 life. Bo lost 1 life."), ("femkortskille", [2, 0], "Cia won the pot. Åsa paid.")],
)
def test_a_game_is_picked_and_scored_with_lives_or_tricks(site, visitor, variant, taps, told):
    phone = visitor(**SMALL_PHONE)
    log_in_as_admin(phone, site)
    phone.goto("/scorecards/")
    phone.get_by_label("Who is playing?").fill("\n".join(NAMES[:3]))
    phone.get_by_label("Rules").select_option(variant)
    phone.get_by_role("button", name="Begin").click()

    for seat in taps:
        tile(phone, NAMES[seat]).tap()
    phone.get_by_role("button", name="Score deal 1").tap()

    expect(phone.locator("[data-part=figures] dd").first).to_have_text("Åsa")
    expect(phone.locator("[data-part=deals] li")).to_have_text([told])


def test_a_game_is_scored_to_its_end_by_keyboard_and_read_out(site, page):
    people = [ok(site.staff.post("players/", json={"name": f"{name} {uuid.uuid4().hex[:6]}"})) for name in NAMES[:3]]
    a, b, c = (person["name"] for person in people)
    card = ok(site.staff.post("scorecards/", json={"players": [person["slug"] for person in people]}))
    page.goto(card["scorer_url"])
    news, score = page.locator("[data-part=news][aria-live]"), page.get_by_role("button", name="Score deal")
    expect(news).to_have_text("No deal is scored.")
    skip_to_the_content(page)

    def press_and_hear(button, told):
        press(page, button)
        expect(news).to_have_text(told)
        # The server has answered, so the tiles are drawn for the last time.
        expect(page.locator("[data-part=tiles]")).to_contain_text("deals")

    press_and_hear(page.get_by_role("button", name="Nobody lost"), "Deal 1: Nobody lost.")
    press_and_hear(page.get_by_role("button", name="Undo"), "No deal is scored.")
    expect(page.get_by_role("heading", name="Deal 1: who went out?")).to_be_focused()
    press(page, tile(page, a))
    expect(tile(page, a)).to_be_focused()
    press_and_hear(score, f"Deal 1: {a} went out.")
    press(page, tile(page, b))
    press(page, score)

    expect(news).to_have_text(f"Deal 2: {b} went out. {c} wins.")
    expect(page.locator(":focus-visible")).to_contain_text(f"{a} pays {c}")
