from itertools import islice
from typing import Any

from django.db import migrations

MOST_IDS = 500


def note_what_has_ended(apps: Any, schema_editor: object) -> None:
    changes = apps.get_model("games", "Change").objects

    def ended(model: str) -> Any:
        return apps.get_model("tournaments", model).objects.exclude(ended_at=None).order_by("pk")

    for model in ("Tournament", "Round"):
        remaining = iter(list(ended(model).values_list("pk", "ended_at")))
        while some := dict(islice(remaining, MOST_IDS)):
            changes.create(type=f"{model.lower()}.ended", ids=list(some), at=max(some.values()))
    for key, owner_id, at in list(ended("Experiment").values_list("pk", "owner_id", "ended_at")):
        changes.create(type="experiment.ended", ids=[key], at=at, only_for=owner_id)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_seasons"), ("games", "0011_history_in_the_feed")]

    operations = [migrations.RunPython(note_what_has_ended)]
