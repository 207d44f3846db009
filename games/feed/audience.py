"""Who is told of a change: those who can see its things, and those followers who could at the time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from games.common.times import Instant
from games.feed.models import Change
from games.players.models import Player
from games.site.scopes import Reader, Scoped
from games.spaces.models import Space
from games.tables.models import Table

# By the first word of a change's type. Another app adds its own.
MODELS: dict[str, type[Scoped]] = {"table": Table, "player": Player}


class ChangeInfo(Struct):
    """What happened, and to which things. Fetch them to learn how they are now."""

    type: str
    ids: list[str]
    at: Instant


def told_to(reader: Reader, changes: Sequence[Change], *, since: int = 0) -> list[ChangeInfo]:
    """`since` is the feed's last position when the reader began. They have no copy of what was gone by then."""
    in_doubt: defaultdict[str, set[int]] = defaultdict(set)
    whole = [_is_told_whole(reader, change, since) for change in changes]
    for change, is_whole in zip(changes, whole, strict=True):
        if not is_whole and change.noun in MODELS:
            in_doubt[change.noun].update(change.ids)
    seen = {
        noun: set(MODELS[noun].objects.visible_to(reader).filter(pk__in=ids).values_list("pk", flat=True))
        for noun, ids in in_doubt.items()
    }
    return [
        ChangeInfo(change.type, ids, change.at)
        for change, is_whole in zip(changes, whole, strict=True)
        if (ids := [str(each) for each in change.ids if is_whole or each in seen.get(change.noun, ())])
    ]


def told_to_members(changes: Iterable[Change]) -> list[ChangeInfo]:
    """Of the changes of a club. Its members are told of all of them."""
    return [ChangeInfo(change.type, list(map(str, change.ids)), change.at) for change in changes]


def _is_told_whole(reader: Reader, change: Change, since: int) -> bool:
    if change.type == Change.Type.EXPERIMENT_ENDED:
        return change.space_id == reader.own_space
    if change.space_id == Space.SITE or reader.is_inside(change.space_id):
        return True
    return (change.was_public or reader.user_id in change.also_for) and (change.position or 0) > since
