"""Giving each bot a label of its own: its name, followed by its owner's where the name alone could mean another."""

import re
from copy import copy

from games.bots.names import is_a_built_in_name
from games.feed import changes
from games.players.models import LONGEST_LABEL, Player, with_owner
from games.spaces.models import Space

# As in `random#2` and `expert@1`.
_ENDS_AS_A_COPY = re.compile(r".*[#@][0-9]+")
_WITH_AN_OWNER = re.compile(r"(.+) \([^ ]+\)")


def settle(player: Player) -> None:
    """For a saved player whose name or kind is new. The bots that it now clashes with show their owners too."""
    is_a_bot = player.kind != Player.Kind.PERSON
    namesakes = (
        Player.objects.unscoped()
        .filter(name_key=player.name_key)
        .exclude(kind=Player.Kind.PERSON)
        .exclude(pk=player.pk)
    )
    if is_a_bot and not player.is_built_in and (namesakes.exists() or _could_pass_for_another(player)):
        _qualify(player)
    elif player.qualified_name:
        player.qualified_name = ""
        player.save(update_fields=["qualified_name"])
    for other in namesakes.filter(qualified_name="").exclude(space=Space.SITE) if is_a_bot else ():
        _qualify_another(other)


def _could_pass_for_another(player: Player) -> bool:
    if stem := _WITH_AN_OWNER.fullmatch(player.name_key):
        return player.name_key in _qualified_names(stem[1], beside=player)
    return bool(_ENDS_AS_A_COPY.fullmatch(player.name_key)) or is_a_built_in_name(player.name_key)


def _qualified_names(name_key: str, *, beside: Player) -> set[str]:
    namesakes = Player.objects.unscoped().filter(name_key=name_key).exclude(pk=beside.pk)
    return {each.casefold() for each in namesakes.values_list("qualified_name", flat=True)}


def _qualify(player: Player) -> None:
    label = with_owner(player.name, player.slug)
    # A label that was cut short, or that the same owner has for another kind of bot, would not tell them apart.
    is_whole = label == f"{player.name} ({player.slug.rpartition('.')[0]})"
    if not is_whole or label.casefold() in _qualified_names(player.name_key, beside=player):
        label = f"{label[: LONGEST_LABEL - len(str(player.pk)) - 1]}/{player.pk}"
    player.qualified_name = label
    player.save(update_fields=["qualified_name"])
    lookalikes = (
        Player.objects.unscoped().filter(name_key=label.casefold(), qualified_name="").exclude(kind=Player.Kind.PERSON)
    )
    for other in lookalikes:
        _qualify_another(other)


def _qualify_another(player: Player) -> None:
    before = copy(player)
    _qualify(player)
    changes.note_changed(player, before=before)
