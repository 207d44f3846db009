"""A bot's page shows the games that are kept only as totals."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest import approx  # noqa: PT013

from games.tables.derived import recounting
from tests.support.clubs import entrant, found, new_season, swapping
from tests.support.tournaments import play_a_batch, play_all, run, schedule
from tournaments.runs import lifecycle
from tournaments.runs.models import Tournament, UnstoredTotal
from tournaments.schedules import retention

FIELD = ["counter", "random", "random"]


def shown(api, slug):
    page = api.browser().get(f"/players/{slug}/")
    return page.text, [(row.club, row.tournaments, row.games) for row in page.context["unstored"]]


def test_a_seasons_games_are_shown_to_those_who_see_the_season(ada, bo, anybody):
    found(ada)
    season = new_season(ada, "bots", games=6, house_bots=["random", "counter"])
    cia = entrant("cia", ada, season, **swapping(3) | {"private": False})
    assert "who has no games" in shown(cia, "cia.bot")[0]
    for _round in range(2):
        ada.create(f"{season}rounds/")
        play_all()

    page, rows = shown(cia, "cia.bot")
    assert rows == [("Visby", 2, 12)]
    assert [each in page for each in ("12 games in 2 rounds", "No games yet", "who has no games")] == [
        True,
        False,
        False,
    ]
    assert "12 games kept as totals" in ada.browser().get("/players/?search=bot").text
    for outsider in (bo, anybody):
        page, rows = shown(outsider, "cia.bot")
        assert (rows, "Visby" in page, "No games yet" in page) == ([], False, True)
        assert "kept as totals" not in outsider.browser().get("/players/?search=bot").text
    ada.patch("clubs/visby/", {"visibility": "public"})
    assert shown(anybody, "cia.bot")[1] == [("Visby", 2, 12)]


def test_the_totals_are_those_of_the_standings_through_removals_and_upgrades(staff):
    staff.create("variants/", {"name": "Fives", "rules": {"stake": 5}})
    run(FIELD, games=3)
    cups = [run(FIELD, games=6, keep="totals", variant="boss.fives", seed=seed) for seed in "abc"]

    def check():
        rows = [
            row for cup in cups for row in staff.all(f"tournaments/{cup.pk}/standings/") if row["player"] == "random"
        ]
        (total,) = staff.browser().get("/players/random/").context["unstored"]
        assert (total.games, total.wins, total.net) == approx(
            [sum(row[name] for row in rows) for name in ("games", "wins", "net")]
        )
        assert (total.tournaments, total.latest_url) == (len(cups), f"/tournaments/{cups[-1].pk}/")

    check()
    lifecycle.remove(cups.pop())
    check()
    recounting.rebuilt.send(None)
    check()
    UnstoredTotal.objects.unscoped().delete()
    recounting.upgraded.send(None)
    check()
    for cup in cups:
        lifecycle.remove(cup)
    assert shown(staff, "random")[1] == []


def test_a_running_tournament_counts_once_also_when_it_is_cancelled(anybody, monkeypatch):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)
    cup = schedule(FIELD, games=30, keep="totals")
    lifecycle.start_due()
    play_a_batch()
    assert shown(anybody, "random")[1] == [(None, 1, 6)]

    lifecycle.cancel(cup.pk)
    assert shown(anybody, "random")[1] == [(None, 1, 6)]


def test_a_run_counts_once_its_games_are_removed(staff):
    body = {"name": "Nightly", "entrants": FIELD, "games": 3, "cron": "@daily", "keep_runs": 1}
    path = f"schedules/{staff.create('schedules/', body)['id']}/"
    for _run in range(2):
        staff.create(f"{path}run/")
    play_all()
    assert shown(staff, "counter")[1] == []

    retention.remove_old_games()
    assert shown(staff, "counter")[1] == [(None, 1, 3)]
    lifecycle.remove(Tournament.objects.unscoped().get(games_removed=True))
    assert shown(staff, "counter")[1] == []


def test_more_tournaments_add_no_row_and_no_query(anybody):
    counts = []
    for seed in "abc":
        run(FIELD, games=3, keep="totals", seed=seed)
        with CaptureQueriesContext(connection) as queries:
            shown(anybody, "counter")
        counts.append((len(queries), UnstoredTotal.objects.unscoped().count()))

    assert counts[1] == counts[2]


def test_a_rerun_counts_once(anybody):
    _short, long, _again = (run(FIELD, games=games, keep="totals") for games in (6, 12, 6))
    assert shown(anybody, "counter")[1] == [(None, 1, 12)]

    lifecycle.remove(long)
    assert shown(anybody, "counter")[1] == [(None, 1, 6)]


def test_totals_are_not_said_to_be_out_of_the_statistics_when_another_run_stored_some_games(anybody):
    run(FIELD, games=6), run(FIELD, games=12, keep="totals")

    page, rows = shown(anybody, "counter")

    assert rows == [(None, 1, 12)]
    assert [row["games"] for row in anybody.all("stats/players/") if row["player"] == "counter"] == [6]
    assert "only if another tournament has played it from the same seed and stored it" in page
