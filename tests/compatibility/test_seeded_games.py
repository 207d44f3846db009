"""A seed gives the games and standings that it gave in the first release."""

import pytest

from tests.support.release import lost, released, tournament_outcome

pytestmark = pytest.mark.processes

TOURNAMENTS = released("tournaments")


@pytest.mark.parametrize("variant", TOURNAMENTS)
def test_a_seeded_tournament_is_played_as_it_was(embedded, variant):
    then = TOURNAMENTS[variant]

    now = tournament_outcome(embedded, then["arguments"])
    assert now["games"] == then["games"]
    assert lost(now["standings"], then["standings"]) == []
