"""A game that is played again from its seed counts once, in the statistics as in the ratings."""

import csv
import html
import io
import re

import pytest
from django.core.management import call_command

from games.tables import log
from games.tables.derived import recounting
from games.tables.models import Rerun, Table
from tests.support.tournaments import play_a_batch, play_all, run, schedule
from tournaments.ratings.models import Ladder
from tournaments.runs import lifecycle
from tournaments.runs.models import Tournament

FIELD = ["counter", "always-swap", "random"]
SIX = [*FIELD, "threshold-5", "threshold-7", "threshold-9"]


def figures(api, **query):
    return [api.all(f"stats/{each}/", **query) for each in ("players", "cards", "seats", "variants")]


def games(api):
    """As each of the places that count them has it."""
    rows = list(csv.DictReader(io.StringIO(api.text("exports/results.csv", counted="true"))))
    counted = [*api.all("ratings/"), *api.all("stats/players/"), *api.all("stats/players/", since="2000-01-01")]
    return {len(rows) // len(FIELD), *(row["games"] for row in counted)}


def test_a_rerun_changes_no_figure_while_it_is_played_or_after(anybody, monkeypatch):
    first = run(FIELD, games=12)
    before = figures(anybody), figures(anybody, since="2000-01-01"), anybody.all("ratings/")
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)

    again = schedule(FIELD, games=12)
    for step in (lifecycle.start_due, play_a_batch, play_all, lambda: call_command("rebuild_history")):
        step()
        assert (figures(anybody), figures(anybody, since="2000-01-01"), anybody.all("ratings/")) == before

    assert games(anybody) == {12}
    assert [row["counted_as"] for row in anybody.all("tournaments/")] == [str(first.pk), None]
    assert [row["games"] for row in anybody.all("stats/players/", tournament=again.pk)] == [12] * 3
    assert len(anybody.text("exports/results.csv", tournament=again.pk).splitlines()) == 1 + 3 * 12
    assert "count them once" in anybody.browser().get(f"/tournaments/{again.pk}/").text


def test_the_longest_counts_and_the_next_takes_its_place_when_it_goes(anybody):
    short = run(FIELD, games=6)
    alone = figures(anybody)
    long, middle = run(FIELD, games=18), run(FIELD, games=12)
    assert games(anybody) == {18}

    lifecycle.remove(long)
    assert games(anybody) == {12}
    lifecycle.remove(middle)
    assert (figures(anybody), Rerun.objects.count()) == (alone, 0)
    lifecycle.remove(short)
    assert anybody.all("stats/players/") == []


def test_a_rerun_counts_in_the_statistics_if_it_alone_has_the_games(anybody):
    first = run(FIELD, games=6)
    run(FIELD, games=6, keep="totals"), run(FIELD, games=6)

    lifecycle.remove_games(first.pk)
    lifecycle.note_games_removed(first.pk)

    assert games(anybody) == {6}


def test_a_cancelled_tournament_counts_in_both_until_it_is_run_in_full(anybody, monkeypatch):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)
    stopped = schedule(FIELD, games=12)
    lifecycle.start_due()
    play_a_batch()
    lifecycle.cancel(stopped.pk)
    assert games(anybody) == {3}

    run(FIELD, games=12)
    assert games(anybody) == {12}
    run(FIELD, games=6, seed="another")
    assert games(anybody) == {18}


def games_of(tournament):
    """Each as who sat where, and all that happened."""
    tables = list(Table.objects.unscoped().filter(tournament_id=tournament.pk))
    logs = log.read_many([table.pk for table in tables])
    return {
        (tuple(table.seats.order_by("number").values_list("player", flat=True)), repr(logs[table.pk]))
        for table in tables
    }


def test_tournaments_count_as_one_only_if_the_counted_one_has_all_the_games(db):
    knockout = {"pairing": "knockout", "table_size": 3}
    kinds = {
        "league": (FIELD, {"games": 6}),
        "longer": (FIELD, {"games": 12}),
        "one table": (FIELD, {"games": 9, **knockout}),
        "by wins": (FIELD, {"games": 3, "rank_by": "win_rate"}),
        "reversed": (FIELD[::-1], {"games": 6}),
        "rotated": ([*FIELD[1:], FIELD[0]], {"games": 6}),
        "four": (SIX[:4], {"games": 4}),
        "four at one table": (SIX[:4], {"games": 8, **knockout}),
        "four in threes": (SIX[:4], {"games": 6, "table_size": 3}),
        "six": (SIX, {"games": 6, "table_size": 3}),
        "six, longer": (SIX, {"games": 12, "table_size": 3}),
        "cup": (SIX, {"games": 10, **knockout}),
        "cup again": (SIX, {"games": 9, **knockout}),
        "cup by wins": (SIX, {"games": 10, "rank_by": "win_rate", **knockout}),
        "longer cup": (SIX, {"games": 20, **knockout}),
    }
    played = {name: run(lineup, seed="kk", **settings) for name, (lineup, settings) in kinds.items()}
    names = {tournament.pk: name for name, tournament in played.items()}
    real = {name: games_of(tournament) for name, tournament in played.items()}

    reruns = {names[each.pk]: names[each.counted_as] for each in Rerun.objects.all()}

    assert [rerun for rerun, counted in reruns.items() if not real[rerun] <= real[counted]] == []
    assert reruns == {
        "league": "longer",
        "one table": "longer",
        "by wins": "longer",
        "four": "four at one table",
        "six": "six, longer",
        "cup again": "cup",
    }


def test_a_tournament_with_a_remote_bot_is_no_rerun(ada):
    ada.create("players/", {"name": "Far", "kind": "remote", "private": False})
    for _each in range(2):
        schedule(["ada.far", *FIELD], games=4, seed="")
    Tournament.objects.unscoped().update(seed="seed")

    lifecycle.start_due()

    assert list(Tournament.objects.unscoped().values_list("status", "duplicate")) == [("running", False)] * 2
    assert not Rerun.objects.exists()


def test_entrants_in_another_order_play_other_games_which_count_also_after_an_upgrade(anybody):
    run(FIELD, games=6), run(FIELD[::-1], games=6)
    assert games(anybody) == {12}

    Tournament.objects.unscoped().update(fingerprint="", summed=False)
    Ladder.objects.unscoped().delete()
    recounting.upgraded.send(None)
    assert games(anybody) == {12}


def test_a_secret_seed_is_not_given_away_by_naming_its_twin(anybody):
    def named(tournament):
        page = anybody.browser().get(f"/tournaments/{tournament.pk}/").text
        counted_as = anybody.get(f"tournaments/{tournament.pk}/")["counted_as"]
        assert ("count them once" in page) == bool(counted_as)
        return counted_as

    first, again = run(FIELD, games=6), schedule(FIELD, games=6)
    lifecycle.start_due()
    assert named(again) is None

    # The one that is running now counts in place of the one that has ended.
    lifecycle.remove_games(first.pk)
    lifecycle.note_games_removed(first.pk)
    assert (Rerun.objects.get().pk, named(first)) == (first.pk, None)

    play_all()
    assert named(first) == str(again.pk)


def links(page, pattern):
    return [html.unescape(address) for address in re.findall(rf'href="({pattern}[^"]*)"', page.text)]


@pytest.mark.parametrize("path", ["/players/counter/", "/players/", "/statistics/", "/variants/"])
def test_a_link_from_a_figure_lists_no_rerun(anybody, path):
    def listed():
        browser = anybody.browser()
        found = re.findall(r'<a href="(/history/[^"]*)">([^<]*)</a>', browser.get(path).text)
        wanted = [html.unescape(address) for address, text in found if "cause=" in address or re.search(r"\d", text)]
        return {address: browser.get(address).context["page"].rows for address in wanted}

    run(FIELD, games=3)
    before = listed()
    run(FIELD, games=3)

    assert any(before.values())
    assert listed() == before


@pytest.mark.parametrize(
    ("query", "tables", "marked"),
    [
        ("", 12, 6),
        ("counted=true", 6, 0),
        ("counted=false", 6, 6),
        ("counted=true&tournament={again}", 6, 6),
    ],
)
def test_the_downloads_beside_a_list_have_its_games(anybody, query, tables, marked):
    _first, again = run(FIELD, games=6), run(FIELD, games=6)
    page = anybody.browser().get(f"/history/?{query.format(again=again.pk)}")
    listed = {row.id for row in page.context["page"].rows}
    assert (len(listed), page.text.count(">rerun<")) == (tables, marked)

    for address in links(page, r"/api/v1/exports/\w+\.csv"):
        rows = csv.DictReader(io.StringIO(anybody.text(address.removeprefix("/api/v1/"))))
        assert {row["table"] for row in rows} == listed
    assert len(links(page, r"/api/v1/exports/\w+\.csv")) == 3
