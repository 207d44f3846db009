"""What the unknown cards and moves of a stored game can have been."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from games.analysis.unknowns.deducing import Deductions, deduce
from games.exports.exports import whole_record
from games.rules.state import MOST_DEALS
from games.site.api.access import HeavyRequestsAMinute
from games.site.api.routes import route
from games.site.serving.heavy import heavy
from games.tables.api.tables import OfOneTable, edition_asked_for
from games.tables.filters import TableQuery


class UnknownsQuery(TableQuery):
    from_deal = serializers.IntegerField(min_value=1, default=1, help_text="The first deal to work out.")
    to_deal = serializers.IntegerField(
        min_value=1, default=MOST_DEALS, help_text="The deals share the work, so a few are cut short less often."
    )


class TableUnknowns(OfOneTable):
    throttle_classes = (HeavyRequestsAMinute,)

    @heavy()
    @route("list_unknowns", Deductions, query=UnknownsQuery)
    def get(self, request: Request, id: str, query: dict[str, Any]) -> Deductions:
        """For each `?` in the record, what it can have been. A game in play is read as far as its cards are public.

        Each list stands alone: two `?` that can each be the Pig need not both be. A `?` that is a player's last move
        also covers any later ones. A few `?` are usually settled in full. A large deal of which only the outcome is
        known is often cut short: ask for it alone to give it more steps. The answers never enter the record or the
        statistics.
        """
        edition = edition_asked_for(request, id, query)
        events, table = edition.log(request.user).public_events(), edition.table
        record = whole_record(events, edition.names, table.heading, table.unplayed or "")
        return deduce(record, events, first=query["from_deal"], last=query["to_deal"])
