"""Given these cards, when these moves, then these events."""

from itertools import product

import pytest

from games.rules.cards import Card
from games.rules.events import GameEnded, WentOut
from games.rules.narration import tell
from games.rules.one_card import events as ev
from games.rules.one_card.options import OneCardRules
from games.rules.refusals import GameOverError, IllegalMoveError, InvalidOptionError, OutOfTurnError
from games.rules.visibility import HiddenCardsError, Transcript
from tests.support.one_card import play
from tests.support.playing import NAMES


def after_the_deal(match):
    return match.events[3:]


def test_an_asker_goes_past_the_inn_to_the_next_player():
    assert after_the_deal(play("2 inn 9", "swap")) == [
        ev.Offered(0),
        ev.Met(0, 1, Card.INN),
        ev.Swapped(0, 2, Card.TWO, Card.NINE),
    ]


def test_the_pig_undoes_the_swaps_last_first_and_bites_the_first_holder():
    assert after_the_deal(play("2 5 9 pig", "swap swap swap"))[-4:] == [
        ev.Met(2, 3, Card.PIG),
        ev.SwapUndone(1, 2),
        ev.SwapUndone(0, 1),
        ev.Struck(0, "pig"),
    ]


def test_a_card_that_was_shown_changes_hands_face_up():
    match = play("2 inn 9 7", "swap swap")

    assert match.events[-1] == ev.Swapped(1, 2, Card.INN, Card.TWO, gave_face_up=True)
    assert [seat.card for seat in Transcript(match.events, live=True).snapshot().seats] == [None, None, Card.INN, None]


def test_a_harlequin_that_is_refused_is_not_shown():
    transcript = Transcript(play("harlequin hussar 9", "swap").events, live=True)

    assert [seat.card for seat in transcript.snapshot().seats] == [None, Card.HUSSAR, None]


def test_a_harlequin_that_is_given_to_the_stock_is_shown():
    transcript = Transcript(play("2 inn inn", "swap", stock="7").events, live=True)
    shown = Transcript(play("harlequin inn inn", "swap", stock="7").events, live=True)

    assert (transcript.snapshot().set_aside, shown.snapshot().set_aside) == ([None], [Card.HARLEQUIN])


def test_a_seat_follows_the_card_that_it_passed_on():
    snapshot = Transcript(play("2 5 9 7", "swap swap").events).snapshot(seat=0)

    assert [seat.card for seat in snapshot.seats] == [Card.FIVE, None, Card.TWO, None]


def test_cards_thrown_in_stay_hidden_until_the_game_is_over():
    events = play("1 2 7", "propose_redeal accept", deals=2, redeal_proposal=True).events
    live = Transcript(events, live=True, own_seats=[1])

    assert live.steps()[2].event.cards == (None, None, None)
    assert live.steps(seat=1)[2].event.cards == (None, Card.TWO, None)
    assert live.public_events() == events[:2]
    with pytest.raises(HiddenCardsError):
        live.snapshot(at=3, seat=0)
    assert Transcript(events).steps()[2].event.cards == (Card.ONE, Card.TWO, Card.SEVEN)


def test_when_all_three_stand_exactly_the_holders_of_the_lowest_rank_go_out():
    plain = [card for card in Card if card is not Card.HARLEQUIN]
    for cards in product(plain, repeat=3):
        if len(set(cards)) > 1:
            match = play(" ".join(cards), "stand stand stand", reentry="none")
            out = {event.seat for event in match.events if isinstance(event, WentOut)}
            assert out == {seat for seat, card in enumerate(cards) if card is min(cards)}


def test_a_game_that_reaches_a_thousand_deals_is_called_off():
    match = play("1 7 7", deals=2000, reentry="none", ante="per_deal")
    while match.turn:
        match.play(match.turn.seat, "stand")

    assert match.state.deal == 1000
    assert match.events[-1] == GameEnded(None, 3 + 2 * 999, net=(0, 0, 0), places=(3, 1, 1), called_off=True)


def test_a_refused_move_changes_nothing():
    match = play("1 2 3")
    before = list(match.events)

    with pytest.raises(OutOfTurnError):
        match.play(1, "stand")
    with pytest.raises(IllegalMoveError, match="legal moves are stand, swap"):
        match.play(0, "reenter")
    assert (match.events, match.turn.seat) == (before, 0)


def test_there_is_no_move_after_the_end():
    with pytest.raises(GameOverError):
        play("1 1 3", "stand stand stand").play(2, "stand")


@pytest.mark.parametrize(
    ("card", "call"),
    [
        ("inn", "“Värdshus förbi!” (Go past the Inn!)"),
        ("cavalier", "“Kavall förbi!” (Go past the Cavalier!)"),
        ("pig", "“Svinhugg går igen!” (The Pig bites back!)"),
        ("hussar", "“Husar hugger!” (The Hussar strikes!)"),
        ("cuckoo", "“Kuku står!” (Cuckoo stands!)"),
    ],
)
def test_a_power_is_told_with_its_call(card, call):
    match = play(f"2 {card} 9", "swap")

    assert tell(match.game, match.events[4], NAMES) == f"Bo shows Ada the {card.title()}: {call}"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"stake": 0}, "from 1 to 10,000"),
        ({"stake": True}, "whole number"),
        ({"stake": "5"}, "whole number"),
        ({"reentry": "often"}, '"twice"'),
        ({"two_player_rules": 1}, "true or false"),
        ({"jokers": True}, "no option 'jokers'"),
    ],
)
def test_a_bad_option_is_named(options, reason):
    with pytest.raises(InvalidOptionError, match=reason):
        OneCardRules().changed(options)
