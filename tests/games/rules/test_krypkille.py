"""Worked deals of Krypkille, all made up: one for each rule and ruling."""

import pytest

from games.rules.cards import Card
from games.rules.events import WentOut
from games.rules.krypkille.options import KrypkilleRules
from games.rules.match import Match
from games.rules.refusals import IllegalMoveError
from games.rules.shuffle import Shuffle
from games.rules.tricks.events import CardPlayed, HandsDealt, TricksEnded, TrickWon


class Short:
    """Hands by seat, a text for each deal. They are short, so that a test can be read."""

    def __init__(self, deals):
        self.deals = [[tuple(map(Card, hand.split())) for hand in text.split("/")] for text in deals]

    def hands(self, deal, seats, size):
        return [self.deals[deal - 1][seat] for seat in seats] if deal <= len(self.deals) else None


def play(deals, cards="", **options):
    deals = deals.split("|")
    match = Match.start(KrypkilleRules(**options), deals[0].count("/") + 1, Short(deals))
    for card in cards.split():
        match.play(match.turn.seat, card)
    return match


@pytest.mark.parametrize(
    ("players", "held_back", "all_out"), [(2, 20, 21), (3, 13, 14), (4, 10, 10), (5, 8, 8), (6, 6, 7), (7, 5, 6)]
)
def test_the_pack_is_dealt_as_far_as_it_goes_evenly(players, held_back, all_out):
    for hold_back, size in ((True, held_back), (False, all_out)):
        dealt = Match.start(KrypkilleRules(hold_back=hold_back), players, Shuffle("seed")).events[-1]
        assert [len(hand) for hand in dealt.hands] == [size] * players


def test_the_leader_is_on_the_dealers_left_and_plays_any_card():
    turn = play("9 1 5 / 2 3 4 / 6 7 8").turn

    assert (turn.seat, turn.legal) == (0, ("1", "5", "9"))


@pytest.mark.parametrize(
    ("options", "cards", "legal"),
    [
        ({}, "7", ("2", "7", "pig")),
        ({"must_beat": True}, "7", ("7", "pig")),
        ({"must_beat": True}, "harlequin", ("2",)),
        ({}, "7 2", ("1", "3", "5", "8")),
        ({"beat": "best"}, "7 2", ("1", "8")),
    ],
)
def test_a_player_matches_or_beats_the_card_or_creeps_with_their_lowest(options, cards, legal):
    assert play("7 harlequin 9 9 / 2 4 7 pig / 1 3 5 8", cards, **options).turn.legal == legal


@pytest.mark.parametrize(
    ("card", "options", "reason"),
    [("4", {}, "creep with their lowest"), ("2", {"must_beat": True}, "who cannot"), ("12", {}, "from the hand")],
)
def test_an_illegal_card_is_refused_with_its_rule(card, options, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        play("7 9 9 / 2 4 pig / 1 3 5", f"7 {card}", **options)


def test_the_highest_card_wins_the_trick_the_later_of_two_equal_and_leads():
    match = play("7 9 / 2 4 / 7 1", "7 2 7")

    assert match.events[-3:] == [
        CardPlayed(1, None, Card.TWO, crept=True),
        CardPlayed(2, None, Card.SEVEN),
        TrickWon(2, Card.SEVEN),
    ]
    assert match.turn.seat == 2


def test_in_the_last_trick_equal_cards_are_equal_and_both_go_out():
    assert play("9 / 2 / 9 / 3", "9 2 9 3").events[-3:] == [
        TricksEnded("tricks"),
        WentOut(0, ("last_trick",)),
        WentOut(2, ("last_trick",)),
    ]


def test_if_that_is_everybody_nobody_goes_out():
    assert play("9 / 9", "9 9").events[-1] == TricksEnded("tricks")


def test_the_deal_passes_left_over_those_who_are_out_and_the_last_one_in_takes_the_pot():
    match = play("harlequin / 2 / cuckoo | 1 / 5 / 3", "harlequin 2 cuckoo 3 5", stake=2)

    assert [event.seats for event in match.events if isinstance(event, HandsDealt)] == [(0, 1, 2), (2, 1)]
    end = match.events[-1]
    assert (end.winner, end.net, end.places) == (2, (-2, -2, 4), (3, 2, 1))
