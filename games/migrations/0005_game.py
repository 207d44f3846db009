from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_more")]
    operations = [
        migrations.RemoveIndex("table", "table_by_ruleset"),
        migrations.AddField(
            "table", "game", models.CharField(default="one_card", max_length=30), preserve_default=False
        ),
        migrations.AddIndex("table", models.Index(fields=["game", "id"], name="table_by_game")),
    ]
