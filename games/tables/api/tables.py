from collections.abc import Callable
from typing import Any

from django.http import Http404
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.utils.urls import remove_query_param, replace_query_param
from rest_framework.views import APIView

from games.accounts.tokens import only_reads
from games.imports.editions import Edition, edition_of
from games.live import lobby, waiting
from games.records.results import told
from games.rules.views import Snapshot
from games.rules.visibility import check_seat
from games.site.api.conditions import Tagged
from games.site.api.routes import IdViewSet, SharedLinkInfo, detail, page_of_type, paged, route
from games.site.db.paging import Page
from games.site.inputs import paging
from games.site.roles import caller
from games.site.scopes import Reader, reader_of
from games.tables import listings, removing, sharing
from games.tables.api.shapes import EventPage, Record
from games.tables.filters import EventsQuery, PagedHistoryFilter, TableQuery, TableStateQuery
from games.tables.finding import table_or_404
from games.tables.listings import TableInfo
from games.tables.models import Table
from games.tables.search import Search


class OfOneTable(Tagged):
    """For routes that have a table's `id`."""

    tags_every_read = True

    def thing(self, request: Request, **path: str) -> Table | None:
        table = table_of(request, path["id"], request.GET.get("key", ""))
        return None if table.is_live else table


class Tables(IdViewSet, OfOneTable):
    @route("list_tables", page_of_type(TableInfo), query=PagedHistoryFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Games, the latest `day` first, and within a day the last stored. Those with no date are last.

        Filters combine within one deal: `offered=3&outcome=pig` finds a swap in which a 3 was offered and met the Pig.
        A card's key matches in every game that has it, unless `game` or `variant` is given too.

        `search` ignores letter case and accents, but å, ä and ö are letters of their own. It has no wildcards or
        phrases.

        A game's `day` is the date that is written in its `played_at`, for every reader. A game that is played here is
        dated in the time zone of its user or club. An approximate date fits a period only if all its days do, and a
        game with no date fits none. An imported time with no offset is taken as UTC.
        """
        window = paging(query)
        return paged(request, listings.tables(Search(reader=reader_of(request), **query), **window))

    @route("get_table", TableInfo, query=TableQuery)
    def retrieve(self, request: Request, id: str, query: dict[str, Any]) -> TableInfo:
        """One game."""
        table = table_of(request, id, query["key"])
        return edition_of(table, query.get("revision"), reader_of(request)).info(with_invite(table, request))

    @route("delete_table", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Remove a table that you imported, or as an organiser your club's that has ended. It can be undone."""
        removing.remove(table_of(request, id), by=caller(request))

    @route("list_events", EventPage, query=EventsQuery)
    @detail("get")
    def events(self, request: Request, id: str, query: dict[str, Any]) -> EventPage:
        """The table's log. A card that you may not see is null.

        While a deal is in play, only a seat's owner may ask for that `seat`. When the deal ends its cards are shown,
        except that cards thrown in or folded, and a lone knocker's, stay hidden until the game is over. The cards of a
        bot that the service plays are hidden from its owner too.

        A game of which only the result is known has no state and no analyses: they give a 409, `no_replay`.
        """
        after, size = query["after"], query["page_size"]
        edition = edition_asked_for(request, id, query)
        if query["wait"] and (table := edition.table).seq <= after:
            waiting.for_events.wait((table.pk, after), query["wait"])
            # The reader is made anew, since they may have been removed from its club meanwhile.
            reader = Reader.of(request.user)
            edition = edition_of(table_or_404(id, reader, key=query["key"]), query.get("revision"), reader)
        table, seat = edition.table, query.get("seat")
        check_seat(seat, table.size)
        events = []
        if table.seq > after:
            transcript = edition.log(request.user)
            events = told(transcript.game, transcript.steps(after=after, limit=size, seat=seat), edition.shown_names)

        here = remove_query_param(request.build_absolute_uri(), "wait")
        onward = replace_query_param(here, "after", after + size) if after + size < table.seq else None
        back = replace_query_param(here, "after", max(0, after - size)) if after else None
        return EventPage(onward, back, events, table.seq, table.status)

    @route("get_state", Snapshot, query=TableStateQuery)
    @detail("get")
    def state(self, request: Request, id: str, query: dict[str, Any]) -> Snapshot:
        """The table after one event. Only a seat's owner may ask what it knows of a deal in play."""
        return (
            edition_asked_for(request, id, query)
            .transcript(request.user)
            .snapshot(at=query.get("at"), seat=query.get("seat"))
        )

    @route("get_record", Record, query=TableQuery)
    @detail("get")
    def record(self, request: Request, id: str, query: dict[str, Any]) -> object:
        """The table's record. That of a game in play stops before the first deal with a hidden card."""
        if (record := edition_asked_for(request, id, query).record()) is None:
            raise Http404
        return record

    @route("share_table", SharedLinkInfo)
    @detail("post")
    def share(self, request: Request, id: str) -> SharedLinkInfo:
        """Get a link with which anybody can read this one game. Asking again gives the same."""
        key = sharing.share(table := table_of(request, id), by=caller(request))
        return SharedLinkInfo(key, request.build_absolute_uri(sharing.address_of(table, key)))

    @share.mapping.delete  # type: ignore[attr-defined, untyped-decorator]
    @route("stop_sharing_table", code=204)
    def stop_sharing(self, request: Request, id: str) -> None:
        """The link stops working."""
        sharing.stop_sharing(table_of(request, id), by=caller(request))


def table_of(request: Request, table_id: str, key: str = "") -> Table:
    return table_or_404(table_id, reader_of(request), key=key)


def edition_asked_for(request: Request, table_id: str, query: dict[str, Any]) -> Edition:
    """For a route that takes a `TableQuery`."""
    return edition_of(table_of(request, table_id, query["key"]), query.get("revision"), reader_of(request))


def with_invite(table: Table, request: Request) -> TableInfo:
    info = table_info(table)
    is_open = info.status == Table.Status.OPEN
    if is_open and table.invite and lobby.may_invite(request.user, table) and not only_reads(request.auth):
        info.invite = table.invite
    return info


def table_info(table: Table) -> TableInfo:
    info = listings.table_info(table)
    if info is None:
        raise Http404
    return info


class Deals(APIView):
    @route("list_deals", page_of_type(listings.DealInfo), query=PagedHistoryFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """Deals that have ended, the latest first."""
        return _search(listings.deals, request, query)


class Swaps(APIView):
    @route("list_swaps", page_of_type(listings.SwapInfo), query=PagedHistoryFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """Every choice to swap in a deal that has ended, the latest first."""
        return _search(listings.swaps, request, query)


class Eliminations(APIView):
    @route("list_eliminations", page_of_type(listings.EliminationInfo), query=PagedHistoryFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """Every exit, the latest first."""
        return _search(listings.eliminations, request, query)


def _search(listing: Callable[..., Page[Any]], request: Request, query: dict[str, Any]) -> object:
    tables = request.build_absolute_uri(reverse("api:table-list"))
    window = paging(query)
    return paged(
        request,
        listing(
            Search(reader=reader_of(request), **query),
            url=lambda table, seq: f"{tables}{table}/state/?at={seq}",
            **window,
        ),
    )
