"""Mark which stored games shared their shuffles. The recount that follows `migrate` then takes each block as one."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models import F


def mark_blocks(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    tables = apps.get_model("games", "Table").objects
    groups = apps.get_model("tournaments", "Group").objects.filter(tournament__duplicate=True)
    later = None
    for group in groups.order_by("tournament_id", "-first_game").defer("totals").iterator():
        games = tables.filter(tournament_id=group.tournament_id, tournament_game__gte=group.first_game)
        if later is not None and later.tournament_id == group.tournament_id:
            games = games.filter(tournament_game__lt=later.first_game)
        games.update(block=F("tournament_game") - (F("tournament_game") - group.first_game) % group.table_size)
        later = group


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_blocks_and_named_versions"),
        ("tournaments", "0003_experiments_and_totals"),
    ]

    operations = [
        migrations.RunPython(mark_blocks, migrations.RunPython.noop),
    ]
