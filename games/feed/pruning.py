"""Replacing the feed's old changes by a summary of what they left, so that a client can still start from nothing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from django.db import transaction
from django.db.models import Min, QuerySet

from games.feed import deliveries
from games.feed.models import MOST_IDS, Change, Webhook
from games.tables.models import Table


class Pruned(NamedTuple):
    removed: int
    written: int


def prune(before: datetime) -> Pruned:
    """The last change from before that time is kept, so that a client who has read it can go on."""
    # Apart, or every reader would wait for the numbering's lock until the pruning is done.
    Change.objects.number()
    # Apart too, or their senders and the clocks would wait for the webhooks' rows.
    for webhook_id in Webhook.objects.unscoped().values_list("pk", flat=True):
        deliveries.make_deliveries(webhook_id)
    return _prune(before)


@transaction.atomic
def _prune(before: datetime) -> Pruned:
    delivered = Webhook.objects.unscoped().aggregate(position=Min("position", default=Change.objects.last_position()))
    numbered = Change.objects.unscoped().filter(position__lte=delivered["position"]).order_by("position")
    first_newer = numbered.filter(at__gte=before).first()
    kept = (numbered.filter(position__lt=first_newer.position) if first_newer else numbered).select_for_update().last()
    if kept is None or not (old := numbered.filter(position__lt=kept.position)).exists():
        return Pruned(0, 0)
    # The summary is given the positions before the first row, so that the two never clash.
    first = old.values_list("position", flat=True)[0] or 0
    old, written = old.filter(position__gte=first), 0
    for written, (kind, space_id, ids) in enumerate(_summary(old), 1):
        Change.objects.create(type=kind, ids=ids, space_id=space_id, at=kept.at, position=first - written)
    return Pruned(old.delete()[0], written)


def _summary(old: QuerySet[Change]) -> Iterator[tuple[str, int | None, list[int]]]:
    """The last first. The players come before the tables that name them."""
    latest: dict[tuple[str, int], tuple[str, int | None]] = {}
    for change in _rows(old.exclude(type__startswith="table.").order_by("position")):
        noun, _, verb = change.type.partition(".")
        for each in change.ids:
            if verb == "removed":
                latest.pop((noun, each), None)
            elif change.type != Change.Type.TOURNAMENT_CHANGED:  # That it has ended says all that is needed.
                latest[noun, each] = change.type, change.space_id
    groups: defaultdict[tuple[str, int | None], list[int]] = defaultdict(list)
    for (_, each), key in latest.items():
        groups[key].append(each)

    def of_groups(*, players: bool) -> Iterator[tuple[str, int | None, list[int]]]:
        for (kind, space_id), ids in groups.items():
            if (kind == Change.Type.PLAYER_CHANGED) == players:
                yield from ((kind, space_id, some) for some in _backwards(reversed(ids)))

    yield from of_groups(players=False)
    stored = _rows(old.filter(type=Change.Type.TABLE_STORED).order_by("-position"))
    for space_id, tables in groupby(_still_there(stored), itemgetter(1)):
        yield from ((Change.Type.TABLE_STORED, space_id, some) for some in _backwards(pk for pk, _ in tables))
    yield from of_groups(players=True)


def _rows(changes: QuerySet[Change]) -> Iterator[Change]:
    """Only their keys are read at once, since rows are added meanwhile."""
    keys = iter(list(changes.values_list("pk", flat=True)))
    while some := list(islice(keys, 200)):
        yield from map(Change.objects.unscoped().in_bulk(some).__getitem__, some)


def _still_there(stored: Iterator[Change]) -> Iterator[tuple[int, int]]:
    """Each table's id, and its space's."""
    for change in stored:
        yield from Table.objects.unscoped().filter(pk__in=change.ids).order_by("-pk").values_list("pk", "space")


def _backwards(ids: Iterator[int]) -> Iterator[list[int]]:
    while some := list(islice(ids, MOST_IDS)):
        yield some[::-1]
