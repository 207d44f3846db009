"""Paging by key. A page begins after a row's key, so rows that are added meanwhile shift nothing.

DRF's cursors cannot page by several columns.
"""

import base64
import re
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.cache import caches
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from games.common.errors import InvalidError
from games.common.language import _

RowT = TypeVar("RowT")

_HOUR = 3600
_CURSOR = re.compile(r"([np])([0-9]{1,18})(?:\.([0-9]{1,9}))?")


class Cursor(NamedTuple):
    """A place in a list: just after this key, or with `back`, just before it."""

    key: tuple[int, ...]
    back: bool = False

    def __str__(self) -> str:
        text = "np"[self.back] + ".".join(map(str, self.key))
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


class Window(NamedTuple):
    """The rows that a page needs: up to `limit`, onward from `start` in one direction."""

    start: tuple[int, ...] | None
    descending: bool
    limit: int


class Page(NamedTuple, Generic[RowT]):
    rows: list[RowT]
    next: Cursor | None
    previous: Cursor | None


def parse_cursor(text: str) -> Cursor:
    try:
        found = _CURSOR.fullmatch(base64.urlsafe_b64decode(f"{text}==").decode())
    except ValueError:
        found = None
    if found is None:
        raise _bad_cursor()
    return Cursor(tuple(int(part) for part in found.groups()[1:] if part), back=found[1] == "p")


def page_of(
    rows: QuerySet[Any, RowT] | Callable[[Window], QuerySet[Any, RowT]],
    *,
    cursor: Cursor | None,
    size: int,
    key: Sequence[str] = ("id",),
    newest_first: bool = True,
) -> Page[RowT]:
    """One page of rows, which have the one or two fields of `key` as attributes."""
    if cursor and len(cursor.key) != len(key):
        raise _bad_cursor()
    back = bool(cursor and cursor.back)
    window = Window(cursor and cursor.key, newest_first != back, size + 1)
    queryset = rows(window) if callable(rows) else rows
    if cursor:
        queryset = queryset.filter(_beyond(key, cursor.key, "lt" if window.descending else "gt"))
    found = list(queryset.order_by(*(f"-{field}" if window.descending else field for field in key))[: window.limit])
    more, found = len(found) > size, found[:size]
    if not found:
        return Page([], None, None)
    if back:
        found.reverse()
    first, last = (tuple(getattr(row, field) for field in key) for row in (found[0], found[-1]))
    has_next, has_previous = (True, more) if back else (more, cursor is not None)
    return Page(found, Cursor(last) if has_next else None, Cursor(first, back=True) if has_previous else None)


def page_of_ranking(rank: Callable[[], list[int]], *, cursor: Cursor | None, size: int) -> Page[int]:
    """For ids in an order that keeps changing. The first page's order is kept, so that none is skipped or repeated."""
    kept = caches["rankings"]
    if cursor is None:
        ids, start = rank(), 0
        key = int(salted_hmac("ranking", repr(ids)).hexdigest()[:14], 16)
        # By the hour, so that a ranking is kept for long enough with no write at every read.
        key += int(time.time()) // _HOUR
        if len(ids) > size and not kept.has_key(str(key)):
            kept.set(str(key), ids, 2 * _HOUR)
    elif len(cursor.key) != 2 or (ids := kept.get(str(cursor.key[0]))) is None:
        reason = _("This cursor is over an hour old, or not one that the list gave out. Begin again.")
        raise InvalidError(reason, code="invalid_cursor", field="cursor")
    else:
        key, start = cursor.key
    onward = Cursor((key, start + size)) if start + size < len(ids) else None
    return Page(ids[start : start + size], onward, Cursor((key, max(0, start - size))) if start else None)


def _beyond(fields: Sequence[str], key: Sequence[int], way: str) -> Q:
    beyond = Q((f"{fields[0]}__{way}", key[0]))
    if len(fields) == 1:
        return beyond
    # The first term is implied, but it is what lets an index begin at the right place.
    return Q((f"{fields[0]}__{way}e", key[0])) & (beyond | Q((f"{fields[1]}__{way}", key[1])))


def _bad_cursor() -> InvalidError:
    return InvalidError(_("This cursor is not one that the list gave out."), code="invalid_cursor", field="cursor")
