"""The template library `tables`."""

from collections.abc import Collection

from django import template

from games.common.language import _
from games.tables.listings import HistoryRow, TableInfo
from games.tables.seating import Seated
from games.tables.titles import shown_title

register = template.Library()
register.filter(shown_title)


@register.filter
def table_name(table: TableInfo | HistoryRow) -> str:
    return shown_title(table.title) or _(
        "Table {number}", number=table.id if isinstance(table, TableInfo) else table.table
    )


@register.filter
def winner_of(table: TableInfo) -> str:
    return "" if table.winner_seat is None else table.seats[table.winner_seat].shown_name


@register.filter
def seats_of(table: TableInfo, slugs: Collection[str]) -> list[Seated]:
    return [seat for seat in table.seats if seat.player in slugs]
