from math import hypot
from statistics import fmean, stdev

import pytest

from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.common.errors import InvalidError
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.records.results import result_of
from games.rules.registry import PRESETS
from tests.support.bots import Raises
from tests.support.comparing import bots, finish, named
from tournaments.comparing.of_bots import BotComparison


@pytest.mark.parametrize(
    ("a", "b", "variant", "verdict", "words"),
    [
        ("threshold-5", "always-swap", "classic", "better", "threshold-5 is better than always-swap"),
        ("always-stand", "threshold-5", "no-reentry", "worse", "always-stand is worse than threshold-5"),
        ("random", "random", "oberg-1967", "level", "random and random are level"),
        ("knocker", "random", "femkortskille", "better", "knocker is better"),
        ("random", "creeper", "krypkille", "worse", "random is worse"),
    ],
)
def test_it_stops_once_it_is_sure(a, b, variant, verdict, words):
    result = finish(bots(a, b, variant=variant, table_size=3))

    assert (result.verdict, words in result.text) == (verdict, True)
    assert 300 <= result.games < 10_000


def test_it_gives_up_at_its_limit_and_a_fixed_number_is_played_out():
    limited = finish(bots("threshold-5", "threshold-6", max_games=605))
    fixed = finish(bots("threshold-5", "always-swap", games=3001, table_size=3))

    assert (limited.verdict, limited.games) == ("undecided", 600)
    assert (fixed.verdict, fixed.games) == ("better", 3003)


def test_a_handful_of_games_gives_no_verdict_however_they_fall():
    result = finish(bots("counter", "always-swap", games=300))

    assert result.ci95[0] > 0
    assert (result.verdict, "at least 600 games" in result.text) == ("undecided", True)


def test_the_estimate_agrees_with_plain_independent_games():
    rules, field = PRESETS["classic"].rules.changed({"stake": 3}), [BUILT_IN["threshold-5"]] * 4

    def nets(bot):
        for game in range(3000):
            seat = game % 4
            table = [*field[:seat], BUILT_IN[bot], *field[seat + 1 :]]
            yield play_game(rules, table, f"{bot}/{game}").state.result.net[seat] / 3

    a, b = list(nets("threshold-7")), list(nets("always-swap"))
    result = finish(
        bots("threshold-7", "always-swap", variant="classic", field=["threshold-5"], table_size=4, games=2000)
    )
    error = hypot(stdev(a) / 3000**0.5, stdev(b) / 3000**0.5, (result.ci95[1] - result.difference) / 2)
    assert result.difference == pytest.approx(fmean(a) - fmean(b), abs=3 * error)
    assert result.difference > 6 * error


def test_it_shows_where_the_two_part_and_games_in_which_they_did():
    result = finish(bots("threshold-5", "threshold-6", games=1200))

    assert {(each.a, each.b, "6" in each.situation) for each in result.partings} == {("stand", "swap", True)}
    assert sum(each.count for each in result.partings) == result.different_choices < result.choices / 10
    assert len(result.examples) == 3
    for example in result.examples:
        with_a, with_b = (result_of(replay(parse_record(game.record))) for game in (example.a, example.b))
        assert (with_a["net"]["A"], with_b["net"]["B"]) == (example.a.net, example.b.net)
        kinds = [[event["type"] for event in game["events"][: example.seq]] for game in (with_a, with_b)]
        assert (kinds[0][:-1] == kinds[1][:-1], kinds[0][-1], kinds[1][-1]) == (True, "stood", "offered")


def test_in_a_game_of_tricks_each_parting_names_two_moves_and_a_very_long_game_is_no_example():
    usual = finish(bots("knocker", "random", variant="femkortskille", table_size=4, games=300))
    rules = PRESETS["femkortskille"].rules.changed({"deals": 61})
    long = finish(BotComparison(named("knocker"), named("random"), rules=rules, seed="seed", table_size=3, games=3))

    assert [each for each in usual.partings if each.a == each.b] == []
    assert (len(usual.examples), long.examples, long.difference > 0) == (3, [], True)


def test_a_bot_s_faults_are_reported():
    result = finish(bots(Raises(), "always-stand", games=60))

    assert (list(result.faults), result.difference) == (["Raises"], 0)


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"games": 0}, "games"),
        ({"games": 6, "max_games": 6}, "games"),
        ({"max_games": 100_000_001}, "max_games"),
        ({"table_size": 14}, "table_size"),
        ({"margin": -1}, "margin"),
        ({"margin": float("nan")}, "margin"),
        ({"field": ["knocker"]}, "field"),
        ({"variant": "krypkille", "table_size": 3}, "a"),
    ],
)
def test_impossible_settings_name_the_field(settings, field):
    with pytest.raises(InvalidError) as refusal:
        bots("counter", "random", **settings)
    assert refusal.value.field == field
