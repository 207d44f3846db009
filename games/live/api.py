"""Opening and joining a table, and moving at it."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import permissions
from games.common import limits
from games.common.language import _
from games.live import directors, lobby, play, presence, waiting, web_heartbeats
from games.live.turns import WaitingTurn, waiting_turns
from games.players.fields import EntryName, PlayerSlug
from games.players.models import Player
from games.rules.refusals import TableSizeError
from games.rules.registry import CARD_KEYS, DEFAULT_VARIANT
from games.rules.state import MOST_SEATS
from games.site.api.routes import detail, results_of, route
from games.site.inputs import Input, Text, Wait, choice_in, wrong_form_of_move
from games.site.roles import caller
from games.site.serving.heavy import stated_length
from games.spaces.fields import ClubSlug
from games.tables.api.tables import Tables, table_info, table_of, with_invite
from games.tables.filters import LARGEST_SEQ, seat_field
from games.tables.listings import TableInfo
from games.variants.fields import VariantSlug
from games.variants.variants import preset

_LONGEST_MOVE_BYTES = 10_000


class Seats(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[Any]:
        # Each name takes queries. With only a few too many, the game's own rules say how many it seats.
        if isinstance(data, list) and len(data) > 2 * MOST_SEATS:
            raise serializers.ValidationError(
                _("No game seats more than {most}.", most=MOST_SEATS), TableSizeError.code
            )
        return super().to_internal_value(data)


class NewTable(Input):
    variant = VariantSlug(required=False, help_text=f"By default `{DEFAULT_VARIANT}`.")
    seats = Seats(child=EntryName(allow_null=True), help_text="Clockwise; null is an open seat. The last deals first.")
    move_seconds = serializers.IntegerField(
        min_value=1,
        max_value=limits.MOVE_SECONDS,
        default=limits.DEFAULT_MOVE_SECONDS,
        help_text="A player's time for one move.",
    )
    club = ClubSlug(required=False, help_text="For an organiser: the game is the club's, and counts in its seasons.")
    kept = serializers.BooleanField(
        default=False,
        help_text="Keep the open seats for friends: the table is not listed, and `join/` needs its `invite`.",
    )
    listed = serializers.BooleanField(
        default=False, help_text="Show it to everybody until it begins, so that strangers can find its open seats."
    )
    paced = serializers.BooleanField(
        default=False, help_text="Add to a person's clock the time that it takes to watch the moves before theirs."
    )


class Joining(Input):
    player = EntryName(help_text="The slug of the player to seat.")
    seat = seat_field(required=False, help_text="By default the first that is open.")
    invite = Text(
        max_length=100,
        default="",
        allow_blank=True,
        help_text="For a table whose seats are kept, or that you cannot see.",
    )


class Whose(Input):
    seat = seat_field(required=False, help_text="By default every seat of yours.")


class NewMove(Input):
    seat = seat_field(help_text="Your seat.")
    move = Text(max_length=30, help_text="One of the `legal_moves`.")
    card = serializers.ChoiceField(CARD_KEYS, required=False, help_text="With the move `play`.")
    after = serializers.IntegerField(min_value=0, max_value=LARGEST_SEQ, help_text="The last `seq` that you saw.")


class LiveTables(Tables):
    """The routes of a table, with those that are only for a live one."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """A move is noted as it arrives, before anything can keep it waiting for the database."""
        if self.action_map.get((request.method or "").lower()) != "moves":
            return super().dispatch(request, *args, **kwargs)
        # Read first, or a client could stop its own clock by sending slowly.
        if stated_length(request) > _LONGEST_MOVE_BYTES or not request.body:
            return super().dispatch(request, *args, **kwargs)
        with web_heartbeats.watcher.making_a_move(int(kwargs["id"])) as arrival:
            response = super().dispatch(request, *args, **kwargs)
            if response.status_code == HTTPStatus.SERVICE_UNAVAILABLE:
                web_heartbeats.watcher.note_refusal(arrival.at)
            return response

    @route("open_table", TableInfo, code=201, body=NewTable)
    def create(self, request: Request, body: dict[str, Any]) -> TableInfo:
        """Open a live table. It begins when its seats are full.

        You can seat your own people and remote bots, and any bot that the service plays except other users' private
        ones. A seat can be taken by those who can see your games or have the table's `invite`, or with `listed` by any
        user. A table that is not full after 24 hours is cancelled.

        With `paced`, a person's clock gets 0.7 seconds more for each event to watch, up to 25 seconds. Where several
        people play, it gets two minutes more for their first move. For the time that is left, compare `deadline` with
        the reply's `Date` header.

        A table is the club's if an organiser seats people from its roster. A linked member moves for their own person,
        and the organiser for the others.
        """
        body["variant"] = body.get("variant") or preset()
        return with_invite(play.let_bots_think(lobby.open_table(by=caller(request), **body)), request)

    @route("join_table", TableInfo, body=Joining)
    @detail("post")
    def join(self, request: Request, id: str, body: dict[str, Any]) -> TableInfo:
        """Seat a player of yours at an open table. Its creator may also seat any bot that the service plays."""
        table = lobby.table_to_join(id, caller(request), body["invite"])
        return table_info(play.let_bots_think(lobby.join(table.pk, body.pop("player"), by=caller(request), **body)))

    @route("leave_table", TableInfo, body=Whose)
    @detail("post")
    def leave(self, request: Request, id: str, body: dict[str, Any]) -> TableInfo:
        """Before the game this frees your seat. During it your passive moves are made at once, until you `return/`."""
        return table_info(play.let_bots_think(presence.leave(table_of(request, id).pk, by=caller(request), **body)))

    @route("return_to_table", TableInfo, body=Whose)
    @detail("post", url_path="return")
    def come_back(self, request: Request, id: str, body: dict[str, Any]) -> TableInfo:
        """Be waited for again, after leaving or after two time-outs in a row."""
        return table_info(presence.come_back(table_of(request, id).pk, by=caller(request), **body))

    @route("make_move", TableInfo, body=NewMove)
    @detail("post")
    def moves(self, request: Request, id: str, body: dict[str, Any]) -> TableInfo:
        """Move for your seat. Sending the same move again is safe; any other for the same `after` gets a 409.

        That 409 is `stale_move`, and has the table's `seq`. An illegal move is a 400, with `legal_moves` and
        `legal_cards`.

        When a player's time runs out, the first of `legal_moves` is made for them, and marked `"forced": "timeout"`.
        After two such moves in a row the seat is `away`, and its moves are made at once until `return/`. A remote bot
        is also back when it asks for `turns/`. A move is judged by when it arrived, and time in which the service was
        down is given back.
        """
        table, whose = table_of(request, id), {"by": caller(request), "seat": body["seat"], "after": body["after"]}
        if refusal := wrong_form_of_move(body):
            play.note_illegal_move(table.pk, answer=body["move"], reason=refusal.reason, **whose)
        return table_info(play.let_bots_think(play.make_move(table.pk, choice=choice_in(body), **whose)))

    @route("cancel_table", TableInfo)
    @detail("post")
    def cancel(self, request: Request, id: str) -> TableInfo:
        """Cancel a table of yours that has not begun. Staff, and a club's organisers, may cancel one in play."""
        return table_info(lobby.cancel(table_of(request, id).pk, by=caller(request)))


class TurnsQuery(Wait):
    player = PlayerSlug(required=False, help_text="Only for this player of yours.")


class Turns(APIView):
    permission_classes = (IsAuthenticated,)

    @route("list_turns", results_of(WaitingTurn), query=TurnsQuery)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """The choices that wait for your players, the most urgent first. With `wait`, a long poll."""
        user, player = caller(request), query.get("player")
        if player:
            permissions.check_may_answer_for(user, player)
        own = Player.objects.of(user.space)
        directors.note_call(own.filter(pk=player.pk) if player else own)
        waiting.for_turns.wait((user.pk, player.pk if player else None), query["wait"])
        return {"results": waiting_turns(user, player)}
