"""Deductions against plain brute force: every card and move is put in place of each `?`, and the deal is played."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain, product
from random import Random

import pytest
from msgspec import structs

from games.analysis.unknowns.deducing import deduce
from games.exports.exports import whole_record
from games.imports.contents import Content
from games.records.mistakes import RecordError
from games.records.record import UNSEEN, Heading, Record, RecordedMove
from games.records.replaying import replay
from games.records.writing import causes_in, deal_of, lives_in, losers_in, record_of
from games.rules.deals import deals_of
from games.rules.match import Match
from games.rules.one_card.moves import STAND
from games.rules.registry import PRESETS, SWAPPING_GAMES, game_of
from tests.support.playing import NAMES, own_rules, random_game

VARIANTS = [slug for slug in PRESETS if slug not in ("no-reentry", "le-her")]


class OutOfCardsError(Exception):
    pass


class Stacked:
    def __init__(self, hands, stock):
        self.dealt, self.stock = hands, stock

    def hands(self, deal, seats, size):
        return [self.dealt[seat] for seat in seats] if deal == 1 else None

    def draw(self, deal, position):
        if position >= len(self.stock):
            raise OutOfCardsError
        return self.stock[position]


def partly_known(variant, seed, *, cards, moves):
    """The replay of a random first deal, with so many cards and moves rubbed out. None if the replay refuses it."""
    rng, rules = Random(f"{variant} {seed}"), PRESETS[variant].rules if variant else own_rules(seed)
    size = rng.choice([size for size in (2, 3, 4) if size in game_of(rules).record_sizes])
    events = next(deals_of(random_game(rules, size, str(seed)).events)).events
    deal = deal_of(events)
    hands, stock = {seat: list(hand) for seat, hand in deal.hands.items()}, list(deal.stock)
    places = [(row, index) for row in (*hands.values(), stock) for index in range(len(row))]
    for row, index in rng.sample(places, min(cards, len(places))):
        row[index] = None
    made = [move for move in deal.moves if not move.answers_an_offer]
    for index in rng.sample(range(len(made)), min(moves, len(made))):
        made[index] = RecordedMove(made[index].seat, UNSEEN)
    closed = next(deals_of(events)).closed
    deal = structs.replace(
        deal,
        hands={seat: tuple(hand) for seat, hand in hands.items()},
        stock=tuple(stock),
        moves=tuple(made),
        out=losers_in(events),
        lives=lives_in(events),
        winner=closed.taker,
        causes=causes_in(events) if rng.random() < 0.3 else None,
    )
    try:
        played = replay(Record(Heading(), rules, NAMES[:size], size - 1, (deal,)))
    except RecordError:
        return None
    return None if played.stopped else played


def plays(record, hands, stock, is_play_known, wanting):
    """Each match of these cards that has the noted moves, with the moves made. `wanting` notes if the stock ran out."""
    deal, rules, size = record.deals[0], record.rules, len(record.players)
    rows = {
        seat: [move.choice for move in deal.moves if move.seat == seat and not move.answers_an_offer] for seat in hands
    }

    if not (is_play_known or any(rows.values())):
        rows = {seat: [UNSEEN] for seat in hands}

    def go_on(match, made):
        if not match.state.in_play:
            if all(set(row[len(made[seat]) :]) <= {UNSEEN} for seat, row in rows.items()):
                yield match, made
            return
        seat = match.turn.seat
        row = rows[seat]
        beyond = UNSEEN if row[-1:] == [UNSEEN] else None if is_play_known else STAND
        noted = row[len(made[seat])] if len(made[seat]) < len(row) else beyond
        for choice in match.turn.legal:
            if noted in (choice, UNSEEN):
                try:
                    (twin := match.fork()).choose(choice)
                except OutOfCardsError:
                    wanting.append(choice)
                    continue
                yield from go_on(twin, made | {seat: [*made[seat], choice]})

    for match, made in go_on(Match.start(rules, size, Stacked(hands, stock)), dict.fromkeys(hands, ())):
        events, state = match.events, match.state
        if (
            sum(len(event.drawn) for event in events) == len(stock)
            and deal.out in (None, losers_in(events))
            and deal.lives in (None, lives_in(events))
            and deal.winner in (None, next(deals_of(events)).closed.taker)
            and all(own <= causes_in(events).get(seat, set()) for seat, own in (deal.causes or {}).items())
            and all(state.card_of(seat) == card for seat, card in (deal.ended or {}).items())
        ):
            yield match, made


def completions(record, hands, stock, is_play_known, further):
    """As `plays`. Where the play is not known, up to `further` cards may have been drawn that are not listed."""
    if Counter(chain(*hands.values(), stock)) <= Counter(record.rules.pack.cards):
        wanting = []
        yield from ((hands, stock, *each) for each in plays(record, hands, stock, is_play_known, wanting))
        for card in record.rules.pack.ranks if wanting and further and not is_play_known else ():
            yield from completions(record, hands, (*stock, card), is_play_known, further - 1)


def by_brute_force(played):
    record, is_play_known = played.record, next(deals_of(played.events)).closed.is_play_known
    deal, found = record.deals[0], defaultdict(set)
    # Enough for one tie, or to pass four cards. In five-card Kille the marks say who knocked, and so what was drawn.
    further = 20 if record.rules.is_own else {"hexenspiel": 2, "five_card": 0}.get(record.rules.game, 5)
    for filling in product(record.rules.pack.ranks, repeat=[*chain(*deal.hands.values()), *deal.stock].count(None)):
        cards = iter(filling)
        filled = {seat: tuple(card or next(cards) for card in hand) for seat, hand in deal.hands.items()}
        listed = tuple(card or next(cards) for card in deal.stock)
        for hands, stock, match, made in completions(record, filled, listed, is_play_known, further):
            for seat, hand in hands.items():
                for number, card in enumerate(hand, 1):
                    found["dealt", seat, number].add(card)
                for number in range(1, 22):
                    found["move", seat, number].add(made[seat][number - 1] if number <= len(made[seat]) else "no_turn")
                if record.rules.game in SWAPPING_GAMES:
                    found["shown", seat, 1].add(match.state.card_of(seat))
            for number, card in enumerate(stock, 1):
                found["stock", None, number].add(card)
    return found


def compare(played):
    """Gives how many `?` were compared."""
    record = record_of(played.events, played.record.players, Heading())
    found, expected = deduce(record, played.events), by_brute_force(replace(played, record=record))
    assert (found.cut_short, found.contradictory) == ([], [])
    for each in found.results:
        key = (each.kind, None if each.kind == "stock" else each.seat, each.number)
        assert {*each.cards, *each.moves} == expected[key], (key, record.deals)
    return len(found.results)


# With these seeds brute force is quick. It is slow where a dealer may have drawn cards that are not listed.
@pytest.mark.parametrize("variant", VARIANTS)
def test_one_card_and_some_moves(variant):
    seeds = {"classic": (1, 7, 9), "oberg-1967": (2, 7, 10), "femkortskille": (1, 4, 7), "hexenspiel": (3, 6, 7)}
    cases = [partly_known(variant, seed, cards=1, moves=seed % 3) for seed in seeds.get(variant, (0, 1, 5))]

    assert all(map(compare, cases))


@pytest.mark.parametrize(
    ("variant", "seed"), [("classic", 6), ("coucou", 1), ("gnav", 3), ("cuccu", 6), ("hexenspiel", 3)]
)
def test_two_cards(variant, seed):
    assert compare(partly_known(variant, seed, cards=2, moves=seed % 3))


@pytest.mark.parametrize("seed", [0, 2, 3, 10, 14, 17, 18, 20, 22, 26, 34, 35, 38, 40, 42, 43, 47, 48])
def test_games_of_users_own(seed):
    assert compare(partly_known(None, seed, cards=2, moves=seed % 2))


def check_the_truth_is_kept(variant, seed, steps):
    """Rubs out cards all through a game and marks nothing, so that most of its deals are kept unplayed."""
    rng, rules = Random(seed), PRESETS[variant].rules
    size = rng.choice([3, 4, 5])
    true = record_of(random_game(rules, size, str(seed)).events, NAMES[:size], Heading())

    def rubbed(cards):
        return tuple(None if rng.random() < 1 / (len(cards) * size) else card for card in cards)

    deals = [
        structs.replace(deal, hands={seat: rubbed(hand) for seat, hand in deal.hands.items()})
        for deal in true.deals[:5]
    ]
    played = replay(replace(true, deals=tuple(deals)))
    record = whole_record(played.events, true.players, Heading(), Content.of(played).unplayed)

    found = deduce(record, played.events, steps=steps)

    assert found.contradictory == []
    dealt = [each for each in found.results if each.kind == "dealt"]
    for each in dealt:
        assert true.deals[each.deal - 1].hands[each.seat][each.number - 1] in each.cards, each
    return dealt


def test_in_a_whole_game_the_true_card_is_never_ruled_out():
    found = [each for variant in VARIANTS for each in check_the_truth_is_kept(variant, 2, steps=5000)]

    assert sum(bool(each.ruled_out) for each in found) >= 5
