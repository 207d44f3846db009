import hashlib
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.bots.registry import BUILT_IN
from games.bots.runner import generator, play_game
from games.bots.sampler import suppositions
from games.bots.sampler.hands import bit_of, bits_of
from games.bots.sampler.playouts import last_trick
from games.bots.thrifty import Thrifty
from games.rules.cards import Card
from games.rules.events import Chose
from games.rules.five_card.events import Bid
from games.rules.match import Match
from games.rules.registry import PRESETS
from games.rules.shuffle import Shuffle
from games.rules.tricks.events import CardPlayed
from tournaments.comparing.comparison import NamedBot
from tournaments.comparing.of_bots import BotComparison

SAMPLER, THRIFTY = BUILT_IN["sampler"], Thrifty()
FIVE_CARD, KRYPKILLE = PRESETS["femkortskille"].rules, PRESETS["krypkille"].rules
OPTIONS = st.fixed_dictionaries(
    {"hold_back": st.booleans(), "beat": st.sampled_from(["previous", "best"]), "must_beat": st.booleans()}
)


def in_play(rules, size, seed, plays):
    """A first deal in which everybody plays, after so many cards at random."""
    match, rng = Match.start(rules, size, Shuffle(str(seed))), Random(seed)
    while Bid.KNOCK in match.turn.legal:
        match.choose(Bid.KNOCK)
    for _ in range(plays % sum(map(len, match.state.hands.values()))):
        match.choose(rng.choice(match.turn.legal))
    return match


@given(st.just(FIVE_CARD) | OPTIONS.map(KRYPKILLE.changed), st.integers(3, 7), st.integers(), st.integers(0, 41))
@settings(max_examples=150)
def test_a_playout_ends_in_the_trick_that_the_rules_give(rules, size, seed, plays):
    match = in_play(rules, size, seed, plays)
    view, state = match.view(), match.state
    held, hands = [], []
    for seat in state.playing:
        # Two of a rank in different hands must have different bits.
        hands.append([bits_of(held + state.hands[seat]) ^ bits_of(held)])
        held += state.hands[seat]
    chosen, trick = view.legal[-1], [play.card for play in view.trick]
    own = hands[len(trick)][0] & 3 * bit_of(chosen.rank)

    table, places = last_trick(rules, np.array(hands), len(view.hand), trick, len(trick), np.array([own & -own]))

    match.choose(chosen)
    while match.turn and match.state.deal == 1:
        match.choose(THRIFTY.choose(match.view(), Random()))
    last = [event for event in match.events if isinstance(event, CardPlayed)][-size:]
    assert table[:, 0].tolist() == [bit_of(event.card.rank) for event in last]
    assert last[places[0]].seat == view.seat


@given(st.sampled_from([FIVE_CARD, KRYPKILLE]), st.integers(3, 7), st.integers(), st.integers(0, 41))
@settings(max_examples=80)
def test_the_hands_that_it_supposes_are_of_the_right_size_and_share_no_card(rules, size, seed, plays):
    match = in_play(rules, size, seed, plays)
    view = match.view()
    seen = bits_of([*view.hand, *(play.card for trick in (*view.tricks, view.trick) for play in trick)])

    for hands in suppositions.in_play(view, 20, generator("seed")).T.tolist():
        assert [hand.bit_count() for hand in hands] == [len(match.state.hands[seat]) for seat in match.state.playing]
        assert hands.pop(len(view.trick)) == bits_of(view.hand)
        assert sum(hands, seen).bit_count() == sum(map(int.bit_count, [*hands, seen]))


def test_one_who_crept_is_supposed_to_hold_nothing_lower():
    match = Match.start(KRYPKILLE.changed({"beat": "best"}), 6, Shuffle("seed"))
    match.choose(match.turn.legal[-1])
    while (crept := match.turn.legal[0]) < Card.TWO:
        match.choose(crept)
    row = len(match.state.trick)
    match.choose(crept)

    assert not (suppositions.in_play(match.view(), 200, generator("seed"))[row] % bit_of(crept.rank)).any()


def test_it_learns_from_the_money_how_freely_a_table_knocks():
    def in_the_last_deal(bot):
        match = Match.start(FIVE_CARD, 6, Shuffle("seed"))
        while match.state.deal < 6:
            match.choose(bot.choose(match.view(), Random()))
        return suppositions.looseness(match.view())

    assert in_the_last_deal(THRIFTY) < 0.2
    assert in_the_last_deal(BUILT_IN["knocker"]) > 0.7


@pytest.mark.parametrize(("rules", "games"), [(FIVE_CARD, 300), (KRYPKILLE, 60)])
def test_it_beats_the_rules_of_thumb_that_it_plays_out_by(rules, games):
    def net(seed, seat):
        bots = [SAMPLER if each == seat else THRIFTY for each in range(3)]
        return play_game(rules, bots, str(seed)).state.result.net[seat]

    assert sum(net(seed, seat) for seed in range(games // 3) for seat in range(3)) / games > 0.2


def test_its_play_is_fixed_for_this_version():
    games = [play_game(rules, [SAMPLER] * 4, "seed") for rules in (FIVE_CARD, KRYPKILLE)]
    moves = " ".join(event.choice for game in games for event in game.events if isinstance(event, Chose))

    assert (SAMPLER.version, hashlib.sha256(moves.encode()).hexdigest()[:12]) == (1, "d189390beee7")


def test_a_comparison_with_it_has_shorter_batches_and_gives_up_sooner():
    quick, slow = (
        BotComparison(NamedBot("a", BUILT_IN[slug]), NamedBot("b", BUILT_IN["random"]), rules=KRYPKILLE, seed="")
        for slug in ("creeper", "sampler")
    )

    assert slow.blocks_a_batch == 1 < quick.blocks_a_batch
    assert slow.most_games * slow.choices_a_game == pytest.approx(quick.most_games * quick.choices_a_game, rel=0.01)
