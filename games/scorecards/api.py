"""Keeping score."""

from typing import Any

from rest_framework import serializers, status, viewsets
from rest_framework.request import Request

from games.common.errors import InvalidError
from games.common.language import _
from games.common.text import quoted
from games.players.fields import PlayerSlug
from games.records.record import LONGEST
from games.records.scoring import Tapped
from games.rules.registry import DEFAULT_VARIANT, RELATIVES, SWAPPING_GAMES, game_of
from games.rules.state import MOST_DEALS, MOST_SEATS
from games.scorecards import scoring
from games.scorecards.keys import Access, access_or_404
from games.scorecards.replies import ScorecardInfo, scorecard_info
from games.site.api.access import MayRead
from games.site.api.conditions import Tagged
from games.site.api.routes import IdViewSet, route
from games.site.inputs import CountedList, Input, Keyed, Text
from games.site.roles import caller
from games.spaces.fields import ClubSlug
from games.tables import log
from games.tables.models import Table
from games.variants.fields import VariantSlug
from games.variants.variants import preset

_LONGEST_SLUG = 250


def _slugs(**options: Any) -> CountedList:
    return CountedList(child=Text(max_length=_LONGEST_SLUG), max_length=MOST_SEATS, required=False, **options)


def _version() -> Text:
    return Text(
        max_length=40, required=False, help_text="The scorecard's, as you last saw it. If it has changed, it is a 409."
    )


class NewScorecard(Input):
    players = CountedList(child=PlayerSlug(), max_length=2 * MOST_SEATS, help_text="Clockwise. The last deals first.")
    club = ClubSlug(required=False, help_text="For an organiser. By default the club that the players are of, if any.")
    variant = VariantSlug(required=False, help_text=f"By default `{DEFAULT_VARIANT}`.")
    rules = serializers.DictField(required=False, help_text="Options that differ from the variant's.")
    title = Text(max_length=LONGEST["title"], required=False, allow_blank=True, help_text="What the game is called.")


class NewDeal(Input):
    number = serializers.IntegerField(min_value=1, max_value=MOST_DEALS, help_text="The deal's number, from 1.")
    out = _slugs(help_text="Who went out. In five-card Kille, the knockers who lost and paid.")
    lives_lost = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=100), required=False, help_text="In a game with lives."
    )
    winner = Text(max_length=_LONGEST_SLUG, required=False, allow_null=True, help_text="In five-card Kille.")
    reenter = _slugs(help_text="Who bought back in. The others who were offered it leave.")
    causes = serializers.DictField(child=Text(max_length=40), required=False, help_text="Why each lost, if known.")
    shown = serializers.DictField(child=Text(max_length=40), required=False, help_text="The cards held at the end.")
    version = _version()


class DealQuery(Keyed):
    dry_run = serializers.BooleanField(default=False, help_text="Give the scorecard as it would be, and store nothing.")


class UndoQuery(Keyed):
    version = _version()


class _OfOneScorecard(Tagged):
    tags_every_read = True

    def thing(self, request: Request, **path: str) -> Table:
        return access_or_404(path["id"], request.user, request.GET.get("key", "")).card.table


class Scorecards(IdViewSet, _OfOneScorecard):
    @route("open_scorecard", ScorecardInfo, code=status.HTTP_201_CREATED, body=NewScorecard)
    def create(self, request: Request, body: dict[str, Any]) -> ScorecardInfo:
        """Begin to keep score of a game that is played with real cards. Its `id` is its table's.

        The game is stored like an import whose cards and moves are unknown, so it is exported, corrected and removed in
        the same ways. The `key` in `scorer_url` lets anybody score, and that in `follow_url` watch, until 48 hours
        after the last deal.
        """
        card = scoring.open_card(body.pop("players"), by=caller(request), **{"variant": preset(), **body})
        info = scorecard_info(request, access_or_404(card.pk, request.user))
        info.warnings = scoring.warnings_of(card)
        return info

    @route("get_scorecard", ScorecardInfo, query=Keyed)
    def retrieve(self, request: Request, id: str, query: dict[str, Any]) -> ScorecardInfo:
        """Who is in, who deals, the pot and the prices, and at the end who pays whom.

        For up to 13 people the settlement has the fewest payments possible.
        """
        return scorecard_info(request, access_or_404(id, request.user, query["key"]))


class ScoredDeals(viewsets.ViewSet, _OfOneScorecard):
    # A scorer who has the key needs no account.
    permission_classes = (MayRead,)
    lookup_field = "number"
    lookup_value_regex = "[1-9][0-9]{0,3}"

    @route("score_deal", ScorecardInfo, query=DealQuery, body=NewDeal)
    def create(self, request: Request, id: str, query: dict[str, Any], body: dict[str, Any]) -> ScorecardInfo:
        """Add the next deal. The same deal sent twice counts once, and another in its place is a 409.

        That 409 is `deal_differs`, and one for an old `version` is `changed`. An outcome that the rules do not allow is
        a 400, `impossible_deal`.
        """
        access = _for_scoring(request, id, query["key"])
        card, deal = access.card, _by_seat(access.card.table, body)
        if query["dry_run"]:
            return scorecard_info(request, access, scoring.with_deal(card, log.read(card.pk), body["number"], deal))
        scoring.add_deal(card, body["number"], deal, version=body.get("version"))
        return scorecard_info(request, access)

    @route("take_back_deal", ScorecardInfo, query=UndoQuery)
    def destroy(self, request: Request, id: str, number: str, query: dict[str, Any]) -> ScorecardInfo:
        """Take back the last deal, also one that ended the game. Asking again takes back no other."""
        access = _for_scoring(request, id, query["key"])
        scoring.take_back(access.card, int(number), version=query.get("version"))
        return scorecard_info(request, access)


def _for_scoring(request: Request, table_id: str, key: str) -> Access:
    access = access_or_404(table_id, request.user, key)
    access.check_may_score()
    return access


def _by_seat(table: Table, body: dict[str, Any]) -> Tapped:
    seats, game = (
        {each.slug: seat for seat, each in enumerate(scoring.people_at(table))},
        game_of(table.ruleset.rules()),
    )
    fitting = {
        "lives_lost": game.key in RELATIVES,
        "winner": game.key == "five_card",
        "shown": game.key in SWAPPING_GAMES,
    }
    for name in (name for name, fits in fitting.items() if body.get(name) and not fits):
        raise InvalidError(_("This is not for {game}.", game=game.label), code="wrong_game", field=name)
    if not body.keys() & {"out", "lives_lost", "winner"}:
        raise InvalidError(_("Say who lost, or give an empty list if nobody did."), code="required", field="out")

    def seat_of(slug: str, name: str) -> int:
        if slug not in seats:
            raise InvalidError(_("{slug} is not at this table.", slug=quoted(slug)), code="not_at_table", field=name)
        return seats[slug]

    def keyed(name: str) -> dict[int, Any]:
        return {seat_of(slug, name): value for slug, value in body.get(name, {}).items()}

    for key in set(keyed("shown").values()) - game.pack.by_key.keys():
        raise InvalidError(_("{card} is no card of this game.", card=quoted(key)), code="unknown_card", field="shown")
    return Tapped(
        out=frozenset(seat_of(slug, "out") for slug in body.get("out", ())),
        lives_lost={seat: count for seat, count in keyed("lives_lost").items() if count},
        reenter=frozenset(seat_of(slug, "reenter") for slug in body.get("reenter", ())),
        winner=seat_of(body["winner"], "winner") if body.get("winner") else None,
        causes={seat: frozenset([cause]) for seat, cause in keyed("causes").items()},
        shown={seat: game.pack.by_key[key] for seat, key in keyed("shown").items()},
    )
