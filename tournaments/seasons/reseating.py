"""Keeping plans playable when somebody in them is merged or removed."""

from collections.abc import Sequence

from django.db.models import Count, Exists, OuterRef

from games.players.models import Player
from games.rules.registry import GAMES, game_of
from tournaments.seasons import planned
from tournaments.seasons.models import PlannedGame, PlannedSeat

# Every game can be played by so many.
_ENOUGH = max(game.table_sizes[0] for game in GAMES.values())


def follow_merge(player: Player, into: Player, **_signal: object) -> None:
    """The other takes their seats, but for those in sittings where the other has one already."""
    same_sitting = {f"game__{name}": OuterRef(f"game__{name}") for name in ("season", "date", "sitting")}
    own = PlannedSeat.objects.filter(player=player)
    free = own.exclude(Exists(PlannedSeat.objects.filter(player=into, **same_sitting)))
    PlannedSeat.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(player=into)


def fill_short_tables(space_id: int, **_signal: object) -> None:
    """Only games that have not been begun are changed."""
    games = PlannedGame.objects.filter(season__club=space_id).annotate(size=Count("seats"))
    for day in set(games.filter(size__gt=0, size__lt=_ENOUGH).values_list("date", flat=True)):
        waiting = [each.game for each in planned.of_club(space_id, [day]) if each.table is None]
        for season_id, sitting in {(game.season_id, game.sitting) for game in waiting}:
            _even_out([game for game in waiting if (game.season_id, game.sitting) == (season_id, sitting)])


def _even_out(games: Sequence[PlannedGame]) -> None:
    """A short table gets people from the largest. If none can spare any, its own join the others.

    Its game is kept, though empty, so that an Undo has a seat to give back.
    """
    sizes = game_of(games[0].variant.rules).table_sizes
    seats = {game: list(game.seats.all()) for game in games}

    def move(seat: PlannedSeat, game: PlannedGame) -> None:
        """To the first place, so that the dealer stays."""
        seats[game].insert(0, seat)
        for number, each in enumerate(seats[game]):
            each.game, each.number = game, number
        PlannedSeat.objects.bulk_update(seats[game], ["game", "number"])

    for game in games:
        while len(seats[game]) < sizes[0] < len(largest := max(seats.values(), key=len)):
            move(largest.pop(0), game)
        if len(seats[game]) < sizes[0]:
            for seat in seats.pop(game):
                if roomy := [other for other in seats if len(seats[other]) < sizes[-1]]:
                    move(seat, min(roomy, key=lambda other: len(seats[other])))
