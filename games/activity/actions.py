"""Writing a space's log, undoing what it has, and taking names out of it."""

import json
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import TextField
from django.db.models.functions import Cast
from django.urls import reverse
from django.utils import timezone

from games.accounts import permissions
from games.activity.models import Action
from games.common import limits
from games.common.errors import BusyError, ConflictError, RefusalError
from games.common.language import Reason, _, translatable
from games.site.features import of_each_feature
from games.spaces import spaces
from games.spaces.models import Space

UndoerT = TypeVar("UndoerT", bound=Callable[..., None])

_undoers: dict[str, Callable[..., None]] = {}


def note(space: Space | int, by: User | None, kind: str, text: Reason, **more: Any) -> Action:
    """Call it in the transaction that does the thing. `more` are fields of an Action. The operator is no user."""
    return Action.objects.create(space_id=getattr(space, "pk", space), user=by, kind=kind, text=text, **more)


def undoer(*kinds: str) -> Callable[[UndoerT], UndoerT]:
    """For a feature's `undoing.py`. The function gets the action, `by`, and the action's `undo` by name.

    It notes what it does as a new action, and refuses if later changes stand in the way.
    """

    def register(function: UndoerT) -> UndoerT:
        _undoers.update(dict.fromkeys(kinds, function))
        return function

    return register


def undo(action: Action, *, by: User) -> Action:
    permissions.check_may_organise(by, action.space)
    of_each_feature("undoing")
    with spaces.changing(action.space):
        action.refresh_from_db()
        if action.undone_at:
            raise ConflictError(_("This has been undone already."), code="already_undone")
        if not action.can_undo or action.undo is None:
            raise ConflictError(_("This cannot be undone, or not any more."), code="cannot_undo")
        try:
            _undoers[action.kind](action, by=by, **action.undo)
        except BusyError:
            raise
        except RefusalError as refusal:
            raise in_the_way(_("This cannot be undone. {reason}", reason=refusal)) from refusal
        action.undo, action.undone_at = None, timezone.now()
        action.save(update_fields=["undo", "undone_at"])
    return action


def in_the_way(reason: str) -> ConflictError:
    return ConflictError(reason, code="later_changes")


def address_of_log(space: Space) -> str:
    return reverse("club-activity", args=[space.slug]) if space.is_a_club else reverse("activity")


def forget_players(space_id: int, player_ids: Collection[int]) -> None:
    """Take their names out of the log, and those of whoever was merged into them."""
    gone = set(player_ids)
    for action in Action.objects.of(space_id).exclude(players=[]).order_by("-pk").defer("undo"):
        if not gone.isdisjoint(action.players):
            if action.kind == "merge" and not action.undone_at:
                gone.update(action.players)
            _blank(action)


def removed_namesakes(space_id: int, name_keys: Collection[str]) -> list[int]:
    """The ids of the players of these names who are kept only so that they can be brought back."""
    kept = Action.objects.of(space_id).filter(kind__in=("remove_player", "undo_import"), undo__isnull=False)
    copies = (
        copy for pair in kept.exclude(players=[]).values_list("undo__copy", "undo__people") for copy in pair if copy
    )
    return [
        row["id"]
        for copy in copies
        for label, row in copy["rows"]
        if label == "games.Player" and row["name_key"] in name_keys
    ]


def check_is_not_away(space: Space, player_id: int | None) -> None:
    """For something that comes back, and that this player was part of."""
    if player_id and Action.objects.of(space).filter(
        kind__in=("merge", "remove_player"), undo__isnull=False, players__0=player_id
    ):
        raise in_the_way(_("Somebody in it has been merged or removed since. Undo that first."))


def forget_user(user: User) -> None:
    """Before their account goes. A person who has been removed from a roster may be they, or have a slug of theirs."""
    for action in Action.objects.unscoped().filter(member=user, kind="remove_player"):
        forget_players(action.space_id, action.players)
    # The copy of a membership has their real name.
    Action.objects.unscoped().filter(member=user, kind="remove_member").update(undo=None)
    kept = Action.objects.unscoped().filter(undo__isnull=False).exclude(players=[])
    for action_id, undo_ in kept.values_list("pk", Cast("undo", TextField())):
        if any(f'"{name}.' in undo_ for name in (user.username, json.dumps(user.username)[1:-1])):
            kept.filter(pk=action_id).update(undo=None)


def expire_some() -> None:
    """What was kept for undoing goes. So do the names of removed players, whom nobody could make anonymous any more."""
    old = Action.objects.unscoped().filter(undo__isnull=False, at__lte=timezone.now() - limits.UNDO_LIFE)
    for action in old.order_by("at").defer("undo")[:20]:
        if action.kind == "remove_player":
            forget_players(action.space_id, action.players)
        old.filter(pk=action.pk).update(undo=None)


def _blank(action: Action) -> None:
    if action.kind != "undo_import":  # Its text has no name.
        action.text = translatable("Changed a player whose name has since been taken away.")
    action.players, action.undo = [], None
    action.save(update_fields=["text", "players", "undo"])
