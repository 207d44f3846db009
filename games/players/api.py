import io
import re
from contextlib import AbstractContextManager
from typing import Any

from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Struct, UnsetType, structs
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from games.accounts import permissions
from games.accounts.users import as_registered
from games.bots.networks.network import NetworkShape
from games.bots.policy import Policy, parse_policy
from games.common.times import Instant
from games.players import aliases, bots, merging, players
from games.players.faults import recent_faults
from games.players.fields import PlayerSlug
from games.players.files import FileInfo, download_of, files_of, shape_of
from games.players.finding import player_or_404, with_part_of_a_name
from games.players.inputs import NewPlayer, PlayerChange, UploadParser, source_field, take_source
from games.players.models import BotVersion, Player
from games.players.replies import FaultInfo, PlayerInfo, api_root, fault_info, player_info, trials_of
from games.players.uploads import blaming, kind_of
from games.records.record import LONGEST_NAME
from games.site.api.conditions import Tagged
from games.site.api.formats import JSONParser
from games.site.api.routes import Export, SlugViewSet, detail, page_of_type, paged, results_of, route
from games.site.db.paging import page_of
from games.site.inputs import ID_PATTERN, Input, Paged, Text, paging
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.rate_limits import spend_heavy_request
from games.spaces import spaces
from games.spaces.fields import ClubSlug
from games.spaces.models import Space


class VersionInfo(Struct):
    """A remote bot's version is only a number."""

    version: int
    created_at: Instant
    policy: Policy | UnsetType = UNSET
    script: str | UnsetType = UNSET
    files: list[FileInfo] | UnsetType = UNSET
    network: NetworkShape | UnsetType = UNSET


class PlayerFilter(Paged):
    kind = serializers.ChoiceField(Player.Kind.values, required=False, help_text="Only players of this kind.")
    owner = Text(required=False, help_text="A user's name.")
    club = ClubSlug(required=False, help_text="The club on whose roster they are.")
    name = Text(required=False, help_text="The whole name, in any letter case.")
    search = Text(required=False, max_length=LONGEST_NAME, help_text="A part of a name or of an alias.")


class Merge(Input):
    into = PlayerSlug(help_text="The person who stays.")


class PlayerVersion(Input):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="An earlier version of a policy, script or network."
    )


class Players(SlugViewSet, Tagged):
    parser_classes = (JSONParser, UploadParser)

    def thing(self, request: Request, **path: str) -> Player:
        reader, slug = reader_of(request), path["slug"]
        by_id = re.fullmatch(ID_PATTERN, slug) and Player.objects.visible_to(reader).filter(pk=slug).first()
        return by_id or player_or_404(slug, reader)

    @route("list_players", page_of_type(PlayerInfo), query=PlayerFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """People and bots, the oldest first."""
        window = paging(query)
        filters = {
            "kind": query.get("kind"),
            "space__handle": "owner" in query and as_registered(query["owner"]),
            "space": query.get("club"),
            "name_key": players.name_key(query.get("name", "")),
        }
        reader = reader_of(request)
        found = Player.objects.visible_to(reader).select_related("space")
        if "owner" in query and not reader.sees_everything:
            found = found.filter(Q(anonymous=False) | Q(space__kind=Space.Kind.CLUB) | Q(space__in=reader.spaces))
        found = found.filter(**{name: value for name, value in filters.items() if value})
        found = found.filter(with_part_of_a_name(query["search"])) if "search" in query else found
        page = page_of(found, newest_first=False, **window)
        return paged(request, page, [player_info(player) for player in page.rows])

    @route("get_player", PlayerInfo, query=PlayerVersion)
    def retrieve(self, request: Request, slug: str, query: dict[str, Any]) -> PlayerInfo:
        """By its slug, or by its `id`, which stays the same when it is made anonymous."""
        player = self.thing(request, slug=slug)
        if query:
            player.version = get_object_or_404(player.versions, **query).version
        return _with_source(player, request)

    @route("create_player", PlayerInfo, code=201, body=NewPlayer)
    def create(self, request: Request, body: dict[str, Any]) -> PlayerInfo:
        """Make a player of your own: a person, a policy bot, a script, a network or a remote bot.

        A script is tried in a few games first. One that does not load is refused, with its `line`. Send a network, or a
        zip of a script's files, as multipart/form-data.

        With curl that is `-F name=Mine -F files=@mine.zip`, or `-F network=@mine.safetensors`. Hidden files,
        `__pycache__` and `venv` are left out, and so is a folder around everything. A script that has faults in its
        trial is kept, and `trial` lists them.

        A remote bot is a program of yours, which asks for `turns/` and answers with `tables/{id}/moves/`.
        """
        space = spaces.space_for(caller(request), body.pop("club", None))
        with _uploading(request, body):
            source = take_source(body)
            body.setdefault("kind", Player.Kind.PERSON if source is None else kind_of(source))
            return _with_source(players.create_player(space=space, source=source, **body), request)

    @route("change_player", PlayerInfo, body=PlayerChange)
    def partial_update(self, request: Request, slug: str, body: dict[str, Any]) -> PlayerInfo:
        """Rename a player of yours, set its aliases, make it anonymous, or give it a new version.

        A new `script`, `files`, `network` or `policy` makes a new version, and `slug@1` still names the first.

        After a rename, the old name is an alias: it means the same person in later imports.

        Anonymity cannot be undone. It replaces the name and the slug everywhere, and the whole name where it stands in
        their games' titles, sources and notes. A part of it, such as a first name, stays. If an old scoresheet with the
        name is sent again, the anonymous player keeps their seat.
        """
        player = player_or_404(slug, reader_of(request))
        permissions.check_may_change_player(request.user, player)
        with _uploading(request, body):
            source = take_source(body, player)
            return _with_source(players.change_player(player, by=caller(request), source=source, **body), request)

    @route("delete_player", code=204)
    def destroy(self, request: Request, slug: str) -> None:
        """Remove a player of yours who has no games. An alias will not do here."""
        merging.remove_player(
            get_object_or_404(Player.objects.visible_to(reader_of(request)), slug=slug), by=caller(request)
        )

    @route("merge_player", PlayerInfo, body=Merge)
    @detail("post", parser_classes=[JSONParser])
    def merge(self, request: Request, slug: str, body: dict[str, Any]) -> PlayerInfo:
        """Make two of your people one. The name and slug of this one become aliases of the other.

        Two who sat at one table cannot be merged, and nor can somebody at a table that has not ended.
        """
        player, into = player_or_404(slug, reader_of(request)), body["into"]
        if player == into and player.slug != slug:  # A retry.
            permissions.check_may_change_player(request.user, player)
            return _with_source(player, request)
        return _with_source(merging.merge(player, into=into, by=caller(request)), request)

    @route("list_player_versions", page_of_type(VersionInfo), query=Paged)
    @detail("get", permission_classes=[IsAuthenticated])
    def versions(self, request: Request, slug: str, query: dict[str, Any]) -> object:
        """The versions of a bot of yours, the last first."""
        player = player_or_404(slug, reader_of(request))
        permissions.check_may_read_source(request.user, player)
        page = page_of(player.versions.all(), **paging(query))
        return paged(request, page, [VersionInfo(row.version, row.created_at, **_source(row)) for row in page.rows])

    @route("download_player_source", query=PlayerVersion, responses={(200, "application/octet-stream"): bytes})
    @detail("get", permission_classes=[IsAuthenticated], content_negotiation_class=Export.content_negotiation_class)
    def source(self, request: Request, slug: str, query: dict[str, Any]) -> HttpResponseBase:
        """A version of a bot of yours, as a file that can be uploaded again: .json, .py, .zip or .safetensors."""
        player = player_or_404(slug, reader_of(request))
        permissions.check_may_read_source(request.user, player)
        version = get_object_or_404(player.versions, version=query.get("version", player.version))
        if (download := download_of(version)) is None:
            raise Http404
        name = f"{player.slug}-{version.version}{download.suffix}"
        return FileResponse(
            io.BytesIO(download.content), as_attachment=True, filename=name, content_type="application/octet-stream"
        )

    @route("list_player_faults", results_of(FaultInfo))
    @detail("get", permission_classes=[IsAuthenticated])
    def faults(self, request: Request, slug: str) -> object:
        """The recent faults of a bot of yours, the last first. One from a live table waits until its deal is public.

        Save one as a file, and `kille ask` puts the same choice to the bot again.
        """
        player = player_or_404(slug, reader_of(request))
        permissions.check_may_read_faults(request.user, player)
        return {"results": [fault_info(fault, root=api_root(request)) for fault in recent_faults(player)]}


def _uploading(request: Request, body: dict[str, Any]) -> AbstractContextManager[None]:
    if (field := source_field(body)) not in (None, "policy"):
        spend_heavy_request(request)
    return blaming(field or "script")


def _with_source(player: Player, request: Request) -> PlayerInfo:
    info = player_info(player)
    info.aliases = aliases.names_of(player)
    has_source = player.is_automatic and player.space.user_id is not None
    if not (has_source and permissions.may_read_source(request.user, player)):
        return info
    version = bots.version_of(player)
    if player.kind == Player.Kind.SCRIPT and permissions.may_read_faults(request.user, player):
        info.trial = trials_of(version)
    return structs.replace(info, **_source(version))


def _source(version: BotVersion) -> dict[str, Any]:
    if version.policy is not None:
        return {"policy": parse_policy(version.policy)}
    if version.network is not None:
        return {"network": shape_of(version)}
    return {"script": version.script or UNSET, "files": files_of(version) or UNSET}
