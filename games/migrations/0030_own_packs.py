from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0029_sources"),
    ]

    operations = [
        migrations.AddField(
            model_name="elimination",
            name="card_key",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="elimination",
            name="cause_keys",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="ruleset",
            name="own_cards",
            field=models.TextField(
                help_text="For search: the keys of a user's game's cards, with a space on each side of each.", null=True
            ),
        ),
        migrations.AddField(
            model_name="swap",
            name="met_key",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="swap",
            name="offered_key",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="swap",
            name="passed_keys",
            field=models.TextField(null=True),
        ),
        migrations.AlterField(
            model_name="swap",
            name="outcome",
            field=models.CharField(
                help_text="`swapped`, `stock`, or the card that stopped it, or empty if that has no code.",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(("card_key__isnull", False)),
                fields=["card_key", "history_key"],
                name="exit_by_card_key",
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(("cause_keys__isnull", False)), fields=["history_key"], name="exit_by_cause_key"
            ),
        ),
        migrations.AddIndex(
            model_name="swap",
            index=models.Index(
                condition=models.Q(("offered_key__isnull", False)),
                fields=["offered_key", "history_key"],
                name="swap_by_offered_key",
            ),
        ),
    ]
