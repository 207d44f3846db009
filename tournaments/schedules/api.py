from collections.abc import Sequence
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from games.common.times import Instant
from games.site.api.access import StaffWrite
from games.site.api.conditions import Tagged
from games.site.api.formats import TABULAR
from games.site.api.routes import IdViewSet, detail, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import Paged, Text, all_optional, paging
from games.site.replies import reply
from games.site.roles import caller
from games.site.scopes import reader_of
from games.spaces.fields import OwnerName
from tournaments.runs import results
from tournaments.runs.api import SetupInfo, TournamentInfo, tournament_info
from tournaments.runs.inputs import SetupInput, settings_from, take
from tournaments.runs.models import MOST_KEPT_RUNS, players_in
from tournaments.schedules import scheduling
from tournaments.schedules.models import Schedule
from tournaments.schedules.scheduling import schedule_or_404
from tournaments.scoring.standings import Standings

_TIMING = ("cron", "timezone", "paused", "keep_runs", "skip_while_running")


class NewSchedule(SetupInput):
    table_size = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="By default, or if null, it follows the entrants: their number where the game allows it, or else 6.",
    )
    cron = Text(max_length=200, help_text="Minute, hour, day of month, month and day of week.")
    timezone = Text(max_length=64, required=False, help_text="An IANA name; by default UTC.")
    paused = serializers.BooleanField(required=False, help_text="A paused schedule starts no run.")
    keep_runs = serializers.IntegerField(
        min_value=1,
        max_value=MOST_KEPT_RUNS,
        required=False,
        allow_null=True,
        help_text="How many of the latest runs keep their games. The others keep their standings. By default all.",
    )
    skip_while_running = serializers.BooleanField(
        required=False, help_text="Leave out a run that falls due while an earlier one has not ended."
    )


class ScheduleChange(NewSchedule):
    def get_fields(self) -> dict[str, Any]:
        return all_optional(super().get_fields())


class ScheduleInfo(SetupInfo, kw_only=True):
    """`next_runs` is empty while it is paused. `left_out` are the entrants that cannot play as things stand.

    `table_size_follows` is true if no size was given. `table_size` is then the one for today's entrants.
    """

    table_size_follows: bool
    cron: str
    timezone: str
    paused: bool
    keep_runs: int | None
    skip_while_running: bool
    next_runs: list[Instant]
    left_out: list[str]


class ScheduleFilter(Paged):
    owner = OwnerName(source="created_by__space", required=False, help_text="Who made them.")


class Schedules(IdViewSet, Tagged):
    permission_classes = (StaffWrite,)

    def thing(self, request: Request, **path: str) -> Schedule:
        return schedule_or_404(path["id"], reader_of(request))

    @route("list_schedules", page_of_type(ScheduleInfo), query=ScheduleFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Schedules, the last made first."""
        window = paging(query)
        page = page_of(
            Schedule.objects.visible_to(reader_of(request)).select_related("variant", "created_by").filter(**query),
            **window,
        )
        return paged(request, page, _infos(page.rows))

    @route("get_schedule", ScheduleInfo)
    def retrieve(self, request: Request, id: str) -> ScheduleInfo:
        """A schedule, with the times of its next runs."""
        return _info(schedule_or_404(id, reader_of(request)))

    @route("create_schedule", ScheduleInfo, code=201, body=NewSchedule)
    def create(self, request: Request, body: dict[str, Any]) -> ScheduleInfo:
        """Make a schedule. Each run is a tournament with its own seed, named like "Nightly, 2027-03-06 02:30".

        `cron` takes all that Debian's crontab(5) has but `@reboot`. It also takes ranges that wrap (`fri-mon`), the
        last day (`L`), the nearest weekday (`15W`), the second Friday (`fri#2`) and the last one (`5L`). When the
        clocks change, a time that is skipped runs at 03:00, and one that comes twice runs the first time.
        """
        schedule = Schedule(created_by=caller(request), **take(body, *_TIMING))
        return _info(scheduling.save(schedule, settings_from(body)))

    @route("change_schedule", ScheduleInfo, body=ScheduleChange)
    def partial_update(self, request: Request, id: str, body: dict[str, Any]) -> ScheduleInfo:
        """Change the runs to come. The `variant` cannot change, since the runs must add up."""
        timing = take(body, *_TIMING)
        return _info(
            scheduling.change(
                schedule_or_404(id, reader_of(request)).pk, timing=timing, settings=body, by=caller(request)
            )
        )

    @route("delete_schedule", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Remove a schedule. Its tournaments stay."""
        scheduling.remove(schedule_or_404(id, reader_of(request)))

    @route("get_schedule_standings", Standings)
    @detail("get", renderer_classes=TABULAR)
    def standings(self, request: Request, id: str) -> Standings:
        """The standings over all its runs."""
        return results.schedule_standings(schedule_or_404(id, reader_of(request)))

    @route("pause_schedule", ScheduleInfo)
    @detail("post")
    def pause(self, request: Request, id: str) -> ScheduleInfo:
        """Start no more runs until `resume/`. One that is running goes on."""
        return _info(scheduling.set_paused(schedule_or_404(id, reader_of(request)).pk, paused=True))

    @route("resume_schedule", ScheduleInfo)
    @detail("post")
    def resume(self, request: Request, id: str) -> ScheduleInfo:
        """Go on from now. Runs that fell during the pause are not made up."""
        return _info(scheduling.set_paused(schedule_or_404(id, reader_of(request)).pk, paused=False))

    @route("run_schedule", TournamentInfo, code=201)
    @detail("post")
    def run(self, request: Request, id: str) -> TournamentInfo:
        """Start an extra run now."""
        return tournament_info(
            request, scheduling.run_now(schedule_or_404(id, reader_of(request)), by=caller(request)).pk
        )


def _info(schedule: Schedule) -> ScheduleInfo:
    return _infos([schedule])[0]


def _infos(schedules: Sequence[Schedule]) -> list[ScheduleInfo]:
    players = players_in(schedule.lineup for schedule in schedules)
    return [
        reply(
            ScheduleInfo,
            schedule,
            variant=schedule.variant.slug,
            entrants=list(map(str, schedule.entries(players))),
            table_size=schedule.table_size or schedule.table_size_for(len(schedule.lineup)),
            table_size_follows=schedule.table_size is None,
            next_runs=scheduling.next_runs(schedule),
            left_out=list(map(str, scheduling.left_out(schedule, schedule.entries(players)))),
        )
        for schedule in schedules
    ]
