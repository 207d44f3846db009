from datetime import date, timedelta
from itertools import islice
from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models import Q, Value
from django.db.models.functions import Least, Length

from games.common import trigrams


def give_spans(apps: Any, schema_editor: object) -> None:
    """A year or a month was tallied under its first day. Version 2 goes by that day too, and is counted again."""
    tables = apps.get_model("games", "Table").objects.filter(origin="import")
    short = tables.alias(length=Length("played_at")).filter(length__in=(4, 7))
    for text in set(short.values_list("played_at", flat=True)):
        first = date.fromisoformat(f"{text}-01-01"[:10])
        if len(text) == 4 or first.month == 12:
            last = date(first.year, 12, 31)
        else:
            last = first.replace(month=first.month + 1) - timedelta(days=1)
        key = (first.year * 10_000 + first.month * 100 + 1) * 10**10
        tables.filter(played_at=text, history_key__range=(key, key + 10**10)).update(
            earliest_day=first, latest_day=last, tally_version=Least("tally_version", Value(2))
        )


def index_texts(apps: Any, schema_editor: Any) -> None:
    tables, trigram = apps.get_model("games", "Table").objects, apps.get_model("games", "Trigram")
    ids = iter(list(tables.filter(~Q(title="", source="", notes="")).values_list("pk", flat=True)))
    add = f"INSERT INTO {trigram._meta.db_table} (table_id, letters, history_key) VALUES (%s, %s, %s)"  # noqa: S608 - a model's name
    while some := list(islice(ids, 500)):
        found = tables.filter(pk__in=some).values_list("pk", "history_key", "title", "source", "notes")
        worded = [(pk, key, words) for pk, key, *texts in found if (words := trigrams.words_in(*texts))]
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE games_table SET words = %s WHERE id = %s",
                [(trigrams.as_stored(words), pk) for pk, _key, words in worded],
            )
            cursor.executemany(
                add, [(pk, letters, key) for pk, key, words in worded for letters in trigrams.trigrams_of(words)]
            )


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0028_club_accounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="source_url",
            field=models.TextField(blank=True, null=True, verbose_name="link to the source"),
        ),
        migrations.AddField(
            model_name="table",
            name="words",
            field=models.TextField(
                editable=False, help_text="Of its title, source and notes; see texts.py.", null=True
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="earliest_day",
            field=models.DateField(editable=False, help_text="Only if `played_at` is not one sure day.", null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="latest_day",
            field=models.DateField(editable=False, help_text="An open end is the calendar's own.", null=True),
        ),
        migrations.AlterField(
            model_name="tally",
            name="day",
            field=models.CharField(blank=True, help_text="Or the earliest and latest, as `a/b`.", max_length=21),
        ),
        migrations.CreateModel(
            name="Trigram",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table", "letters", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("letters", models.CharField(max_length=3)),
                ("history_key", models.BigIntegerField()),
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
        migrations.AddIndex("trigram", models.Index(fields=["letters", "history_key"], name="trigram_by_letters")),
        migrations.RunPython(give_spans),
        migrations.RunPython(index_texts),
    ]
