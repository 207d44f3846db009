"""Inserting many rows at once. Through the ORM that would cost more than playing the games."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Model


def insert(model: type[Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows of plain values: numbers, booleans, text and None."""
    if not rows:
        return
    quote = connection.ops.quote_name
    columns = {field.name: quote(str(field.column)) for field in model._meta.concrete_fields}
    target = f"{quote(model._meta.db_table)} ({', '.join(columns[field] for field in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", rows)  # noqa: S608 - model names only


def insert_objects(objects: Sequence[Model]) -> None:
    """Insert instances of one model that have their ids, and only plain values and times."""
    if not objects:
        return
    model = type(objects[0])
    fields = model._meta.concrete_fields
    values, adapt = attrgetter(*(field.attname for field in fields)), connection.ops.adapt_datetimefield_value
    rows = [[adapt(value) if type(value) is datetime else value for value in values(each)] for each in objects]
    insert(model, [field.name for field in fields], rows)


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
