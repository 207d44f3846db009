"""All that a user or a club has, as one zip file."""

from collections.abc import Callable
from functools import partial

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from games.accounts import permissions
from games.site.api.routes import Export, route
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.heavy import download
from games.site.serving.rate_limits import caller_of
from games.spaces.spaces import club_or_404
from tournaments.leaving import account_archive, club_export

_ZIP = "application/zip"


class AccountExport(Export):
    permission_classes = (IsAuthenticated,)

    @route("export_me", responses={(200, _ZIP): OpenApiTypes.BINARY})
    def get(self, request: Request) -> StreamingHttpResponse:
        """Your account, your bots in every version, your experiments, and the games that you own or have played."""
        return download(request, account_archive.archive_of(caller(request), _in_a_helper(request)), "kille.zip", _ZIP)


class ClubExport(Export):
    permission_classes = (IsAuthenticated,)

    @route("export_club", responses={(200, _ZIP): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> StreamingHttpResponse:
        """For an organiser: the club's people, games and seasons. `kille import_club` takes it into another server.

        `records.ndjson` in the zip has the games as records.
        """
        club = club_or_404(slug, reader_of(request))
        permissions.check_may_organise(request.user, club)
        return download(request, club_export.archive_of(club, _in_a_helper(request)), f"{club.slug}.zip", _ZIP)


def _in_a_helper(request: Request) -> Callable[..., bytes]:
    return partial(helpers.for_exports.call, caller_of(request))
