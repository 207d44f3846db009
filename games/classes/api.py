from typing import Any

from msgspec import Struct, structs
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts import permissions
from games.classes import enrolling, links
from games.classes.lists import Person, people_in
from games.classes.slips import Slip, slip_of
from games.clubs.members import member_or_404
from games.common import limits
from games.common.text import tidy_name
from games.imports.api import FILE, FileOptions, uploaded
from games.records.reading import Reading
from games.site.api.access import HeavyRequestsAMinute
from games.site.api.formats import JSONParser
from games.site.api.routes import route
from games.site.inputs import CountedList, Input, Text
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.spaces.spaces import club_or_404

_NOT_TO_BE_KEPT = {"Cache-Control": "no-store"}


class ListedPerson(Input):
    """Somebody on a class list."""

    name = Text(max_length=limits.FULL_NAME, help_text="Their real name.")
    reference = Text(
        max_length=limits.REFERENCE,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Such as a student number.",
    )


class ClassList(Input):
    people = CountedList(
        child=ListedPerson(), min_length=1, max_length=limits.PEOPLE_IN_A_LIST, help_text="Those who need an account."
    )


class ClassListQuery(FileOptions):
    date_order = None  # type: ignore[assignment]
    dry_run = serializers.BooleanField(default=False, help_text="Say who would get an account, and make none.")


class Enrolled(Slip):
    """`link` sets the password once, until `expires_at`. It is null for a member who has no link waiting.

    `new` is false for somebody who was a member already. In a dry run the new have no `username`, and nobody a link.
    """

    new: bool = True


class Enrolment(Struct):
    """In the order of the list. `warnings` name what was not read."""

    results: list[Enrolled]
    warnings: list[str]


class Accounts(APIView):
    parser_classes = (JSONParser, MultiPartParser)
    throttle_classes = (HeavyRequestsAMinute,)

    @heavy(lambda _: helpers.for_writing)
    @route(
        "make_accounts",
        query=ClassListQuery,
        request={
            "application/json": ClassList,
            "application/octet-stream": FILE,
            "multipart/form-data": {"type": "object", "properties": {"file": FILE}, "required": ["file"]},
        },
        responses={200: Enrolment, 201: Enrolment},
    )
    def post(self, request: Request, slug: str, query: dict[str, Any]) -> Response:
        """For an organiser whom staff allow: make accounts from a class list, all or none. 201 if any was made.

        Send `people` as JSON, or the list itself as the body or the upload field `file`. It may be CSV, tab-separated
        text or xlsx. Its headings may be English or Swedish, such as Name, or Förnamn and Efternamn, and Student number
        or ID. Without headings, the names must be in one or two columns and the numbers in one.

        Sending it again makes accounts only for those who are new. A member is recognised by their number, or else by
        their name, so give those who joined by link their real names first.

        Each `link` sets the password once. It lasts 14 days, and the same list gives it again until it is used.
        """
        club, by = club_or_404(slug, reader_of(request)), caller(request)
        permissions.check_may_make_accounts(by, club)
        people = _people(request, reading := Reading(encoding=query.get("encoding")))
        if query["dry_run"]:
            planned = zip(people, enrolling.plan(club, people, reading, by=by), strict=True)
            results = [
                Enrolled(
                    person.name, person.reference or None, member.user.username if member else None, new=not member
                )
                for person, member in planned
            ]
            return Response(Enrolment(results, list(reading.warnings)), headers=_NOT_TO_BE_KEPT)
        enrolled = enrolling.enrol(club, people, reading, by=by)
        accounts = links.in_the_care_of(club).in_bulk()
        results = [
            Enrolled(**structs.asdict(slip_of(request, member, accounts.get(member.pk))), new=new)
            for member, new in enrolled
        ]
        code = status.HTTP_201_CREATED if any(each.new for each in results) else status.HTTP_200_OK
        return Response(Enrolment(results, list(reading.warnings)), code, headers=_NOT_TO_BE_KEPT)


def _people(request: Request, reading: Reading) -> list[Person]:
    if not request.content_type.startswith(JSONParser.media_type):
        return people_in(uploaded(request), reading)
    listed = ClassList.parse(request.data, reader_of(request))["people"]
    return [Person(tidy_name(each["name"]), tidy_name(each.get("reference") or "")) for each in listed]


class ResetLink(APIView):
    @route("make_reset_link", Slip)
    def post(self, request: Request, slug: str, username: str) -> Response:
        """For an organiser: a new link that sets the password of an account that this club made. The last one ends.

        It lasts 14 days, or 3 if the account has a password. It works only while the account is a plain member of this
        club and of no other, and is not staff, switched off or given any permission. Using it logs the account out
        everywhere, and removes its tokens and its mail address.
        """
        account = links.renew(member_or_404(request, slug, username), by=caller(request))
        return Response(slip_of(request, account.member, account), headers=_NOT_TO_BE_KEPT)
