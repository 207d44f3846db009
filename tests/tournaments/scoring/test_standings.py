import csv
import io
import re
from collections import Counter
from statistics import fmean, stdev

import pytest
from django.core.management import call_command
from pytest import approx  # noqa: PT013

from games.common.intervals import t_factor
from games.rules.events import GameEnded
from games.rules.registry import PRESETS
from tests.support.tournaments import play_a_batch, run, schedule
from tournaments.runs import lifecycle
from tournaments.scoring.evidence import Evidence
from tournaments.scoring.standings import Judging, Name, Result, ranked
from tournaments.scoring.totals import Totals

FIELD = ["counter", "random", "random", "always-stand"]


def standings(api, tournament):
    return api.get(f"tournaments/{tournament.pk}/standings/")


def rows_from(blocks, *, is_final=True):
    """Standings from made-up blocks, each given as the nets of three entrants in every one of its games."""
    totals = Totals()
    for nets in blocks:
        totals.add_block([([0, 1, 2], [GameEnded(None, 3, nets, (1, 1, 1))])] * 3, progress=0)
    evidence = Evidence(1, [(3, totals)])
    judging = Judging([Name(name, name, 1) for name in "abc"], PRESETS["no-reentry"].rules, 3, "mean_net", is_final)
    return ranked(judging, dict.fromkeys(range(3), Result(1, evidence)))


@pytest.mark.parametrize(("freedom", "expected"), [(1, 12.706), (5, 2.571), (10, 2.228), (30, 2.042), (1000, 1.962)])
def test_students_t(freedom, expected):
    assert t_factor(freedom) == approx(expected, abs=0.001)


def test_a_lead_must_be_larger_to_count_while_more_games_may_come():
    def is_told_apart(ahead, **options):
        blocks = [(1, -1, 0)] * ahead + [(-1, 1, 0)] * (2000 - ahead)
        return rows_from([(a + 5, b + 5, -10) for a, b, _ in blocks], **options)[0].told_apart_from_next

    # Leads of 2.2 and 3.6 standard errors.
    assert [is_told_apart(ahead) for ahead in (1050, 1080)] == [True, True]
    assert [is_told_apart(ahead, is_final=False) for ahead in (1050, 1080)] == [False, True]


def test_the_standings_agree_with_a_plain_count_of_the_tables(staff):
    staff.create("variants/", {"name": "Fives", "rules": {"stake": 5}})
    tournament = run(FIELD, games=80, variant="boss.fives")
    tables = [{seat["name"]: seat for seat in table["seats"]} for table in reversed(staff.all("tables/"))]
    reply = standings(staff, tournament)

    assert [row["mean_net"] for row in reply["results"]] == sorted(
        (row["mean_net"] for row in reply["results"]), reverse=True
    )
    for row in reply["results"]:
        seats = [table[row["entrant"]] for table in tables]
        blocks = [fmean(seat["net"] / 5 for seat in seats[first : first + 4]) for first in range(0, 80, 4)]
        reach = 2.093 * stdev(blocks) / 20**0.5
        assert (row["games"], row["wins"]) == (80, sum(seat["place"] == 1 for seat in seats))
        assert (row["mean_net"], row["mean_place"]) == approx((fmean(blocks), fmean(seat["place"] for seat in seats)))
        assert row["mean_net_ci95"] == approx([fmean(blocks) - reach, fmean(blocks) + reach], abs=0.001)
        assert +Counter(row["exits"]) == Counter(
            cause
            for exit_ in staff.all("eliminations/")
            if exit_["name"] == row["entrant"]
            for cause in exit_["causes"]
        )
        assert (row["provisional"], bool(row["told_apart_from_next"])) == (True, False)
    assert len(reply["head_to_head"]) == 6
    for meeting in reply["head_to_head"]:
        pairs = [(table[meeting["entrant"]], table[meeting["opponent"]]) for table in tables]
        assert (meeting["ahead"], meeting["behind"]) == (
            sum(a["place"] < b["place"] for a, b in pairs),
            sum(a["place"] > b["place"] for a, b in pairs),
        )
        assert meeting["mean_net_lead"] == approx(fmean((a["net"] - b["net"]) / 5 for a, b in pairs))


@pytest.mark.parametrize(
    "blocks", [[], [(2, -1, -1)], [(0, 0, 0)] * 500, [(2, -1, -1)] * 500], ids=["none", "one", "ties", "alike"]
)
def test_no_spread_gives_no_interval_and_no_certainty(blocks):
    assert [(row.mean_net_ci95, row.provisional, bool(row.told_apart_from_next)) for row in rows_from(blocks)] == [
        (None, True, False)
    ] * 3


def test_equals_share_a_rank():
    assert [row.rank for row in rows_from([(2, -1, -1)])] == [1, 2, 2]


def test_a_clear_lead_tells_apart_only_from_enough_blocks():
    blocks = [(5, -2, -3), (4, -3, -1)] * 50

    assert [row.told_apart_from_next for row in rows_from(blocks[:98])] == [False, False, None]
    assert [row.told_apart_from_next for row in rows_from(blocks)] == [True, True, None]


def test_a_lead_is_judged_with_the_two_entrants_results_paired():
    # Taken as independent, the first two would differ by 2.2 standard errors. But one wins what the other loses.
    opposed = [(116, -84, -32), (-85, 115, -30), (130, -100, -30), (-70, 70, 0)] * 25
    first, second = ([block[entrant] for block in opposed] for entrant in (0, 1))
    lead = fmean(first) - fmean(second)

    assert lead / stdev([a - b for a, b in zip(first, second, strict=True)]) * 10 < 1.98
    assert rows_from(opposed)[0].told_apart_from_next is False
    # Here they rise and fall together, so a far smaller lead is certain.
    assert rows_from([(101, 100, -201), (-78, -80, 158)] * 50)[0].told_apart_from_next is True


def test_ranking_by_win_rate_favours_buying_back_in(staff):
    staff.create("players/", {"name": "Stubborn", "policy": {"swap": [{"up_to": "5"}], "max_reentry_price": 10**9}})
    field = ["boss.stubborn", "threshold-5", "counter"]

    by_net, by_wins = (
        standings(staff, run(field, games=300, rank_by=rank_by))["results"] for rank_by in ("mean_net", "win_rate")
    )
    assert (by_wins[0]["entrant"], by_net[0]["entrant"]) == ("Stubborn", "counter")


def test_the_standings_come_as_csv_too(anybody):
    tournament = run(FIELD, games=40)

    rows = list(csv.DictReader(io.StringIO(anybody.text(f"tournaments/{tournament.pk}/standings/", format="csv"))))
    assert [(row["entrant"], float(row["mean_net_ci95.low"])) for row in rows] == [
        (row["entrant"], row["mean_net_ci95"][0]) for row in standings(anybody, tournament)["results"]
    ]


def test_a_knockout_sends_the_best_of_each_table_on(anybody):
    tournament = run([f"threshold-{number}" for number in range(1, 12)], games=200, table_size=4, pairing="knockout")
    reply = standings(anybody, tournament)
    *first, final = reply["stages"]

    assert [len(table["results"]) for table in reply["stages"]] == [4, 4, 3, 3]
    assert [table["advanced"] for table in first] == [[table["results"][0]["entrant"]] for table in first]
    assert [row["entrant"] for row in reply["results"][:3]] == [row["entrant"] for row in final["results"]]
    assert [row["stage"] for row in reply["results"]] == [2] * 3 + [1] * 8
    assert reply["games"] == tournament.games == len(anybody.all("tables/", tournament=tournament.pk)) == 210


CUP = ["counter", "threshold-5", "threshold-6", "threshold-7", "random", "random", "always-swap", "always-stand"]


def test_a_knockouts_figures_are_of_the_games_that_its_ranks_go_by(anybody):
    cup = run(CUP, games=48, table_size=4, pairing="knockout", seed="cup")
    rows, tables = standings(anybody, cup)["results"], anybody.all("tables/")[::-1]
    by_stage = {1: tables[:32], 2: tables[32:]}

    def counted(row, tables):
        nets = [seat["net"] for table in tables for seat in table["seats"] if seat["name"] == row["entrant"]]
        return len(nets), approx(fmean(nets), abs=1e-4)

    for row in rows:
        assert (row["games"], row["mean_net"]) == counted(row, by_stage[row["stage"]])
        assert (row["all_stages"]["games"], row["all_stages"]["mean_net"]) == counted(row, tables)
    assert rows == sorted(rows, key=lambda row: (-row["stage"], -row["mean_net"]))
    # Or this cup would prove nothing.
    assert rows != sorted(rows, key=lambda row: (-row["stage"], -row["all_stages"]["mean_net"]))

    as_csv = csv.DictReader(io.StringIO(anybody.text(f"tournaments/{cup.pk}/standings/", format="csv")))
    assert [(float(row["mean_net"]), float(row["all_stages.mean_net"])) for row in as_csv] == [
        (row["mean_net"], row["all_stages"]["mean_net"]) for row in rows
    ]
    page = anybody.browser().get(f"/tournaments/{cup.pk}/").text.replace("−", "-")
    shown = re.findall(r'<td class="number"><strong>(.*?)</strong>', page)
    assert list(map(float, shown)) == approx([row["mean_net"] for row in rows], abs=0.0051)
    assert "Earlier stages" in page


def test_the_command_names_the_stage_that_a_row_is_of(db):
    flags = ["--games=48", "--table-size=4", "--pairing=knockout", "--seed=seed", "--jobs=1"]
    call_command("run_tournament", "--bots", ",".join(CUP), *flags, stdout=(printed := io.StringIO()))

    header, _rule, *rows = map(str.split, printed.getvalue().splitlines()[:10])
    assert header[2:4] == ["stage", "games"]
    assert [row[2:4] for row in rows] == [["2", "16"]] * 4 + [["1", "16"]] * 4


def test_those_who_have_gone_on_are_ranked_before_their_next_stage_has_a_result(anybody):
    cup = schedule(CUP, games=12, table_size=4, pairing="knockout")
    lifecycle.start_due()
    for _table in range(2):
        play_a_batch()

    rows = standings(anybody, cup)["results"]
    assert [(row["rank"], row["stage"], row["games"], row["ranked"]) for row in rows[:4]] == [(1, 2, 0, True)] * 4
    assert anybody.browser().get(f"/tournaments/{cup.pk}/").text.count('<td class="number">–</td><td') == 4
