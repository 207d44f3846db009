"""What the unknown cards and moves of a stored game can have been."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from games.analysis.unknowns.deducing import Deductions, deduce
from games.exports.exports import whole_record
from games.rules.state import MOST_DEALS
from games.site.api.access import HeavyRequestsAMinute
from games.site.api.routes import route
from games.site.inputs import Keyed
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy
from games.tables.api.tables import OfOneTable
from games.tables.finding import log_of, table_or_404
from games.tables.seating import names_at


class UnknownsQuery(Keyed):
    from_deal = serializers.IntegerField(min_value=1, default=1)
    to_deal = serializers.IntegerField(
        min_value=1, default=MOST_DEALS, help_text="The deals share the work, so a few are cut short less often."
    )


class TableUnknowns(OfOneTable):
    throttle_classes = (HeavyRequestsAMinute,)

    @heavy()
    @route("list_unknowns", Deductions, query=UnknownsQuery)
    def get(self, request: Request, id: str, query: dict[str, Any]) -> Deductions:
        """For each `?` in the record, what it can have been. A game in play is read as far as its cards are public."""
        table = table_or_404(id, reader_of(request), key=query["key"])
        events = log_of(table, request.user).public_events()
        record = whole_record(events, names_at(table.pk), table.heading, table.unplayed or "")
        return deduce(record, events, first=query["from_deal"], last=query["to_deal"])
