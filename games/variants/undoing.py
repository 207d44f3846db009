"""Undoing a change to a house rule, and its removal."""

from typing import Any

from django.contrib.auth.models import User

from games.activity import actions, copies
from games.activity.models import Action
from games.common.language import _, translatable
from games.rules.registry import stored_rules
from games.spaces import quotas
from games.variants.models import Variant
from games.variants.variants import change_variant


@actions.undoer("change_variant")
def change_back(action: Action, *, by: User, variant: int, before: list[Any], now: list[Any]) -> None:
    found = Variant.objects.of(action.space).filter(pk=variant).first()
    if found is None or [found.name, found.options] != now:
        raise actions.in_the_way(_("It has been changed again since. Undo that first."))
    change_variant(found, by=by, name=before[0], options=stored_rules(found.game, before[1]).every_option)


@actions.undoer("remove_variant")
def bring_back(action: Action, *, by: User, copy: copies.Copy) -> None:
    quotas.check_room_for_a_variant(action.space)
    (variant,) = copies.put_back(copy)
    text = translatable("Brought back the house rule {name}.", name=variant.name)
    actions.note(action.space, by, "bring_back_variant", text)
