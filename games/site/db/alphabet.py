"""Ordering rows as `games.common.alphabet` orders names."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Func, TextField, Value
from django.db.models.functions import Collate

from games.common.alphabet import alphabetical, places


class Alphabetical(Func):
    """For `order_by`. Names can tie in it, so let a unique field follow."""

    function = "kille_alphabetical"
    arity = 1
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: BaseDatabaseWrapper, **extra_context: Any) -> Any:
        letters, sorted_as = Value("".join(map(chr, places()))), Value("".join(places().values()))
        key = Func(*self.get_source_expressions(), letters, sorted_as, function="TRANSLATE", output_field=TextField())
        return compiler.compile(Collate(key, "C"))


def teach_sqlite(connection: BaseDatabaseWrapper, **_signal: object) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function(
            Alphabetical.function, 1, lambda name: name and alphabetical(name), deterministic=True
        )
