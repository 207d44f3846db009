"""The outbox that the feed is read from, and the webhooks that it is sent to."""

import secrets
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import islice
from typing import ClassVar
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection, models, transaction
from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.clubs.models import is_organised_by
from games.site.db import locks
from games.site.models import ReasonField
from games.site.scopes import Reader, Scoped, ScopedManager
from games.spaces.models import Space

MOST_IDS = 500
_NUMBERED_AT_ONCE = 5000
LONGEST_URL = 2000


def new_token() -> str:
    return secrets.token_hex(4)


class ChangeManager(ScopedManager["Change"]):
    def note(
        self,
        kind: "Change.Type",
        ids: Iterable[int],
        *,
        space_id: int,
        was_public: bool = False,
        also_for: Collection[int] = (),
    ) -> None:
        """Whoever can see the things is told. So are those who could at the time, whom the last two name."""
        remaining = iter(ids)
        while some := list(islice(remaining, MOST_IDS)):
            self.create(type=kind, ids=some, space_id=space_id, was_public=was_public, also_for=sorted(also_for))
            # There the one writer's rows commit in order, and a reader should not have to wait for the write lock.
            if connection.vendor == "sqlite":
                self._number_some()

    def number(self) -> None:
        """Give a position to the rows that have committed since the last time.

        Ids are handed out before their transactions commit, so a reader who went by them would skip a slow one.
        """
        while self.unscoped().filter(position=None).exists():
            self._number_some()

    def last_position(self) -> int:
        return int(self.unscoped().aggregate(last=Max("position", default=0))["last"])

    @transaction.atomic(savepoint=False)
    def _number_some(self) -> None:
        locks.hold(locks.Lock.NUMBERING)
        if ids := list(
            self.unscoped().filter(position=None).order_by("pk").values_list("pk", flat=True)[:_NUMBERED_AT_ONCE]
        ):
            position = F("pk") - ids[0] + self.last_position() + 1
            # A backup may hold a row that has no position yet, and after a restore other rows may come before it.
            self.unscoped().filter(pk__in=ids).update(position=position, token=new_token())


class Change(Scoped):
    """One row may name things that have different readers by now, so it is read through feed/audience.py."""

    class Type(models.TextChoices):
        TABLE_STORED = "table.stored", "table.stored"
        TABLE_REPLACED = "table.replaced", "table.replaced"
        TABLE_CHANGED = "table.changed", "table.changed"
        TABLE_REMOVED = "table.removed", "table.removed"
        PLAYER_CHANGED = "player.changed", "player.changed"
        PLAYER_REMOVED = "player.removed", "player.removed"
        TOURNAMENT_ENDED = "tournament.ended", "tournament.ended"
        TOURNAMENT_CHANGED = "tournament.changed", "tournament.changed"
        TOURNAMENT_REMOVED = "tournament.removed", "tournament.removed"
        ROUND_ENDED = "round.ended", "round.ended"
        ROUND_REMOVED = "round.removed", "round.removed"
        EXPERIMENT_ENDED = "experiment.ended", "experiment.ended"

    type = models.CharField(max_length=30)
    ids = models.JSONField()
    at = models.DateTimeField(default=timezone.now)
    space_id = models.BigIntegerField(null=True, blank=True, help_text="Of its things, if they were all in one.")
    was_public = models.BooleanField(default=False, help_text="Whether anybody could see its things at the time.")
    also_for = models.JSONField(default=list, help_text="The ids of users outside its space who could see them.")
    position = models.BigIntegerField(null=True, blank=True, unique=True, help_text="In the feed. It may have gaps.")
    token = models.CharField(
        max_length=8, default=new_token, help_text="Tells it from a row that had its position before a restore."
    )

    objects: ClassVar[ChangeManager] = ChangeManager()

    class Meta:
        indexes = (
            models.Index(fields=["id"], name="change_to_number", condition=Q(position=None)),
            models.Index(fields=["space_id", "position"], name="change_by_space"),
        )

    @property
    def noun(self) -> str:
        return self.type.partition(".")[0]

    def is_among(self, types: Collection[str]) -> bool:
        """No types means all."""
        return not types or self.type in types


class WebhookManager(ScopedManager["Webhook"]):
    def locked(self) -> QuerySet["Webhook"]:
        """A webhook is locked before any of its deliveries."""
        return self.unscoped().select_for_update(no_key=True)


class Webhook(Scoped):
    """An address that changes are sent to: the site's gets all that is public, and a club's all that is the club's."""

    space = models.ForeignKey(
        Space, models.CASCADE, related_name="webhooks", default=Space.SITE, verbose_name=gettext_lazy("space")
    )
    vouched_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="Who last gave it an address, or resumed it.",
    )
    url = models.CharField(gettext_lazy("address"), max_length=LONGEST_URL)
    types = models.JSONField(
        gettext_lazy("types"),
        default=list,
        blank=True,
        help_text=gettext_lazy("Of the changes that are sent. Empty for all."),
    )
    secret = models.CharField(max_length=64, editable=False)
    old_secrets = models.JSONField(default=list, editable=False, help_text="Each with the time until which it signs.")
    paused = models.BooleanField(
        gettext_lazy("paused"), default=False, help_text=gettext_lazy("Its deliveries wait until it is resumed.")
    )
    paused_because = ReasonField(gettext_lazy("paused because"), blank=True, default="", editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    position = models.BigIntegerField(editable=False, help_text="Of the last change that has been looked at.")
    leased_until = models.DateTimeField(null=True, editable=False, help_text="When its last turn ends, or ended.")
    failures = models.PositiveIntegerField(default=0, editable=False, help_text="Tries since the last success.")
    failing_since = models.DateTimeField(null=True, editable=False)
    throttled_until = models.DateTimeField(null=True, editable=False, help_text="Nothing is sent before this.")

    objects: ClassVar[WebhookManager] = WebhookManager()
    unversioned = ("position", "leased_until", "failures", "failing_since", "throttled_until")

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("webhook"), gettext_lazy("webhooks")

    def __str__(self) -> str:
        return f"Webhook {self.pk}"

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        """Whoever sees it may manage it, since its address may hold a password."""
        return is_organised_by(reader)

    @property
    def is_of_a_club(self) -> bool:
        return self.space_id != Space.SITE

    @property
    def host(self) -> str:
        """What it is called in logs and mail. The rest of its address may be a secret."""
        return urlsplit(self.url).hostname or ""

    @property
    def waits_until(self) -> datetime | None:
        return self.throttled_until if self.throttled_until and self.throttled_until > timezone.now() else None

    def forget_failures(self) -> None:
        self.failures, self.failing_since, self.throttled_until = 0, None, None


class Delivery(models.Model):
    """One change on its way to one webhook, and the log of how that has gone."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("a delivery", "Pending")
        DELIVERED = "delivered", pgettext_lazy("a delivery", "Delivered")
        FAILED = "failed", pgettext_lazy("a delivery", "Failed")

    webhook = models.ForeignKey(
        Webhook, models.CASCADE, related_name="deliveries", db_index=False, verbose_name=gettext_lazy("webhook")
    )
    message_id = models.CharField(
        gettext_lazy("the message’s id"), max_length=40, help_text=gettext_lazy("The same at every try.")
    )
    type = models.CharField(gettext_lazy("type"), max_length=30)
    body = models.TextField(gettext_lazy("content"))
    created_at = models.DateTimeField(gettext_lazy("created"), auto_now_add=True)
    status = models.CharField(gettext_lazy("status"), max_length=10, choices=Status, default=Status.PENDING)
    next_try_at = models.DateTimeField(gettext_lazy("next try"), null=True, blank=True)
    failures = models.PositiveSmallIntegerField(default=0, help_text="Since it was made, or was last sent again.")
    tries = models.JSONField(default=list, help_text="The latest, each with its time and outcome.")

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("delivery"), gettext_lazy("deliveries")
        indexes = (
            models.Index(fields=["webhook", "id"], name="delivery_by_webhook"),
            models.Index(fields=["webhook", "status", "id"], name="delivery_by_status"),
            models.Index(
                fields=["webhook", "next_try_at"], name="delivery_due", condition=Q(next_try_at__isnull=False)
            ),
        )

    def __str__(self) -> str:
        return self.message_id
