"""Telling the feed of players."""

from games.models import Change, Player


def note_changed(player: Player, *, before: Player | None = None) -> None:
    """A private bot is its owner's news alone, unless it has just become so, or its name at public tables is new."""
    was_public = before is not None and not before.private
    is_renamed = before is not None and (before.slug, before.label, before.kind) != (
        player.slug,
        player.label,
        player.kind,
    )
    is_public = not player.private or was_public or (is_renamed and player.seats.exists())
    Change.objects.note(Change.Type.PLAYER_CHANGED, [player.pk], only_for=None if is_public else player.owner_id)


def note_removed(player: Player) -> None:
    """Call it while the player still has its id."""
    Change.objects.note(Change.Type.PLAYER_REMOVED, [player.pk], only_for=player.owner_id if player.private else None)
