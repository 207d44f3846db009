"""Telling the feed of players and tables."""

from collections import defaultdict

from django.db.models import QuerySet
from django.dispatch import Signal

from games.feed.models import Change
from games.players.models import Player
from games.site.scopes import VISITOR
from games.spaces.models import Space
from games.tables.models import Seat, Table, is_shown

# Sent with the `player` whose slug, label or kind is new. A receiver answers whether it shows them to everybody.
renamed = Signal()


def note_changed(player: Player, *, before: Player | None = None) -> None:
    """Everybody is told of a bot that has just become private, and of a new name that public games show."""
    was_public = before is not None and _is_public(before)
    if before and (before.slug, before.label, before.kind) != (player.slug, player.label, player.kind):
        is_shown = any(answer for _, answer in renamed.send(Player, player=player))
        was_public |= is_shown or Seat.objects.visible_to(VISITOR).filter(player=player).exists()
    Change.objects.note(Change.Type.PLAYER_CHANGED, [player.pk], space_id=player.space_id, was_public=was_public)


def note_removed(player: Player) -> None:
    """Call it while the player still has its id."""
    Change.objects.note(
        Change.Type.PLAYER_REMOVED, [player.pk], space_id=player.space_id, was_public=_is_public(player)
    )


def note_tables(kind: Change.Type, tables: QuerySet[Table], *, moving_to: Space | None = None) -> None:
    """Call it before they are removed, moved or hidden, so that all who could see them are told."""
    tables = tables.filter(is_shown())
    seats = Seat.objects.unscoped().filter(table__in=tables, mover__isnull=False)
    sitters: defaultdict[int, set[int]] = defaultdict(set)
    for table_id, user_id in seats.values_list("table_id", "mover_id"):
        sitters[table_id].add(user_id)
    alike: defaultdict[tuple[int, bool, frozenset[int]], list[int]] = defaultdict(list)
    for table_id, space_id, public in tables.order_by("pk").values_list("pk", "space_id", "public"):
        alike[space_id, public, frozenset(() if public else sitters.get(table_id, ()))].append(table_id)
    for (space_id, public, users), ids in alike.items():
        owner = moving_to.pk if moving_to else space_id
        Change.objects.note(kind, ids, space_id=owner, was_public=public, also_for=users)


def note_all_changed(space: Space) -> None:
    """Players and tables show their owner's name, and who may see them. As `note_tables`, call it before hiding."""
    players = Player.objects.of(space).order_by("pk").values_list("pk", flat=True)
    public = list(Player.objects.visible_to(VISITOR).filter(space=space).order_by("pk").values_list("pk", flat=True))
    Change.objects.note(Change.Type.PLAYER_CHANGED, public, space_id=space.pk, was_public=True)
    Change.objects.note(Change.Type.PLAYER_CHANGED, sorted(set(players) - set(public)), space_id=space.pk)
    # A tournament's tables are its own business, and may be millions.
    over = Table.objects.of(space).exclude(status__in=Table.LIVE).exclude(origin=Table.Origin.TOURNAMENT)
    note_tables(Change.Type.TABLE_CHANGED, over)


def _is_public(player: Player) -> bool:
    if player.kind != Player.Kind.PERSON:
        return not player.private
    return Space.objects.visible_to(VISITOR).filter(pk=player.space_id).exists()
