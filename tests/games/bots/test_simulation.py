from collections import Counter
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.analysis.chances import Model
from games.analysis.odds import odds_of
from games.analysis.positions import position_at
from games.bots.simulation import MOST_GAMES, simulate, tables_of
from games.bots.simulation.reading import read
from games.bots.simulation.unseen import Unseen
from games.rules.cards import Card
from games.rules.events import Chose, DealBegun
from games.rules.match import Match
from games.rules.registry import GAMES, PRESETS
from games.rules.shuffle import Shuffle
from games.rules.tricks.events import CardPlayed
from games.rules.tricks.state import TrickState
from games.rules.visibility import Transcript
from tests.support.one_card import play
from tests.support.playing import random_game, tables


def plain(match, **changes):
    """The view as a script gets it."""
    return msgspec.json.decode(msgspec.json.encode(match.view().as_dict())) | changes


def stopped(rules, size, seed, rng):
    """A game of random moves, at one of its choices."""
    events = random_game(rules, size, seed).events
    choices = [index for index, event in enumerate(events) if isinstance(event, Chose)]
    return Match(events[: rng.choice(choices)], Shuffle(seed, rules.pack)) if choices else None


def some_view(variant, seed="seed", size=4):
    return plain(stopped(PRESETS[variant].rules, size, seed, Random(seed)))


def short(table):
    rules, size, seed = table
    return (
        rules.changed({name: min(rules.options[name] or 3, 3) for name in {"lives", "deals"} & {*rules.options}}),
        size,
        seed,
    )


class Given:
    def __init__(self, hands, stock):
        self.given, self.stock = hands, stock

    def hands(self, deal, seats, size):
        return [tuple(self.given.pop(seat)[:size]) for seat in seats] if self.given else None

    def draw(self, deal, position):
        return self.stock[position]


def played_again(real, supposed):
    """The real deal's choices, made by the rules with the supposed cards; and all of those cards."""
    start = max(index for index, event in enumerate(real.events) if isinstance(event, DealBegun))
    state = supposed.state
    if isinstance(state, TrickState):
        played = [event for event in real.events[start:] if isinstance(event, CardPlayed)]
        hands = {seat: [each.card for each in played if each.seat == seat] + state.hands[seat] for seat in state.order}
        stock = [card for hand in hands.values() for card in hand[3:]]
        cards = [card for hand in hands.values() for card in hand]
    else:
        hands = {seat: [state.cards[seat]] for seat in state.order}
        stock = [supposed.cards.draw(state.deal, at) for at in range(state.drawn + state.stock_size)]
        cards = [*(card for (card,) in hands.values()), *stock]
    again = Match(real.events[:start], Given(hands, stock))
    for event in real.events[start:]:
        if isinstance(event, Chose):
            again.play(event.seat, event.choice)
    return again, cards


@given(tables().map(short), st.integers())
@settings(max_examples=250)
def test_the_cards_that_it_deals_lead_by_the_rules_to_the_same_view(table, seed):
    if (real := stopped(*table, Random(seed))) is None or not real.state.in_play:
        return
    supposed = tables_of(*read(plain(real))[:2])

    for number in range(3):
        again, cards = played_again(real, match := supposed.deal(str(number)))
        assert match.state.carried == real.state.carried
        assert again.view() == real.view()
        assert Counter(cards) <= Counter(table[0].pack.cards)


class Continued(Shuffle):
    def __init__(self, seed, pack, ahead):
        super().__init__(seed, pack)
        self.ahead = ahead

    def _shuffled(self, deal):
        return super()._shuffled(deal + self.ahead)


@pytest.mark.parametrize(
    ("variant", "options"),
    [("classic", {"ante": "per_deal"}), ("oberg-1967", {"stake": 3}), ("cuccu", {"lives": 1}), ("cuccu", {"lives": 2})],
)
def test_from_an_offer_of_re_entry_the_same_cards_and_moves_give_the_real_end(variant, options):
    rules, offers = PRESETS[variant].rules.changed(options), 0
    for seed in map(str, range(12)):
        events = random_game(rules, 6, seed).events
        for index in [index for index, event in enumerate(events) if getattr(event, "move", "") == "reenter"]:
            real, offers = Match(events[:index], Shuffle(seed, rules.pack)), offers + 1
            match = tables_of(*read(plain(real))[:2]).deal("any")
            match.cards = Continued(seed, rules.pack, real.state.deal - match.state.deal)
            for event in events[index:]:
                if isinstance(event, Chose):
                    match.play(event.seat, event.choice)
            assert match.state.result.net == events[-1].net
    assert offers > 5


def test_every_arrangement_that_fits_is_as_likely_as_any_other():
    cards = list(Card)[:5]
    unseen = Unseen(cards, [cards[:2], cards[1:4], cards[:4]])

    counts = Counter(tuple(unseen.shuffled(str(seed))[:3]) for seed in range(3000))

    assert len(counts) == 10
    assert all(240 < count < 360 for count in counts.values())


def test_no_knocker_is_given_a_skituppslag_once_play_has_begun_but_low_cards_are_as_common_as_they_must_be():
    rules = PRESETS["femkortskille"].rules.changed({"skituppslag": True})
    hands = {seat: list(map(Card, text.split())) for seat, text in enumerate(["7 8 9", "4 5 6", "1 2 3"])}
    match = Match.start(rules, 3, Given(hands, list(map(Card, ["10", "11", "12", "12", "inn", "inn"]))))
    for seat in range(3):
        match.play(seat, "knock")
    supposed = tables_of(*read(plain(match))[:2])

    lows = Counter(sum(card <= Card.WREATH for card in supposed.deal(str(seed)).state.hands[1]) for seed in range(600))

    # Of the hands of five from 37 cards with six low ones, those with none, one and two are as 170, 189 and 67.
    assert lows.keys() == {0, 1, 2}
    assert lows[0] / 600 == pytest.approx(0.40, abs=0.06)


@pytest.mark.parametrize("variant", PRESETS)
def test_other_hidden_cards_give_the_same_result_and_another_random_number_does_not(variant):
    rules = PRESETS[variant].rules.changed({"lives": 1} if "lives" in PRESETS[variant].rules.options else {})
    real = Match.start(rules, 3, Shuffle("real", rules.pack))
    twin, _cards = played_again(real, tables_of(*read(plain(real))[:2]).deal("twin"))
    move = real.turn.legal[-1]

    def result(match, number):
        return simulate(plain(match, random=number, since=[match.events[-1].__struct_config__.tag]), move, games=5)

    assert twin.events != real.events
    assert result(twin, 0.5) == result(real, 0.5)
    assert len({result(real, number / 8) for number in range(8)}) > 1


@pytest.mark.parametrize("variant", ["femkortskille", "krypkille"])
def test_sampler_can_play_it_out_at_its_own_price(variant):
    view, bills = some_view(variant, size=3), {"sampler": [], None: []}
    for bot, bill in bills.items():
        simulate(view, view["legal"][-1], games=5, bot=bot, charge=bill.append)

    assert sum(bills["sampler"]) > 3 * sum(bills[None])


def test_every_move_gets_the_same_deals():
    # This bot declines a proposal that is referred to it, so the two moves come to the same.
    view = plain(play("1 5 9", "propose_redeal", variant="oberg-1967"), random=0.3)

    declined, accepted, referred = (simulate(view, move, games=300, bot="threshold-5") for move in view["legal"])

    assert declined == referred != accepted


def test_the_results_are_fixed_for_good():
    views = [some_view(variant) for variant in ("classic", "cuccu", "femkortskille", "krypkille")]

    assert [simulate(view, view["legal"][-1], games=20, bot="random") for view in views] == [-0.45, 0.25, 6.7, -0.8]


@pytest.mark.parametrize(
    ("variant", "cards", "moves", "bot", "options"),
    [
        ("le-her", "7 8", "", "reckoner", {}),
        ("le-her", "9 5", "swap", "random", {}),
        ("no-reentry", "4 9", "", "counter", {"two_player_rules": False}),
        ("no-reentry", "9 4", "stand", "random", {"two_player_rules": False}),
    ],
)
def test_it_agrees_with_the_exact_odds(variant, cards, moves, bot, options):
    """Between two, the net is a stake won or lost. `random` chooses alike with any card, so its move is no clue."""
    match = play(cards, moves, variant=variant, stock="2", **options)
    view, seq = plain(match), len(match.events) + 1
    match.play(match.turn.seat, "stand")
    odds = odds_of(position_at(Transcript(match.events), seq), Model.built_in(bot))

    assert odds.method == "exact"
    for each in odds.moves:
        assert simulate(view, each.move, games=1500, bot=bot) == pytest.approx(1 - 2 * each.out, abs=0.08)


def test_the_net_is_in_stakes_and_counts_what_was_paid_before():
    view = plain(play("1 5 9", "stand stand stand", stake=5))

    assert simulate(view, "leave") == -1
    assert simulate(view, "reenter", games=600, bot="threshold-5") == pytest.approx(4 / 3 - 2, abs=0.25)


def test_the_last_deal_of_five_card_kille_adds_to_what_was_taken():
    rules = PRESETS["femkortskille"].rules.changed({"deals": 2})
    match = Match.start(rules, 3, Shuffle("seed"))
    for move in ["knock", "fold", "fold", "fold", "fold"]:
        match.play(match.turn.seat, move)

    assert [simulate(plain(match), move, games=2) for move in ("knock", "fold")] == [4, 2]


def test_fuel_is_the_same_each_time_and_the_documented_example_takes_a_part_of_the_budget():
    view = plain(Match.start(PRESETS["classic"].rules, 6, Shuffle("seed")))
    bills = [[], []]
    for bill in bills:
        for move in view["legal"]:
            simulate(view, move, games=100, bot="counter", charge=bill.append)

    assert bills[0] == bills[1]
    assert len(bills[0]) > 200
    assert 10**8 < sum(bills[0]) < 10**10 / 4


def test_running_out_of_fuel_stops_it_within_a_long_game():
    view = plain(Match.start(PRESETS["femkortskille"].rules.changed({"deals": 500}), 8, Shuffle("seed")))
    spent = []

    def charge(fuel):
        spent.append(fuel)
        if sum(spent) > 10**8:
            raise KeyError("dry")

    with pytest.raises(KeyError, match="dry"):
        simulate(view, "knock", games=MOST_GAMES, charge=charge)
    assert sum(spent) < 1.3 * 10**8


@pytest.mark.parametrize(
    ("changes", "arguments", "error", "words"),
    [
        ({}, {"move": "knock"}, ValueError, "Choose stand or swap"),
        ({}, {"move": 1}, TypeError, "must be a string"),
        ({}, {"games": 0}, ValueError, "1 to 10,000"),
        ({}, {"games": MOST_GAMES + 1}, ValueError, "1 to 10,000"),
        ({}, {"games": 2.0}, TypeError, "whole number"),
        ({}, {"bot": "creeper"}, ValueError, "counter or expert"),
        ({}, {"bot": []}, TypeError, "built-in bot"),
        ({}, {"view": []}, TypeError, "must be the dict"),
        ({"game": "chess"}, {}, ValueError, "`game`"),
        ({"random": float("nan")}, {}, ValueError, "`random`"),
        ({"rules": {"stake": 0}}, {}, ValueError, "'stake' must be"),
        ({"card": "king"}, {}, ValueError, "no card of this pack"),
        ({"history": [{"type": "stood", "seat": 0}] * 1000}, {}, ValueError, "length <= 128"),
        ({"card": "9"}, {}, ValueError, "No game can lead"),
        ({"pot": 100}, {}, ValueError, "No game can lead"),
        ({"legal": ["stand", "reenter"]}, {"move": "reenter"}, ValueError, "No game can lead"),
    ],
)
def test_bad_input_is_refused_in_a_sentence(changes, arguments, error, words):
    with pytest.raises(error, match=words):
        simulate(**{"view": plain(play("3 7 9"), **changes), "move": "swap", **arguments})


def spoilt(value, rng):
    """The value with one part of it changed."""
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.15:
            del copy[key]
        else:
            copy[key] = spoilt(value[key], rng)
        return copy
    if isinstance(value, list):
        return rng.choice([value[::-1], value * 2, [*value, rng.randrange(5)], []])
    return rng.choice([None, -1, 0, 1, 2, 3, 12, 10**30, True, "5", "cuckoo", "inn", "swapped", {}, [[]]])


@pytest.mark.parametrize("game", GAMES)
def test_an_altered_view_is_played_or_refused_and_nothing_else(game):
    rng, outcomes = Random(game), Counter()
    for seed in range(15):
        view = some_view(next(iter(GAMES[game].presets)), str(seed), size=3)
        del view["ranks"]
        for _ in range(20):
            try:
                simulate(spoilt(view, rng), view["legal"][-1], games=1, bot="random")
                outcomes["played"] += 1
            except (ValueError, TypeError) as error:
                outcomes[str(error).split()[0]] += 1

    assert outcomes.keys() == {"played", "No", "The"}
