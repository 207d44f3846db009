"""The shared, forking games of a block against each of its games played by itself."""

from itertools import permutations
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.bots.registry import BUILT_IN, slowness_of
from games.rules.cards import Card
from games.rules.match import Match
from games.rules.registry import PRESETS
from tests.support.playing import tables
from tournaments.comparing.lines import ENDINGS, A, B, Contest, Notes, play_block, play_line
from tournaments.comparing.luck import luck_of_deal


@settings(max_examples=60)
@given(tables(), st.data())
def test_sharing_and_joining_lines_changes_no_result(table, data):
    rules, size, seed = table
    size = min(size, 5)
    bots = st.sampled_from([bot for bot in BUILT_IN.values() if rules.game in bot.games and slowness_of([bot]) == 1])
    rivals, field = data.draw(st.tuples(bots, bots)), data.draw(st.lists(bots, min_size=1, max_size=5))
    contest = Contest(rules, rivals, tuple(field), size, seed)

    def mean_net(seat, rival):
        return fmean(play_line(contest, 7, seat, rival, ending).state.result.net[seat] for ending in range(ENDINGS))

    assert play_block(contest, 7, Notes()).leads == [mean_net(seat, A) - mean_net(seat, B) for seat in range(size)]


def test_a_bot_that_uses_chance_makes_the_same_choices_as_a_and_as_b():
    random = BUILT_IN["random"]
    notes = Notes()

    result = play_block(Contest(PRESETS["classic"].rules, (random, type(random)()), (random,), 6, "seed"), 0, notes)
    assert (result.leads, result.luck, notes.partings) == ([0] * 6, [0] * 6, {})
    assert notes.choices > 0


class Stacked:
    def __init__(self, cards):
        self.cards = cards

    def hands(self, deal, seats, size):
        return [(card,) for card in self.cards]


@pytest.mark.parametrize("variant", ["classic", "no-reentry"])
def test_luck_averages_to_nothing_for_every_seat(variant):
    cards = [Card("mask"), Card("3"), Card("11"), Card("cuckoo")]
    lucks = [luck_of_deal(Match.start(PRESETS[variant].rules, 4, Stacked(order))) for order in permutations(cards)]

    assert lucks[0][0] < 0 < lucks[0][3]
    assert [sum(luck[seat] for luck in lucks) for seat in range(4)] == pytest.approx([0] * 4, abs=1e-12)
