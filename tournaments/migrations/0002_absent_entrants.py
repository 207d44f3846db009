"""A remote bot that was silent at the upgrade is waited for once more."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_clocks_and_tally_versions"),
        ("tournaments", "0001_initial"),
    ]

    operations = [
        # The last beat tells the clocks how much time the upgrade took from the players.
        migrations.RunSQL(
            "INSERT INTO games_heartbeat (id, at) SELECT id, at FROM tournaments_heartbeat", migrations.RunSQL.noop
        ),
        migrations.DeleteModel(
            name="Heartbeat",
        ),
        migrations.AddField(
            model_name="entrant",
            name="missed_since",
            field=models.DateTimeField(
                blank=True,
                help_text="When a remote bot first let its time run out, if it has not called since.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="entrant",
            index=models.Index(
                condition=models.Q(("missed_since__isnull", False)), fields=["player"], name="entrant_missed"
            ),
        ),
    ]
