"""A sentence in plain English for every event."""

from collections.abc import Sequence
from typing import Any

from games.rules.events import Chose, Event, GameEnded, GameStarted, Staked
from games.rules.game import Game
from games.rules.phrases import counters, listed
from games.rules.state import MOST_DEALS

_FORCED = {"timeout": " (Time ran out.)", "fault": " (The move was made for them after a fault.)"}


def tell(game: Game[Any], event: Event, names: Sequence[str]) -> str:
    """Tell the event. Conceal it first: the sentence names every card that the event holds."""
    if event.bounds_a_deal:  # These are told most, since they never recur.
        return game.tell(event, names)
    match event:
        case GameStarted():
            return f"{listed(names)} sit down to {game.name}."
        case Staked():
            payers = listed([names[seat] for seat in event.seats])
            return f"{payers} each pay {counters(event.amount)} into the pot."
        case GameEnded(called_off=True):
            return f"The game is called off after {MOST_DEALS:,} deals, and everybody takes back what they paid."
        case GameEnded(winner=int(winner), net=()):
            return f"{names[winner]} wins the game."
        case GameEnded(winner=int(winner)):
            return f"{names[winner]} wins the game, {counters(event.net[winner])} up."
        case GameEnded():
            first = listed([name for name, place in zip(names, event.places, strict=True) if place == 1])
            return f"The game ends, and {first} share first place."
        case Chose(forced=str(forced)):
            return game.tell(event, names) + _FORCED[forced]
    return game.tell(event, names)
