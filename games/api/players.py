from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_field
from msgspec import UNSET, Struct, UnsetType
from rest_framework import serializers
from rest_framework.request import Request

from games.accounts import permissions
from games.accounts.users import caller
from games.api.inputs import Input, Paged, Text
from games.api.routes import SlugViewSet, page_of_type, paged, paging, route
from games.bots.policy import Policy, PolicyError, parse_policy
from games.bots.registry import installed_bots
from games.catalog import players
from games.db.paging import page_of
from games.models import Player
from games.records.record import LONGEST_NAME
from games.rules.registry import GAMES


class PlayerInfo(Struct):
    """`kind` is `person`, `bot`, `policy` or `remote`. A single policy bot shows `policy` to its owner and staff."""

    slug: str
    name: str
    kind: str
    owner: str | None
    games: list[str]
    version: int | None
    description: str
    anonymous: bool
    policy: Policy | UnsetType = UNSET


@extend_schema_field(Policy)  # type: ignore[arg-type]
class PolicyField(serializers.Field[Policy, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Policy:
        try:
            return parse_policy(data)
        except PolicyError as error:
            raise serializers.ValidationError(str(error), "invalid_policy") from None


class PlayerFilter(Paged):
    kind = serializers.ChoiceField(Player.Kind.values, required=False)
    owner = Text(required=False, help_text="A user's name.")
    name = Text(required=False, help_text="The whole name, in any letter case.")


class PlayerVersion(Input):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="An earlier version of a policy."
    )


class RemoteGames(Input):
    games = serializers.ListField(
        child=serializers.ChoiceField(list(GAMES)),
        allow_empty=False,
        required=False,
        help_text="The games that a remote bot plays; by default all.",
    )


class NewPlayer(RemoteGames):
    name = Text(max_length=LONGEST_NAME)
    kind = serializers.ChoiceField(
        ["person", "policy", "remote"],
        required=False,
        help_text="By default `policy` if one is given, or else `person`.",
    )
    policy = PolicyField(required=False)


class PlayerChange(RemoteGames):
    name = Text(max_length=LONGEST_NAME, required=False)
    kind = serializers.ChoiceField(
        ["person", "remote"], required=False, help_text="Offer a player as a remote bot, or stop doing so."
    )
    policy = PolicyField(required=False, help_text="Makes a new version.")
    anonymous = serializers.BooleanField(required=False, help_text="Replaces the name and the slug, for good.")


class Players(SlugViewSet):
    @route("list_players", page_of_type(PlayerInfo), query=PlayerFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """People and bots, the oldest first."""
        window = paging(query)
        filters = {
            "kind": query.get("kind"),
            "owner__username": query.get("owner"),
            "name_key": players.name_key(query.get("name", "")),
        }
        found = Player.objects.filter(**{name: value for name, value in filters.items() if value}).select_related(
            "owner"
        )
        page = page_of(found, newest_first=False, **window)
        return paged(request, page, [player_info(player) for player in page.rows])

    @route("get_player", PlayerInfo, query=PlayerVersion)
    def retrieve(self, request: Request, slug: str, query: dict[str, Any]) -> PlayerInfo:
        player = get_object_or_404(Player, slug=slug)
        if query:
            player.version = get_object_or_404(player.policies, **query).version
        return _with_policy(player, request)

    @route("create_player", PlayerInfo, code=201, body=NewPlayer)
    def create(self, request: Request, body: dict[str, Any]) -> PlayerInfo:
        """Make a player of your own: a person, a policy bot or a remote bot."""
        body.setdefault("kind", Player.Kind.POLICY if "policy" in body else Player.Kind.PERSON)
        return _with_policy(players.create_player(owner=caller(request), **body), request)

    @route("change_player", PlayerInfo, body=PlayerChange)
    def partial_update(self, request: Request, slug: str, body: dict[str, Any]) -> PlayerInfo:
        """Rename a player of yours, make it anonymous, or give it a new policy."""
        return _with_policy(
            players.change_player(get_object_or_404(Player, slug=slug), by=caller(request), **body), request
        )


def player_info(player: Player) -> PlayerInfo:
    bot = installed_bots().get(player.slug)
    return PlayerInfo(
        slug=player.slug,
        name=player.name,
        kind=str(player.kind),
        owner=player.owner.username if player.owner else None,
        games=list(players.games_of(player)),
        version=player.version,
        description=bot.description if bot else "",
        anonymous=player.anonymous,
    )


def _with_policy(player: Player, request: Request) -> PlayerInfo:
    info = player_info(player)
    if player.kind == Player.Kind.POLICY and permissions.may_read_policy(request.user, player):
        info.policy = players.policy_of(player)
    return info
