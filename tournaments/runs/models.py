"""A tournament, what it shares with a schedule and an experiment, and the batches of its games."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, ClassVar, cast

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.bots.scripts.limits import MOVE_FUEL
from games.common.language import _, pgettext
from games.players.models import Entry, Player
from games.rules.shuffle import derive_seed
from games.site.models import ReasonField
from games.site.scopes import Reader, Scoped
from games.spaces.models import Space
from games.variants.models import Variant
from tournaments.runs.shares import Share
from tournaments.scoring import pace
from tournaments.scoring.evidence import Measure
from tournaments.scoring.pairing import League, Plan, plan
from tournaments.scoring.totals import Series, Totals, Who

LONGEST_NAME = 200
MOST_KEPT_RUNS = 10_000
# So much of a run's fuel counts as one game of its user's daily allowance.
FUEL_A_GAME = 10_000_000


class Run(models.Model):
    """Games that workers play in batches: a tournament or an experiment."""

    class Status(models.TextChoices):
        SCHEDULED = "scheduled", gettext_lazy("Scheduled")
        RUNNING = "running", gettext_lazy("Running")
        FINISHED = "finished", gettext_lazy("Finished")
        CANCELLED = "cancelled", gettext_lazy("Cancelled")
        FAILED = "failed", gettext_lazy("Failed")

    UNENDED = (Status.SCHEDULED, Status.RUNNING)
    # The field of Batch that points to such a run.
    BATCH_FIELD: ClassVar[str]

    status = models.CharField(gettext_lazy("status"), max_length=10, choices=Status, default=Status.SCHEDULED)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    worked_at = models.DateTimeField(null=True, blank=True, help_text="When a batch was last claimed or committed.")
    games_played = models.PositiveIntegerField(gettext_lazy("games played"), default=0)
    fuel = models.PositiveBigIntegerField(default=0, editable=False, help_text="What its scripts have used.")
    failure = ReasonField(blank=True)

    class Meta:
        abstract = True

    @property
    def has_ended(self) -> bool:
        return self.status not in self.UNENDED

    @property
    def share(self) -> Share:
        """Whose time at the workers it takes."""
        raise NotImplementedError


def lineup_of(entries: Iterable[Entry]) -> list[Any]:
    """Bots as JSON: a player's id, or for a named version [id, version]."""
    return [player.pk if version is None else [player.pk, version] for player, version in entries]


def ids_in(lineup: Iterable[Any]) -> list[int]:
    return [each if isinstance(each, int) else each[0] for each in lineup]


def players_in(lineups: Iterable[Iterable[Any]]) -> dict[int, Player]:
    """By id."""
    return Player.objects.unscoped().in_bulk({player_id for lineup in lineups for player_id in ids_in(lineup)})


def entries_in(lineup: Sequence[Any], players: Mapping[int, Player] | None = None) -> list[Entry]:
    """`players` spares a query, for a caller that has them by id."""
    players = players or players_in([lineup])
    return [Entry(players[each]) if isinstance(each, int) else Entry(players[each[0]], each[1]) for each in lineup]


def is_held_for(reader: Reader, field: str = "space") -> Q:
    """For tournaments and what follows from them. A user's own have private bots, so they are never published."""
    published = Space.objects.unscoped().filter(kind=Space.Kind.CLUB, visibility=Space.Visibility.PUBLIC)
    return Q((f"{field}__in", [Space.SITE, *reader.spaces])) | Q((f"{field}__in", published.values("pk")))


class Setup(Scoped):
    """What a tournament and a schedule of tournaments have in common."""

    class Pairing(models.TextChoices):
        LEAGUE = "league", gettext_lazy("League")
        KNOCKOUT = "knockout", gettext_lazy("Knockout")
        BENCHMARK = "benchmark", gettext_lazy("Benchmark")

    # A benchmark needs house bots, so only a season's round can be one.
    OFFERED_PAIRINGS = tuple(each for each in Pairing.choices if each[0] != "benchmark")

    class RankBy(models.TextChoices):
        MEAN_NET = "mean_net", gettext_lazy("Mean net")
        WIN_RATE = "win_rate", gettext_lazy("Win rate")

    class Keep(models.TextChoices):
        GAMES = "games", gettext_lazy("Every game")
        TOTALS = "totals", gettext_lazy("Only the totals")

    name = models.CharField(
        gettext_lazy("name"),
        max_length=LONGEST_NAME,
        help_text=gettext_lazy("What it is called on the pages. Anybody can see it, unless a private bot is entered."),
    )
    variant = models.ForeignKey(
        Variant,
        models.PROTECT,
        help_text=gettext_lazy(
            "The game and its rules. Every entrant must play that game. A schedule cannot change it later."
        ),
        verbose_name=gettext_lazy("variant"),
    )
    pairing = models.CharField(
        gettext_lazy("pairing"),
        max_length=10,
        choices=Pairing,
        default=Pairing.LEAGUE,
        help_text=gettext_lazy(
            "In a league everybody plays to the end. In a knockout the better half of each table go on to the next "
            "stage, until one table is left."
        ),
    )
    table_size = models.PositiveSmallIntegerField(
        gettext_lazy("seats at a table"),
        blank=True,
        help_text=gettext_lazy(
            "By default the number of entrants where the game allows it, or else 6. A knockout shares its entrants "
            "out evenly, so its tables may have other sizes."
        ),
    )
    games = models.PositiveIntegerField(
        gettext_lazy("number of games"),
        help_text=gettext_lazy(
            "In all, at every table and stage. It is rounded up to whole blocks: a block is one game for each seat at"
            " a table, with the bots moved on one seat after each."
        ),
    )
    rank_by = models.CharField(
        gettext_lazy("rank by"),
        max_length=10,
        choices=RankBy,
        default=RankBy.MEAN_NET,
        help_text=gettext_lazy(
            "Mean net is the stakes won less those paid, for each game. Win rate favours a bot that always re-enters,"
            " though it loses money. A knockout ranks by the stage reached first."
        ),
    )
    keep = models.CharField(
        gettext_lazy("keep"),
        max_length=10,
        choices=Keep,
        default=Keep.GAMES,
        help_text=gettext_lazy(
            "With only the totals, the games are not in the history or the statistics, but any of them can be played "
            "again from the seed."
        ),
    )
    move_seconds = models.PositiveIntegerField(
        gettext_lazy("seconds for a move"),
        default=10,
        help_text=gettext_lazy("How long a remote bot has for a move. It does not matter to other bots."),
    )
    space = models.ForeignKey(
        Space,
        models.PROTECT,
        related_name="+",
        db_index=False,
        help_text="The site's; a club's for its rounds; or with a private bot in it, its maker's.",
    )
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        return is_held_for(reader)

    @property
    def measure(self) -> Measure:
        return cast("Measure", str(self.rank_by))

    @property
    def visibility(self) -> str:
        return str(Space.Visibility.PRIVATE if self.space.kind == Space.Kind.PERSONAL else self.space.visibility)


class Tournament(Setup, Run):
    BATCH_FIELD = "tournament"

    duplicate = models.BooleanField(
        gettext_lazy("dealt in duplicate"),
        default=True,
        help_text=gettext_lazy(
            "Whether the bots get the same cards in turn. It is not so with a remote bot, which could remember them."
        ),
    )
    seed = models.CharField(
        gettext_lazy("seed"),
        max_length=200,
        blank=True,
        help_text=gettext_lazy(
            "It decides every shuffle, and is secret until the end. The same seed gives the same games. Leave it "
            "empty to have one drawn."
        ),
    )
    salt = models.CharField(max_length=32)
    schedule = models.ForeignKey(
        "Schedule", models.SET_NULL, null=True, blank=True, related_name="runs", verbose_name=gettext_lazy("schedule")
    )
    occurrence = models.DateTimeField(
        null=True, blank=True, help_text="The time in its schedule that it is the run for."
    )

    sealed = models.BooleanField(default=False, help_text="Its seed and games stay secret after it has ended.")
    weight = models.PositiveSmallIntegerField(
        default=0, help_text="How many games of its creator's allowance each one takes."
    )

    field = models.JSONField(default=list, editable=False, help_text="In a benchmark, the opponents' entrant numbers.")
    move_fuel = models.PositiveBigIntegerField(default=MOVE_FUEL, editable=False, help_text="A script's budget.")

    starts_at = models.DateTimeField(gettext_lazy("starts"), blank=True, help_text=gettext_lazy("By default now."))
    stage = models.PositiveSmallIntegerField(default=0)
    # With the seed and the bots' versions, these decide every game. They are pinned when it starts.
    rules_version = models.PositiveSmallIntegerField(default=1)
    shuffle_version = models.PositiveSmallIntegerField(default=1)
    pairing_version = models.PositiveSmallIntegerField(default=1)
    summed = models.BooleanField(default=False, help_text="Whether it is in its ladder's and its schedule's sums.")
    in_unstored_totals = models.BooleanField(default=False, editable=False)
    fingerprint = models.CharField(
        max_length=32,
        blank=True,
        editable=False,
        help_text="Once it has started: a hash of all that decides its games.",
    )
    demo = models.BooleanField(
        default=False, editable=False, help_text="It was made to give a new site something to show."
    )
    marks = models.JSONField(null=True, editable=False, help_text="While it runs: when its last games were counted.")
    games_removed = models.BooleanField(
        default=False, help_text="Its schedule keeps only later runs' games, or it came from another server."
    )

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("tournament"), gettext_lazy("tournaments")
        indexes = (
            models.Index(fields=["schedule", "id"], name="run_by_schedule"),
            models.Index(fields=["schedule", "id"], name="run_not_summed", condition=models.Q(summed=False)),
            models.Index(
                fields=["schedule", "id"], name="run_with_games", condition=models.Q(keep="games", games_removed=False)
            ),
            models.Index(fields=["fingerprint"], name="tournament_by_fingerprint"),
            models.Index(fields=["id"], name="demo_tournament", condition=models.Q(demo=True)),
            models.Index(fields=["space", "id"], name="tournament_by_space"),
            models.Index(fields=["status", "starts_at"], name="tournament_by_status"),
            models.Index(fields=["created_by", "created_at"], name="round_by_day", condition=models.Q(weight__gt=0)),
        )
        constraints = (models.UniqueConstraint(fields=["schedule", "occurrence"], name="occurrence_starts_once"),)

    def __str__(self) -> str:
        return self.title

    @property
    def club(self) -> Space | None:
        """If it is a season's round."""
        return self.space if self.space_id != Space.SITE and self.space.is_a_club else None

    @property
    def share(self) -> Share:
        return Share("rounds" if self.weight else "user", self.created_by_id)

    @property
    def versions(self) -> tuple[int, int, int]:
        return self.rules_version, self.shuffle_version, self.pairing_version

    @property
    def seed_hash(self) -> str:
        return hashlib.sha256(f"{self.salt}:{self.seed}".encode()).hexdigest()

    @property
    def seed_is_public(self) -> bool:
        return self.has_ended and not self.sealed

    @property
    def time_left(self) -> timedelta | None:
        """At the pace of its last games. Downtime does not count."""
        each = pace.seconds_a_game([pace.Mark(*mark) for mark in self.marks or ()])
        if self.status != self.Status.RUNNING or each is None:
            return None
        return timedelta(seconds=each * (self.games - self.games_played))

    @property
    def title(self) -> str:
        """Its name. That of the demo or a season's round was made for it, and so is put into the reader's language."""
        if self.demo:
            return _("Demo league")
        season, found, number = self.name.rpartition(", round ")
        if not (found and self.club):
            return self.name
        return pgettext("a title", "{season}, round {number}", season=season, number=number)

    def count_games(self, games: int) -> None:
        now = timezone.now()
        earlier = self.marks or [pace.Mark((self.worked_at or self.started_at or now).timestamp(), self.games_played)]
        self.games_played, self.worked_at = self.games_played + games, now
        self.marks = [*earlier, pace.Mark(now.timestamp(), self.games_played)][-pace.MOST_MARKS :]

    def progress_at(self, game: int) -> float:
        """How far into the tournament a game begins, from 0 to 1."""
        return (game - 1) / self.games

    def add_to(self, series: Series, *, sign: int = 1) -> None:
        lineup = [
            Who(each.player_id, each.version if each.version_named else None, each.copy) for each in self.entrants.all()
        ]
        series.add(lineup, (group.results for group in self.groups.all()), duplicate=self.duplicate, sign=sign)

    def plan(self) -> Plan:
        return plan(self.pairing, entrants=self.entrants.count(), table_size=self.table_size, games=self.games)


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    copy = models.PositiveSmallIntegerField(help_text="2 for `random#2`.")
    version = models.PositiveIntegerField(
        null=True, blank=True, help_text="Of the bot, pinned when the tournament starts."
    )
    version_named = models.BooleanField(default=False, help_text="Whether it was entered as `slug@VERSION`.")
    missed_since = models.DateTimeField(
        null=True, blank=True, help_text="When a remote bot first let its time run out, if it has not called since."
    )

    class Meta:
        ordering = ("tournament_id", "number")
        indexes = (
            models.Index(fields=["player"], name="entrant_missed", condition=models.Q(missed_since__isnull=False)),
        )
        constraints = (models.UniqueConstraint(fields=["tournament", "number"], name="entrant_once"),)

    @property
    def entry(self) -> Entry:
        return Entry(self.player, self.version if self.version_named else None)


class Group(models.Model):
    """A league within a tournament: all of it, or one table of a knockout's stage."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="groups", db_index=False)
    stage = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    members = models.JSONField(help_text="Entrant numbers.")
    table_size = models.PositiveSmallIntegerField()
    first_game = models.PositiveIntegerField()
    totals = models.JSONField(default=dict)

    class Meta:
        ordering = ("tournament_id", "stage", "number")
        constraints = (models.UniqueConstraint(fields=["tournament", "stage", "number"], name="group_once"),)

    @property
    def results(self) -> tuple[int, Totals]:
        return self.table_size, Totals.from_json(self.totals)

    def league(self, tournament: Tournament) -> League:
        seed = derive_seed(tournament.seed, "stage", self.stage, "group", self.number)
        return League(self.members, self.table_size, self.first_game, seed, tournament.field)


class UnstoredTotal(Scoped):
    """A bot's results in one space's ended tournaments of one variant, of those whose games are not stored."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    space_id = models.BigIntegerField()
    variant_id = models.BigIntegerField()
    latest_id = models.BigIntegerField(help_text="Of the tournaments.")
    tournaments = models.PositiveIntegerField(default=0)
    games = models.PositiveBigIntegerField(default=0)
    wins = models.PositiveBigIntegerField(default=0)
    net = models.BigIntegerField(default=0, help_text="In counters.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["player", "space_id", "variant_id"], name="unstored_once"),)

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        return is_held_for(reader, "space_id")

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        return Q(space_id=space_id)


class Checksums(models.Model):
    """For a tournament that keeps only totals: what shows that a batch's games, played again, are the same."""

    pk = models.CompositePrimaryKey("tournament", "first_game")
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="checksums", db_index=False)
    first_game = models.PositiveIntegerField()
    digits = models.TextField(help_text="A few hexadecimal digits for each block.")

    class Meta:
        verbose_name_plural = "checksums"


class FaultyGame(models.Model):
    """A game with a fault, in a tournament that keeps only totals. A fault may not come again, so the game is kept."""

    pk = models.CompositePrimaryKey("tournament", "number")
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="faulty_games", db_index=False)
    number = models.PositiveIntegerField()
    format = models.SmallIntegerField()
    events = models.TextField()


class Batch(models.Model):
    """Blocks that are still to be played. The transaction that stores them deletes the row, so only one can."""

    # It is of a tournament's group, or else of an experiment.
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="batches", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="batches")
    experiment = models.ForeignKey("Experiment", models.CASCADE, null=True, related_name="batches", db_index=False)
    first_block = models.PositiveIntegerField()
    blocks = models.PositiveIntegerField()
    # A long run has rows for only its next few hundred batches. Each that is done adds the one this far after it.
    stride = models.PositiveIntegerField(default=0)
    stop = models.PositiveIntegerField(default=0, help_text="The first block that is past the end.")
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True, blank=True)
    error = ReasonField(blank=True)

    class Meta:
        verbose_name_plural = "batches"
        indexes = (
            models.Index(fields=["tournament", "id"], name="batch_by_tournament"),
            models.Index(fields=["experiment", "id"], name="batch_by_experiment"),
            models.Index(fields=["leased_until"], name="batch_leased", condition=Q(leased_until__isnull=False)),
        )

    @property
    def span(self) -> range:
        return range(self.first_block, self.first_block + self.blocks)


class QueuedResult(models.Model):
    """What a batch came to. It is committed in place of the batch's row, and deleted as its run counts it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    experiment = models.ForeignKey("Experiment", models.CASCADE, null=True, related_name="+")
    result = models.TextField(help_text="As JSON.")
    due_at = models.DateTimeField(help_text="From then on a worker counts it, if beat has not.")
