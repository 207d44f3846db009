"""What holds for every game, under all options and at all table sizes."""

import json
from collections import Counter
from random import Random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from games.history import codec
from games.records.parsing import parse_record
from games.records.record import Heading
from games.records.replaying import replay
from games.records.writing import as_json, record_of
from games.rules.cards import PACK, Card
from games.rules.deals import deals_of
from games.rules.events import GameEnded
from games.rules.match import Match, fold
from games.rules.narration import tell
from games.rules.shuffle import Shuffle
from games.rules.visibility import Transcript
from tests.support.playing import NAMES, random_game, tables


def plain(value):
    """A state as data that can be compared."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, msgspec.Struct):
        return [type(value), plain(msgspec.structs.astuple(value))]
    return value


@given(tables())
@settings(max_examples=200)
def test_a_game_ends_and_its_nets_add_up_to_zero(table):
    end = random_game(*table).events[-1]

    assert isinstance(end, GameEnded)
    assert sum(end.net) == 0
    assert min(end.places) == 1


@given(tables())
def test_no_card_appears_three_times_in_a_deal(table):
    for deal in deals_of(random_game(*table).events):
        cards = [card for hand in (*deal.begun.dealt, *(event.drawn for event in deal.events)) for card in hand]
        assert max(Counter(cards).values()) <= 2


@given(tables(), st.integers(0, 60))
def test_the_stored_log_folds_to_the_live_state(table, moves):
    rules, size, seed = table
    match, rng = Match.start(rules, size, Shuffle(seed)), Random(seed)
    for _ in range(moves):
        if match.turn:
            match.play(match.turn.seat, rng.choice(match.turn.legal))

    stored = codec.decode(codec.encode(match.events))
    assert stored == match.events
    assert plain(vars(fold(stored))) == plain(vars(match.state))
    assert Match(stored, Shuffle(seed)).turn == match.turn


@given(tables())
def test_a_record_round_trips(table):
    events = random_game(*table).events
    written = as_json(record_of(events, NAMES[: table[1]], Heading(title="Made up")))

    again = replay(parse_record(json.loads(json.dumps(written))))
    assert again.events == events
    assert as_json(again.record) == written


@given(tables())
@settings(max_examples=40)
def test_every_event_has_a_sentence_however_little_of_it_is_seen(table):
    match = random_game(*table)
    for event in match.events:
        for eyes in ([], [0], range(table[1])):
            text = tell(match.game, match.game.conceal(event, frozenset(eyes)), NAMES[: table[1]])
            assert text[0].isupper()
            assert text[-1] in ".)"
            assert "None" not in text


class Exchanged(Shuffle):
    """A shuffle in which two ranks have changed places."""

    def __init__(self, seed, first, second):
        super().__init__(seed)
        self.other = {first: second, second: first}

    def hands(self, deal, seats, size):
        return [tuple(self.other.get(card, card) for card in hand) for hand in super().hands(deal, seats, size)]

    def draw(self, deal, position):
        return self.other.get(card := super().draw(deal, position), card)


def cards_in(value):
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.astuple(value)
    if isinstance(value, list | tuple):
        return {card for item in value for card in cards_in(item)}
    return {value} if isinstance(value, Card) else set()


def handled_by(match, seat):
    """The ranks that the seat has held or that have been face up, found without the code that conceals them."""
    (deal,) = deals_of(match.events)
    seen = set(deal.begun.dealt[deal.begun.seats.index(seat)])
    for event in deal.events[1:]:
        if type(event).__name__ == "Swapped" and seat not in (event.seat, event.holder):
            seen |= {event.gave, event.got} & {Card.HARLEQUIN}
        elif not (event.drawn and type(event).__name__ not in ("Met", "Swapped") and event.seat != seat):
            seen |= cards_in(event)
    return seen


@given(tables(), st.data())
@settings(max_examples=300)
def test_two_games_that_differ_only_in_cards_a_seat_has_not_seen_look_alike_to_it(table, data):
    rules, size, seed = table
    seat = data.draw(st.integers(0, size - 1))
    ranks = data.draw(
        st.lists(st.sampled_from([card for card in Card if card.isdigit()]), min_size=2, max_size=2, unique=True)
    )
    games, rng = [Match.start(rules, size, cards) for cards in (Shuffle(seed), Exchanged(seed, *ranks))], Random(seed)

    while all(game.state.deal == 1 and game.state.in_play for game in games) and not handled_by(games[0], seat) & set(
        ranks
    ):
        one, other = (Transcript(game.events, live=True, own_seats=[seat]) for game in games)
        for viewer in (seat, None):
            assert one.steps(seat=viewer) == other.steps(seat=viewer)
            assert one.snapshot(seat=viewer) == other.snapshot(seat=viewer)
        turn = games[0].turn
        if turn.seat == seat:
            assert games[0].view() == games[1].view()
        if not (open_to_both := [choice for choice in turn.legal if choice in games[1].turn.legal]):
            break
        choice = rng.choice(open_to_both)
        for game in games:
            game.play(turn.seat, choice)


def test_the_shuffle_is_fixed_for_good_and_favours_no_card():
    assert Shuffle("seed").hands(1, range(4), 1) == [("7",), ("12",), ("inn",), ("10",)]
    firsts = Counter(Shuffle("fair").hands(deal, [0], 1)[0][0] for deal in range(1, 4201))
    # 45.3 is the 99.9th percentile of chi-squared with 20 degrees of freedom.
    assert sum((count - 200) ** 2 / 200 for count in firsts.values()) < 45.3
    assert sorted(Shuffle("whole").draw(1, position) for position in range(42)) == list(PACK)
