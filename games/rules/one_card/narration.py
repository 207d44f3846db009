"""The events of one-card Kille in plain English, with the traditional calls."""

from collections.abc import Sequence

from games.rules.card_names import NAMES, a_card
from games.rules.cards import HARLEQUIN, Card
from games.rules.events import Chose, Event, WentOut
from games.rules.one_card import events as ev
from games.rules.phrases import counters, listed

_CHOICES: dict[type[Chose], str] = {
    ev.Stood: "stands",
    ev.Offered: "asks to swap",
    ev.RedealProposed: "proposes a new deal",
    ev.RedealAccepted: "accepts a new deal",
    ev.RedealDeclined: "declines a new deal",
    ev.RedealReferred: "leaves the answer to the third player",
    ev.Left: "stays out",
}
_CAUSES = {
    "hussar": "struck by the Hussar",
    "pig": "bitten by the Pig",
    "low_harlequin": "holding a low Harlequin",
    "lowest": "holding the lowest card",
}
_ENDINGS = {
    "showdown": "Showdown",
    "cuckoo": "The Cuckoo brings the showdown",
    "struck": "The strike ends the deal",
    "redeal": "The cards are thrown in",
}
_HOLDING = {verb: {card: f" {verb} {a_card(card)}" for card in Card} for verb in ("gets", "has")}


def tell(event: Event, names: Sequence[str]) -> str:
    match event:
        case ev.Dealt():
            return _with_cards(f"{names[event.dealer]} deals", event, "gets", names)
        case ev.DealEnded():
            return _with_cards(_ENDINGS[event.ending], event, "has", names)
        case ev.Revealed():
            return f"{names[event.seat]} shows {a_card(event.card)} at once."
        case ev.Met():
            return _meeting(event, names)
        case ev.Swapped():
            return _swap(event, names)
        case ev.SwapUndone():
            return f"The swap between {names[event.seat]} and {_holder(event.holder, names)} is undone."
        case ev.Struck():
            return f"{names[event.seat]} is {_CAUSES[event.cause]}."
        case WentOut():
            return f"{names[event.seat]} goes out, {listed([_CAUSES[cause] for cause in event.causes])}."
        case ev.ReentryOffered():
            return _offer(event, names)
        case ev.Reentered():
            return f"{names[event.seat]} buys back in for {counters(event.price)}."
        case Chose():
            return f"{names[event.seat]} {_CHOICES[type(event)]}."
    raise TypeError(f"one-card Kille has no event {event!r}")


def _holder(holder: int | None, names: Sequence[str]) -> str:
    return "the stock" if holder is None else names[holder]


def _with_cards(opening: str, event: ev.Dealt | ev.DealEnded, verb: str, names: Sequence[str]) -> str:
    phrases = _HOLDING[verb]
    seen = [names[seat] + phrases[card] for seat, card in zip(event.seats, event.cards, strict=True) if card]
    return f"{opening}: {listed(seen)}." if seen else f"{opening}."


def _meeting(event: ev.Met, names: Sequence[str]) -> str:
    asker, card = names[event.seat], a_card(event.card)
    shown = (
        f"{asker} turns up {card} from the stock"
        if event.holder is None
        else f"{names[event.holder]} shows {asker} {card}"
    )
    call = NAMES[event.card].call
    return f"{shown}: “{call.swedish}” ({call.english})" if call else f"{shown}."


def _swap(event: ev.Swapped, names: Sequence[str]) -> str:
    sentence = f"{names[event.seat]} swaps with {_holder(event.holder, names)}"
    if event.gave or event.got:
        sentence += f", giving {a_card(event.gave)} for {a_card(event.got)}"
    if event.harlequin is None:
        return f"{sentence}."
    both = event.gave is event.got is HARLEQUIN and event.holder is not None
    return f"{sentence}. {'Both Harlequins are' if both else 'The Harlequin is'} now {event.harlequin}."


def _offer(event: ev.ReentryOffered, names: Sequence[str]) -> str:
    offers = listed(
        [f"{names[seat]} for {counters(price)}" for seat, price in zip(event.seats, event.prices, strict=True)]
    )
    if event.chance is None:
        return f"Re-entry is offered to {offers}."
    chance = f"The table's {'first' if event.chance == 1 else 'second'} chance to re-enter"
    return f"{chance} is offered to {offers}." if offers else f"{chance} passes, as nobody is out."
