"""Undoing changes to a club's name and members."""

from typing import Any

from django.contrib.auth.models import User

from games.activity import actions, copies
from games.activity.models import Action
from games.clubs import clubs, members
from games.common.language import _, translatable
from games.players.models import Player


@actions.undoer("rename_club")
def rename_back(action: Action, *, by: User, before: str, now: str) -> None:
    if action.space.name != now:
        raise actions.in_the_way(_("It has been changed again since. Undo that first."))
    clubs.rename(action.space, before, by=by)


@actions.undoer("change_member")
def change_back(action: Action, *, by: User, field: str, before: Any, now: Any) -> None:
    member = action.space.memberships.filter(user=action.member_id or 0, **{field: now}).first()
    if member is None:
        raise actions.in_the_way(_("It has been changed again since. Undo that first."))
    if field == "role":
        members.change(member, by=by, role=before)
    elif (player := Player.objects.of(action.space).filter(pk=before).first()) or before is None:
        members.change(member, by=by, player=player)
    else:
        raise actions.in_the_way(_("The player has been merged, moved or removed since. Undo that first."))


@actions.undoer("remove_member")
def bring_back(action: Action, *, by: User, copy: copies.Copy) -> None:
    """Their link to the roster comes too, unless that person has been given to another, or made anonymous."""
    club, values = action.space, copy["rows"][0][1]
    if action.member is None or club.memberships.filter(user=action.member).exists():
        raise actions.in_the_way(_("They have joined again, or deleted their account."))
    members.check_has_room(club)
    members.check_reference_is_free(club, values.get("reference", ""), beside=values["id"])
    actions.check_is_not_away(club, values["player_id"])
    if (
        not Player.objects.of(club)
        .filter(pk=values["player_id"], former_member=action.member)
        .update(former_member=None)
    ):
        values["player_id"] = None
    copies.put_back(copy)
    actions.note(club, by, "bring_back_member", translatable("Took {member} back into the club."), member=action.member)
