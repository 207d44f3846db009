from typing import NamedTuple, get_args

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from games.bots.faults import FaultKind
from games.bots.names import shown_name
from games.records.record import LONGEST_NAME
from games.site.models import ReasonField
from games.site.scopes import Reader, Scoped
from games.spaces.models import Space, is_published

# This leaves room for a version and a copy's number.
LONGEST_LABEL = LONGEST_NAME - 12


class Player(Scoped):
    """Whoever can sit at a table: a person or a bot."""

    class Kind(models.TextChoices):
        PERSON = "person", gettext_lazy("Person")
        BOT = "bot", gettext_lazy("Built-in or plug-in bot")
        POLICY = "policy", gettext_lazy("Policy bot")
        SCRIPT = "script", gettext_lazy("Script")
        NETWORK = "network", gettext_lazy("Network")
        REMOTE = "remote", gettext_lazy("Remote bot")
        LOCAL = "local", gettext_lazy("Class from a local file")

    # The kinds whose moves the service makes.
    AUTOMATIC = (Kind.BOT, Kind.POLICY, Kind.SCRIPT, Kind.NETWORK, Kind.LOCAL)
    # Those of them that users upload, and whose versions are stored.
    UPLOADED = (Kind.POLICY, Kind.SCRIPT, Kind.NETWORK)

    slug = models.CharField(gettext_lazy("slug"), max_length=220, unique=True)
    name = models.CharField(gettext_lazy("name"), max_length=LONGEST_NAME)
    # The name as it is matched: case-folded here, since the two databases fold differently.
    name_key = models.TextField(editable=False)
    qualified_name = models.CharField(
        max_length=LONGEST_NAME, blank=True, editable=False, help_text="A bot's name and owner, if the name clashes."
    )
    kind = models.CharField(gettext_lazy("kind"), max_length=10, choices=Kind, default=Kind.PERSON)
    space = models.ForeignKey(
        Space, models.PROTECT, related_name="players", db_index=False, verbose_name=gettext_lazy("owner")
    )
    version = models.PositiveIntegerField(
        gettext_lazy("version"), null=True, blank=True, help_text=gettext_lazy("Of the bot's code or policy.")
    )
    anonymous = models.BooleanField(gettext_lazy("anonymous"), default=False)
    private = models.BooleanField(
        gettext_lazy("private"),
        default=False,
        help_text=gettext_lazy("Only its owner may see, seat, enter or analyse it."),
    )
    games = models.JSONField(
        gettext_lazy("games that it plays"),
        null=True,
        blank=True,
        help_text=gettext_lazy("Those that a script or remote bot plays; empty for all."),
    )
    created_at = models.DateTimeField(gettext_lazy("created"), auto_now_add=True)
    sat_at = models.DateTimeField(null=True, editable=False, help_text="When a person's owner last seated them live.")
    former_member = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="The user who was linked to a club's person on leaving it. The name goes with their account.",
    )

    unversioned = ("sat_at", "former_member")

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("player"), gettext_lazy("players")
        indexes = (models.Index(fields=["name_key"], name="player_by_name"),)
        constraints = (
            # An import makes a person of every name, also of one that a bot has.
            models.UniqueConstraint(fields=["space", "name_key", "kind"], name="player_name_once_for_a_kind"),
            models.CheckConstraint(
                condition=Q(kind="bot", space=Space.SITE) | ~Q(kind="bot") & ~Q(space=Space.SITE),
                name="player_owned_unless_built_in",
            ),
        )

    def __str__(self) -> str:
        return self.slug

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        """A person is as public as their space. A bot is published by itself, so that it can be shared alone."""
        is_a_person = Q(kind=cls.Kind.PERSON)
        return Q(space__in=reader.spaces) | is_a_person & is_published() | ~is_a_person & Q(private=False)

    def parts(self) -> list[str]:
        return list(self.aliases.order_by("pk").values_list("name", flat=True))

    @property
    def is_built_in(self) -> bool:
        return self.space_id == Space.SITE

    @property
    def owner(self) -> str | None:
        """As it is shown. It would give an anonymous player away, unless it is a club."""
        return None if self.anonymous and not self.space.is_a_club else self.space.owner

    @property
    def label(self) -> str:
        """What it is called in games and standings. No two bots have the same."""
        return self.qualified_name or self.name

    @property
    def shown_name(self) -> str:
        """For a page, in the reader's language."""
        return shown_name(self.name, self.slug)

    name_in_a_menu = shown_name

    @property
    def club(self) -> Space | None:
        """The club on whose roster it is."""
        return self.space if self.space.is_a_club else None

    @property
    def is_automatic(self) -> bool:
        """Whether the service makes its moves. Nobody owns such a seat, so nobody sees its cards."""
        return self.kind in self.AUTOMATIC


class Alias(models.Model):
    """Another name for a person in imports. That of a player who was merged into them has its slug too."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=LONGEST_NAME)
    name_key = models.TextField(db_index=True)
    slug = models.CharField(max_length=220, null=True, blank=True, unique=True)

    class Meta:
        verbose_name_plural = "aliases"


class Entry(NamedTuple):
    """A player as it was named for a table or a tournament: by its slug, or as `slug@VERSION`."""

    player: Player
    named_version: int | None = None

    def __str__(self) -> str:
        return self.player.slug if self.named_version is None else f"{self.player.slug}@{self.named_version}"

    @property
    def name(self) -> str:
        return with_version(self.player.label, self.named_version)

    @property
    def version(self) -> int | None:
        """The version that it would play in now."""
        return self.named_version or self.player.version


def with_version(name: str, version: int | None) -> str:
    """A player's name at a table, which must fit in a record."""
    return name if version is None else f"{name[: LONGEST_NAME - len(str(version)) - 1]}@{version}"


class BotVersion(models.Model):
    """One version of a user's bot. It never changes, so a tournament can pin it. A remote bot's is only a number."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="versions", db_index=False)
    version = models.PositiveIntegerField()
    policy = models.JSONField(null=True, blank=True)
    script = models.TextField(blank=True, help_text="For a local class, the text of its file, which is never run.")
    network = models.JSONField(null=True, blank=True, help_text="A network's game, players, activation and sizes.")
    files = models.JSONField(
        null=True, blank=True, help_text="The path, size and digest of a script's other files, or of a network's one."
    )
    trial = models.JSONField(null=True, blank=True, help_text="How a script did when it was uploaded.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["player", "version"], name="policy_version_once"),)


class BotFile(models.Model):
    """The content of a file, stored once for all the versions of a bot that have it.

    It outlasts a removed bot for as long as the removal can be undone, so that the log needs no copy of it.
    """

    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="files", db_index=False)
    sha256 = models.CharField(max_length=64)
    removal = models.ForeignKey("games.Action", models.CASCADE, null=True, related_name="+")
    # Last, since SQLite would read through it to reach a later column.
    content = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["player", "sha256"], name="bot_file_once"),)


def with_owner(name: str, slug: str) -> str:
    """A user's slug begins with their name."""
    owner = slug.rpartition(".")[0][: LONGEST_LABEL // 2]
    return f"{name[: LONGEST_LABEL - len(owner) - 3]} ({owner})"


class Fault(models.Model):
    """One of a bot's recent faults. It holds a seat's cards, so read it through faults.py."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="faults", db_index=False)
    version = models.PositiveIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    kind = models.CharField(max_length=10, choices=[(kind, kind) for kind in get_args(FaultKind)])
    cause = models.TextField(help_text="A fault that comes again in the same place is counted, and not stored.")
    count = models.PositiveBigIntegerField(default=1)
    message = ReasonField()
    line = models.PositiveIntegerField(null=True, blank=True)
    traceback = models.TextField(blank=True)
    printed = models.TextField(blank=True)
    view = models.TextField(help_text="As JSON. A JSON column would not keep its fields in order.")

    # Labels, as on a table. A tournament's live table has both of the first two.
    table_id = models.BigIntegerField(null=True, blank=True)
    tournament_id = models.BigIntegerField(null=True, blank=True)
    experiment_id = models.BigIntegerField(null=True, blank=True)
    in_others_experiment = models.BooleanField(default=False)
    in_a_round = models.BooleanField(default=False, help_text="Of a season, whose games have no public record.")
    tournament_game = models.IntegerField(null=True, blank=True)
    seq = models.IntegerField(null=True, blank=True, help_text="Of the move that it was asked for.")

    class Meta:
        indexes = (models.Index(fields=["player", "kind", "id"], name="fault_by_player"),)
