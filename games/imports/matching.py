"""Finding the stored games that a file's games are, or may be corrections of."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import islice, product

from games.common import edtf
from games.imports.contents import Incoming
from games.imports.models import Revision
from games.players.models import Player
from games.players.players import name_key
from games.records.record import Heading
from games.rules.deals import deals_of
from games.rules.match import opening, rules_of
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import codec, log
from games.tables.models import Seat, Table
from games.tables.rereading import CHUNK

# What an import makes up for a record that has no id.
_MADE_UP_ID = re.compile(r"[0-9a-f]{32}")
# Of one player's games that have one title and date, the latest so many are looked at.
_MOST_ALIKE = 200

Players = Sequence[Player | None]


class Known:
    """The space's tables that these games name, by id or by content."""

    def __init__(self, space: Space, games: Sequence[Incoming]) -> None:
        hashes = [each.content.hash for each in games]
        ids = [each.content.heading.id for each in games if each.content.heading.id]
        own = Table.objects.of(space).order_by("-pk")
        self._by_id = {table.exported_id: table for table in own.filter(exported_id__in=ids, exported_id__gt="")}
        self._by_id |= {table.record_id: table for table in own.filter(record_id__in=ids)}
        earlier = dict(Revision.objects.filter(content_hash__in=hashes).values_list("table", "content_hash"))
        self._by_hash = {earlier[table.pk]: table for table in own.filter(pk__in=earlier)}
        imported = own.filter(content_hash__in=hashes, origin=Table.Origin.IMPORT)
        self._by_hash |= {table.content_hash: table for table in imported}

    def table_of(self, game: Incoming) -> Table | None:
        """Two ids that somebody chose are two games, but a game that had none may be given one."""
        given, same = game.content.heading.id, self._by_hash.get(game.content.hash)
        if not given:
            return same
        takes_it = same and same.content_hash == game.content.hash and _MADE_UP_ID.fullmatch(same.record_id)
        return self._by_id.get(given) or (same if takes_it else None)


class Alike:
    """The imported games of some spaces, by what a game that is not stored may have in common with them."""

    def __init__(self, space_ids: Collection[int], *, but: Collection[int]) -> None:
        tables = Table.objects.unscoped().filter(space__in=space_ids, space__gt=Space.SITE, origin=Table.Origin.IMPORT)
        self._tables, self._but = (
            tables.only(
                "space", "title", "played_at", "record_id", "size", "revision", "exported_id", "status", "created_at"
            ),
            but,
        )
        self._dates: set[str] = set()
        self._read: dict[int, Table] = {}
        # By an id or by a title and date, and then by a player's name or alias. Anonymous players are under "".
        self._seats: defaultdict[tuple[object, str], list[int]] = defaultdict(list)

    def read_for(self, games: Sequence[Incoming]) -> None:
        headings = [game.content.heading for game in games]
        dates = {each.played_at for each in headings if not each.id} - self._dates
        self._dates |= dates
        found = [
            *self._tables.filter(played_from__in=[edtf.first_moment(each) for each in dates if each]),
            *(self._tables.filter(played_from=None) if "" in dates else ()),
            *self._tables.filter(record_id__in=[each.id for each in headings if each.id]),
        ]
        new = {table.pk: table for table in found if table.pk not in self._read and table.pk not in self._but}
        self._read |= new
        ids = iter(sorted(new))
        while some := list(islice(ids, CHUNK)):
            seats = Seat.objects.unscoped().filter(table__in=some, player__isnull=False).order_by("table_id")
            rows = seats.values_list("table_id", "player__anonymous", "player__name_key", "player__aliases__name_key")
            for table_id, is_anonymous, *keys in rows:
                table = new[table_id]
                for known_by, key in product([table.record_id, _heading_of(table)], [*keys, *[""] * is_anonymous]):
                    if key is not None and table_id not in self._seats[known_by, key][-1:]:
                        self._seats[known_by, key].append(table_id)

    def like(self, game: Incoming, players: Players) -> list[Table]:
        """Those with its id, or else its title and date, and most of whose players it has. The likest are first."""
        known_by, shared = game.content.heading.id or _heading_of(game.content.heading), Counter[int]()
        keys = [
            {name_key(name), *([player.name_key] if player else [])}
            for name, player in zip(game.names, players, strict=True)
            if name
        ]
        for of_a_player in [*keys, [""]] if self._read else ():
            shared.update({each for key in of_a_player for each in self._seats.get((known_by, key), ())[-_MOST_ALIKE:]})
        ranked = sorted(shared, key=lambda each: (shared[each], each), reverse=True)
        return [self._read[each] for each in ranked if 2 * shared[each] > self._read[each].size]


def _heading_of(game: Heading | Table) -> tuple[str, str]:
    return game.title.casefold(), game.played_at


def says_the_same(game: Incoming, table: Table) -> bool:
    """But for who played. Its hash will not do, since that has the names as they were written."""
    content, heading = game.content, game.content.heading
    if content.hash == table.content_hash or heading.title != table.title:
        return content.hash == table.content_hash
    ours, theirs = codec.decode(content.events), log.read(table.pk)
    if table.origin != Table.Origin.IMPORT:
        # An export may have been made before the game began or ended.
        return not next(iter(deals_of(ours)), None) or ours[1:] == theirs[1 : len(ours)]
    stored = (table.played_at, table.source, table.source_url or "", table.notes, table.unplayed or "")
    return (
        (heading.played_at, heading.source, heading.source_url, heading.notes, content.unplayed) == stored
        and ours[1:] == theirs[1:]
        and rules_of(opening(ours)) == rules_of(opening(theirs))
    )


def has_the_same_players(game: Incoming, meant: Players, seated: Players, space: Space) -> bool:
    """A name that means nobody may be one that a player has had, which their slug still shows."""

    def fits(name: str | None, player: Player | None, other: Player | None) -> bool:
        if name is None or other is None or player == other:
            return player == other
        if other.anonymous or other.name_key == name_key(name):
            return player not in seated or player is None
        return player is None and other.slug == spaces.own_slug(space, name, fallback="")

    return len(meant) == len(seated) and all(map(fits, game.names, meant, seated))


def anonymous_seats(meant: Players, seated: Players, table: Table) -> dict[int, Player] | None:
    """By seat of the new game. None if nothing shows which of its new names is the one that was taken away."""
    missing = {seat: each for seat, each in enumerate(seated) if each and each.anonymous and each not in meant}
    # Somebody who was known when the game was stored had another name than they.
    unknown = [
        seat
        for seat, each in enumerate(meant)
        if each is None or (each not in seated and each.created_at > table.created_at)
    ]
    if len(unknown) == len(missing) or not (unknown and missing):
        return dict(zip(unknown, missing.values(), strict=False))
    if len(meant) == len(seated) and all(each in (seated[seat], None) for seat, each in enumerate(meant)):
        return {seat: missing[seat] for seat in unknown if seat in missing}
    return None
