"""How many house rules, bots and versions an owner may have.

Each check is for one more, and is made under the lock that keeps another from being added meanwhile. Nothing that is
stored is checked, so an owner who is past a limit keeps all that they have.
"""

from typing import Any

from django.db.models import QuerySet

from games.accounts.users import LOCAL_USERNAME
from games.common import limits
from games.common.errors import ConflictError
from games.common.language import _
from games.players.models import Player
from games.spaces.models import Space
from games.variants.models import Variant


def check_room_for_a_variant(space: Space) -> None:
    if _is_full(space, Variant.objects.of(space), most := limits.VARIANTS_AN_OWNER):
        reason = _(
            "A user or a club may have {most:,} house rules. Change or remove one that has not been played.", most=most
        )
        raise ConflictError(reason, code="too_many_variants")


def check_room_for_a_bot(space: Space) -> None:
    if _is_full(space, Player.objects.of(space).exclude(kind=Player.Kind.PERSON), most := limits.BOTS_A_USER):
        reason = _(
            "A user may have {most:,} bots. Save this as a new version of one, or remove one that has no games.",
            most=most,
        )
        raise ConflictError(reason, code="too_many_bots")


def check_room_for_a_version(bot: Player) -> None:
    if _is_full(bot.space, bot.versions.all(), most := limits.VERSIONS_A_BOT):
        reason = _("A bot may have {most:,} versions. Save this one as a new bot.", most=most)
        raise ConflictError(reason, code="too_many_versions")


def _is_full(space: Space, rows: QuerySet[Any], most: int) -> bool:
    """What the operator's commands store from files on the server has no limit."""
    return space.handle != LOCAL_USERNAME and rows.count() >= most
