"""The events of one-card Kille in plain words, with the traditional calls."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from games.common.language import gettext_noop
from games.rules.card_names import KILLE_PACK
from games.rules.cards import HARLEQUIN, PackCard
from games.rules.events import UNKNOWN, Chose, Event, WentOut
from games.rules.one_card import events as ev
from games.rules.packs import PACKS_KEPT, Call, Pack
from games.rules.phrasebook import Phrasebook

_GETS, _HAS = gettext_noop("{name} gets {card}"), gettext_noop("{name} has {card}")
_STRIKES = {
    "hussar": gettext_noop("{name} is struck by the Hussar."),
    "pig": gettext_noop("{name} is bitten by the Pig."),
}
_CAUSES = {
    "hussar": gettext_noop("struck by the Hussar"),
    "pig": gettext_noop("bitten by the Pig"),
    "low_harlequin": gettext_noop("holding a low Harlequin"),
    "lowest": gettext_noop("holding the lowest card"),
}
_ONE_HARLEQUIN = {"high": gettext_noop("The Harlequin is now high."), "low": gettext_noop("The Harlequin is now low.")}
_BOTH_HARLEQUINS = {
    "high": gettext_noop("Both Harlequins are now high."),
    "low": gettext_noop("Both Harlequins are now low."),
}
_OFFERS = {
    None: gettext_noop("Re-entry is offered to {offers}."),
    1: gettext_noop("The table's first chance to re-enter is offered to {offers}."),
    2: gettext_noop("The table's second chance to re-enter is offered to {offers}."),
}
_CHANCES_PASSED = {
    1: gettext_noop("The table's first chance to re-enter passes, as nobody is out."),
    2: gettext_noop("The table's second chance to re-enter passes, as nobody is out."),
}


class Narrator:
    """The relatives tell the events that they share in the same words, with their own packs."""

    choices: ClassVar[Mapping[type[Chose], str]] = {
        ev.Stood: gettext_noop("{name} stands."),
        ev.Offered: gettext_noop("{name} asks to swap."),
        ev.RedealProposed: gettext_noop("{name} proposes a new deal."),
        ev.RedealAccepted: gettext_noop("{name} accepts a new deal."),
        ev.RedealDeclined: gettext_noop("{name} declines a new deal."),
        ev.RedealReferred: gettext_noop("{name} leaves the answer to the third player."),
        ev.Left: gettext_noop("{name} stays out."),
    }
    endings: ClassVar[Mapping[str, str]] = {
        "showdown": gettext_noop("Showdown"),
        "cuckoo": gettext_noop("The Cuckoo brings the showdown"),
        "struck": gettext_noop("The strike ends the deal"),
        "redeal": gettext_noop("The cards are thrown in"),
        UNKNOWN: gettext_noop("The deal ends"),
    }

    def __init__(self, pack: Pack) -> None:
        self.pack = pack

    def tell(self, event: Event, names: Sequence[str], book: Phrasebook) -> str:
        match event:
            case ev.Dealt():
                opening = book.gettext("{name} deals", name=names[event.dealer])
                return self._with_cards(opening, event, _GETS, names, book)
            case ev.DealEnded():
                return self._with_cards(book.gettext(self.endings[event.ending]), event, _HAS, names, book)
            case ev.Revealed():
                card = book.a_card(self.pack, event.card)
                return book.gettext("{name} shows {card} at once.", name=names[event.seat], card=card)
            case ev.Met():
                return self._meeting(event, names, book)
            case ev.Swapped(harlequin=str(rank)):
                both = event.gave is event.got is HARLEQUIN and event.holder is not None
                ranks = _BOTH_HARLEQUINS if both else _ONE_HARLEQUIN
                return f"{self._swap(event, names, book)} {book.gettext(ranks[rank])}"
            case ev.Swapped():
                return self._swap(event, names, book)
            case ev.SwapUndone():
                return _undoing(event, names, book)
            case ev.Struck():
                return book.gettext(_STRIKES[event.cause], name=names[event.seat])
            case WentOut(causes=()):
                return book.gettext("{name} goes out. The cause is not known.", name=names[event.seat])
            case WentOut():
                causes = book.listed([book.gettext(_CAUSES[cause]) for cause in event.causes])
                return book.gettext("{name} goes out, {causes}.", name=names[event.seat], causes=causes)
            case ev.ReentryOffered():
                return _offer(event, names, book)
            case ev.Reentered():
                price = book.counters(event.price)
                return book.gettext("{name} buys back in for {counters}.", name=names[event.seat], counters=price)
            case Chose():
                return book.gettext(self.choices[type(event)], name=names[event.seat])
        raise TypeError(f"this game has no event {event!r}")

    def _with_cards(
        self, opening: str, event: ev.Dealt | ev.DealEnded, clause: str, names: Sequence[str], book: Phrasebook
    ) -> str:
        around = _around_the_name(clause, self.pack, book)
        seen = [names[seat].join(around[card]) for seat, card in zip(event.seats, event.cards, strict=True) if card]
        return f"{opening}: {book.listed(seen)}." if seen else f"{opening}."

    def _meeting(self, event: ev.Met, names: Sequence[str], book: Phrasebook) -> str:
        asker, card = names[event.seat], book.a_card(self.pack, event.card)
        shown = (
            book.gettext("{name} turns up {card} from the stock", name=asker, card=card)
            if event.holder is None
            else book.gettext("{holder} shows {name} {card}", holder=names[event.holder], name=asker, card=card)
        )
        call = self.pack.names[event.card].call
        return f"{shown}: {_called(call, book)}" if call else f"{shown}."

    def _swap(self, event: ev.Swapped, names: Sequence[str], book: Phrasebook) -> str:
        is_seen = event.gave or event.got
        blanks = {
            "name": names[event.seat],
            "gave": book.a_card(self.pack, event.gave),
            "got": book.a_card(self.pack, event.got),
        }
        if event.holder is None and is_seen:
            return book.gettext("{name} swaps with the stock, giving {gave} for {got}.", **blanks)
        if event.holder is None:
            return book.gettext("{name} swaps with the stock.", **blanks)
        blanks["holder"] = names[event.holder]
        if is_seen:
            return book.gettext("{name} swaps with {holder}, giving {gave} for {got}.", **blanks)
        return book.gettext("{name} swaps with {holder}.", **blanks)


KILLE = Narrator(KILLE_PACK)


@lru_cache(maxsize=4 * PACKS_KEPT)
def _around_the_name(clause: str, pack: Pack, book: Phrasebook) -> dict[PackCard, list[str]]:
    """For each card, the words before and after its holder's name. Every deal is told with these twice."""
    return {card: book.gettext(clause, name="\0", card=book.a_card(pack, card)).split("\0") for card in pack.ranks}


def _called(call: Call, book: Phrasebook) -> str:
    said = book.gettext("“{call}”", call=call.native or call.swedish)
    return f"{said} ({meaning})" if (meaning := call.meaning) else said


def _undoing(event: ev.SwapUndone, names: Sequence[str], book: Phrasebook) -> str:
    asker = names[event.seat]
    if event.holder is None:
        return book.gettext("The swap between {name} and the stock is undone.", name=asker)
    return book.gettext("The swap between {name} and {holder} is undone.", name=asker, holder=names[event.holder])


def _offer(event: ev.ReentryOffered, names: Sequence[str], book: Phrasebook) -> str:
    if event.chance and not event.seats:
        return book.gettext(_CHANCES_PASSED[event.chance])
    offers = [
        book.gettext("{name} for {counters}", name=names[seat], counters=book.counters(price))
        for seat, price in zip(event.seats, event.prices, strict=True)
    ]
    return book.gettext(_OFFERS[event.chance], offers=book.listed(offers))
