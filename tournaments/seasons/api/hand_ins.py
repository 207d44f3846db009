"""What is handed in to a season of bots, for its organisers."""

import io
from datetime import datetime
from typing import Any

from django.http import FileResponse, Http404, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from msgspec import Struct
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import permissions
from games.common.language import _
from games.common.times import Instant
from games.players.bots import version_of
from games.players.files import download_of
from games.site.api.access import HeavyRequestsAMinute
from games.site.api.routes import Export, SlugViewSet, detail, results_of, route
from games.site.inputs import Input, Moment, Text
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.heavy import download, heavy
from tournaments.seasons import deadlines, hand_in_files, hand_ins, similarity
from tournaments.seasons.finding import season_or_404
from tournaments.seasons.hand_in_reports import EntryFault, HandInInfo, faults_of, hand_in_infos

_ZIP, _BYTES = "application/zip", "application/octet-stream"
_A_FILE: dict[str, Any] = {
    "permission_classes": [IsAuthenticated],
    "content_negotiation_class": Export.content_negotiation_class,
}


@extend_schema_field({"type": "string", "examples": ["2026-03-06T17:00", "2026-03-06T17:00:00+01:00"]})
class HandInTime(Moment):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(as_written=True, **kwargs)

    def to_internal_value(self, data: Any) -> datetime:
        if not isinstance(moment := super().to_internal_value(data), datetime):
            raise ValidationError(_("Give a day and a time, such as 2026-03-06 17:00."), "invalid")
        return moment


class HandedInVersion(Input):
    version = serializers.IntegerField(
        min_value=1, default=None, help_text="One that has played. By default that which `entries/` shows."
    )


class ReadingEntries(SlugViewSet):
    @route("download_entry_source", query=HandedInVersion, responses={(200, _BYTES): bytes})
    @detail("get", **_A_FILE)
    def source(self, request: Request, id: str, slug: str, query: dict[str, Any]) -> HttpResponseBase:
        """For an organiser: the entered version, as a .py, .zip, .json or .safetensors file.

        Organisers can read the entered version and those that have played. They cannot read one that was saved after
        the hand-in time or replaced without playing, an entry that is not `readable`, or anything of a member who has
        left.
        """
        _hand_in, version = hand_ins.find(
            season_or_404(id, reader_of(request)), slug, query["version"], by=request.user
        )
        if (file := download_of(version_of(version.player, version.number))) is None:
            raise Http404
        name = f"{slug}-{version.number}{file.suffix}"
        return FileResponse(io.BytesIO(file.content), as_attachment=True, filename=name, content_type=_BYTES)

    @route("list_entry_faults", results_of(EntryFault), query=HandedInVersion)
    @detail("get", permission_classes=[IsAuthenticated])
    def faults(self, request: Request, id: str, slug: str, query: dict[str, Any]) -> object:
        """For an organiser: the entered version's faults, in its trial and in this season's rounds."""
        season = season_or_404(id, reader_of(request))
        return {"results": faults_of(season, hand_ins.find(season, slug, query["version"], by=request.user)[1])}

    @route("export_entries", responses={(200, _ZIP): OpenApiTypes.BINARY})
    @action(detail=False, throttle_classes=[HeavyRequestsAMinute], **_A_FILE)
    def export(self, request: Request, id: str) -> HttpResponseBase:
        """For an organiser: all entries with their faults, in a folder for each member."""
        season = season_or_404(id, reader_of(request))
        archive = hand_in_files.archive_of(season, hand_ins.of_season(season, by=request.user))
        return download(request, archive, f"season-{season.pk}-entries.zip", _ZIP)


class HandIns(APIView):
    permission_classes = (IsAuthenticated,)

    @route("list_hand_ins", results_of(HandInInfo))
    def get(self, request: Request, id: str) -> object:
        """For an organiser: every member, with what they have entered and how it did in its trial."""
        season = season_or_404(id, reader_of(request))
        return {"results": hand_in_infos(season, hand_ins.of_season(season, by=request.user))}


class Similarity(APIView):
    permission_classes = (IsAuthenticated,)
    throttle_classes = (HeavyRequestsAMinute,)

    @heavy()
    @route("get_similarity", similarity.AlikePairs)
    def get(self, request: Request, id: str) -> similarity.AlikePairs:
        """For an organiser: up to 500 pairs of entries, the most alike first. Likeness is no proof of copying.

        `score` compares runs of ten tokens in the first 128 KiB of each script, without names, comments and the
        starters' code. Data files and networks match only if they are identical. `same_choices` compares the bots'
        moves in the same 120 views. A request works for 15 seconds, so ask again until `pending` is 0.
        """
        season = season_or_404(id, reader_of(request))
        return similarity.most_alike(season, hand_ins.of_season(season, by=request.user))


class ExtensionInfo(Struct):
    member: str
    until: Instant


class NewExtension(Input):
    member = Text(max_length=150, help_text="A user's name.")
    until = HandInTime(help_text="With no offset it is in the club's zone.")


class Extensions(SlugViewSet):
    permission_classes = (IsAuthenticated,)
    lookup_field = "username"

    @route("list_extensions", results_of(ExtensionInfo))
    def list(self, request: Request, id: str) -> object:
        """Your own later hand-in time if you have one, or for an organiser everybody's."""
        season = season_or_404(id, reader_of(request))
        members, extended = season.club.memberships.order_by("pk"), deadlines.Times(season).extended
        if not permissions.may_organise(request.user, season.club):
            members = members.filter(user=caller(request))
        names = members.filter(user__in=extended).values_list("user", "user__username")
        return {"results": [ExtensionInfo(name, extended[user_id]) for user_id, name in names]}

    @route("give_more_time", ExtensionInfo, code=201, body=NewExtension)
    def create(self, request: Request, id: str, body: dict[str, Any]) -> ExtensionInfo:
        """For an organiser: give one member a later hand-in time, in place of any that they have."""
        season = season_or_404(id, reader_of(request))
        extension = deadlines.extend(season, body["member"], body["until"], by=caller(request))
        return ExtensionInfo(extension.member.username, extension.until)

    @route("take_back_time", code=204)
    def destroy(self, request: Request, id: str, username: str) -> None:
        """For an organiser: the season's own hand-in time holds for the member again."""
        deadlines.take_back(season_or_404(id, reader_of(request)), username, by=caller(request))
