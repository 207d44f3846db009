from django.conf import settings
from django.db import models

from games.spaces.models import Space


class Membership(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser"
        MEMBER = "member"

    club = models.ForeignKey(Space, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    player = models.OneToOneField(
        "Player",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="membership",
        help_text="Who they are on the roster.",
    )
    full_name = models.CharField(max_length=200, blank=True, help_text="Their real name. Only organisers see it.")
    reference = models.CharField(max_length=100, blank=True, help_text="Such as a student number. Likewise.")
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["club", "user"], name="member_once"),)
