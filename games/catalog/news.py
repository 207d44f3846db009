"""Telling the feed of players."""

from django.contrib.auth.models import User
from django.dispatch import Signal

from games.models import Change, Player, Table

# Sent with the `player` whose slug, label or kind is new. A receiver answers whether it shows them to everybody.
renamed = Signal()


def note_changed(player: Player, *, before: Player | None = None) -> None:
    """A private bot is its owner's news alone, unless it has just become so, or its name in public is new."""
    was_public = before is not None and not before.private
    is_renamed = before is not None and (before.slug, before.label, before.kind) != (
        player.slug,
        player.label,
        player.kind,
    )
    is_shown = is_renamed and any(
        [answer for _, answer in renamed.send(Player, player=player)] + [player.seats.exists()]
    )
    is_public = not player.private or was_public or is_shown
    Change.objects.note(Change.Type.PLAYER_CHANGED, [player.pk], only_for=None if is_public else player.owner_id)


def note_removed(player: Player) -> None:
    """Call it while the player still has its id."""
    Change.objects.note(Change.Type.PLAYER_REMOVED, [player.pk], only_for=player.owner_id if player.private else None)


def note_owner_renamed(owner: User) -> None:
    """Players and tables show their owner's name."""
    for private, reader in ((False, None), (True, owner.pk)):
        own = owner.players.filter(private=private).order_by("pk").values_list("pk", flat=True)
        Change.objects.note(Change.Type.PLAYER_CHANGED, list(own), only_for=reader)
    over = Table.objects.filter(owner=owner).exclude(pk__in=Table.objects.live()).order_by("pk")
    Change.objects.note(Change.Type.TABLE_CHANGED, list(over.values_list("pk", flat=True)))
