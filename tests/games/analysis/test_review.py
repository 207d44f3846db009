import pytest

from games.analysis import review
from games.analysis.chances import Model
from games.analysis.review import review_of
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.rules.registry import PRESETS
from games.rules.visibility import Transcript
from tests.support.one_card import play
from tests.support.playing import NAMES


def reviewed(match, model="threshold-5", **options):
    return review_of(Transcript(match.events), NAMES[: match.state.size], Model.built_in(model), **options)


def test_going_out_after_a_blunder_is_poor_play_and_after_the_right_move_bad_luck():
    blunderer = reviewed(play("pig hussar 9", "swap stand stand", reentry="none")).players[0]
    unlucky = reviewed(play("1 hussar 9", "swap stand stand", reentry="none")).players[0]

    assert blunderer.went_out == unlucky.went_out == 1
    assert blunderer.skill < -0.4
    assert [(choice.card, choice.chosen, choice.best) for choice in blunderer.costliest] == [("pig", "swap", "stand")]
    assert (unlucky.skill, unlucky.costliest) == (0, [])
    assert unlucky.luck == pytest.approx(unlucky.par - 1)
    assert blunderer.luck == pytest.approx(unlucky.luck - blunderer.skill, abs=1e-5)


def test_luck_evens_out_over_many_games_and_poor_play_does_not():
    bots = [BUILT_IN[slug] for slug in ("always-swap", "threshold-5", "threshold-5")]
    players = [reviewed(play_game(PRESETS["no-reentry"].rules, bots, str(seed))).players[0] for seed in range(40)]

    deals = sum(player.deals for player in players)
    assert sum(player.skill for player in players) / deals < -0.12
    assert abs(sum(player.luck for player in players) / deals) < 0.1


def test_a_forced_move_is_not_held_against_a_player():
    match = play("mask 11 12", reentry="none")
    for seat in range(3):
        match.play(seat, "stand", "timeout" if seat == 0 else None)

    found = reviewed(match)
    assert (found.unjudged, found.players[0].skill, found.players[0].costliest) == (1, 0, [])


def test_a_long_table_is_reviewed_in_parts(monkeypatch):
    monkeypatch.setattr(review, "MOST_CHOICES", 7)
    match = play("7 7", "stand stand " * 5, deals=5)

    first = reviewed(match)
    rest = reviewed(match, first=first.next_deal)

    assert (first.deals, rest.deals, rest.next_deal) == ([1, 2, 3], [4, 5], None)
