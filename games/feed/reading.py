"""Reading the feed from a cursor.

Ids can commit out of order, so no reader goes by them: a row gets its position only after it has committed. A cursor
has a position and that row's random token, by which we notice if a restored backup has given the position to another
change. It also says where the feed ended when its reader began, so that a new reader is not told the ids of what was
hidden before that.
"""

import re
from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct

from games.common.errors import GoneError, InvalidError
from games.common.language import _
from games.feed.audience import ChangeInfo, told_to
from games.feed.models import Change
from games.site.db.snapshots import snapshot
from games.site.scopes import Reader

MOST_CHANGES = 200
# A page ends once it has this many, so that a client can fetch them all before it saves its cursor.
ENOUGH_IDS = 2000

_BEGINNING = "start"
_CURSOR = re.compile(r"(-?[0-9]{1,18})\.([0-9a-f]{8})(?:\.([0-9]{1,18}))?")


class ChangePage(Struct):
    """Send `cursor` as the next `after`. `more` says that there may be further changes already."""

    results: list[ChangeInfo]
    cursor: str
    more: bool


class Place(NamedTuple):
    """Just after one change. `since` is where the feed ended when the reader began, until they have come that far."""

    position: int
    token: str
    since: int = 0

    def __str__(self) -> str:
        return f"{self.position}.{self.token}" + (f".{self.since}" if self.since > self.position else "")


def place_of(cursor: str | None) -> Place | None:
    """None is the beginning."""
    if cursor in (None, _BEGINNING):
        return None
    if not (found := _CURSOR.fullmatch(cursor or "")):
        raise InvalidError(_("This cursor is not one that the feed gave out."), code="invalid_cursor", field="after")
    return Place(int(found[1]), found[2], int(found[3] or 0))


def read(reader: Reader, after: Place | None, types: Collection[str] = ()) -> ChangePage:
    """A page is of the next so many changes, less those that the reader may not see or has not asked for."""
    Change.objects.number()
    with snapshot():
        if after and not Change.objects.unscoped().filter(position=after.position, token=after.token).exists():
            raise _gone()
        onward = (
            Change.objects.unscoped().filter(position__gt=after.position)
            if after
            else Change.objects.unscoped().exclude(position=None)
        )
        found = list(onward.order_by("position")[:MOST_CHANGES])
        since = after.since if after else Change.objects.last_position()
    ids_before = accumulate((len(row.ids) for row in found), initial=0)
    rows = [row for row, count in zip(found, ids_before, strict=False) if count < ENOUGH_IDS]
    shown = told_to(reader, [row for row in rows if row.is_among(types)], since=since)
    place = Place(rows[-1].position or 0, rows[-1].token, since) if rows else after
    return ChangePage(
        shown,
        str(place or _BEGINNING),
        more=len(rows) < len(found) or len(found) == MOST_CHANGES,
    )


def _gone() -> GoneError:
    return GoneError(
        _(
            "This cursor is too old: the changes there have been pruned, or the service was restored from an "
            "earlier backup. To catch up, empty your copy and read again with no `after`. That names everything "
            "that there is."
        ),
        code="cursor_too_old",
        field="after",
    )
