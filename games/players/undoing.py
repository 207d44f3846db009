"""Undoing a rename, a merge and a removal."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import Q

from games.activity import actions, copies
from games.activity.models import Action
from games.common.language import _, translatable
from games.feed import changes
from games.feed.models import Change
from games.imports.models import Revision, RevisionSeat
from games.players import aliases as other_names
from games.players import elsewhere, merging, players
from games.players.models import BotFile, Player
from games.spaces import quotas
from games.tables import store
from games.tables.derived.deriving import derive
from games.tables.derived.models import Elimination, Swap
from games.tables.derived.rows import Rows
from games.tables.derived.tallies import Tallies
from games.tables.models import Seat, Table
from games.tables.rereading import CHUNK, read_again


@actions.undoer("rename")
def rename_back(action: Action, *, by: User, name: str, aliases: list[str], now: str, aliases_now: list[str]) -> None:
    player = _still_there(action.players[0])
    if player.name != now:
        raise actions.in_the_way(_("{name} has been renamed again since. Undo that first.", name=now))
    kept = [each for each in other_names.names_of(player) if each in aliases or each not in aliases_now]
    wanted = (
        [*kept, *(each for each in aliases if each not in aliases_now)] if player.kind == Player.Kind.PERSON else None
    )
    players.change_player(player, by=by, name=name, aliases=wanted, keep_old_name=False)


@actions.undoer("remove_player")
def bring_back(action: Action, *, by: User, copy: copies.Copy) -> None:
    if copy["rows"][0][1]["kind"] != Player.Kind.PERSON:
        quotas.check_room_for_a_bot(action.space)
    (player,) = merging.bring_back(copy)
    elsewhere.brought_back.send(Player, player=player)
    BotFile.objects.filter(removal=action).update(player=player, removal=None)
    text = translatable("Brought back the player {name}.", name=player.name)
    actions.note(action.space, by, "bring_back_player", text, players=[player.pk])


@actions.undoer("merge")
def part(action: Action, *, by: User, copy: copies.Copy, seats: list[Any], former_member: int | None) -> None:
    """The person gets their games again, and also those that have been imported under their names since."""
    into, own = _still_there(action.players[1]), copy["rows"][0][1]
    into.aliases.filter(slug=own["slug"]).delete()
    _unlink(into, copy, former_member)
    (player,) = merging.bring_back(copy)
    keys = {player.name_key, *player.aliases.values_list("name_key", flat=True)}
    theirs = {(table, seat, content) for table, seat, content in (*seats, *_imported_since(action, keys))}
    earlier = RevisionSeat.objects.filter(player=into).values_list(
        "pk", "revision__table", "number", "revision__content_hash"
    )
    for key, *seat in list(earlier):
        if tuple(seat) in theirs:
            RevisionSeat.objects.filter(pk=key).update(player=player)
    corrected = Revision.objects.filter(table__space=action.space, replaced_at__gte=action.at).values_list(
        "table", flat=True
    )
    counts, remaining = Tallies(), iter(_still_theirs(into, theirs, set(corrected)))
    while some := list(islice(remaining, CHUNK)):
        tables = Table.objects.with_hidden().filter(pk__in=[table_id for table_id, _seat in some])
        store.uncount(list(tables.all()), counts)
        _reseat(some, into, player)
        derive(read_again(list(tables.all())), Rows(), counts)
        changes.note_tables(Change.Type.TABLE_CHANGED, tables)
    changes.note_changed(into)
    text = translatable("Made {name} and {other} two people again.", name=player.name, other=into.name)
    actions.note(action.space, by, "unmerge", text, players=[player.pk, into.pk])
    counts.save()


def _still_there(player_id: int) -> Player:
    if (player := Player.objects.unscoped().filter(pk=player_id).first()) is None:
        raise actions.in_the_way(_("The player has been merged, moved or removed since. Undo that first."))
    return players.hold([player])[player_id]


def _unlink(into: Player, copy: copies.Copy, former_member: int | None) -> None:
    """What the merge pointed at the other is emptied, which is how `put_back` expects a link."""
    for label, field, key, _target in copy["links"]:
        apps.get_model(label)._base_manager.filter(pk=key, **{field: into.pk}).update(**{field: None})
    Player.objects.of(into.space_id).filter(pk=into.pk).update(
        former_member=User.objects.filter(pk=former_member or 0).first()
    )


def _imported_since(merge: Action, name_keys: Collection[str]) -> list[Any]:
    later = Action.objects.of(merge.space_id).filter(
        pk__gt=merge.pk, kind__in=("import", "correct", "undo_import"), undo__isnull=False
    )
    by_alias = later.values_list("undo__by_alias", flat=True)
    return [seat for seats in by_alias for key in name_keys for seat in seats.get(key, ())]


def _still_theirs(
    into: Player, theirs: Collection[tuple[int, int, str]], since: Collection[int]
) -> list[tuple[int, int]]:
    """Each is a table, a seat and the table's content at the time. A correction `since` may mean either of them."""
    table_ids, found = sorted({table for table, _seat, _content in theirs}), []
    for start in range(0, len(table_ids), CHUNK):
        tables = Table.objects.with_hidden().filter(pk__in=table_ids[start : start + CHUNK])
        now = set(into.seats.filter(table__in=tables).values_list("table", "number", "table__content_hash"))
        found += sorted((table, seat) for table, seat, _content in now.intersection(theirs))
        changed = {table for table, _seat, _content in now}.intersection(since) - {table for table, _seat in found}
        if table := tables.filter(Q(pk__in=changed) | ~Q(space=into.space_id) & Q(origin=Table.Origin.IMPORT)).first():
            raise actions.in_the_way(_("Table {table} has been changed since. Undo that first.", table=table.pk))
    return found


def _reseat(seats: Sequence[tuple[int, int]], old: Player, new: Player) -> None:
    for number in {seat for _table, seat in seats}:
        ids = [table_id for table_id, seat in seats if seat == number]
        Table.objects.with_hidden().filter(pk__in=ids, winner_seat=number).update(winner=new)
        Seat.objects.unscoped().filter(table__in=ids, number=number).update(player=new)
        for model in (Swap, Elimination):
            model.objects.unscoped().filter(table__in=ids, seat=number, player=old).update(player=new)
