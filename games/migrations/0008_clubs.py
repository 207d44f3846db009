import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_labels"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Club",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.CharField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("invite", models.CharField(editable=False, max_length=32, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("organiser", "Organiser"), ("member", "Member")], default="member", max_length=10
                    ),
                ),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="tally",
            name="tally_once",
        ),
        migrations.AddField(
            model_name="fault",
            name="in_a_round",
            field=models.BooleanField(default=False, help_text="Of a season, whose games have no public record."),
        ),
        migrations.RemoveIndex(
            model_name="table",
            name="table_imported_by",
        ),
        migrations.AddField(
            model_name="seat",
            name="mover",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                help_text="Who moves for a club's person at a live table. Any other player's owner does.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="tally",
            name="origin",
            field=models.CharField(
                choices=[("live", "Live"), ("tournament", "Tournament"), ("import", "Import")],
                default="tournament",
                max_length=10,
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="tally",
            name="owner_id",
            field=models.BigIntegerField(default=0, help_text="Of the tables."),
            preserve_default=False,
        ),
        migrations.AlterField(
            model_name="table",
            name="owner",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                help_text="Who opened or imported it, or the account of its club.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("owner__isnull", False)), fields=["owner", "id"], name="table_by_owner"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("owner__isnull", False)),
                fields=["owner", "played_from"],
                name="table_by_owner_and_time",
            ),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(condition=models.Q(("owner_id__gt", 0)), fields=["owner_id"], name="tally_by_owner"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("player_id", "tournament_id", "owner_id", "origin", "ruleset", "size", "stake", "day"),
                name="tally_once",
            ),
        ),
        migrations.AddField(
            model_name="club",
            name="account",
            field=models.OneToOneField(
                help_text="It owns the club's roster and games, and cannot log in.",
                on_delete=django.db.models.deletion.PROTECT,
                related_name="club",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="club",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="games.club"
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="player",
            field=models.OneToOneField(
                blank=True,
                help_text="Who they are on the roster.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="membership",
                to="games.player",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="member_once"),
        ),
    ]
