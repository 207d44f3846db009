"""From a table's events to its record."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from games.records.record import FORMAT, UNSEEN, Heading, Record, RecordedDeal, RecordedMove
from games.rules.cards import Card, Hand
from games.rules.deals import deals_of
from games.rules.events import Chose, Event
from games.rules.match import opening, rules_of
from games.rules.moves import PLAY
from games.rules.registry import GAMES


def record_of(events: Sequence[Event], players: Sequence[str], heading: Heading) -> Record:
    """What was dealt and what was chosen in these events."""
    start = opening(events)
    deals = [
        RecordedDeal(
            hands=dict(zip(deal.begun.seats, deal.begun.dealt, strict=True)),
            stock=tuple([card for event in deal.events for card in event.drawn]),
            moves=tuple(
                [RecordedMove(made.seat, made.choice, made.forced) for made in deal.events if isinstance(made, Chose)]
            ),
        )
        for deal in deals_of(events)
    ]
    return Record(heading, rules_of(start), tuple(players), start.dealer, tuple(deals))


def as_json(record: Record) -> dict[str, Any]:
    """The record with its format, game and every option, so that it replays on any installation."""
    game = GAMES[record.rules.game]
    return {
        "format": FORMAT,
        **{field: text for field, text in asdict(record.heading).items() if text},
        "game": game.key,
        "rules": record.rules.options,
        "players": list(record.players),
        "dealer": record.players[record.dealer],
        "deals": [_deal(deal, record.players, game.dealt_field) for deal in record.deals],
    }


def _deal(deal: RecordedDeal, names: Sequence[str], field: str) -> dict[str, Any]:
    hands = {names[seat]: _keys(hand)[0] if field == "cards" else _keys(hand) for seat, hand in deal.hands.items()}
    return {
        "shown" if deal.shown else field: hands,
        "stock": _keys(deal.stock),
        "moves": [_move(move, names) for move in deal.moves],
    }


def _keys(cards: Hand) -> list[str]:
    return [str(card or UNSEEN) for card in cards]


def _move(move: RecordedMove, names: Sequence[str]) -> dict[str, str]:
    written = {"player": names[move.seat], "move": str(move.choice)}
    if isinstance(move.choice, Card):
        written |= {"move": PLAY, "card": move.choice.value}
    if move.forced:
        written["forced"] = move.forced
    return written
