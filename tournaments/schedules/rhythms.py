"""The usual cron lines, as days and a time of day, for people who do not read cron."""

from datetime import time
from typing import NamedTuple, Self

from games.common.language import _, gettext_noop
from tournaments.schedules import cron

# By the last three fields of the line.
DAYS = {
    "* * *": gettext_noop("Every day"),
    "* * mon-fri": gettext_noop("Monday to Friday"),
    "* * mon": gettext_noop("Every Monday"),
    "* * tue": gettext_noop("Every Tuesday"),
    "* * wed": gettext_noop("Every Wednesday"),
    "* * thu": gettext_noop("Every Thursday"),
    "* * fri": gettext_noop("Every Friday"),
    "* * sat": gettext_noop("Every Saturday"),
    "* * sun": gettext_noop("Every Sunday"),
    "1 * *": gettext_noop("On the first of each month"),
}
_WEEKDAYS_IN_WORDS = {str(number): word for number, word in enumerate(cron.WEEKDAY.words)} | {"1-5": "mon-fri"}


class Rhythm(NamedTuple):
    days: str
    at: time

    @classmethod
    def of(cls, line: str) -> Self | None:
        """None if only a cron line can say it. The line must have passed `cron.check`."""
        minute, hour, day, month, weekday = cron.fields_of(line)
        days = f"{day} {month} {_WEEKDAYS_IN_WORDS.get(weekday, weekday)}"
        if days in DAYS and minute.isdecimal() and hour.isdecimal():
            return cls(days, time(int(hour), int(minute)))
        return None

    @property
    def line(self) -> str:
        return f"{self.at.minute} {self.at.hour} {self.days}"

    @property
    def in_words(self) -> str:
        return _("{days} at {time}", days=_(DAYS[self.days]), time=f"{self.at:%H:%M}")
