"""The database itself refuses to change the log.

SQLite drops a table's triggers when a migration rebuilds it, so any such migration must add this one again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

FORBID = {
    "sqlite": [
        "CREATE TRIGGER log_is_append_only BEFORE UPDATE ON games_logentry "
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    ],
    "postgresql": [
        "CREATE FUNCTION refuse_log_update() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only'; END $$",
        "CREATE TRIGGER log_is_append_only BEFORE UPDATE ON games_logentry "
        "FOR EACH ROW EXECUTE FUNCTION refuse_log_update()",
    ],
}
ALLOW = {"sqlite": "DROP TRIGGER log_is_append_only", "postgresql": "DROP FUNCTION refuse_log_update CASCADE"}


def forbid_updates(_apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in FORBID[editor.connection.vendor]:
        editor.execute(statement)


def allow_updates(_apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute(ALLOW[editor.connection.vendor])


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(forbid_updates, allow_updates)]
