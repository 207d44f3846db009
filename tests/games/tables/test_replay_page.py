"""The replay, in a real browser."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support.made_up import all_stand, deal, game
from tests.support.playing import random_record
from tests.support.service import ok

pytestmark = pytest.mark.processes

HOSTILE = "<script>alert(1)</script>"
# Ada swaps her 3 to Bo, who offers it to Cia's Pig. Ada is struck, and buys back in.
PIG = {
    "title": "The Pig bites back",
    "players": ["Ada", "Bo", "Cia", HOSTILE],
    "deals": [
        {
            "cards": {"Ada": "3", "Bo": "8", "Cia": "pig", HOSTILE: "10"},
            "stock": ["7"],
            "moves": [
                {"player": "Ada", "move": "swap"},
                {"player": "Bo", "move": "swap"},
                {"player": "Cia", "move": "stand"},
                {"player": HOSTILE, "move": "swap"},
                {"player": "Ada", "move": "reenter"},
            ],
        }
    ],
}
DEALT, SWAPPED, PIG_SHOWN, UNDONE = 3, 5, 7, 8

NOTE_SLIDES = """
const animate = Element.prototype.animate;
window.slides = [];
Element.prototype.animate = function (...parameters) {
  if (this.classList.contains("sliding")) slides.push([this.closest(".seat")?.dataset.seat, this.dataset.card]);
  return animate.apply(this, parameters);
};
"""


@pytest.fixture(scope="module")
def pig(site):
    return f"/tables/{site.store(PIG)}/"


def reach(page, seq, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".board")).to_have_attribute("data-seq", str(seq))


def cards(page):
    return page.locator(".hand .card").evaluate_all("cards => cards.map(card => card.dataset.card)")


def test_a_deal_is_replayed_as_one_seat(page, site, pig):
    page.goto(pig)
    reach(page, DEALT)
    assert cards(page) == ["3", "8", "pig", "10"]

    page.keyboard.press("v")
    expect(page.locator(".seat.viewer")).to_contain_text("Ada")
    assert cards(page) == ["3", "back", "back", "back"]
    expect(page.locator(".story")).not_to_contain_text("Pig")

    reach(page, SWAPPED, "ArrowRight", "ArrowRight")
    assert cards(page) == ["8", "3", "back", "back"]

    reach(page, PIG_SHOWN, "ArrowRight", "ArrowRight")
    assert cards(page) == ["8", "3", "pig", "back"]
    expect(page.locator(".call")).to_contain_text("Svinhugg går igen!")

    reach(page, UNDONE, "ArrowRight")
    assert cards(page) == ["3", "8", "pig", "back"]

    expect(page).to_have_url(re.compile(rf"\?at={UNDONE}&seat=0$"))
    page.reload()
    reach(page, UNDONE)
    assert cards(page) == ["3", "8", "pig", "back"]
    expect(page.locator(".plate").last).to_have_text(HOSTILE)

    page.get_by_text("Cite this moment").click()
    pinned = page.get_by_label("Pinned address").input_value()
    assert pinned.endswith(f"{pig}?revision=1&at={UNDONE}&seat=0")
    reference = page.get_by_label("Reference").input_value()
    assert reference.endswith(f"revision 1. Deal 1, step {UNDONE}, as Ada saw it. {pinned}")

    page.goto(f"/tables/{site.store(game(deal('? flowerpot 7', all_stand(), out=['A'])))}/")
    expect(page.locator("#deductions dd")).to_have_text("Must have been:Mask")
    assert cards(page) == ["back", "flowerpot", "7"]
    page.keyboard.press("v")
    expect(page.locator("#deductions")).to_be_hidden()


@pytest.mark.parametrize(
    ("motion", "slides"), [("no-preference", [["0", "8"], ["1", "3"], ["0", "3"], ["1", "8"]]), ("reduce", [])]
)
def test_cards_slide_when_swapped_and_back_when_the_pig_bites(visitor, pig, motion, slides):
    page = visitor(reduced_motion=motion)
    page.add_init_script(NOTE_SLIDES)
    page.goto(f"{pig}?at={SWAPPED - 1}")
    reach(page, SWAPPED - 1)
    for seq in range(SWAPPED, UNDONE + 1):
        reach(page, seq, "ArrowRight")
    assert page.evaluate("slides") == slides


def test_play_runs_to_the_end_and_stops(page, site, pig):
    last = ok(site.staff.get(pig.lstrip("/")))["seq"]
    page.goto(f"{pig}?at={last - 3}")
    reach(page, last - 3)
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    reach(page, last)
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")


def test_keys_and_the_menu_jump_between_deals(page, site):
    table = site.store(random_record(5, size=7))
    starts = sorted(deal["seq"] for deal in ok(site.staff.get("deals/", params={"table": table}))["results"])
    page.goto(f"/tables/{table}/")
    reach(page, starts[0])
    reach(page, starts[2], "]", "]")
    reach(page, starts[1], "[")
    page.get_by_label("Jump to").select_option("Deal 4")
    reach(page, starts[3])


def test_a_failed_step_can_be_tried_again(page, pig, complaints):
    page.route("**/state/*", lambda route: route.abort())
    page.goto(pig)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute("**/state/*")
    page.get_by_role("button", name="Try again").click()
    reach(page, DEALT)

    page.route("**/*seat=0*", lambda route: route.abort())
    page.get_by_label("Watch as").select_option(label="Ada")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_label("Watch as")).to_have_value("")
    page.unroute("**/*seat=0*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".seat.viewer")).to_contain_text("Ada")
    assert cards(page) == ["3", "back", "back", "back"]
    complaints[:] = [each for each in complaints if "net::ERR_FAILED" not in each]


@pytest.mark.parametrize("size", [3, 13])
def test_seats_fit_a_phone_without_touching(visitor, site, size):
    page = visitor(viewport={"width": 340, "height": 700})
    page.goto(f"/tables/{site.store(random_record(1, size=size))}/")
    expect(page.locator(".hand .card")).to_have_count(size)
    boxes = page.locator(".seat, .middle").evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    assert all(box["left"] >= 0 and box["right"] <= 340 for box in boxes)
    for a, b in combinations(boxes, 2):
        assert max(a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"]) > -1


def test_the_odds_are_those_of_the_api_and_keep_to_the_seat_watched(page, site, pig):
    odds = ok(site.staff.get(f"{pig.lstrip('/')}odds/", params={"at": DEALT + 1}))
    page.goto(f"{pig}?at={SWAPPED}")
    panel = page.get_by_role("region", name="The odds")
    expect(panel).to_contain_text("Ada’s odds, holding a 3")
    expect(panel.locator(".chosen")).to_contain_text("Swap")
    shown = panel.locator("progress").evaluate_all("bars => bars.map(bar => bar.value)")
    assert shown == pytest.approx([move["risk"] for move in odds["moves"]])

    page.get_by_label("Watch as").select_option(label="Cia")
    expect(panel).to_contain_text("Step to a choice of Cia’s")


def test_the_review_leads_to_a_costly_choice(page, pig):
    page.goto(pig)
    page.get_by_role("heading", name="Luck and skill").evaluate("heading => heading.scrollIntoView()")
    expect(page.locator(".review tbody th")).to_have_text(PIG["players"])
    page.get_by_role("link", name="Deal 1: Swap with a 10").click()
    expect(page.get_by_role("region", name="The odds")).to_contain_text("Stand was safer")


def test_the_review_and_the_odds_give_one_figure_and_a_seat_sees_only_its_own_so_far(page, pig):
    page.goto(pig)
    page.get_by_role("heading", name="Luck and skill").evaluate("heading => heading.scrollIntoView()")
    choice = page.locator(".review li", has_text="Swap with a 10")
    cost = choice.inner_text().partition(" cost ")[2]
    choice.get_by_role("link").click()
    expect(page.get_by_role("region", name="The odds")).to_contain_text(f"safer by {cost}.")

    page.get_by_label("Watch as").select_option(label=HOSTILE)
    expect(page.locator(".review li")).to_have_count(1)
    expect(page.locator(".review li a")).to_have_attribute("href", re.compile(r"\bseat=3\b"))
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".review li")).to_have_count(0)
    page.keyboard.press("End")
    page.get_by_label("Watch as").select_option(label="Cia")
    expect(page.locator(".seat.viewer")).to_contain_text("Cia")
    expect(choice).to_have_count(0)


@pytest.mark.parametrize("control", ["Watch as", "Jump to", "Step", "Speed", "Step back"])
def test_the_keys_step_whichever_control_has_the_focus(page, pig, control):
    page.goto(f"{pig}?at={DEALT}&seat=0")
    reach(page, DEALT)
    page.get_by_label(control, exact=True).focus()
    reach(page, SWAPPED, "ArrowRight", "ArrowRight")

    assert cards(page) == ["8", "3", "back", "back"]


def test_the_space_bar_plays_after_a_button_was_clicked(page, pig):
    page.goto(pig)
    reach(page, DEALT)
    page.get_by_label("Step forward").click()
    page.keyboard.press(" ")

    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("held", ["Alt", "Control+Alt"])
def test_brackets_work_as_a_swedish_keyboard_types_them(page, site, held):
    page.goto(f"/tables/{site.store(random_record(5, size=7))}/")
    expect(page.get_by_label("Jump to")).to_have_value("Deal 1")
    page.keyboard.press(f"{held}+]")

    expect(page.get_by_label("Jump to")).to_have_value("Deal 2")


def test_the_rules_have_a_deal_to_step_through(page):
    page.goto("/rules/")
    reach(page, DEALT)
    page.get_by_label("Next deal").click()

    expect(page.locator(".story")).to_contain_text("Värdshus förbi!")
    expect(page.locator(".hand .card")).to_have_count(3)
