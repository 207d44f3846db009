"""Moving a user's own people and games into a club.

A game's people must be in the game's space, or a correction would not find them. So a moved game is given the club's
people of the same names, and the user keeps a person only for as long as games of theirs stay behind.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from msgspec import Struct

from games.accounts import permissions
from games.activity import actions
from games.common.alphabet import alphabetical
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, translatable
from games.feed import changes
from games.feed.models import Change
from games.imports.models import RevisionSeat
from games.players import merging
from games.players import players as catalog
from games.players.models import Player
from games.site.scopes import Reader
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import rereading
from games.tables.derived.deriving import derive
from games.tables.derived.rows import Rows
from games.tables.derived.tallies import Tallies, forget
from games.tables.models import Table
from games.tables.seating import players_at
from games.variants.models import Variant


class MovedPerson(Struct):
    """`player` is their slug in the club. `was_there` says that the roster had somebody of that name already."""

    name: str
    was: str
    player: str
    was_there: bool


class LeftBehind(Struct):
    table: str
    reason: str


class Moved(Struct):
    """How many `tables` are now the club's, and the games that stay yours, each with its reason."""

    dry_run: bool
    tables: int = 0
    people: list[MovedPerson] = []
    left_behind: list[LeftBehind] = []


def move_in(
    club: Space,
    *,
    by: User,
    players: Sequence[Player] = (),
    tables: Collection[int] = (),
    imported: bool = False,
    dry_run: bool = False,
) -> Moved:
    """Move these people with all their games, these tables, and with `imported` all that the user has imported."""
    permissions.check_may_organise(by, club)
    if not (players or tables or imported):
        raise InvalidError(_("Choose some people or games to move."), code="required", field="players")
    players = [player for player in players if player.space_id != club.pk]  # The rest is a retry.
    with spaces.changing(by.space, club):
        _check_are_own(by, club, players, tables)
        chosen = Q(pk__in=tables) | Q(pk__in=Table.objects.unscoped().filter(seats__player__in=players).values("pk"))
        own = Table.objects.of(by.space).exclude(origin=Table.Origin.TOURNAMENT)
        own = own.filter(chosen | Q(origin=Table.Origin.IMPORT) if imported else chosen)
        mover = _Mover(by, club, Moved(dry_run))
        for chunk in rereading.chunks(own.select_for_update(no_key=True)):
            mover.move(chunk)
        mover.finish(players)
        if mover.report.tables or mover.report.people:
            counts = {"games": mover.report.tables, "people": len(mover.report.people)}
            text = translatable("Moved games and people into a club. Games: {games:,}. People: {people:,}.", **counts)
            for space in (by.space, club):
                actions.note(space, by, "move_in", text)
        transaction.set_rollback(dry_run)
    return mover.report


def _check_are_own(user: User, club: Space, players: Sequence[Player], table_ids: Collection[int]) -> None:
    for player in players:
        permissions.check_may_hand_over(user, player.space_id, what=repr(player.slug), field="players")
        if player.kind != Player.Kind.PERSON:
            reason = _("{slug!r} is a bot. It stays yours, and you can enter it in a season.", slug=player.slug)
            raise InvalidError(reason, code="not_a_person", field="players")
    owners = dict(Table.objects.visible_to(Reader.of(user)).filter(pk__in=table_ids).values_list("pk", "space_id"))
    for table_id in table_ids:
        if table_id not in owners:
            raise InvalidError(_("There is no table {table}.", table=table_id), code="does_not_exist", field="tables")
        if owners[table_id] != club.pk:
            table = _("Table {number}", number=table_id)
            permissions.check_may_hand_over(user, owners[table_id], what=table, field="tables")


class _Mover:
    def __init__(self, user: User, club: Space, report: Moved) -> None:
        self.user, self.own, self.club, self.report = user, user.space, club, report
        self.tallies = Tallies()
        self.counterparts: dict[Player, Player] = {}

    def move(self, chunk: Sequence[Table]) -> None:
        seated, movable = players_at([table.pk for table in chunk]), list[Table]()
        for table in chunk:
            if reason := self._why_it_stays(table, seated[table.pk]):
                self.report.left_behind.append(LeftBehind(str(table.pk), reason))
            else:
                movable.append(table)
        tables = Table.objects.unscoped().filter(pk__in=[table.pk for table in movable])
        self._count(tables, sign=-1)
        earlier = Player.objects.unscoped().filter(
            pk__in=RevisionSeat.objects.filter(revision__table__in=tables).values("player")
        )
        people = {*earlier, *(each for table in movable for each in seated[table.pk] if each)}
        # Everybody is looked up before anybody is added, so that a new person's alias cannot catch another.
        known = {person: self._in_the_club(person) for person in people if self._moves(person)}
        for person in sorted(known, key=lambda each: each.pk):
            merging.reseat(person, into=self._counterpart(person, known[person]), at=tables)
        self._hand_over(tables)
        self._count(tables, sign=1)

    def _hand_over(self, tables: QuerySet[Table]) -> None:
        changes.note_tables(Change.Type.TABLE_CHANGED, tables, moving_to=self.club)
        for variant in Variant.objects.unscoped().filter(pk__in=tables.values("variant")).exclude(space=Space.SITE):
            variant.used_in.add(self.club)
        is_public = Q(withheld=False) if spaces.is_public(self.club.pk) else False
        self.report.tables += tables.update(space=self.club, public=is_public)

    def finish(self, named: Sequence[Player]) -> None:
        for person in named:
            self._counterpart(person, self._in_the_club(person))
        gone = []
        for person, counterpart in self.counterparts.items():
            if not person.seats.exists() and not RevisionSeat.objects.filter(player=person).exists():
                person_id = person.pk
                # One who was once entered in a tournament, as a remote bot, has to stay.
                with suppress(ConflictError), transaction.atomic():
                    merging.dissolve(Player.objects.unscoped().get(pk=person_id), into=counterpart)
                    gone.append(person_id)
        changed = sorted({each.pk for each in self.counterparts.values()})
        Change.objects.note(Change.Type.PLAYER_CHANGED, changed, space_id=self.club.pk)
        actions.forget_players(self.own.pk, gone)
        self.tallies.save()
        for person_id in gone:
            forget(person_id)
        self.report.people.sort(key=lambda each: alphabetical(each.name))

    def _moves(self, player: Player) -> bool:
        return (player.space_id, player.kind) == (self.own.pk, Player.Kind.PERSON)

    def _why_it_stays(self, table: Table, seated: Sequence[Player | None]) -> str | None:
        if table.is_live:
            return _("It has not ended.")
        if table.withheld and not permissions.passes(permissions.check_may_show_its_bots, self.user, table):
            return _("Somebody else's private bot played in it.")
        theirs = Table.objects.of(self.club)
        same = theirs.filter(origin=Table.Origin.IMPORT, content_hash=table.content_hash)
        if table.content_hash and (twin := same.first()):
            return _("The club has this game already, as table {table}.", table=twin.pk)
        if namesake := theirs.filter(record_id=table.record_id).first():
            return _("The club's table {table} has its id, {id!r}.", table=namesake.pk, id=table.record_id)
        known = [self._in_the_club(each) if self._moves(each) else each for each in seated if each]
        people = [each for each in known if each and each.kind == Player.Kind.PERSON]
        if twice := next((each for each in people if people.count(each) > 1), None):
            return _("Two of its players would both be the club's {name}.", name=twice.name)
        return None

    def _in_the_club(self, person: Player) -> Player | None:
        return self.counterparts.get(person) or catalog.known_person(self.club, person.name)

    def _counterpart(self, person: Player, known: Player | None) -> Player:
        if person not in self.counterparts:
            catalog.hold([person])
            counterpart = self.counterparts[person] = known or catalog.copy_person(person, space=self.club)
            self.report.people.append(MovedPerson(person.name, person.slug, counterpart.slug, was_there=bool(known)))
        return self.counterparts[person]

    def _count(self, tables: QuerySet[Table], *, sign: int) -> None:
        counted = Tallies()
        derive(rereading.read_again(list(tables.all())), Rows(), counted)
        self.tallies.add(counted, sign=sign)
