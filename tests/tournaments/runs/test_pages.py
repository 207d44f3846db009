"""What the pages say, with no browser."""

import html
import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone, translation

from games.site.wording import contest_status
from games.spaces.models import Space
from games.tables.models import Table
from tests.support.tournaments import play_a_batch, play_all, run, schedule
from tournaments.experiments.models import Experiment
from tournaments.runs import lifecycle
from tournaments.runs.models import Tournament
from tournaments.schedules.models import Schedule
from tournaments.seasons.models import Round, Season

pytestmark = pytest.mark.django_db

SWEDISH = {"Accept-Language": "sv"}
NIGHTLY = {"name": "Nightly", "entrants": ["random"] * 3, "games": 3, "cron": "@daily"}


@pytest.fixture
def boss(client, staff):
    client.force_login(staff.user)
    return client


@pytest.fixture
def _small_batches(monkeypatch):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)


def test_a_knockout_is_described_as_it_was_played(boss, staff):
    cup = run(["random"] * 9, games=1, pairing="knockout", table_size=6)
    nightly = staff.create(
        "schedules/", NIGHTLY | {"entrants": ["random"] * 9, "pairing": "knockout", "table_size": 6}
    )["id"]

    assert list(cup.groups.values_list("table_size", flat=True)) == [5, 4, 4]
    for page in (
        f"/tournaments/{cup.pk}/",
        f"/admin/tournaments/tournament/{cup.pk}/change/",
        f"/schedules/{nightly}/",
    ):
        assert (
            "A knockout of 9, ranked by the stage reached, and then by mean net in that stage. "
            "Stage 1: 1 table of 5 and 1 table of 4. Stage 2: 1 table of 4."
        ) in boss.get(page).text


@pytest.mark.usefixtures("_small_batches")
def test_those_who_never_played_are_not_ranked_and_blocks_are_explained(boss, staff):
    cup = schedule(["random"] * 8, games=80, pairing="knockout", table_size=4)
    lifecycle.start_due()
    play_a_batch()
    lifecycle.cancel(cup.pk)

    rows = staff.get(f"tournaments/{cup.pk}/standings/")["results"]
    assert [row["ranked"] for row in rows] == [True] * 4 + [False] * 4
    for page in (f"/tournaments/{cup.pk}/", f"/admin/tournaments/tournament/{cup.pk}/change/"):
        shown = boss.get(page).text
        table = re.search(r'class="standings".*?</table>', shown, re.DOTALL)[0]
        assert table.count("<tr>") == 1 + 4
        assert ("Not ranked" in shown, "A block is one game" in shown, "Stage 2" in shown) == (True, True, False)


@pytest.mark.usefixtures("_small_batches")
def test_the_time_left_does_not_count_downtime(staff, monkeypatch):
    cup, now = schedule(["random"] * 3, games=30), timezone.now
    lifecycle.start_due()
    play_a_batch()
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=1))
    during = staff.get(f"tournaments/{cup.pk}/")["seconds_left"]
    play_a_batch()

    assert max(during, staff.get(f"tournaments/{cup.pk}/")["seconds_left"]) < 600


def test_a_schedule_s_runs_are_found_by_its_name(client, staff):
    keys = [staff.create("schedules/", NIGHTLY | {"name": name})["id"] for name in ("Östra serien", "Nightly")]
    for key in keys:
        staff.create(f"schedules/{key}/run/", {})

    def found(text):
        return [each.schedule.name for each in client.get("/tournaments/", {"schedule": text}).context["page"].rows]

    assert found(keys[0]) == found("östra") == ["Östra serien"]
    assert f'<option value="{keys[1]}">Nightly</option>' in client.get("/tournaments/").text
    assert "did you mean" in client.get("/tournaments/", {"schedule": "Nigthly"}).text

    fields = Schedule.objects.unscoped().values("variant_id", "games", "table_size", "lineup", "cron")[0]
    Schedule.objects.bulk_create(
        Schedule(name=f"Other {number}", space_id=Space.SITE, **fields) for number in range(200)
    )
    assert re.search(r'<input[^>]*name="schedule"', client.get("/tournaments/").text)
    assert found("SERIEN") == ["Östra serien"]


def test_each_link_to_a_list_gives_exactly_its_own_rows(client, staff):
    key = staff.create("schedules/", NIGHTLY)["id"]
    own = int(staff.create(f"schedules/{key}/run/", {})["id"])
    run(["random"] * 3, games=6)

    def followed(page, label):
        address = re.search(f'<a href="([^"]*)">{label}</a>', client.get(page).text)[1]
        return client.get(html.unescape(address)).context["page"].rows

    assert [each.pk for each in followed(f"/schedules/{key}/", "All its runs")] == [own]
    tables = {int(each.id) for each in followed(f"/tournaments/{own}/", "All its tables")}
    assert tables == set(Table.objects.unscoped().filter(tournament_id=own).values_list("pk", flat=True))


def test_a_form_that_reaches_the_server_twice_runs_one_tournament(boss):
    cup = run(["random"] * 3, games=3)
    token = str(boss.get(f"/tournaments/{cup.pk}/").context["csrf_token"])
    new = {"name": "Cup", "bots": "random " * 3, "variant": cup.variant_id, "games": 3, "move_seconds": 10}

    for address, form in (
        ("/admin/tournaments/tournament/add/", new | {"pairing": "league", "rank_by": "mean_net"}),
        (f"/tournaments/{cup.pk}/run-again/", {}),
    ):
        before = Tournament.objects.unscoped().count()
        assert len({boss.post(address, form | {"csrfmiddlewaretoken": token})["Location"] for _ in range(2)}) == 1
        assert Tournament.objects.unscoped().count() == before + 1


def test_cancelling_asks_first_and_says_what_is_lost(boss, staff):
    cup = schedule(["random"] * 3, games=3000)
    address = f"/tournaments/{cup.pk}/cancel/?next=/"

    assert f'formaction="/tournaments/{cup.pk}/cancel/' not in boss.get(f"/tournaments/{cup.pk}/").text
    assert "the 3,000 games that are left to play" in boss.get(address).text
    assert staff.get(f"tournaments/{cup.pk}/")["status"] == "scheduled"
    assert (boss.post(address).url, staff.get(f"tournaments/{cup.pk}/")["status"]) == ("/", "cancelled")
    assert "has ended already" in boss.get(address, follow=True).text


def test_a_season_s_stale_settings_keep_what_another_organiser_changed(boss, staff):
    club = staff.create("clubs/", {"name": "Visby"})["slug"]
    key = staff.create("seasons/", {"club": club, "name": "Term", "kind": "bots"})["id"]
    shown = html.unescape(re.search('name="as_shown" value="([^"]*)"', boss.get(f"/seasons/{key}/settings/").text)[1])
    staff.patch(f"seasons/{key}/", {"house_bots": ["random", "random", "expert"], "open_games": True, "points": [3, 1]})
    before = Season.objects.unscoped().values().get()

    boss.post(f"/seasons/{key}/settings/", json.loads(shown) | {"name": "Mine", "as_shown": shown})
    assert Season.objects.unscoped().values().get() == before | {"name": "Mine"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"rules-bots": "creeper"}, "creeper does not play"),
        ({"rules-change": '{"must_beat": false}'}, "has no such rule"),
        ({"rules-change": '{"reentry": "three_times"}'}, "has that rule already"),
    ],
)
def test_an_experiment_that_does_not_fit_its_variant_is_told_why(boss, change, reason):
    form = {"rules-variant": "classic", "rules-change": '{"reentry": "none"}', "rules-bots": "random", "rules-games": 5}

    assert reason in boss.post("/experiments/", {"kind": "rules"} | form | change).text


@pytest.mark.parametrize(
    ("bots", "told", "first", "last"),
    [
        (["counter"] * 3, "counter plays in all 3 seats.", "1", "3"),
        (["counter", "counter", "random"], "by counter in 2 seats and random in 1 seat.", "1 (counter)", "3 (random)"),
    ],
)
def test_a_comparison_of_rules_counts_seats_from_one_and_names_each_bot_once(boss, staff, bots, told, first, last):
    made = staff.create("experiments/", {"kind": "rules", "change": {"reentry": "none"}, "bots": bots, "games": 2})
    play_all()

    shown = boss.get(f"/experiments/{made['id']}/").text
    seats = re.findall("Net of seat ([^<]*)", shown)
    assert (told in shown, seats[0], seats[-1]) == (True, first, last)


def test_an_experiment_is_stored_in_english_and_told_in_swedish(boss):
    form = {"kind": "bots", "bots-a": "threshold-5", "bots-b": "always-swap", "bots-variant": "no-reentry"}
    page = boss.post("/experiments/", form | {"bots-table_size": 3}, headers=SWEDISH).url
    play_all()

    stored, shown = Experiment.objects.unscoped().get(), boss.get(page, headers=SWEDISH).text
    assert (stored.name, "is better than" in stored.result["text"]) == ("threshold-5 against always-swap", True)
    assert re.search(r"tröskel-5 är bättre än alltid-byte: dess netto är \d,\d{3} ", shown)
    assert ("tröskel-5 mot alltid-byte" in shown, "holding" in shown.partition("<main")[2]) == (True, False)
    example = boss.get(f"{page}examples/1/a/", headers=SWEDISH).context["data"]["names"]
    assert list(example) == ["A" if name == "A" else f"Plats {seat}" for seat, name in enumerate(example, 1)]


def test_why_a_round_was_skipped_is_told_in_each_reader_s_language(boss, staff):
    club = staff.create("clubs/", {"name": "Visby"})["slug"]
    key = staff.create("seasons/", {"club": club, "name": "Term", "kind": "bots"})["id"]

    assert "En omgång behöver 3 botar" in boss.post(f"/seasons/{key}/start/", headers=SWEDISH, follow=True).text
    assert staff.all(f"seasons/{key}/rounds/")[0]["reason"].startswith("A round needs 3 bots")


@pytest.mark.parametrize("status", [*Tournament.Status, *Round.Status, *Season.Status])
def test_a_status_has_one_swedish_word_on_the_pages_and_in_the_admin(status):
    with translation.override("sv"):
        word = contest_status(status)
        assert word != status.value
        assert status not in Tournament.Status.values or word == Tournament.Status(status).label.lower()
