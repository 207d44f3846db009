"""What a bot is."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from random import Random
from typing import Generic, TypeVar

from games.common.language import Reason
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.views import View

ViewT = TypeVar("ViewT", bound=View)


class Bot(ABC, Generic[ViewT]):
    """The base class of a bot in ordinary Python, in `games.bots.bot`. A subclass defines `choose(view, rng)`.

    One instance plays many seats at once, so it must keep nothing between calls, and take all its random numbers from
    `rng`, a `random.Random`. The view has a script's fields as attributes, less `game`, `rank`, `ranks`, `random` and
    `since`. Its cards have a `rank` of their own.

    `games` lists the games that it plays. Raise `version` when its play changes. It has `move_seconds` for a move, by
    default 1, and five times that for its first. Set that to None while you use a debugger.
    """

    description: Reason = ""
    # Raise this whenever the bot's play changes: tables note it, and ratings keep versions apart.
    version = 1
    # The keys of the games that it plays.
    games: Collection[str] = ("one_card",)
    # How long it may take over a move. None is no limit, as a debugger needs.
    move_seconds: float | None = 1.0
    # Whether its choice may depend on the game so far, and not only on its view. Only a script's does.
    remembers = False
    # The keys of the cards that it goes by, which a user's pack must have.
    named_cards: Collection[str] = ()

    @abstractmethod
    def choose(self, view: ViewT, rng: Random) -> Choice:
        """One of `view.legal`. All chance must come from `rng`, or the game cannot be reproduced."""

    def choose_in(self, match: Match, view: ViewT, rng: Random) -> Choice:
        """Called in place of `choose`, for a bot that `remembers`."""
        return self.choose(view, rng)
