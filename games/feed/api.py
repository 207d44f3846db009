import time
from typing import Any, TypeVar

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse
from msgspec import Struct
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import permissions
from games.common.errors import ForbiddenError
from games.common.language import _
from games.common.times import Instant
from games.feed import outcomes, reading, signing, webhooks
from games.feed.models import LONGEST_URL, Change, Delivery, Webhook
from games.feed.reading import ChangePage
from games.live import waiting
from games.site.api.conditions import Tagged
from games.site.api.errors import ErrorResponse
from games.site.api.routes import IdViewSet, detail, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import CommaList, CountedList, Input, Paged, Text, Wait, all_optional, paging
from games.site.replies import reply
from games.site.roles import caller, may_administer
from games.site.scopes import Reader, reader_of
from games.spaces.fields import ClubSlug
from games.spaces.models import Space


class ChangesQuery(Wait):
    after = Text(max_length=100, required=False, help_text="The last reply's `cursor`. Leave it out to begin.")
    types = CommaList(
        serializers.ChoiceField(Change.Type.values), required=False, help_text="Only these, with commas between."
    )


class Changes(APIView):
    @route(
        "list_changes",
        query=ChangesQuery,
        responses={200: ChangePage, 410: OpenApiResponse(ErrorResponse, "The cursor is too old.")},
    )
    def get(self, request: Request, query: dict[str, Any]) -> ChangePage:
        """Every change once, the oldest first. With `wait`, a long poll.

        A change names things by id, and holds no name or card. Fetch them to see how they are now. A 404 then means
        that one is gone, or that you may no longer see it. A page may be empty though `more` is true. More types may
        come.

        - `table.stored`: a game is imported, over or cancelled, or its removal is undone.
        - `table.replaced`: it is corrected, a revision is restored, or its scorecard has changed.
        - `table.changed`: it has other players or another owner, or has become public or private.
        - `table.removed`: it or its tournament is removed.
        - `player.changed`: a player is new or changed, perhaps in the name and slug at all their tables.
        - `player.removed`: they are removed, or merged into another.
        - `tournament.ended`, `tournament.removed`: it has finished, failed or been cancelled; it is removed.
        - `tournament.changed`: after its end an entrant is renamed, its schedule is removed, or its games are opened.
        - `round.ended`, `round.removed`: a round of bots is over, skipped or cancelled; its season is removed.
        - `experiment.ended`: only its owner is told.

        You are told only of what you may see. Joining or leaving a club is no change to its games, so after that, empty
        your copy and begin again without `after`. Do the same after a 410, which means that the operator has pruned the
        feed or restored an older backup.
        """
        place, deadline = reading.place_of(query.get("after")), time.monotonic() + query["wait"]
        while True:
            # The reader is made anew, since they may have been removed from a club while they waited.
            page = reading.read(Reader.of(request.user), place, query.get("types", ()))
            if page.results or page.more or (left := deadline - time.monotonic()) <= 0:
                return page
            place = reading.place_of(page.cursor)
            waiting.for_changes.wait(place.position if place else 0, left)


class WebhookInfo(Struct):
    """Empty `types` means all. `club` is null for the site's own.

    If the service has switched it off, it is `paused` and `paused_because` says why. Nothing is sent to a receiver
    that is overloaded before `waits_until`. After a rotation an old secret signs too, up to `old_secret_until`.
    """

    id: str
    club: str | None
    url: str
    types: list[str]
    paused: bool
    paused_because: str | None
    failing_since: Instant | None
    waits_until: Instant | None
    old_secret_until: Instant | None
    created_at: Instant


class WebhookWithSecret(WebhookInfo):
    """The receiver checks each delivery's signature with `secret`. It is shown only this once."""

    secret: str


InfoT = TypeVar("InfoT", bound=WebhookInfo)


class Try(Struct):
    """`status` is the receiver's HTTP status, or else `error` says why there was none."""

    at: Instant
    seconds: float
    status: int | None = None
    error: str | None = None


class DeliveryInfo(Struct):
    """`message_id` is its `webhook-id`. `status` is `pending`, `delivered` or `failed`."""

    id: str
    message_id: str
    type: str
    body: str
    status: str
    created_at: Instant
    next_try_at: Instant | None
    tries: list[Try]


class Resent(Struct):
    count: int


class WebhookSettings(Input):
    url = Text(max_length=LONGEST_URL, help_text="Where each change is posted.")
    types = CountedList(
        child=serializers.ChoiceField(webhooks.TYPES), max_length=100, required=False, help_text="By default all."
    )
    paused = serializers.BooleanField(required=False, help_text="While it is paused, its messages wait.")


class NewWebhook(WebhookSettings):
    club = ClubSlug(required=False, help_text="For an organiser: the club whose changes it gets.")


class WebhookFilter(Paged):
    club = ClubSlug(required=False, help_text="For an organiser: the club's webhooks, and not the site's.")


class WebhookChange(WebhookSettings):
    def get_fields(self) -> dict[str, Any]:
        return all_optional(super().get_fields())


class DeliveryFilter(Paged):
    status = serializers.ChoiceField(Delivery.Status.values, required=False, help_text="Only those in this state.")


class Webhooks(IdViewSet, Tagged):
    permission_classes = (IsAuthenticated,)

    def thing(self, request: Request, **path: str) -> Webhook:
        return _managed(request, path["id"])

    @route("list_webhooks", page_of_type(WebhookInfo), query=WebhookFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """A club's webhooks for its organisers, or the site's for staff."""
        _check_may_manage(request, club := query.get("club"))
        page = page_of(Webhook.objects.of(club or Space.SITE).select_related("space"), **paging(query))
        return paged(request, page, (_info(WebhookInfo, each) for each in page.rows))

    @route("get_webhook", WebhookInfo)
    def retrieve(self, request: Request, id: str) -> WebhookInfo:
        """One webhook, without its secret."""
        return _info(WebhookInfo, _managed(request, id))

    @route("create_webhook", WebhookWithSecret, code=201, body=NewWebhook)
    def create(self, request: Request, body: dict[str, Any]) -> WebhookWithSecret:
        """Have the feed's changes sent to an address from now on, signed as Standard Webhooks has it.

        A club's webhook is told of the club's own changes, and must be on the public internet unless the operator
        allows its network. Without `club` it is the site's, which is for staff and is told of all that is public. A
        `user:password@` in the address is sent as basic authentication.

        A message is JSON, with the feed's change as its `data`: `{"type": "round.ended", "timestamp": "…", "data":
        {"type": "round.ended", "ids": ["7"], "at": "…"}}`. To fetch what it names from a private club, you need a
        member's token.

        - Success is any 2xx within 15 seconds. A redirect is a failure.
        - A message may come twice, and after a failure out of order. Its `webhook-id` header stays the same.
        - It is tried again after 2 and 10 seconds, 1, 5 and 30 minutes, and 2, 5, 10, 20 and 24 hours. Then it has
          `failed`.
        - After a 429, 502, 503 or 504, or no answer, the webhook slows down. `Retry-After` is obeyed, up to 24 hours.
        - It is paused after a 410, or when 20 or more tries have all failed for three days. So is a club's when whoever
          set it up is no longer an organiser. `paused_because` says why.
        """
        _check_may_manage(request, body.get("club"))
        return _info(WebhookWithSecret, webhooks.create(by=caller(request), **body))

    @route("change_webhook", WebhookInfo, body=WebhookChange)
    def partial_update(self, request: Request, id: str, body: dict[str, Any]) -> WebhookInfo:
        """Change, pause or resume a webhook. While it is paused its messages wait: a club's for 30 days."""
        return _info(WebhookInfo, webhooks.change(_managed(request, id), by=caller(request), **body))

    @route("delete_webhook", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Remove a webhook, with its log and whatever is pending."""
        webhooks.remove(_managed(request, id), by=caller(request))

    @route("rotate_webhook_secret", WebhookWithSecret)
    @detail("post")
    def rotate(self, request: Request, id: str) -> WebhookWithSecret:
        """Give it a new secret. For 24 hours each delivery is signed with the old one too."""
        return _info(WebhookWithSecret, webhooks.rotate(_managed(request, id), by=caller(request)))

    @route("test_webhook", DeliveryInfo, code=201)
    @detail("post")
    def test(self, request: Request, id: str) -> DeliveryInfo:
        """Queue a message of the type `webhook.test`. The webhook's log shows how it went."""
        return _delivery_info(webhooks.send_test(_managed(request, id)))

    @route("resend_failed_deliveries", Resent)
    @detail("post")
    def resend(self, request: Request, id: str) -> Resent:
        """Send every delivery that has `failed` again."""
        return Resent(webhooks.send_failed_again(_managed(request, id)))


class Deliveries(IdViewSet):
    permission_classes = (IsAuthenticated,)
    lookup_field = "delivery_id"

    @route("list_deliveries", page_of_type(DeliveryInfo), query=DeliveryFilter)
    def list(self, request: Request, id: str, query: dict[str, Any]) -> object:
        """The webhook's log, the last first.

        It is kept for 30 days.
        """
        window = paging(query)
        page = page_of(_managed(request, id).deliveries.filter(**query), **window)
        return paged(request, page, list(map(_delivery_info, page.rows)))

    @route("resend_delivery", DeliveryInfo)
    @detail("post")
    def resend(self, request: Request, id: str, delivery_id: str) -> DeliveryInfo:
        """Send it again, with the same id and body."""
        return _delivery_info(webhooks.send_again(get_object_or_404(_managed(request, id).deliveries, pk=delivery_id)))


def _check_may_manage(request: Request, club: Space | None) -> None:
    if club:
        permissions.check_may_organise(request.user, club)
    elif not may_administer(request.user):
        reason = _("Only staff manage the site’s webhooks. For those of a club that you organise, give `club`.")
        raise ForbiddenError(reason, code="permission_denied")


def _managed(request: Request, id: str) -> Webhook:
    return get_object_or_404(Webhook.objects.visible_to(reader_of(request)), pk=id)


def _info(kind: type[InfoT], webhook: Webhook) -> InfoT:
    because, until = str(webhook.paused_because) or None, signing.old_secret_until(webhook)
    return reply(kind, webhook, club=webhook.space.slug, paused_because=because, old_secret_until=until)


def _delivery_info(delivery: Delivery) -> DeliveryInfo:
    tries = [
        Try(each.at, each.seconds, each.status, str(each) if each.error else None)
        for each in outcomes.tries_of(delivery)
    ]
    return reply(DeliveryInfo, delivery, tries=tries)
