"""A plain sentence for every event, in the reader's language."""

from collections.abc import Sequence
from typing import Any

from games.common.language import _, gettext_noop
from games.rules.events import Chose, Event, GameEnded, GameStarted, MoveNoted, PlayUnknown, Staked
from games.rules.game import Game
from games.rules.phrasebook import Phrasebook, phrasebook
from games.rules.state import MOST_DEALS

_FORCED = {
    "timeout": gettext_noop("(Time ran out.)"),
    "fault": gettext_noop("(The move was made for them after a fault.)"),
}
_NOTED_MOVES = {
    None: gettext_noop("{name}’s move is not known."),
    "stand": gettext_noop("{name} stands."),
    "swap": gettext_noop("{name} asks to swap."),
    "propose_redeal": gettext_noop("{name} proposes a new deal."),
    "accept": gettext_noop("{name} accepts."),
    "decline": gettext_noop("{name} declines."),
    "refer": gettext_noop("{name} leaves the answer to the third player."),
    "withdraw": gettext_noop("{name} withdraws."),
    "insist": gettext_noop("{name} insists on coming in."),
    "check": gettext_noop("{name} checks."),
    "fold": gettext_noop("{name} folds."),
    "knock": gettext_noop("{name} knocks."),
}


def tell(game: Game[Any], event: Event, names: Sequence[str], book: Phrasebook | None = None) -> str:
    """Tell the event. Conceal it first: the sentence names every card that the event holds.

    A caller with many events saves time by handing over the `book`.
    """
    book = book or phrasebook()
    if event.bounds_a_deal:  # These are told most, since they never recur.
        return game.tell(event, names, book)
    match event:
        case GameStarted():
            return book.gettext("{names} sit down to {game}.", names=book.listed(names), game=game.label)
        case Staked():
            payers, amount = book.listed([names[seat] for seat in event.seats]), book.counters(event.amount)
            return book.gettext("{names} each pay {counters} into the pot.", names=payers, counters=amount)
        case GameEnded():
            return _end(event, names, book)
        case PlayUnknown():
            return _unknown_play(game, event, book)
        case MoveNoted():
            return _noted_move(game, event, names[event.seat], book)
        case Chose(forced=str(forced)):
            return f"{game.tell(event, names, book)} {book.gettext(_FORCED[forced])}"
    return game.tell(event, names, book)


def _unknown_play(game: Game[Any], event: PlayUnknown, book: Phrasebook) -> str:
    said = book.gettext("How the deal went from here is not known.")
    if not any(event.stock):
        return said
    cards = book.listed([book.a_card(game.pack, card) for card in event.stock])
    return " ".join([said, book.gettext("From the stock came {cards}.", cards=cards)])


def _noted_move(game: Game[Any], event: MoveNoted, name: str, book: Phrasebook) -> str:
    if card := game.pack.by_key.get(event.move or ""):
        return book.gettext("{name} plays {card}.", name=name, card=book.a_card(game.pack, card))
    return book.gettext(_NOTED_MOVES[event.move], name=name)


def _end(event: GameEnded, names: Sequence[str], book: Phrasebook) -> str:
    if event.called_off:
        return _(
            "The game is called off after {count:,} deals, and everybody takes back what they paid.", count=MOST_DEALS
        )
    if event.winner is None:
        first = book.listed([name for name, place in zip(names, event.places, strict=True) if place == 1])
        return book.gettext("The game ends, and {names} share first place.", names=first)
    if not event.net:
        return book.gettext("{name} wins the game.", name=names[event.winner])
    net = book.counters(event.net[event.winner])
    return book.gettext("{name} wins the game, {counters} up.", name=names[event.winner], counters=net)
