"""A season: its entries and rounds if it is of bots, and its evenings' seating plans if it is of people."""

from datetime import date
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Count, Max, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.players.models import Entry, Player
from games.rules.registry import DEFAULT_VARIANT, GAMES, PRESETS
from games.site.models import ReasonField
from games.site.scopes import Reader, Scoped
from games.spaces.models import SharedLink, Space, is_open_to
from games.tables import titles
from games.tables.models import Table
from games.variants.models import Variant
from tournaments.runs.models import Tournament

LONGEST_SEASON_NAME = 100
# A script's budget for a move. The default allows some thousands of rollouts, and the least a plain script.
DEFAULT_MOVE_FUEL, LEAST_MOVE_FUEL = 1_000_000_000, 10_000_000


class Season(Scoped):
    """A club's table of points over some rounds: tournaments of its members' bots, or evenings of its people.

    A championship is of people too. Only its own planned games count, and a final decides its top places.
    """

    class Kind(models.TextChoices):
        BOTS = "bots", gettext_lazy("Bots")
        PEOPLE = "people", gettext_lazy("People")
        CHAMPIONSHIP = "championship", gettext_lazy("Championship")

    class Format(models.TextChoices):
        BENCHMARK = "benchmark", gettext_lazy("Benchmark")
        LEAGUE = "league", gettext_lazy("League")

    class Status(models.TextChoices):
        UPCOMING = "upcoming"
        RUNNING = "running"
        ENDED = "ended"

    club = models.ForeignKey(Space, models.PROTECT, related_name="seasons", verbose_name=gettext_lazy("club"))
    name = models.CharField(gettext_lazy("name"), max_length=LONGEST_SEASON_NAME)
    kind = models.CharField(gettext_lazy("kind"), max_length=12, choices=Kind)
    variant = models.ForeignKey(
        Variant, models.PROTECT, null=True, blank=True, help_text="For people it may be empty: all games count."
    )
    starts_on = models.DateField(gettext_lazy("first day"), null=True, blank=True)
    ends_on = models.DateField(gettext_lazy("last day"), null=True, blank=True)
    timezone = models.CharField(
        gettext_lazy("time zone"),
        max_length=64,
        blank=True,
        help_text=gettext_lazy("Of its start, its end and its cron line. Empty for its club's."),
    )
    points = models.JSONField(
        default=list, blank=True, help_text="By place. Empty for the number of entrants, and down."
    )
    best_of = models.PositiveSmallIntegerField(null=True, blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    # Only for a championship.
    final_size = models.PositiveSmallIntegerField(null=True, blank=True)
    counts_in_seasons = models.BooleanField(
        default=False, help_text="Whether its games count in the club's seasons too."
    )

    # Only for bots.
    format = models.CharField(max_length=10, choices=Format, default=Format.LEAGUE)
    games = models.PositiveIntegerField(null=True, blank=True, help_text="In a round; in a benchmark, for each entry.")
    table_size = models.PositiveSmallIntegerField(null=True, blank=True)
    move_fuel = models.PositiveBigIntegerField(default=DEFAULT_MOVE_FUEL, help_text="A script's budget for a move.")
    house_bots = models.JSONField(default=list, blank=True, help_text="As a schedule's lineup.")
    house_bots_score = models.BooleanField(
        default=True, editable=False, help_text="Only in seasons from before they were yardsticks, so that points stay."
    )
    cron = models.CharField(gettext_lazy("cron line"), max_length=200, blank=True)
    entries_close_at = models.DateTimeField(null=True, blank=True, help_text="The hand-in time.")
    next_round_at = models.DateTimeField(null=True, blank=True, db_index=True)
    open_games = models.BooleanField(
        default=False, help_text="Whether its seeds and games are public once it has ended."
    )
    ends_at = models.DateTimeField(null=True, blank=True, db_index=True, help_text="Until it has ended: when it will.")
    ended_at = models.DateTimeField(null=True, blank=True, help_text="When it was ended for good.")

    unversioned = ("next_round_at", "ends_at")

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("season"), gettext_lazy("seasons")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        return is_open_to(reader, "club")

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        return Q(club=space_id)

    def parts(self) -> list[object]:
        """So that a new or discarded plan is a change too."""
        return [*self.planned_games.aggregate(Count("pk"), Max("pk")).values()]

    @property
    def is_of_bots(self) -> bool:
        return self.kind == self.Kind.BOTS

    @property
    def is_a_championship(self) -> bool:
        return self.kind == self.Kind.CHAMPIONSHIP

    @property
    def is_a_benchmark(self) -> bool:
        return self.format == self.Format.BENCHMARK

    @property
    def fewest_bots(self) -> int:
        """For a round, with the house bots."""
        if self.is_a_benchmark:
            return len(self.house_bots) + 1
        return GAMES[(self.variant or PRESETS[DEFAULT_VARIANT]).rules.game].table_sizes[0]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else self.club.zone

    @property
    def hand_in_zone(self) -> ZoneInfo:
        """The club's. A club that has none yet is about to take the season's."""
        return self.club.zone if self.club.timezone else self.zone

    @property
    def today(self) -> date:
        return timezone.now().astimezone(self.zone).date()

    @property
    def status(self) -> Status:
        if self.ended_at or (self.ends_on and self.ends_on < self.today):
            return self.Status.ENDED
        return self.Status.UPCOMING if self.starts_on and self.today < self.starts_on else self.Status.RUNNING

    def includes(self, day: date) -> bool:
        return (self.starts_on or day) <= day <= (self.ends_on or day)


class SeasonLink(SharedLink):
    """It shows the table of points, and nothing else of the season."""

    season = models.OneToOneField(Season, models.CASCADE, primary_key=True, related_name="link")


class SeasonEntry(models.Model):
    """The bot that a member will have in the next round."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="entries", db_index=False)
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    named_version = models.PositiveIntegerField(null=True, blank=True, help_text="Empty for its latest.")
    entered_at = models.DateTimeField(auto_now=True)
    readable = models.BooleanField(default=False, help_text="Whether its member was told that organisers can read it.")

    class Meta:
        verbose_name_plural = "season entries"
        constraints = (models.UniqueConstraint(fields=["season", "member"], name="one_entry_a_member"),)

    @property
    def entry(self) -> Entry:
        """As it was named. `deadlines.as_handed_in` allows for the hand-in time."""
        return Entry(self.player, self.named_version)


class Extension(models.Model):
    """One member's later hand-in time."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="extensions", db_index=False)
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["season", "member"], name="one_extension_a_member"),)


class Round(Scoped):
    """It keeps its own results, so that a season's table outlives its tournaments."""

    class Status(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        SKIPPED = "skipped"
        CANCELLED = "cancelled"
        FAILED = "failed"

    season = models.ForeignKey(Season, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    status = models.CharField(max_length=10, choices=Status)
    reason = ReasonField(blank=True, help_text="Why it was skipped, or failed.")
    tournament = models.OneToOneField(Tournament, models.SET_NULL, null=True, blank=True, related_name="round")
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    errors = models.JSONField(null=True, blank=True, help_text="How sure its nets are, once it has finished.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["season", "number"], name="round_once"),)

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        return Q(season__in=Season.objects.visible_to(reader))

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        return Q(season__club=space_id)


class Placing(models.Model):
    """One bot in one round. Its figures are empty until the round has finished, and if it was left out."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="placings")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    copy = models.PositiveSmallIntegerField(default=1, help_text="2 for `random#2`.")
    version = models.PositiveIntegerField(null=True, blank=True)
    version_named = models.BooleanField(default=False)
    left_out = ReasonField(blank=True, help_text="Why it could not play.")
    readable = models.BooleanField(default=False, help_text="As its entry was.")

    rank = models.PositiveSmallIntegerField(null=True, blank=True)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    net = models.BigIntegerField(default=0, help_text="In counters.")
    faults = models.PositiveBigIntegerField(default=0)

    @property
    def entry(self) -> Entry:
        return Entry(self.player, self.version if self.version_named else None)


class PlannedGame(models.Model):
    """One table in one sitting of an evening. In a sitting everybody plays one game."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="planned_games", db_index=False)
    date = models.DateField()
    sitting = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField(help_text="Of its table in the room.")
    game_id = models.CharField(
        max_length=40, help_text="For its scoresheet. A new plan has new ones, so no saved game is taken for another."
    )
    variant = models.ForeignKey(Variant, models.PROTECT, related_name="planned_games")
    is_final = models.BooleanField(default=False)
    planned_at = models.DateTimeField(null=True, blank=True, help_text="No game that was stored earlier is this one.")
    most_seats = models.PositiveSmallIntegerField(null=True, blank=True, help_text="As it was asked for, if known.")
    table = models.ForeignKey(
        Table, models.DO_NOTHING, null=True, blank=True, related_name="+", db_index=False, db_constraint=False,
        help_text="If it was opened live. It may have been removed since.",
    )  # fmt: skip

    class Meta:
        ordering = ("date", "sitting", "number")
        constraints = (models.UniqueConstraint(fields=["season", "date", "sitting", "number"], name="planned_once"),)

    def __str__(self) -> str:
        return titles.of_the_final() if self.is_final else titles.of_a_planned_game(self.sitting, self.number)

    @property
    def people(self) -> list[Player]:
        return [seat.player for seat in self.seats.all()]


class PlannedSeat(models.Model):
    game = models.ForeignKey(PlannedGame, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField(help_text="The last deals first.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        ordering = ("number",)
