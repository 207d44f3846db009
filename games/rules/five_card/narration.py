"""The events of five-card Kille in plain English."""

from collections.abc import Sequence

from games.rules.events import Event
from games.rules.five_card.events import CardsDrawn, Checked, Folded, Knocked, PotMatched, PotTaken, SkituppslagShown
from games.rules.phrases import counters, listed
from games.rules.tricks import narration
from games.rules.tricks.events import TricksEnded

_HOW_WON = {
    "tricks": "with the fifth trick",
    "lone_knocker": "as the only knocker",
    "skituppslag": "with a skituppslag",
}


def tell(event: Event, names: Sequence[str]) -> str:
    match event:
        case Checked() | Folded() | Knocked():
            return f"{names[event.seat]} {event.move}s."
        case CardsDrawn():
            cards = narration.some_cards(event.cards) if any(event.cards) else "two more cards"
            return f"{names[event.seat]} gets {cards}."
        case SkituppslagShown():
            return f"{names[event.seat]} shows {narration.some_cards(event.cards)}: skituppslag."
        case PotMatched():
            payers = listed([names[seat] for seat in event.seats])
            verb = "pays" if len(event.seats) == 1 else "each pay"
            return f"{payers} {verb} {counters(event.amount)}, as much as the pot held."
        case PotTaken(seats=(seat,)):
            return f"{names[seat]} takes {counters(event.amount)}."
        case PotTaken():
            return f"Everybody takes back {counters(event.amount)} from the pot."
        case TricksEnded(winner=int(winner)):
            return f"{names[winner]} wins the deal {_HOW_WON[event.ending]}."
        case TricksEnded():
            return "Nobody knocks, and the pot stays."
    return narration.tell(event, names)
