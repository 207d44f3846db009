import django.db.models.deletion
import django.db.models.expressions
import django.db.models.lookups
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Ruleset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("game", models.CharField(max_length=30)),
                ("options", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.CharField(max_length=220, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("name_key", models.TextField(editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("person", "Person"),
                            ("bot", "Built-in or plug-in bot"),
                            ("policy", "Policy bot"),
                            ("remote", "Remote bot"),
                        ],
                        default="person",
                        max_length=10,
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(blank=True, help_text="Of the bot's code or policy.", null=True),
                ),
                ("anonymous", models.BooleanField(default=False)),
                (
                    "games",
                    models.JSONField(
                        blank=True, help_text="The games that a remote bot plays; empty for all.", null=True
                    ),
                ),
                (
                    "missed_since",
                    models.DateTimeField(
                        blank=True,
                        help_text="When a remote bot first let its time run out, if it has not called since.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="players",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PolicyVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("policy", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="policies",
                        to="games.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("playing", "Playing"),
                            ("finished", "Finished"),
                            ("unfinished", "Unfinished"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[("live", "Live"), ("tournament", "Tournament"), ("import", "Import")], max_length=10
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("tournament_id", models.BigIntegerField(blank=True, null=True)),
                (
                    "tournament_game",
                    models.IntegerField(blank=True, help_text="Its number in its tournament, from 1.", null=True),
                ),
                ("game", models.CharField(max_length=30)),
                ("stake", models.SmallIntegerField()),
                ("size", models.SmallIntegerField()),
                ("rules_version", models.SmallIntegerField()),
                ("shuffle_version", models.SmallIntegerField(blank=True, null=True)),
                ("record_id", models.CharField(max_length=200)),
                (
                    "exported_id",
                    models.CharField(
                        blank=True,
                        help_text="Only when somebody else had its id first, for another game.",
                        max_length=200,
                    ),
                ),
                (
                    "content_hash",
                    models.CharField(blank=True, help_text="Of an imported record, less its id.", max_length=32),
                ),
                ("variant_label", models.CharField(blank=True, max_length=220)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("source", models.TextField(blank=True)),
                ("notes", models.TextField(blank=True)),
                ("played_at", models.CharField(blank=True, help_text="A year, month, date or time.", max_length=40)),
                (
                    "played_from",
                    models.DateTimeField(blank=True, help_text="The first moment of `played_at`.", null=True),
                ),
                ("seq", models.IntegerField(default=0, help_text="Of the last event.")),
                ("deal_count", models.SmallIntegerField(default=0)),
                ("swap_count", models.SmallIntegerField(default=0)),
                ("exit_count", models.SmallIntegerField(default=0)),
                ("pot", models.BigIntegerField(default=0)),
                ("winner_seat", models.SmallIntegerField(blank=True, null=True)),
                ("won_after_reentry", models.BooleanField(default=False)),
                ("seed", models.CharField(blank=True, editable=False, max_length=32)),
                ("move_seconds", models.IntegerField(blank=True, null=True)),
                (
                    "deadline",
                    models.DateTimeField(
                        blank=True, help_text="For the next move, or for an open table to fill.", null=True
                    ),
                ),
                (
                    "on_turn",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        help_text="Who opened or imported it.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tables",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "ruleset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tables",
                        to="games.ruleset",
                    ),
                ),
                (
                    "waiting_for",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "winner",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Swap",
            fields=[
                ("seq", models.IntegerField(help_text="Its step in the replay.")),
                ("deal", models.SmallIntegerField()),
                ("seat", models.SmallIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("offered", models.SmallIntegerField(null=True)),
                (
                    "met",
                    models.SmallIntegerField(help_text="The card that was got, or that stopped the swap.", null=True),
                ),
                (
                    "holder",
                    models.SmallIntegerField(help_text="The seat that held it; empty for the stock.", null=True),
                ),
                ("passed_inn", models.BooleanField()),
                ("passed_cavalier", models.BooleanField()),
                ("undone", models.BooleanField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("swapped", "Swapped"),
                            ("stock", "Stock"),
                            ("cuckoo", "Cuckoo"),
                            ("hussar", "Hussar"),
                            ("pig", "Pig"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.table",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.SmallIntegerField()),
                ("copy", models.SmallIntegerField(default=1, help_text="2 for `random#2`.")),
                ("bot_version", models.IntegerField(blank=True, null=True)),
                ("net", models.BigIntegerField(blank=True, null=True)),
                ("place", models.SmallIntegerField(blank=True, null=True)),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        help_text="Empty while the seat is open.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="games.player",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="games.table",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table", "first_seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("first_seq", models.IntegerField()),
                ("format", models.SmallIntegerField()),
                ("events", models.TextField()),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.table"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "log entries",
            },
        ),
        migrations.CreateModel(
            name="Elimination",
            fields=[
                ("seq", models.IntegerField(help_text="Its step in the replay.")),
                ("deal", models.SmallIntegerField()),
                ("seat", models.SmallIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("causes", models.SmallIntegerField(help_text="A bit for each cause.")),
                ("card", models.SmallIntegerField(help_text="The rank that they went out with.", null=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.table",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deal",
            fields=[
                ("seq", models.IntegerField(help_text="Its step in the replay.")),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("end_seq", models.IntegerField()),
                ("number", models.SmallIntegerField()),
                ("dealer", models.SmallIntegerField()),
                ("dealt_in", models.SmallIntegerField(help_text="A bit for each seat that was dealt cards.")),
                ("went_out", models.SmallIntegerField(help_text="A bit for each seat that went out.")),
                (
                    "winner",
                    models.SmallIntegerField(help_text="The seat, in a game whose deals have winners.", null=True),
                ),
                ("ending", models.CharField(max_length=20)),
                (
                    "table",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.table",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player_id", models.BigIntegerField()),
                ("tournament_id", models.BigIntegerField()),
                ("size", models.SmallIntegerField()),
                ("stake", models.SmallIntegerField()),
                ("day", models.CharField(blank=True, max_length=10)),
                ("counts", models.JSONField(default=dict)),
                (
                    "ruleset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.ruleset",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "tallies",
            },
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.CharField(max_length=220, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("game", models.CharField(max_length=30)),
                ("options", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="variants",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "ruleset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="variants", to="games.ruleset"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="table",
            name="variant",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                help_text="Empty when an import was played by rules that no variant has.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="games.variant",
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("owner", "name_key"), name="player_name_once_for_an_owner"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "bot"), ("owner", None)),
                    models.Q(models.Q(("kind", "bot"), _negated=True), models.Q(("owner", None), _negated=True)),
                    _connector="OR",
                ),
                name="player_owned_unless_built_in",
            ),
        ),
        migrations.AddConstraint(
            model_name="policyversion",
            constraint=models.UniqueConstraint(fields=("player", "version"), name="policy_version_once"),
        ),
        migrations.AddIndex(
            model_name="swap",
            index=models.Index(fields=["player", "table"], name="swap_by_player"),
        ),
        migrations.AddIndex(
            model_name="swap",
            index=models.Index(fields=["offered", "table"], name="swap_by_offered"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["player", "table"], name="seat_by_player"),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(fields=["player", "table"], name="exit_by_player"),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(fields=["card", "table"], name="exit_by_card"),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.GreaterThan(
                        django.db.models.expressions.CombinedExpression(models.F("causes"), "&", models.Value(1)), 0
                    )
                ),
                fields=["table"],
                name="exit_by_lowest",
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.GreaterThan(
                        django.db.models.expressions.CombinedExpression(models.F("causes"), "&", models.Value(2)), 0
                    )
                ),
                fields=["table"],
                name="exit_by_low_harlequin",
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.GreaterThan(
                        django.db.models.expressions.CombinedExpression(models.F("causes"), "&", models.Value(4)), 0
                    )
                ),
                fields=["table"],
                name="exit_by_hussar",
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.GreaterThan(
                        django.db.models.expressions.CombinedExpression(models.F("causes"), "&", models.Value(8)), 0
                    )
                ),
                fields=["table"],
                name="exit_by_pig",
            ),
        ),
        migrations.AddIndex(
            model_name="elimination",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.GreaterThan(
                        django.db.models.expressions.CombinedExpression(models.F("causes"), "&", models.Value(16)), 0
                    )
                ),
                fields=["table"],
                name="exit_by_last_trick",
            ),
        ),
        migrations.AddIndex(
            model_name="deal",
            index=models.Index(fields=["ending", "table"], name="deal_by_ending"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("player_id", "tournament_id", "ruleset", "size", "stake", "day"), name="tally_once"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["status", "id"], name="table_by_status"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["origin", "id"], name="table_by_origin"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["variant", "id"], name="table_by_variant"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["game", "id"], name="table_by_game"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["size", "id"], name="table_by_size"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["tournament_id", "id"], name="table_by_tournament"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["winner", "id"], name="table_by_winner"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["played_from", "id"], name="table_by_time"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("won_after_reentry", True)), fields=["id"], name="table_won_after_reentry"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("deadline__isnull", False)), fields=["deadline"], name="table_by_deadline"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("waiting_for__isnull", False)), fields=["waiting_for"], name="table_by_waiting_for"
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                fields=("tournament_id", "tournament_game"), name="tournament_game_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                condition=models.Q(("owner__isnull", False)),
                fields=("record_id", "owner"),
                name="record_once_for_an_owner",
            ),
        ),
    ]
