"""What the app of tournaments knows of a player, which this one may not import."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.dispatch import Signal

from games.players.models import Player
from games.site.scopes import Reader

# Sent with `players` and a `reader`. Each receiver gives a list of UnstoredResults.
listing_unstored = Signal()
# Sent with a `player`. Each receiver says whether it has been entered in something that must keep it.
checking_entries = Signal()
# Sent with a `player` that is about to be removed. A receiver may raise a refusal.
removing = Signal()
# Likewise, with a `player` whose `games` have just been changed.
changing_games = Signal()
# Sent with a `player` whose removal has been undone, with all that belonged to it.
brought_back = Signal()


class UnstoredResults(NamedTuple):
    """A bot's games in one space's tournaments of one variant, of which only totals are kept. `net` is in stakes."""

    player_id: int
    club: str | None
    variant: str
    tournaments: int
    games: int
    wins: int
    net: float
    latest_title: str
    latest_url: str

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def mean_net(self) -> float:
        return self.net / self.games


def unstored_results(players: Collection[Player], reader: Reader) -> list[UnstoredResults]:
    """Of the tournaments that the reader may see, the latest first."""
    bots = [player for player in players if player.kind != Player.Kind.PERSON]
    answers: list[tuple[Any, Any]] = listing_unstored.send(Player, players=bots, reader=reader) if bots else []
    return [row for _receiver, rows in answers for row in rows]


def has_been_entered(player: Player) -> bool:
    return any(answer for _receiver, answer in checking_entries.send(Player, player=player))
