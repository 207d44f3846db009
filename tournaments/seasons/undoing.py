"""Undoing a change to a season's settings, its removal, and an organiser's withdrawal of an entry."""

from datetime import date, datetime
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from games.activity import actions, copies
from games.activity.models import Action
from games.common.errors import ConflictError
from games.common.language import _, translatable
from games.variants.models import Variant
from tournaments.runs.models import entries_in
from tournaments.seasons import organising


@actions.undoer("change_season")
def change_back(action: Action, *, by: User, season: int, before: dict[str, Any], now: dict[str, Any]) -> None:
    found = organising.lock(season)
    if organising.settings_as_stored(found, now) != now:
        raise actions.in_the_way(_("It has been changed again since. Undo that first."))
    organising.change(found, by=by, **{name: _setting(name, stored) for name, stored in before.items()})


@actions.undoer("remove_season")
def bring_back(action: Action, *, by: User, copy: copies.Copy) -> None:
    """A round that fell due meanwhile is not made up."""
    for player_id in {row.get("player_id") for _label, row in copy["rows"]}:
        actions.check_is_not_away(action.space, player_id)
    (season,) = copies.put_back(copy)
    if season.variant_id != copy["rows"][0][1]["variant_id"]:
        raise _rules_are_gone()
    season.next_round_at = organising.next_round_after(season, timezone.now())
    season.save(update_fields=["next_round_at"])
    actions.note(
        action.space, by, "bring_back_season", translatable("Brought back the season {name}.", name=season.name)
    )


@actions.undoer("withdraw_entry")
def enter_again(action: Action, *, by: User, copy: copies.Copy) -> None:
    """As it was, so that it is pinned to the same version."""
    row = copy["rows"][0][1]
    organising.check_has_not_ended(season := organising.lock(row["season_id"]))
    actions.check_is_not_away(action.space, row["player_id"])
    if season.entries.filter(member=row["member_id"]).exists():
        raise actions.in_the_way(_("They have entered a bot again since."))
    copies.put_back(copy)
    text = translatable("Put the entry of {member} back in {name}.", name=season.name)
    actions.note(action.space, by, "bring_back_entry", text, member_id=row["member_id"])


def _setting(name: str, stored: Any) -> Any:
    if name == "house_bots":
        return entries_in(stored)
    if name == "variant" and stored:
        if (variant := Variant.objects.unscoped().filter(pk=stored).first()) is None:
            raise _rules_are_gone()
        return variant
    if name == "entries_close_at" and stored:
        return datetime.fromisoformat(stored)
    return date.fromisoformat(stored) if stored and name in ("starts_on", "ends_on") else stored


def _rules_are_gone() -> ConflictError:
    return actions.in_the_way(_("Its house rule has been removed since."))
