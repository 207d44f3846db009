from typing import Any

from django.db import migrations


def count_again(apps: Any, schema_editor: object) -> None:
    """Tallies now say whose tables they count. Those of tournaments are nobody's; the upgrade recounts the rest."""
    apps.get_model("games", "Tally").objects.filter(tournament_id=0).delete()
    apps.get_model("games", "Table").objects.filter(tournament_id=None).update(tally_version=0)


class Migration(migrations.Migration):
    dependencies = [("games", "0008_clubs")]

    operations = [migrations.RunPython(count_again)]
