"""The filters of history, and of one table's events, as a request gives them."""

from typing import Any

from rest_framework import serializers

from games.common import limits
from games.common.language import gettext_noop
from games.players.fields import PlayerMet
from games.records.limits import LARGEST_STAKE
from games.rules.events import UNKNOWN
from games.rules.registry import GAMES, SWAPPING_GAMES
from games.site.inputs import CommaList, Day, Id, Input, Keyed, Moment, Paged, Text, Wait, Zone
from games.spaces.fields import ClubSlug, OwnerName
from games.tables.codes import CAUSE_BITS
from games.tables.models import Table
from games.variants.fields import CardKey, VariantSlug

ENDINGS = [*dict.fromkeys(ending for game in GAMES.values() for ending in game.endings), UNKNOWN]
_STOPPING = (
    card for game in SWAPPING_GAMES.values() for card in sorted(game.shown_when_asked - game.passed_by, reverse=True)
)
OUTCOMES = list(dict.fromkeys(["swapped", "stock", *map(str, _STOPPING)]))
LARGEST_SEQ = 2**31 - 1


class _KindOfTable(Input):
    variant = VariantSlug(
        required=False,
        help_text="Played by this variant's rules, whatever they were called. If only its stake tells it from an older "
        "variant, then at that stake.",
    )
    rules_of = VariantSlug(required=False, help_text="Played by this variant's rules, at any stake.")
    game = serializers.ChoiceField(list(GAMES), required=False, help_text="Only this kind of game.")
    tournament = Id(required=False, help_text="A tournament's id.")
    table_size = serializers.IntegerField(min_value=2, max_value=13, required=False, help_text="The number of seats.")
    stake = serializers.IntegerField(min_value=1, max_value=LARGEST_STAKE, required=False, help_text="In counters.")
    origin = serializers.ChoiceField(Table.Origin.values, required=False, help_text="How the games came here.")
    club = ClubSlug(required=False, help_text="The club whose games they are.")
    owner = OwnerName(required=False, help_text="The user who opened or imported the games, or `club.SLUG`.")


class _Words(Text):
    caption = gettext_noop("Title, source or notes")


class HistoryFilter(_KindOfTable):
    search = _Words(
        max_length=200,
        required=False,
        allow_blank=True,
        help_text="Words that are all in the title, source or notes, in any letter case. "
        "One of three letters or more may be part of a longer word.",
    )
    player = PlayerMet(
        required=False, help_text="Who took part; beside a filter on swaps or exits, who swapped or went out."
    )
    has_replay = serializers.BooleanField(
        required=False, help_text="False for games of which only the result is known."
    )
    counted = serializers.BooleanField(
        required=False,
        help_text="True for the games that the statistics count, which leave out a rerun unless `tournament` names it.",
    )
    table = Id(required=False, help_text="A table's id.")
    tables = CommaList(Id(), source="table_ids", required=False, help_text="Up to 200 ids, with commas between.")
    status = serializers.ChoiceField(Table.Status.values, required=False, help_text="Only tables in this state.")
    since = Moment(as_written=True, required=False, help_text="Played on or after this day, or at or after this time.")
    until = Moment(
        as_written=True, required=False, help_text="Played on or before this day, or at or before this time."
    )
    timezone = Zone(required=False, help_text="That of a time with no offset in `since` or `until`; by default UTC.")
    winner = PlayerMet(required=False, help_text="Who won the game.")
    won_after_reentry = serializers.BooleanField(required=False, help_text="Whether the winner had bought back in.")
    ending = serializers.ChoiceField(ENDINGS, required=False, help_text="How the deal ended.")
    offered = CardKey(required=False, help_text="The card offered in a swap.")
    met = CardKey(required=False, help_text="A card that the swap met: got, passed or was stopped by.")
    outcome = CardKey(OUTCOMES, required=False, help_text="What came of the swap.")
    cause = CardKey(CAUSE_BITS, required=False, help_text="A cause of an exit.")
    card = CardKey(required=False, help_text="The card held at an exit.")


class PagedHistoryFilter(HistoryFilter, Paged):
    pass


class StatsFilter(_KindOfTable):
    since = Day(required=False, help_text="The first day.")
    until = Day(required=False, help_text="The last day.")


def seat_field(**kwargs: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=12, **kwargs)


class RevisionQuery(Input):
    revision = serializers.IntegerField(
        min_value=1, max_value=LARGEST_SEQ, required=False, help_text="Read this revision; by default the latest."
    )


class TableQuery(RevisionQuery, Keyed):
    pass


class GameEventsQuery(Input):
    after = serializers.IntegerField(
        min_value=0, max_value=LARGEST_SEQ, default=0, help_text="The last `seq` that you have."
    )
    seat = seat_field(required=False, help_text="Show the events as this seat saw them.")


class EventsQuery(Wait, GameEventsQuery, TableQuery):
    page_size = serializers.IntegerField(
        min_value=1,
        max_value=limits.EVENTS_IN_A_PAGE,
        default=limits.EVENTS_IN_A_PAGE,
        help_text="How many events a page has.",
    )


class StateQuery(Input):
    at = serializers.IntegerField(min_value=1, required=False, help_text="After this event; by default the last.")
    seat = seat_field(required=False, help_text="Show only what this seat knew.")


class TableStateQuery(StateQuery, TableQuery):
    pass
