"""Loading an SQLite database into an empty one of either kind: a restore, or the move to PostgreSQL."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from games.players.models import BotFile
from games.site.db import bulk
from games.tables.models import Table

_ROWS_AT_ONCE = 5000


def restore(path: Path) -> None:
    """Fill the configured database, which must be migrated and unused, with everything in this file."""
    if User.objects.exists() or Table.objects.unscoped().exists():
        raise CommandError("this database is in use; restore into an empty one")
    if not path.is_file():
        raise CommandError(f"there is no file {path}")
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source:
        try:
            # One read transaction, so that every table is copied as of the same moment.
            source.execute("BEGIN")
            migrations = set(source.execute("SELECT app, name FROM django_migrations"))
        except sqlite3.DatabaseError as error:
            raise CommandError(f"{path} is no database of Kille's: {error}") from error
        ours = set(MigrationRecorder(connection).applied_migrations())
        if migrations - ours:
            raise CommandError(f"{path} is from a newer version of Kille; upgrade Kille")
        try:
            if ours - migrations:
                _restore_an_upgraded_copy(source, path)
            else:
                _copy_everything(source)
        except sqlite3.DatabaseError as error:
            raise CommandError(f"{path} is damaged, and nothing is restored: {error}") from error
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _restore_an_upgraded_copy(source: sqlite3.Connection, path: Path) -> None:
    """For a backup from an earlier version. Migrations run on a process's own database, so this takes another."""
    with tempfile.TemporaryDirectory(dir=settings.KILLE_HOME) as folder:
        copy = Path(folder, "upgraded.sqlite3")
        with closing(sqlite3.connect(copy)) as target:
            source.backup(target)
        environment = {
            **os.environ,
            "DATABASE_URL": f"sqlite:///{quote(str(copy))}",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        done = subprocess.run(
            [sys.executable, "-m", "django", "migrate"], env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode:
            reason = done.stderr.strip().rpartition("\n")[2]
            raise CommandError(f"{path} cannot be upgraded, and nothing is restored: {reason}")
        with closing(sqlite3.connect(copy)) as upgraded:
            _copy_everything(upgraded)


@transaction.atomic
def _copy_everything(source: sqlite3.Connection) -> None:
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    # The presets and bots that migrating made give way to the file's, whose ids its history uses.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]))
    for model in models:
        _copy(source, model)
    for table, last in source.execute(
        "SELECT name, seq FROM sqlite_sequence WHERE seq > 0 AND name != 'django_migrations'"
    ):
        bulk.count_ids_from(table, last)


def _copy(source: sqlite3.Connection, model: type[Model]) -> None:
    """SQLite's text for times, booleans and JSON is also what PostgreSQL reads, in a session that is on UTC."""
    fields = model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    rows = source.execute(f'SELECT {columns} FROM "{model._meta.db_table}"')  # noqa: S608 - model names only
    # One row of a bot's files may have megabytes.
    while chunk := rows.fetchmany(1 if model is BotFile else _ROWS_AT_ONCE):
        bulk.insert_values(model, [field.attname for field in fields], chunk)
