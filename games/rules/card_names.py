"""What the cards are called, and what is called out when they are shown."""

from functools import cache
from typing import NamedTuple

from games.rules.cards import Card, Seen


class Call(NamedTuple):
    swedish: str
    english: str


class Names(NamedTuple):
    english: str
    swedish: str
    others: tuple[str, ...] = ()
    call: Call | None = None


NAMES: dict[Card, Names] = {card: Names(card.value, card.value) for card in Card} | {
    Card.MASK: Names("Mask", "Blaren", ("Blarre",)),
    Card.FLOWERPOT: Names("Flowerpot", "Blompottan", ("Blompotta", "Pottan")),
    Card.WREATH: Names("Wreath", "Kransen", ("Krans",)),
    Card.INN: Names("Inn", "Värdshus", ("Tavern",), Call("Värdshus förbi!", "Go past the Inn!")),
    Card.CAVALIER: Names("Cavalier", "Kavall", (), Call("Kavall förbi!", "Go past the Cavalier!")),
    Card.PIG: Names("Pig", "Husu", ("Gris", "Svin"), Call("Svinhugg går igen!", "The Pig bites back!")),
    Card.HUSSAR: Names("Hussar", "Husar", ("Husse",), Call("Husar hugger!", "The Hussar strikes!")),
    Card.CUCKOO: Names("Cuckoo", "Kuku", ("Kucku", "Gök"), Call("Kuku står!", "Cuckoo stands!")),
    Card.HARLEQUIN: Names("Harlequin", "Harlekin", ("Kille",)),
}


@cache
def a_card(card: Seen) -> str:
    """The card as it reads in a sentence: "a 7", "an 8", "the Pig", or "a card" if unseen."""
    if card is None:
        return "a card"
    if not card.isdigit():
        return f"the {NAMES[card].english}"
    return f"an {card}" if card in (Card.EIGHT, Card.ELEVEN) else f"a {card}"
