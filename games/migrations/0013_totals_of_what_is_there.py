from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import migrations

KIND = ("origin", "ruleset_id", "size", "stake")
AT_ONCE = 2000


def add_up_the_tallies(apps: Any, schema_editor: object) -> None:
    tally, total, activity = (apps.get_model("games", name) for name in ("Tally", "Total", "Activity"))
    rows = tally.objects.order_by("player_id").values_list("player_id", "owner_id", "counts", *KIND)
    totals, activities = [], []
    for player, own_rows in groupby(rows.iterator(AT_ONCE), itemgetter(0)):
        sums: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
        games = deals = 0
        for _, owner, counts, *kind in own_rows:
            games, deals = games + counts.get("games", 0), deals + counts.get("deals", 0)
            for each in {owner, 0}:
                sums[each, *kind].update(counts)
        for (owner, *kind), summed in sums.items():
            if counts := {name: count for name, count in summed.items() if count}:
                totals.append(
                    total(player_id=player, owner_id=owner, counts=counts, **dict(zip(KIND, kind, strict=True)))
                )
        if player and (games or deals):
            activities.append(activity(player_id=player, games=games, deals=deals))
        if len(totals) >= AT_ONCE:
            total.objects.bulk_create(totals)
            totals = []
    total.objects.bulk_create(totals)
    activity.objects.bulk_create(activities, AT_ONCE)


def begin_the_doors_record(apps: Any, schema_editor: object) -> None:
    """So that live tables get back the time for which the service was stopped to be upgraded."""
    for at in apps.get_model("games", "Heartbeat").objects.values_list("at", flat=True):
        apps.get_model("games", "Door").objects.create(seen_at=at)


class Migration(migrations.Migration):
    dependencies = [("games", "0012_running_totals")]

    operations = [migrations.RunPython(add_up_the_tallies), migrations.RunPython(begin_the_doors_record)]
