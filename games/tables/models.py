from datetime import date
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Exists, Func, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.common import edtf, trigrams
from games.common.language import _
from games.players.models import Player
from games.records.record import LONGEST, Heading
from games.site.scopes import Reader, Scoped, ScopedManager
from games.spaces.models import SharedLink, Space
from games.variants.models import Ruleset, Variant

# The version of what the tallies count. Raising it needs a migration, after which the older tables are recounted.
TALLY_VERSION = 3
# The site's tournaments store tables by the million, and are spared some indexes.
_NOT_THE_SITES = Q(space__gt=Space.SITE)
_HAS_A_MOVER = Q(mover__isnull=False)


class HiddenChangeset(models.Model):
    """A changeset is a number that some tables of one space share. While it has a row here, they are not there.

    So any number of tables appear or disappear with one row. Their tallies are kept, but are in no total.
    """

    class State(models.TextChoices):
        IMPORTING = "importing"
        # An import that failed, or whose process died.
        ABANDONED = "abandoned"
        REMOVED = "removed"

    space = models.ForeignKey(Space, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State)
    expires_at = models.DateTimeField(db_index=True, help_text="From then on its tables may be deleted.")


class Rerun(models.Model):
    """A tournament that has played another's games again, from the same seed. Those games count once, as the other's.

    Its tallies are kept, but are in no total.
    """

    tournament_id = models.BigIntegerField(primary_key=True)
    counted_as = models.BigIntegerField(help_text="The tournament whose games count.")


def is_no_rerun() -> Q:
    """For tables and tallies."""
    return ~Q(Exists(Rerun.objects.filter(pk=OuterRef("tournament_id"))))


def is_shown() -> Func:
    """For tables and tallies. Nearly every query has it, and as a subquery of Django's it would be slow to build."""
    column, hidden = "%(expressions)s", f"SELECT id FROM {HiddenChangeset._meta.db_table}"  # noqa: S608 - a model's name
    template = f"({column} IS NULL OR {column} NOT IN ({hidden}))"
    return Func("changeset", template=template, output_field=models.BooleanField())


class TableManager(ScopedManager["Table"]):
    def unscoped(self) -> QuerySet["Table"]:
        return self.with_hidden().filter(is_shown())

    def with_hidden(self) -> QuerySet["Table"]:
        """Also those that are removed or half imported. What they have of names and spaces must be kept right."""
        return super().unscoped()


class Table(Scoped):
    """One game. Its log is the truth; the summary here is derived from it, for lists and filters."""

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("a table", "Open")
        PLAYING = "playing", pgettext_lazy("a table", "Playing")
        FINISHED = "finished", pgettext_lazy("a table", "Finished")
        UNFINISHED = "unfinished", pgettext_lazy("a table", "Unfinished")
        CANCELLED = "cancelled", pgettext_lazy("a table", "Cancelled")

    # A table is live while it may still get events.
    LIVE = (Status.OPEN, Status.PLAYING)

    class Origin(models.TextChoices):
        LIVE = "live", gettext_lazy("Live")
        TOURNAMENT = "tournament", gettext_lazy("Tournament")
        IMPORT = "import", gettext_lazy("Import")

    status = models.CharField(gettext_lazy("status"), max_length=10, choices=Status)
    origin = models.CharField(gettext_lazy("origin"), max_length=10, choices=Origin)
    space = models.ForeignKey(
        Space,
        models.PROTECT,
        related_name="+",
        db_index=False,
        db_constraint=False,
        verbose_name=gettext_lazy("owner"),
        help_text=gettext_lazy("Who opened or imported it, or its club."),
    )
    withheld = models.BooleanField(default=False, help_text="A private bot plays here, so its space cannot publish it.")
    public = models.BooleanField(default=False, help_text="Whether anybody may see it. It is stored to be indexed.")
    created_at = models.DateTimeField()
    # A label to filter and count by. This app never looks a tournament up.
    tournament_id = models.BigIntegerField(gettext_lazy("tournament no."), null=True, blank=True)
    tournament_game = models.IntegerField(null=True, blank=True, help_text="Its number in its tournament, from 1.")
    block = models.IntegerField(
        null=True,
        blank=True,
        help_text="If it shared its shuffles with other tables: the `tournament_game` of the first.",
    )

    game = models.CharField(max_length=30)
    ruleset = models.ForeignKey(Ruleset, models.PROTECT, related_name="tables", db_index=False)
    variant = models.ForeignKey(
        Variant,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="tables",
        db_index=False,
        verbose_name=gettext_lazy("variant"),
        help_text=gettext_lazy("Empty when an import was played by rules that no variant has."),
    )
    stake = models.SmallIntegerField()
    size = models.SmallIntegerField(gettext_lazy("number of seats"))
    rules_version = models.SmallIntegerField()
    shuffle_version = models.SmallIntegerField(null=True, blank=True)

    record_id = models.CharField(gettext_lazy("the record’s id"), max_length=LONGEST["id"])
    exported_id = models.CharField(
        max_length=LONGEST["id"], blank=True, help_text="Only when somebody else had its id first, for another game."
    )
    content_hash = models.CharField(max_length=32, blank=True, help_text="Of an imported record, less its id.")
    revision = models.IntegerField(null=True, blank=True, help_text="2 after the first correction.")
    changeset = models.BigIntegerField(null=True, blank=True, help_text="See HiddenChangeset.")
    unplayed = models.TextField(  # noqa: DJ001 - a column that can be null is added without rewriting the table
        null=True, blank=True, help_text="As JSON, an import's deals from the one that hangs on a card nobody saw."
    )
    variant_label = models.CharField(max_length=LONGEST["variant"], blank=True)
    title = models.CharField(gettext_lazy("title"), max_length=LONGEST["title"], blank=True)
    source = models.TextField(gettext_lazy("source"), blank=True)
    source_url = models.TextField(gettext_lazy("link to the source"), null=True, blank=True)  # noqa: DJ001 - as `unplayed`
    notes = models.TextField(gettext_lazy("notes"), blank=True)
    words = models.TextField(  # noqa: DJ001 - as `unplayed`
        null=True, editable=False, help_text="Of its title, source and notes; see texts.py."
    )
    played_at = models.CharField(
        gettext_lazy("when it was played"),
        max_length=LONGEST["played_at"],
        blank=True,
        help_text=gettext_lazy("A year, month, date or time."),
    )
    history_key = models.BigIntegerField(editable=False, help_text="Its day and its id; see history_keys.py.")
    played_from = models.DateTimeField(null=True, blank=True, help_text="The first moment of `played_at`.")
    earliest_day = models.DateField(null=True, editable=False, help_text="Only if `played_at` is not one sure day.")
    latest_day = models.DateField(null=True, editable=False, help_text="An open end is the calendar's own.")

    seq = models.IntegerField(default=0, help_text="Of the last event.")
    deal_count = models.SmallIntegerField(gettext_lazy("number of deals"), default=0)
    pot = models.BigIntegerField(gettext_lazy("pot"), default=0)
    winner = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
        verbose_name=gettext_lazy("winner"),
    )
    winner_seat = models.SmallIntegerField(null=True, blank=True)
    won_after_reentry = models.BooleanField(default=False)
    tally_version = models.SmallIntegerField(default=TALLY_VERSION, help_text="Of the counters that it is counted in.")

    # Only for tables that are played move by move.
    seed = models.CharField(max_length=32, blank=True, editable=False)
    bot_states = models.JSONField(null=True, editable=False, help_text="Of each seat's generator, between moves.")
    illegal_at = models.IntegerField(null=True, editable=False, help_text="The `seq` at a remote bot's illegal move.")
    invite = models.CharField(  # noqa: DJ001 - as `unplayed`
        max_length=32, null=True, editable=False, help_text="The secret that lets a stranger see it while it is open."
    )
    kept = models.BooleanField(default=False, help_text="Whether it is open, and only to those who have its `invite`.")
    paced = models.BooleanField(null=True, help_text="Whether people get time to watch the others' moves.")
    move_seconds = models.IntegerField(null=True, blank=True)
    deadline = models.DateTimeField(
        gettext_lazy("deadline"),
        null=True,
        blank=True,
        help_text=gettext_lazy("For the next move, or for an open table to fill."),
    )
    waiting_for = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    on_turn = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="+", db_index=False, db_constraint=False
    )

    objects: ClassVar[TableManager] = TableManager()
    unversioned = ("changeset",)

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("table"), gettext_lazy("tables")
        # Each filter's index ends with the history key, so that a page is read off it in order.
        indexes = (
            models.Index(fields=["status", "history_key"], name="table_by_status"),
            models.Index(fields=["origin", "history_key"], name="table_by_origin"),
            models.Index(fields=["variant", "history_key"], name="table_by_variant"),
            models.Index(fields=["ruleset", "history_key"], name="table_by_ruleset"),
            models.Index(fields=["stake", "history_key"], name="table_by_high_stake", condition=Q(stake__gt=1)),
            models.Index(fields=["game", "history_key"], name="table_by_game"),
            models.Index(fields=["size", "history_key"], name="table_by_size"),
            models.Index(fields=["tournament_id", "history_key"], name="table_by_tournament"),
            models.Index(fields=["winner", "history_key"], name="table_by_winner"),
            models.Index(fields=["history_key"], name="table_by_day"),
            models.Index(fields=["content_hash"], name="table_by_content", condition=Q(origin="import")),
            models.Index(fields=["exported_id"], name="table_by_exported_id", condition=Q(exported_id__gt="")),
            models.Index(fields=["space", "history_key"], name="table_by_space", condition=_NOT_THE_SITES),
            models.Index(fields=["space", "played_from"], name="table_by_space_and_time", condition=_NOT_THE_SITES),
            # Not unique, since a removed game's id may be used again. The space's lock keeps the shown ones apart.
            models.Index(fields=["record_id", "space"], name="table_by_record_id", condition=_NOT_THE_SITES),
            models.Index(fields=["changeset", "id"], name="table_by_changeset", condition=Q(changeset__isnull=False)),
            models.Index(fields=["public", "history_key"], name="table_by_publicity"),
            models.Index(fields=["history_key"], name="table_won_after_reentry", condition=Q(won_after_reentry=True)),
            models.Index(fields=["history_key"], name="table_to_recount", condition=Q(tally_version__lt=TALLY_VERSION)),
            models.Index(fields=["deadline"], name="table_by_deadline", condition=Q(deadline__isnull=False)),
            models.Index(fields=["waiting_for"], name="table_by_waiting_for", condition=Q(waiting_for__isnull=False)),
        )
        constraints = (
            models.UniqueConstraint(fields=["tournament_id", "tournament_game"], name="tournament_game_once"),
        )

    def __str__(self) -> str:
        return self.title or _("Table {number}", number=str(self.pk))

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        """tables/search.py follows each of these three by its own index."""
        if reader.user_id is None:
            return Q(public=True)
        has_sat_there = Exists(Seat.objects.unscoped().filter(table=OuterRef("pk"), mover=reader.user_id))
        return Q(public=True) | Q(space__in=reader.spaces) | Q(has_sat_there)

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        # The term that is implied is what lets SQLite use the partial indexes.
        return Q(space=space_id) & (Q() if space_id == Space.SITE else _NOT_THE_SITES)

    def parts(self) -> list[object]:
        return list(self.seats.order_by("number").values_list("player_id", "player__name"))

    @property
    def day(self) -> date | None:
        """The day that every list has it under."""
        return edtf.day_of(self.played_at)

    @property
    def period(self) -> str:
        """What it is tallied under: its day, or the earliest and the latest that it can have been."""
        return str(self.day or "") if self.earliest_day == self.latest_day else f"{self.earliest_day}/{self.latest_day}"

    @property
    def is_live(self) -> bool:
        return self.status in self.LIVE

    @property
    def has_replay(self) -> bool:
        """False if only its result is known."""
        return self.status != self.Status.FINISHED or self.deal_count > 0

    @property
    def heading(self) -> Heading:
        texts = (self.title, self.source, self.notes, self.played_at, self.source_url or "")
        return Heading(self.variant_label, self.exported_id or self.record_id, *texts)


class TableLink(SharedLink):
    table = models.OneToOneField(Table, models.CASCADE, primary_key=True, related_name="link")


class OfATable(Scoped):
    """A row that is seen by those who see its table."""

    class Meta:
        abstract = True

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        return Q(Exists(Table.objects.visible_to(reader).filter(pk=OuterRef("table"))))

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        return Q(table__in=Table.objects.of(space_id))


class Seat(OfATable):
    """Who sits where, which the log does not say, and how the game went for them, which it does."""

    pk = models.CompositePrimaryKey("table", "number")
    # Seats and derived rows come by the million, so the database is spared checking their keys.
    table = models.ForeignKey(Table, models.CASCADE, related_name="seats", db_index=False, db_constraint=False)
    history_key = models.BigIntegerField()
    number = models.SmallIntegerField()
    player = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="seats",
        db_index=False,
        db_constraint=False,
        help_text="Empty while the seat is open.",
    )
    copy = models.SmallIntegerField(default=1, help_text="2 for `random#2`.")
    bot_version = models.IntegerField(null=True, blank=True)
    version_named = models.BooleanField(null=True, blank=True, help_text="Whether it was seated as `slug@VERSION`.")
    mover = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
        help_text="The user who moves for it, at a table that is played here. A bot that the service plays has none.",
    )

    net = models.BigIntegerField(null=True, blank=True)
    place = models.SmallIntegerField(null=True, blank=True)

    class Meta:
        indexes = (
            models.Index(fields=["player", "history_key"], name="seat_by_player"),
            models.Index(fields=["mover", "history_key"], name="seat_by_mover_and_day", condition=_HAS_A_MOVER),
            models.Index(fields=["mover", "table"], name="seat_by_mover", condition=_HAS_A_MOVER),
        )


class Trigram(OfATable):
    """Three letters that follow each other in one of a table's `words`. Use it through texts.py."""

    pk = models.CompositePrimaryKey("table", "letters")
    table = models.ForeignKey(Table, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    letters = models.CharField(max_length=trigrams.LENGTH)
    history_key = models.BigIntegerField()

    class Meta:
        indexes = (models.Index(fields=["letters", "history_key"], name="trigram_by_letters"),)


class LogEntry(models.Model):
    """One commit: a run of a table's events. The database refuses to change it. Use it through log.py."""

    pk = models.CompositePrimaryKey("table", "first_seq")
    table = models.ForeignKey(Table, models.CASCADE, related_name="+", db_index=False)
    first_seq = models.IntegerField()
    format = models.SmallIntegerField()
    events = models.TextField()

    class Meta:
        verbose_name_plural = "log entries"
