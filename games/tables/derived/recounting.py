"""Deriving from the log again: everything, or only the tallies of the tables that an older version counted."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from games.site.db import locks
from games.site.scopes import Scoped
from games.tables import store
from games.tables.derived.deriving import derive
from games.tables.derived.models import Deal, Elimination, Swap
from games.tables.derived.rows import Rows
from games.tables.derived.tallies import Tallies, forget_all
from games.tables.models import TALLY_VERSION, HiddenChangeset, Seat, Table
from games.tables.rereading import read_again, whole_blocks

# For an app that keeps sums of its own: to make them anew, and after a migration to count what they lack.
rebuilt = Signal()
upgraded = Signal()

_DERIVED: tuple[type[Scoped], ...] = (Deal, Swap, Elimination)
_SUMMARY_FIELDS = ("seq", "deal_count", "pot", "winner", "winner_seat", "won_after_reentry")


def rebuild() -> Iterator[int]:
    """Derive everything again, in one transaction. Yields the number of tables in each step."""
    with transaction.atomic():
        # Every writer of history touches a Table first.
        locks.hold_off_writers(Table)
        # An import that is being written has counts in hand that this would count too.
        importing = HiddenChangeset.objects.filter(state=HiddenChangeset.State.IMPORTING)
        importing.update(state=HiddenChangeset.State.ABANDONED)
        for model in _DERIVED:
            model.objects.unscoped().delete()
        forget_all()
        tables_behind().update(tally_version=TALLY_VERSION)
        for chunk in whole_blocks(Table.objects.with_hidden()):
            _rebuild(chunk)
            yield len(chunk)
        rebuilt.send(Table)


def tables_behind() -> QuerySet[Table]:
    return Table.objects.with_hidden().filter(tally_version__lt=TALLY_VERSION)


def catch_up() -> None:
    """Count the older tables as this version does. Each step is a transaction, so it can be stopped and taken up."""
    while True:
        with transaction.atomic():
            tables = next(whole_blocks(tables_behind().select_for_update(no_key=True)), None)
            if tables is None:
                return
            tallies = Tallies()
            store.uncount(tables, tallies)
            for table in tables:
                table.tally_version = TALLY_VERSION
            derive(read_again(tables), Rows(), tallies)
            tallies.save()
            Table.objects.with_hidden().filter(pk__in=[table.pk for table in tables]).update(
                tally_version=TALLY_VERSION
            )


def _rebuild(tables: Sequence[Table]) -> None:
    rows, tallies = Rows(), Tallies()
    summaries = {table.pk: _summary(table) for table in tables}
    results = set(Seat.objects.unscoped().filter(table__in=tables).values_list("table_id", "number", "net", "place"))
    derive(read_again(tables), rows, tallies)
    for table in tables:
        if _summary(table) != summaries[table.pk]:
            table.save(update_fields=_SUMMARY_FIELDS)
    store.save_results(row for row in rows.seats if (row.table_id, row.number, row.net, row.place) not in results)
    store.insert_derived(rows, tables)
    tallies.save()


def _summary(table: Table) -> list[object]:
    return [table.serializable_value(field) for field in _SUMMARY_FIELDS]
