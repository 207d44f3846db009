from random import Random

import pytest
from msgspec import structs

from games.analysis import duel
from games.bots.bot import Bot
from games.bots.expert.bot import Expert
from games.bots.expert.policy import load
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.rules.one_card.options import PRESETS


@pytest.mark.parametrize("preset", PRESETS)
def test_a_best_response_gains_next_to_nothing_against_expert(preset):
    response = duel.best_response(PRESETS[preset].rules, BUILT_IN["expert"])

    assert response.exact
    assert response.gain < 0.0001
    assert sum(response.own) == pytest.approx(1)


def test_the_solver_makes_the_play_that_is_shipped():
    assert duel.solve(PRESETS["classic"].rules) in load().duels


@pytest.mark.parametrize(("preset", "slug"), [("classic", "threshold-2"), ("oberg-1967", "random")])
def test_a_best_response_wins_real_games_as_often_as_it_says(preset, slug):
    rules, bot = PRESETS[preset].rules.changed({"reentry": "none"}), BUILT_IN[slug]
    response = duel.best_response(PRESETS[preset].rules, bot)
    responder = Expert(structs.replace(load(), duels=[response.play]))

    for seat, bots in enumerate([[responder, bot], [bot, responder]]):
        wins = sum(play_game(rules, bots, str(seed)).state.result.winner == seat for seed in range(5000))
        assert wins / 5000 == pytest.approx(response.best[seat], abs=0.018)
    assert response.gain > 0.03


def test_a_bot_that_draws_lots_in_its_own_way_is_only_estimated():
    class Shy(Bot):
        def choose(self, view, rng: Random):
            return rng.choice(view.legal) if view.card == "7" else view.passive

    assert not duel.best_response(PRESETS["classic"].rules, Shy()).exact
