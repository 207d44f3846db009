"""Putting a list of players right: merging two who are one person, and removing one who has no games."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db.models import OuterRef, ProtectedError, Q, QuerySet, Subquery
from django.dispatch import Signal

from games.accounts import permissions
from games.activity import actions, copies
from games.clubs.models import Membership
from games.common.alphabet import alphabetical
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, translatable
from games.feed import changes
from games.feed.models import Change
from games.imports.models import RevisionSeat
from games.players import aliases, elsewhere, labels
from games.players.models import Alias, BotFile, Fault, Player
from games.players.players import hold
from games.spaces import spaces
from games.tables.derived import tallies
from games.tables.derived.models import Elimination, Swap
from games.tables.models import Seat, Table

# Sent with `player` and `into` just before the first is deleted, for another app's rows that point to people.
merging_people = Signal()
# Sent with the `space_id` just after some of its players have been merged away, removed or brought back.
people_changed = Signal()

_OF_GAMES = (Table, Seat)


def merge(player: Player, *, into: Player, by: User) -> Player:
    """All that the player has done becomes the other's, and its name and slug become aliases."""
    permissions.check_may_change_player(by, player)
    permissions.check_may_change_player(by, into)
    if player == into:
        raise InvalidError(_("These are the same player."), code="same_player", field="into")
    if player.space_id != into.space_id or {player.kind, into.kind} != {Player.Kind.PERSON}:
        raise InvalidError(_("Only two people with the same owner can be merged."), code="invalid", field="into")
    with spaces.changing(player.space):
        held = hold([player, into])
        player, into = held[player.pk], held[into.pk]
        own_tables = Table.objects.unscoped().filter(seats__player=player)
        if shared := own_tables.filter(pk__in=into.seats.values("table_id")).order_by("pk").first():
            reason = _(
                "{name} and {other} both sat at table {table}, so they are not one person.",
                name=player.name,
                other=into.name,
                table=shared.pk,
            )
            raise ConflictError(reason, code="sat_together", field="into")
        if live := own_tables.filter(status__in=Table.LIVE).first():
            reason = _(
                "{name} is at table {table}, which has not ended. Merge them afterwards.",
                name=player.name,
                table=live.pk,
            )
            raise ConflictError(reason, code="still_playing")
        _note_merge(player, into, by)
        carry_link(player, into=into)
        changes.note_tables(Change.Type.TABLE_CHANGED, own_tables)
        reseat(player, into=into)
        player_id = player.pk
        dissolve(player, into=into)
        if player.sat_at and not into.sat_at:
            Player.objects.of(into.space).filter(pk=into.pk).update(sat_at=player.sat_at)
        changes.note_changed(into)
        tallies.move(player_id, into=into.pk)
    return into


def reseat(player: Player, *, into: Player, at: QuerySet[Table] | None = None) -> None:
    """Put the other in the player's place, at these tables or at all. The tallies are left to the caller."""
    tables = Table.objects.with_hidden() if at is None else at
    tables.filter(winner=player).update(winner=into)
    for model, table in {Seat: "table", Swap: "table", Elimination: "table", RevisionSeat: "revision__table"}.items():
        rows = model._base_manager.filter(player=player)
        (rows if at is None else rows.filter(**{f"{table}__in": at})).update(player=into)


def dissolve(player: Player, *, into: Player) -> None:
    """Delete a person who has no games left. Their names and slug go on as aliases of the other."""
    merging_people.send(Player, player=player, into=into)
    if into.anonymous:
        player.aliases.all().delete()
    player.aliases.update(player=into)
    changes.note_removed(player)
    with _unless_entered(player):
        player.delete()
    people_changed.send(Player, space_id=player.space_id)
    aliases.add(into, name=player.name, name_key=player.name_key, slug=player.slug)


def remove_player(player: Player, *, by: User) -> None:
    permissions.check_may_change_player(by, player)
    with spaces.changing(player.space):
        player = hold([player])[player.pk]
        if table := Table.objects.unscoped().filter(seats__player=player).first():
            reason = _(
                "{name} has games, such as table {table}. Merge them, or make them anonymous.",
                name=player.name,
                table=table.pk,
            )
            raise ConflictError(reason, code="player_in_use")
        elsewhere.removing.send(Player, player=player)
        member = Membership.objects.filter(player=player).values_list("user", flat=True).first()
        about = {"players": [player.pk], "member_id": member or player.former_member_id}
        # Unlinked first, or the copy would read their contents.
        files = BotFile.objects.filter(pk__in=list(player.files.values_list("pk", flat=True)))
        files.update(player=None)
        with _unless_entered(player):
            undo = {"copy": put_aside([player])}
        text = translatable("Removed the player {name}.", name=player.name)
        removal = actions.note(player.space_id, by, "remove_player", text, undo=undo, **about)
        files.update(removal=removal)


def put_aside(players: Sequence[Player]) -> copies.Copy:
    """For those who have no games. Their seats in games that are removed wait for them."""
    for player in players:
        changes.note_removed(player)
    name = Player.objects.unscoped().filter(pk=OuterRef("player")).values("name")
    RevisionSeat.objects.filter(player__in=players).update(removed_name=Subquery(name))
    Fault.objects.filter(player__in=players).delete()
    copy = copies.remove(players, ignored=_OF_GAMES)
    for space_id in {player.space_id for player in players}:
        people_changed.send(Player, space_id=space_id)
    return copy


def bring_back(copy: copies.Copy) -> list[Player]:
    players: list[Player] = copies.put_back(copy)
    for player in players:
        namesake = (
            player.kind == Player.Kind.PERSON
            and Alias.objects.filter(Q(player__space=player.space_id, name_key=player.name_key) | Q(slug=player.slug))
            .exclude(player=player)
            .first()
        )
        if namesake:
            raise actions.in_the_way(_("{name} means {other} by now.", name=player.name, other=namesake.player.name))
        labels.settle(player)
        changes.note_changed(player)
    RevisionSeat.objects.filter(player__in=players).update(removed_name="")
    for space_id in {player.space_id for player in players}:
        people_changed.send(Player, space_id=space_id)
    return players


def _note_merge(player: Player, into: Player, by: User) -> None:
    """Merging somebody into an anonymous player takes their name away, so no copy of it may be kept."""
    if into.anonymous:
        actions.forget_players(player.space_id, [player.pk])
        actions.note(player.space_id, by, "merge", translatable("Merged a player into an anonymous one."))
        return
    with _unless_entered(player):
        copy = copies.Belongings([player], ignored=_OF_GAMES).copy()
    undo = {
        "copy": copy,
        "seats": [
            *player.seats.values_list("table", "number", "table__content_hash"),
            *RevisionSeat.objects.filter(player=player).values_list(
                "revision__table", "number", "revision__content_hash"
            ),
        ],
        "former_member": into.former_member_id,
    }
    text = translatable("Merged {name} into {other}.", name=player.name, other=into.name)
    actions.note(player.space_id, by, "merge", text, players=[player.pk, into.pk], undo=undo)


@contextmanager
def _unless_entered(player: Player) -> Iterator[None]:
    try:
        yield
    except ProtectedError:
        reason = _("{name} has been entered in a tournament.", name=player.name)
        raise ConflictError(reason, code="player_in_use") from None


def carry_link(player: Player, *, into: Player) -> None:
    """For two people who are being merged."""
    linked = Membership.objects.filter(player__in=[player, into])
    if len(names := sorted(linked.values_list("user__username", flat=True), key=alphabetical)) > 1:
        reason = _(
            "They are linked to two members, {first} and {second}. Take one link away first.",
            first=names[0],
            second=names[1],
        )
        raise ConflictError(reason, code="linked_to_two", field="into")
    linked.update(player=None if into.anonymous else into)
    if names or not (into.anonymous or into.former_member_id):
        into.former_member_id = None if names else player.former_member_id
        into.save(update_fields=["former_member"])
