"""Who pays whom after an evening."""

from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple

from games.common.alphabet import alphabetical
from games.common.language import ngettext
from games.common.payments import Payment, payments
from games.players.models import Player
from games.tables import evenings
from games.tables.models import Seat, Table


class Settlement(NamedTuple):
    games: int
    payments: list[Payment[Player]]
    # The evening's games that are not over, have no nets, or have nets that do not add up to 0.
    left_out: int

    @property
    def note(self) -> str:
        if not self.left_out:
            return ""
        return ngettext(
            "{count:,} game is left out, since it is not over or its nets do not add up.",
            "{count:,} games are left out, since they are not over or their nets do not add up.",
            self.left_out,
        )


def of_an_evening(space_id: int, day: date) -> Settlement:
    """Over the games in which only the space's own people played."""
    seats = Seat.objects.unscoped().filter(table__in=list(evenings.by_table(space_id, day, day)))
    by_table: defaultdict[int, list[Seat]] = defaultdict(list)
    for seat in seats.select_related("player").order_by("table_id", "number"):
        by_table[seat.table_id].append(seat)
    nets, counted, left_out = Counter[Player](), 0, 0
    for table in by_table.values():
        own = {each.player: each.net for each in table if each.player and _is_of(each.player, space_id)}
        if len(own) < len(table):
            continue
        if None in own.values() or sum(net or 0 for net in own.values()) != 0:
            left_out += 1
            continue
        counted += 1
        nets.update({person: net or 0 for person, net in own.items()})
    return Settlement(counted, sorted(payments(nets), key=lambda each: alphabetical(each.payer.name)), left_out)


def of_its_evening(table: Table) -> Settlement | None:
    """None if the game has no day."""
    day = evenings.of_dates(table.space_id, [table.played_at]).get(table.played_at)
    return of_an_evening(table.space_id, day) if day else None


def _is_of(player: Player, space_id: int) -> bool:
    return player.kind == Player.Kind.PERSON and player.space_id == space_id
