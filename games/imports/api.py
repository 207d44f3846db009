"""Records on their way in: replay, import, and what a corrected game said before."""

import io
from typing import Any, BinaryIO, cast

from django.http import HttpRequest
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.common import limits
from games.common.errors import InvalidError
from games.common.language import _
from games.common.times import Instant
from games.imports import revisions, saving
from games.imports.checking import reading_for
from games.imports.planning import Answer, ImportOptions, Target, answers_in
from games.imports.replies import ImportReport
from games.records.decoding import known_encoding
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.records.results import result_of, told
from games.rules.visibility import Transcript
from games.site.api.access import HeavyRequestsAMinute, MayRead
from games.site.api.conditions import wanted_versions
from games.site.api.routes import page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import Input, Paged, paging
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.callers import refuse_if_gone
from games.site.serving.heavy import heavy, refuse_large_upload
from games.spaces import spaces
from games.spaces.fields import ClubSlug
from games.tables.api.shapes import Record, Result
from games.tables.api.tables import OfOneTable, table_info
from games.tables.filters import StateQuery
from games.tables.finding import table_or_404
from games.tables.listings import TableInfo

FILE = {"type": "string", "format": "binary"}
_RECORD = {"$ref": "#/components/schemas/Record"}


class FileOptions(Input):
    date_order = serializers.ChoiceField(
        ["dmy", "mdy"], required=False, help_text="Whether the day or the month is first in a date such as 03/06/2026."
    )
    encoding = serializers.CharField(
        max_length=40, required=False, help_text="For text that is not UTF-8, such as `windows-1250` or `mac-roman`."
    )

    def validate_encoding(self, name: str) -> str:
        try:
            return known_encoding(name)
        except ValueError as error:
            raise serializers.ValidationError(f"{error}.", "invalid_choice") from None


class ImportQuery(FileOptions):
    club = ClubSlug(required=False, help_text="For an organiser: the games and their people are the club's.")
    dry_run = serializers.BooleanField(default=False, help_text="Say what would happen, and store nothing.")
    replace = serializers.BooleanField(
        default=False, help_text="Correct a stored game that comes again, changed, where only one can be meant."
    )
    corrects = serializers.CharField(
        required=False,
        help_text="Settles `may_be_correction`. In `3:17,4:new,skip`, record 3 corrects table 17, record 4 is another "
        "game, and the rest that are in doubt are left out.",
    )

    def validate_corrects(self, text: str) -> dict[int, Answer]:
        try:
            return answers_in(text)
        except ValueError as error:
            raise serializers.ValidationError(f"{error}.", "invalid") from None


class Replay(APIView):
    permission_classes = (MayRead,)
    stores_nothing = True

    @heavy()
    @route("replay_record", Result, request=Record)
    def post(self, request: Request) -> object:
        """Run one record through the rules. Nothing is stored."""
        return result_of(replay(parse_record(request.data, reading_for(reader_of(request)))))


def _helper_for_an_import(request: HttpRequest) -> helpers.Helper:
    is_a_check = request.GET.get("dry_run") in serializers.BooleanField.TRUE_VALUES
    return helpers.for_reading if is_a_check else helpers.for_writing


class Imports(APIView):
    parser_classes = (MultiPartParser,)
    throttle_classes = (HeavyRequestsAMinute,)
    # Only the plan knows which game a file of one is.
    checks_if_match = True

    @heavy(_helper_for_an_import)
    @route(
        "import_file",
        query=ImportQuery,
        request={
            "application/json": {"oneOf": [_RECORD, {"type": "array", "items": _RECORD}]},
            "application/octet-stream": FILE,
            "multipart/form-data": {"type": "object", "properties": {"file": FILE}, "required": ["file"]},
        },
        responses={200: ImportReport, 201: ImportReport},
    )
    def post(self, request: Request, query: dict[str, Any]) -> Response:
        """Import a file of records or a scoresheet, whole or not at all. 201 if anything was stored.

        Send the file as the body, or as the upload field `file`. Read the reply's `warnings`, which name all that was
        not read. Wait for the reply: if you hang up first, the import is given up. While it is saved, other changes to
        the same owner's games and people wait, and after 30 seconds get a 429, `importing`.

        A game that comes again is recognised by the first of these that fits:

        - It has the `id` of a stored game. If it differs, the reply is a 400, `changed_record`, unless you send
          `replace`. A game that was played here cannot be replaced: that is a 400, `id_in_use`.
        - It has exactly the content that a stored game has, or once had. It is a `duplicate`. With `replace`, an
          earlier revision is brought back.
        - It has no id, but the title, the date and most of the players of a game that you or a club of yours imported.
          The reply is a 409, `may_be_correction`, with the `tables` that it may correct. Answer with `corrects`, or
          with `replace` if there is only one.

        A game with neither a title nor a date is taken as new, unless you send `replace`. Ids are each owner's own, so
        an export adds `~` and a suffix to one that another owner uses for a different game.

        A name that is none of your people's becomes a new person, with a warning if it looks misspelt. So does a name
        that one of your bots has.

        Each mistake has a `code`, and where they apply its `record`, `line`, `deal`, `move` and `player`.
        """
        target = Target(spaces.space_for(caller(request), query.get("club")), caller(request))
        reading = reading_for(reader_of(request), query.get("date_order"), query.get("encoding"))
        reading.most_records = limits.RECORDS_IN_A_REQUEST
        options = ImportOptions(
            replace=query["replace"], answers=query.get("corrects", {}), if_match=wanted_versions(request)
        )
        report = saving.import_file(
            uploaded(request),
            target,
            reading,
            options,
            dry_run=query["dry_run"],
            on_saved=lambda _: refuse_if_gone(request),
        )
        stored = (report.created or report.replaced) and not report.dry_run
        return Response(report, status=status.HTTP_201_CREATED if stored else status.HTTP_200_OK)


def uploaded(request: Request) -> BinaryIO:
    refuse_large_upload(request)
    if not request.content_type.startswith("multipart/"):
        return io.BytesIO(request.stream.read() if request.stream else b"")
    if list(request.data) != ["file"] or len(request.FILES.getlist("file")) != 1:
        raise InvalidError(
            _("Send one file as the field `file`, and options in the query string."), code="required", field="file"
        )
    return cast("BinaryIO", request.FILES.getlist("file")[0].file)


class RevisionInfo(Struct):
    """The game as it was until `replaced_at`. Revision 1 is what was first imported.

    `changes` says in words what that correction changed. Only the game's owner and its club are told `replaced_by`.
    """

    revision: int
    replaced_at: Instant
    replaced_by: str | None
    changes: list[str]
    record: Record


class Revisions(OfOneTable):
    @route("list_revisions", page_of_type(RevisionInfo), query=Paged)
    def get(self, request: Request, id: str, query: dict[str, Any]) -> object:
        """What an imported game said before each correction, the last first."""
        table = table_or_404(id, reader_of(request))
        page = page_of(table.revisions.all(), **paging(query))
        return paged(request, page, [each._asdict() for each in revisions.told(table, page.rows, reader_of(request))])


class Restoring(OfOneTable):
    @route("restore_revision", TableInfo)
    def post(self, request: Request, id: str, n: str) -> TableInfo:
        """Bring back revision `n` of a game that you imported. What it says now is kept as a revision too."""
        revisions.restore(table := table_or_404(id, reader_of(request)), int(n), by=caller(request))
        return table_info(table)


@extend_schema(exclude=True)
class Preview(APIView):
    permission_classes = (MayRead,)
    stores_nothing = True

    @heavy()
    def post(self, request: Request, part: str) -> Response:
        query: dict[str, Any] = StateQuery.parse(request.query_params, reader_of(request))
        played = replay(parse_record(request.data, reading_for(reader_of(request))))
        transcript, seat = Transcript(played.events), query.get("seat")
        if part == "events":
            return Response(told(transcript.game, transcript.steps(seat=seat), played.record.players))
        return Response(transcript.snapshot(**query))
