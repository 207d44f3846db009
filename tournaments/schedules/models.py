from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy

from games.players.models import Entry, Player
from tournaments.runs.models import LONGEST_NAME, MOST_KEPT_RUNS, Setup, Tournament, entries_in, ids_in, lineup_of
from tournaments.scoring.pairing import default_table_size

# More runs than fit in the hour that comes twice when the clocks are put back.
_NAMES_COMPARED = 200


class Schedule(Setup):
    # A tournament's is filled in as it is made. A schedule's entrants can change, so its own stays empty.
    table_size = models.PositiveSmallIntegerField(  # type: ignore[assignment]
        gettext_lazy("seats at a table"),
        null=True,
        blank=True,
        help_text=gettext_lazy(
            "If it is empty, it follows the entrants: one table for all where the game allows it, or else 6. A "
            "knockout shares its entrants out evenly, so its tables may have other sizes."
        ),
    )
    lineup = models.JSONField(help_text="The entrants' player ids, in order. One in a named version is [id, version].")
    cron = models.CharField(
        gettext_lazy("cron line"),
        max_length=200,
        help_text=gettext_lazy(
            "When it runs: minute, hour, day of the month, month and day of the week, with * for any. 30 2 * * * is "
            "every night at 02:30, and 0 18 * * fri is every Friday at 18:00."
        ),
    )
    timezone = models.CharField(
        gettext_lazy("time zone"),
        max_length=64,
        default="UTC",
        help_text=gettext_lazy("The zone that the cron line is read in."),
    )
    paused = models.BooleanField(
        gettext_lazy("paused"),
        default=False,
        help_text=gettext_lazy("No run starts by itself during a pause, and none is made up afterwards."),
    )
    keep_runs = models.PositiveIntegerField(
        gettext_lazy("runs that keep their games"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_KEPT_RUNS)],
        help_text=gettext_lazy(
            "How many of the latest runs keep their games. The others keep their standings. By default all."
        ),
    )
    skip_while_running = models.BooleanField(
        gettext_lazy("skip while running"),
        default=False,
        help_text=gettext_lazy("Leave out a run that falls due while an earlier one has not ended."),
    )
    next_run_at = models.DateTimeField(null=True, blank=True, db_index=True)

    unversioned = ("next_run_at",)

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("schedule"), gettext_lazy("schedules")

    @property
    def player_ids(self) -> list[int]:
        return ids_in(self.lineup)

    def entries(self, players: Mapping[int, Player] | None = None) -> list[Entry]:
        return entries_in(self.lineup, players)

    def table_size_for(self, entrants: int) -> int:
        """Of a run with so many. One owner's choice must not stop the others' runs, so the tables shrink if need be."""
        return min(self.table_size or default_table_size(self.variant.rules, entrants), entrants)

    def name_of_run(self, start: datetime) -> str:
        """As in "Nightly, 2027-03-06 02:30", in its own zone. Another in the same minute ends in "(2)"."""
        taken = set(self.runs.order_by("-pk").values_list("name", flat=True)[:_NAMES_COMPARED])
        time = f", {start.astimezone(ZoneInfo(self.timezone)):%Y-%m-%d %H:%M}"
        endings = (time if number == 1 else f"{time} ({number})" for number in count(1))
        names = (self.name[: LONGEST_NAME - len(ending)] + ending for ending in endings)
        return next(name for name in names if name not in taken)

    def unended_run(self) -> "Tournament | None":
        """The latest, if there are several."""
        return self.runs.filter(summed=False, ended_at=None).order_by("pk").last()

    def set_entries(self, entries: Iterable[Entry]) -> None:
        self.lineup = lineup_of(entries)


class ScheduleSums(models.Model):
    schedule = models.OneToOneField(Schedule, models.CASCADE, primary_key=True, related_name="+")
    series = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "schedule sums"
