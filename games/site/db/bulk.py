"""Writing many rows at once. Through the ORM that would cost more than playing the games."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain, compress, cycle
from operator import attrgetter
from typing import Any

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models import Model
from msgspec import Struct, structs

# What every build of SQLite takes in one statement.
_MOST_PARAMETERS = 999


class Row(Struct, kw_only=True, gc=False, array_like=True):
    """A row to insert, with its model's names for its fields. Values are numbers, booleans, text and None."""


class TableRow(Row, kw_only=True):
    table_id: int


def insert(model: type[Model], rows: Sequence[Row]) -> None:
    if rows:
        insert_values(model, rows[0].__struct_fields__, list(map(structs.astuple, rows)))


def insert_values(model: type[Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """For a caller that reads its rows off the same list of fields."""
    if not rows:
        return
    quote = connection.ops.quote_name
    columns = {field.attname: quote(str(field.column)) for field in model._meta.concrete_fields}
    target = f"{quote(model._meta.db_table)} ({', '.join(columns[field] for field in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            _insert_in_sqlite(cursor, target, rows)


def _insert_in_sqlite(cursor: CursorWrapper, target: str, rows: Sequence[Sequence[Any]]) -> None:
    """Many rows to a statement, and no None bound for a column that has nothing else. That halves the time."""
    has_values = [column.count(None) < len(rows) for column in zip(*rows, strict=True)]
    marks = f"({', '.join('%s' if each else 'NULL' for each in has_values)})"
    values = list(compress(chain.from_iterable(rows), cycle(has_values)))
    at_once = _MOST_PARAMETERS // len(has_values)
    statements, rest = divmod(len(rows), at_once)
    step = at_once * sum(has_values)
    if statements:
        parts = [values[number * step : (number + 1) * step] for number in range(statements)]
        cursor.executemany(f"INSERT INTO {target} VALUES {', '.join([marks] * at_once)}", parts)  # noqa: S608 - model names only
    if rest:
        cursor.execute(f"INSERT INTO {target} VALUES {', '.join([marks] * rest)}", values[statements * step :])  # noqa: S608 - model names only


def update_values(model: type[Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row has the values of these fields, and then its id."""
    if not rows:
        return
    quote = connection.ops.quote_name
    columns = {field.attname: quote(str(field.column)) for field in model._meta.concrete_fields}
    assignments = ", ".join(f"{columns[field]} = %s" for field in fields)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s", rows)  # noqa: S608 - model names only


def insert_objects(objects: Sequence[Model]) -> None:
    """Insert instances of one model that have their ids, and only plain values and times."""
    if objects:
        fields = [field.attname for field in objects[0]._meta.concrete_fields]
        insert_values(type(objects[0]), fields, _values(objects, fields))


def update_objects(objects: Sequence[Model]) -> None:
    """Write every field of such instances anew."""
    if objects:
        fields = [field.attname for field in objects[0]._meta.concrete_fields if not field.primary_key]
        update_values(type(objects[0]), fields, _values(objects, [*fields, "id"]))


def _values(objects: Sequence[Model], fields: Sequence[str]) -> list[list[Any]]:
    values, adapt = attrgetter(*fields), connection.ops.adapt_datetimefield_value
    return [[adapt(value) if type(value) is datetime else value for value in values(each)] for each in objects]


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Rising ids for rows that this transaction will insert."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, count]
            )
            return sorted(row[0] for row in cursor.fetchall())
        # The transaction holds SQLite's one write lock, and inserting the ids moves the sequence on.
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        (last,) = cursor.fetchone()
    return range(last + 1, last + 1 + count)


@transaction.atomic
def set_ids_aside(model: type[Model], count: int) -> Sequence[int]:
    """Ids for rows that a later transaction may insert."""
    ids = reserve_ids(model, count)
    if connection.vendor == "sqlite":
        count_ids_from(model._meta.db_table, ids[-1])
    return ids


def count_ids_from(table: str, last: int) -> None:
    """See that the table's next id is above `last`, so that the ids of removed rows are not given out again."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
            return
        cursor.execute("UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", [last, table])
        if not cursor.rowcount:
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
