"""A seed gives the games and standings that it gave in the first release."""

import pytest

from games.bots.registry import installed_bot
from games.bots.runner import play_game
from games.rules.registry import PRESETS
from tests.support.release import lost, released, tournament_outcome

pytestmark = pytest.mark.processes

TOURNAMENTS = released("tournaments")


@pytest.mark.parametrize("variant", TOURNAMENTS)
def test_a_seeded_tournament_is_played_as_it_was(embedded, variant):
    then = TOURNAMENTS[variant]

    now = tournament_outcome(embedded, then["arguments"])
    assert now["games"] == then["games"]
    assert lost(now["standings"], then["standings"]) == []


def test_the_first_version_of_expert_plays_as_it_did():
    bots = [installed_bot("expert", 1)] * 13

    assert [play_game(PRESETS[slug].rules, bots, "13").state.result.net for slug in ("classic", "oberg-1967")] == [
        (-2, -1, -2, 20, -2, -2, -1, -1, -1, -2, -2, -2, -2),
        (-3, -20, -1, -18, -20, -3, -20, -20, -3, -20, 132, -1, -3),
    ]
