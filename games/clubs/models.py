from django.conf import settings
from django.db import models
from django.db.models import Q

from games.common import limits
from games.site.scopes import Reader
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
    full_name = models.CharField(
        max_length=limits.FULL_NAME, blank=True, help_text="Their real name. Only organisers see it."
    )
    reference = models.CharField(
        max_length=limits.REFERENCE, blank=True, help_text="Such as a student number. Likewise."
    )
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["club", "user"], name="member_once"),)


def is_organised_by(reader: Reader) -> Q:
    """For the rows whose space is a club that the reader organises."""
    organising = Membership.objects.filter(user=reader.user_id or 0, role=Membership.Role.ORGANISER)
    return Q(space__in=organising.values("club"))


class ClubAccount(models.Model):
    """Marks a member whose account the club made. It goes with the membership, so one who leaves is out of reach."""

    member = models.OneToOneField(Membership, models.CASCADE, primary_key=True, related_name="account")
    link_made_at = models.DateTimeField(help_text="Of the last link that sets its password.")
    link_state = models.CharField(max_length=64, help_text="A keyed hash of the password and last login at that time.")

    class Meta:
        default_permissions = ()
        permissions = (("make_accounts", "Can make accounts for the clubs that they organise"),)
