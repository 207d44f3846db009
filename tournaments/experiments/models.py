from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.site.scopes import Scoped
from tournaments.runs.models import FUEL_A_GAME, Run, Tournament
from tournaments.runs.shares import Share


class Experiment(Run, Scoped):
    """A comparison that the workers play for a user. It is theirs alone, so it is read as `user.experiments`."""

    BATCH_FIELD = "experiment"

    class Kind(models.TextChoices):
        BOTS = "bots"
        RULES = "rules"

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="experiments",
        db_index=False,
        verbose_name=gettext_lazy("owner"),
    )
    created_at = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField()
    design = models.JSONField(help_text="All that decides its games, with every option and each bot's version.")
    games = models.PositiveIntegerField(
        gettext_lazy("number of games"), help_text=gettext_lazy("The most that it will play.")
    )
    weight = models.PositiveSmallIntegerField(
        gettext_lazy("weight"), default=1, help_text=gettext_lazy("How many games of the allowance each one takes.")
    )
    open_ended = models.BooleanField(
        default=False, editable=False, help_text="It stops once it is sure, so no allowance is set aside for it."
    )

    sums = models.JSONField(default=dict, help_text="Over the unbroken run of batches from the first.")
    waiting = models.JSONField(
        default=dict, help_text="By first block, the sums of batches that came before their turn."
    )
    result = models.JSONField(null=True, blank=True)
    trace = models.JSONField(default=list, help_text="The difference and its interval, at some points on the way.")

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("experiment"), gettext_lazy("experiments")
        indexes = (
            models.Index(fields=["owner", "id"], name="experiment_by_owner"),
            models.Index(fields=["owner", "created_at"], name="experiment_by_day"),
            models.Index(fields=["status"], name="experiment_by_status"),
        )

    def __str__(self) -> str:
        return _("Experiment {number}", number=self.pk)

    @property
    def share(self) -> Share:
        return Share("user", self.owner_id)

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        return Q(owner__space=space_id)


class Spending(models.Model):
    """What a deleted experiment or round took of its user's allowance, which deleting must not give back."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    at = models.DateTimeField(help_text="When the run was made.")
    games = models.BigIntegerField()

    @classmethod
    def keep(cls, user_id: int | None, run: Experiment | Tournament) -> None:
        """For a run that has ended, and is about to be deleted."""
        cls.objects.filter(at__lt=timezone.now() - timedelta(days=1)).delete()
        if user_id and run.weight:
            cls.objects.create(
                user_id=user_id, at=run.created_at, games=max(run.games_played * run.weight, run.fuel // FUEL_A_GAME)
            )
