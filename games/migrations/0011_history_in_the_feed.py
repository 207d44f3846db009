from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import Max, Min
from django.utils import timezone

MOST_IDS = 500


def note_what_is_there(apps: Any, schema_editor: object) -> None:
    changes, players = apps.get_model("games", "Change").objects, apps.get_model("games", "Player").objects
    # Pruning goes by time, and these come first.
    earliest = apps.get_model("games", "Table").objects.aggregate(at=Min("created_at", default=timezone.now()))["at"]
    by_reader: dict[int | None, list[int]] = {}
    for player_id, owner_id, private in players.order_by("pk").values_list("pk", "owner_id", "private"):
        by_reader.setdefault(owner_id if private else None, []).append(player_id)
    for reader, ids in by_reader.items():
        remaining = iter(ids)
        while some := list(islice(remaining, MOST_IDS)):
            changes.create(type="player.changed", ids=some, only_for=reader, at=earliest)

    over, last = apps.get_model("games", "Table").objects.exclude(status__in=["open", "playing"]).order_by("pk"), 0
    while some := list(over.filter(pk__gt=last).values_list("pk", flat=True)[:MOST_IDS]):
        at = over.filter(pk__gt=last, pk__lte=some[-1]).aggregate(at=Max("created_at"))["at"]
        changes.create(type="table.stored", ids=some, at=at)
        last = some[-1]


class Migration(migrations.Migration):
    dependencies = [("games", "0010_feed_and_webhooks")]

    operations = [migrations.RunPython(note_what_is_there)]
