from django.db import models
from django.utils.translation import gettext_lazy
from knox.models import AuthToken

LONGEST_TOKEN_NAME = 100


class TokenTerms(models.Model):
    """What a token is for, and what it may do. Knox keeps the token itself, with its expiry."""

    class Scope(models.TextChoices):
        READ = "read", gettext_lazy("Only read")
        WRITE = "write", gettext_lazy("Read and write")

    token = models.OneToOneField(AuthToken, models.CASCADE, primary_key=True, related_name="terms")
    name = models.CharField(max_length=LONGEST_TOKEN_NAME, blank=True)
    scope = models.CharField(max_length=5, choices=Scope, default=Scope.WRITE)

    class Meta:
        verbose_name_plural = "token terms"

    @classmethod
    def of(cls, token: AuthToken) -> "TokenTerms":
        """A token from before there were terms has the default ones."""
        return getattr(token, "terms", None) or cls()
