"""When a schedule runs. cronsim keeps to cron's way with clock changes: a fixed time runs once a night."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from games.common.errors import InvalidError
from games.common.text import near_match, quoted

_FIELDS = 5


def occurrences(cron: str, zone: str, *, after: datetime) -> Iterator[datetime]:
    """Each time that the schedule names, in UTC."""
    for local in CronSim(cron, after.astimezone(ZoneInfo(zone))):
        # From within the hour that is repeated, cronsim may name a time in the first of the two.
        if (moment := local.astimezone(UTC)) > after:
            yield moment


def check_zone(zone: str) -> None:
    if zone not in zones():
        raise InvalidError(
            f"{quoted(zone)} is no IANA time zone{near_match(zone, zones())}.",
            code="invalid_timezone",
            field="timezone",
        )


def check(cron: str, zone: str, *, now: datetime) -> None:
    check_zone(zone)
    try:
        if len(cron.split()) != _FIELDS:
            raise CronSimError("it needs five fields: minute, hour, day of month, month and day of week")
        next(occurrences(cron, zone, after=now))
    except (CronSimError, ValueError, StopIteration) as error:
        raise InvalidError(
            f"{quoted(cron)} is no cron line that ever runs: {error}", code="invalid_cron", field="cron"
        ) from None


@cache
def zones() -> set[str]:
    # The machine's own zone would make a schedule depend on where it runs.
    return available_timezones() - {"localtime"}
