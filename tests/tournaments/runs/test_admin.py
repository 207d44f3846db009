import html
import re
from datetime import UTC, datetime

import pytest

from games.tables.models import Table
from games.variants.models import Variant
from tests.support.tournaments import play_all, run, schedule
from tournaments.runs.models import Tournament
from tournaments.schedules import scheduling
from tournaments.schedules.models import Schedule


@pytest.fixture
def browser(client, staff):
    client.force_login(staff.user)
    return client


def form(**fields):
    variant = Variant.objects.unscoped().get(slug="classic").pk
    return {
        "name": "<b>Cup</b>",
        "bots": "random, random counter",
        "variant": variant,
        "games": 5,
        "pairing": "league",
        "rank_by": "mean_net",
        "move_seconds": 10,
        **fields,
    }


def act(browser, model, action, post="yes"):
    chosen = list(model.objects.unscoped().values_list("pk", flat=True))
    sent = {"action": action, "_selected_action": chosen, "post": post}
    return browser.post(f"/admin/tournaments/{model._meta.model_name}/", sent, follow=True).text


def test_an_admin_creates_watches_cancels_and_runs_again(browser):
    assert browser.post("/admin/tournaments/tournament/add/", form(seed="hush-hush")).status_code == 302
    page = f"/admin/tournaments/tournament/{Tournament.objects.unscoped().get().pk}/change/"
    shown = browser.get(page).text
    assert ("0 of 6 games" in shown, "random#2" in shown, "hush-hush" in shown, "<b>Cup" in shown) == (
        True,
        True,
        False,
        False,
    )

    assert "will never be played" in act(browser, Tournament, "cancel", post="")
    assert Tournament.objects.unscoped().get().status == "scheduled"
    act(browser, Tournament, "cancel")
    act(browser, Tournament, "run_again")
    play_all()
    assert list(Tournament.objects.unscoped().order_by("pk").values_list("status", flat=True)) == [
        "cancelled",
        "finished",
    ]
    assert "hush-hush" in browser.get(page).text
    assert "has finished" in act(browser, Tournament, "cancel")


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"bots": "random randon"}, "did you mean"), ({"bots": "random"}, "3 to 200"), ({"table_size": 14}, "3 to 13")],
)
def test_impossible_settings_are_shown_at_their_field(browser, change, reason):
    assert reason in browser.post("/admin/tournaments/tournament/add/", form(**change)).text


def test_an_admin_schedules_changes_pauses_and_runs_now(browser):
    timing = {"cron": "30 2 * * *", "timezone": "Europe/Stockholm"}
    assert "no cron line" in browser.post("/admin/tournaments/schedule/add/", form(cron="x", timezone="UTC")).text
    browser.post("/admin/tournaments/schedule/add/", form(**timing))
    page = f"/admin/tournaments/schedule/{Schedule.objects.unscoped().get().pk}/change/"
    browser.cookies["zone"] = "Europe/Stockholm"
    assert "02:30 (Europe/Stockholm)" in browser.get(page).text
    browser.post(page, form(games=9, **timing))

    act(browser, Schedule, "pause")
    act(browser, Schedule, "run_now")
    assert (Schedule.objects.unscoped().get().next_run_at, Tournament.objects.unscoped().get().games) == (None, 9)


def test_seats_that_were_left_empty_stay_so_and_follow_the_bots(browser):
    sent = form(cron="@daily", timezone="UTC")
    browser.post("/admin/tournaments/schedule/add/", sent)
    page = f"/admin/tournaments/schedule/{Schedule.objects.unscoped().get().pk}/change/"
    assert browser.get(page).context["adminform"].form["table_size"].value() is None

    browser.post(page, sent | {"bots": "random " * 5})
    act(browser, Schedule, "run_now")
    assert Tournament.objects.unscoped().get().table_size == 5


def test_the_log_is_read_only(browser, staff):
    run(["random"] * 3, games=3)
    staff.user.is_superuser = True
    staff.user.save()
    page = f"/admin/games/table/{Table.objects.unscoped().first().pk}"

    assert "wins the game" in browser.get(f"{page}/change/").text
    assert [browser.post(f"{page}/{action}/", {"post": "yes"}).status_code for action in ("change", "delete")] == [
        403,
        403,
    ]


ADD = "/admin/tournaments/tournament/add/"
NIGHTLY = {"cron": "30 2 * * *", "timezone": "Asia/Tokyo", "table_size": 3, "keep": "games"}


def hidden(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page)[1])


@pytest.fixture
def nightly(browser):
    """Its id, its address, and its form as it would be sent back."""
    browser.post("/admin/tournaments/schedule/add/", form(**NIGHTLY))
    key = Schedule.objects.unscoped().get().pk
    page = f"/admin/tournaments/schedule/{key}/change/"
    return key, page, form(**NIGHTLY, bots="random random counter", as_shown=hidden(browser.get(page).text, "as_shown"))


def test_a_stale_form_keeps_what_others_have_changed(browser, staff, nightly):
    key, page, sent = nightly
    staff.patch(f"schedules/{key}/", {"paused": True, "cron": "@daily", "entrants": ["expert"] * 3, "keep_runs": 2})

    assert browser.post(page, sent | {"name": "Mine"}).status_code == 302
    now = staff.get(f"schedules/{key}/")
    assert [now[name] for name in ("name", "paused", "cron", "entrants", "keep_runs")] == [
        "Mine", True, "@daily", ["expert"] * 3, 2,
    ]  # fmt: skip


def test_a_field_that_both_have_changed_is_saved_only_the_second_time(browser, staff, nightly):
    key, page, sent = nightly
    staff.patch(f"schedules/{key}/", {"games": 50})

    refused = browser.post(page, sent | {"games": 70}).text
    assert ("meanwhile, from “" in refused and "” to “50”" in refused, Schedule.objects.unscoped().get().games) == (
        True,
        50,
    )
    browser.post(page, sent | {"games": 70, "as_shown": hidden(refused, "as_shown")})
    assert Schedule.objects.unscoped().get().games == 70


def test_only_a_form_that_showed_the_pause_ends_it(browser, nightly):
    key, page, sent = nightly
    scheduling.set_paused(key, paused=True)

    for as_shown in ("", "[1]", "{"):
        assert browser.post(page, sent | {"as_shown": as_shown}).status_code == 302
        assert Schedule.objects.unscoped().get().paused
    browser.post(page, sent | {"as_shown": hidden(browser.get(page).text, "as_shown")})
    assert not Schedule.objects.unscoped().get().paused


def test_times_are_in_the_viewer_s_zone_and_name_it(browser, nightly):
    browser.cookies["zone"] = "America/Phoenix"

    for page in ("/admin/tournaments/schedule/", nightly[1], f"/schedules/{nightly[0]}/"):
        shown = browser.get(page).text
        assert ("10:30 (America/Phoenix)" in shown, "Asia/Tokyo" in shown) == (True, True)


def test_a_start_is_read_in_the_zone_that_the_form_named(browser):
    browser.cookies["zone"] = "Europe/Stockholm"
    page = browser.get(ADD).text
    assert "read in the zone Europe/Stockholm" in page

    browser.cookies["zone"] = "Asia/Tokyo"
    start = {"starts_at_0": "2040-01-01", "starts_at_1": "02:30", "zone_of_start": hidden(page, "zone_of_start")}
    browser.post(ADD, form(**start))
    made = Tournament.objects.unscoped().get()
    assert made.starts_at == datetime(2040, 1, 1, 1, 30, tzinfo=UTC)
    for page in ("/admin/tournaments/tournament/", f"/admin/tournaments/tournament/{made.pk}/change/", "/tournaments/"):
        assert "1 January 2040, 10:30 (Asia/Tokyo)" in browser.get(page).text


@pytest.mark.parametrize("model", ["tournament", "schedule"])
def test_the_form_explains_every_field_and_offers_the_bots_that_may_be_entered(browser, ada, model):
    for name, private in (("Open", False), ("Secret", True)):
        ada.create("players/", {"name": name, "private": private, "policy": {"swap": [{"up_to": "5"}]}})
    reply = browser.get(f"/admin/tournaments/{model}/add/")

    assert [field.name for field in reply.context["adminform"].form if not field.help_text] == []
    assert ("ada.open" in reply.text, "ada.secret" in reply.text) == (True, False)
    assert "creeps only when it must. It plays Krypkille." in reply.text


@pytest.mark.parametrize("pairing", ["league", "knockout"])
def test_the_number_of_games_that_is_advised_is_the_least_that_is_sure(browser, staff, pairing):
    settings = {"pairing": pairing, "table_size": 3}
    draft = form(bots="random " * 7, variant=Variant.objects.unscoped().get(slug="no-reentry").pk, **settings)
    advice = browser.get("/admin/tournaments/tournament/advice/", draft).json()["text"]
    needed = int(re.search(r"at least ([\d,]+) games", advice)[1].replace(",", ""))
    assert "too few" in advice

    def is_provisional(games):
        played = run(["random"] * 7, variant="no-reentry", games=games, keep="totals", **settings)
        return any(row["provisional"] for row in staff.get(f"tournaments/{played.pk}/standings/")["results"])

    assert (is_provisional(needed), is_provisional(needed - 12)) == (False, True)


def test_the_admin_and_the_page_link_to_each_other(browser, nightly):
    for model, key in (("tournament", schedule(["random"] * 3, games=3).pk), ("schedule", nightly[0])):
        own, admin = f"/{model}s/{key}/", f"/admin/tournaments/{model}/{key}/change/"
        assert (f'href="{admin}"' in browser.get(own).text, f'href="{own}"' in browser.get(admin).text) == (True, True)


def test_the_only_way_to_run_a_schedule_from_its_form_saves_it_first(browser, staff, nightly):
    _key, page, sent = nightly
    shown = browser.get(page).text
    assert ('name="_continue" value="run"' in shown, "formaction" in shown) == (True, False)

    browser.post(page, sent | {"bots": "expert " * 3, "_continue": "Save and continue editing"})
    browser.post(page, sent | {"bots": "counter " * 3, "_continue": "run", "as_shown": ""})
    assert [each["entrants"] for each in staff.all("tournaments/")] == [["counter"] * 3]


@pytest.mark.parametrize("address", [ADD, "/tournaments/new/"])
def test_a_start_in_the_past_is_asked_about(browser, address):
    sent = form(starts_at_0="2020-01-01", starts_at_1="02:30")
    asked = browser.post(address, sent).text
    answer = {"past_start": hidden(asked, "past_start")}
    another = browser.post(address, sent | answer | {"starts_at_0": "2021-01-01"}).text
    assert ["That time has passed" in page for page in (asked, another)] == [True, True]
    assert not Tournament.objects.unscoped().exists()

    before = datetime.now(UTC)
    browser.post(address, sent | answer)
    browser.post(address, form(starts_at_0=f"{before:%Y-%m-%d}", starts_at_1=f"{before:%H:%M}", zone_of_start="UTC"))
    assert [each.starts_at >= before for each in Tournament.objects.unscoped()] == [True, True]
