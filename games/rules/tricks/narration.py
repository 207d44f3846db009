"""The shared events of the games of tricks in plain English."""

from collections.abc import Sequence

from games.rules.card_names import a_card
from games.rules.cards import Hand
from games.rules.events import Event
from games.rules.phrases import listed
from games.rules.tricks.events import CardPlayed, HandsDealt, TrickWon


def some_cards(cards: Hand) -> str:
    return listed([a_card(card) for card in cards])


def tell(event: Event, names: Sequence[str]) -> str:
    match event:
        case HandsDealt():
            hands = zip(event.seats, event.hands, strict=True)
            seen = [f" {names[seat]} gets {some_cards(hand)}." for seat, hand in hands if any(hand)]
            return f"{names[event.dealer]} deals {len(event.hands[0])} cards each.{''.join(seen)}"
        case CardPlayed():
            return f"{names[event.seat]} {'creeps with' if event.crept else 'plays'} {a_card(event.card)}."
        case TrickWon():
            return f"{names[event.seat]} wins the trick with {a_card(event.card)}."
    raise TypeError(f"this game has no event {event!r}")
