"""`club.json`: all of a club but its games. Archives are kept, so a field is only ever added, with a default."""

import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from games.bots.scripts.limits import MOVE_FUEL
from games.privacy.archives import Copy, Count, Moment, Name, Who
from tournaments.seasons.models import DEFAULT_MOVE_FUEL, LEAST_MOVE_FUEL, Round, Season

CLUB_FILE = "club.json"

Small = Annotated[int, Meta(ge=0, lt=2**15)]
Title = Annotated[str, Meta(min_length=1, max_length=100)]


class Person(Struct):
    who: Who
    aliases: list[Name]


class Member(Struct):
    username: str
    role: str
    player: str | None
    full_name: str = ""
    reference: str = ""


class HouseRule(Struct):
    slug: str
    name: Title
    game: str
    rules: dict[str, Any]


class Planned(Struct):
    """`table` is the one at which it was played live."""

    date: datetime.date
    sitting: Small
    number: Small
    game_id: Annotated[str, Meta(max_length=40)]
    variant: str
    table: int | None
    players: list[Who]
    is_final: bool = False
    planned_at: Moment | None = None


class Entered(Struct, kw_only=True):
    player: Who
    copy: Copy
    version: Count | None
    version_named: bool


class Placed(Entered, kw_only=True):
    left_out: str
    rank: Small | None
    games: Count
    wins: Count
    net: int
    faults: Annotated[int, Meta(ge=0)]


class Sums(Struct):
    """What a round's standings and ratings are worked out from. Its seed is left out, since it may be sealed."""

    name: Annotated[str, Meta(max_length=200)]
    table_size: Small
    games: Count
    games_played: Count
    entrants: list[Entered]
    totals: dict[str, Any]
    field: list[Small] = []


class PlayedRound(Struct):
    status: Round.Status
    reason: str
    started_at: Moment
    ended_at: Moment | None
    placings: list[Placed]
    sums: Sums | None


class ArchivedSeason(Struct, kw_only=True):
    name: Title
    kind: Season.Kind
    variant: str | None
    starts_on: datetime.date | None
    ends_on: datetime.date | None
    timezone: str
    points: list[float]
    best_of: Annotated[int, Meta(ge=1, lt=2**15)] | None
    games: Count | None
    table_size: Small | None
    house_bots: list[str]
    cron: str
    open_games: bool
    created_at: Moment
    ended_at: Moment | None
    plans: list[Planned]
    rounds: list[PlayedRound]
    final_size: Small | None = None
    counts_in_seasons: bool = False
    format: Season.Format = Season.Format.LEAGUE
    house_bots_score: bool = True
    move_fuel: Annotated[int, Meta(ge=LEAST_MOVE_FUEL, le=MOVE_FUEL)] = DEFAULT_MOVE_FUEL
    entries_close_at: Moment | None = None


class ArchivedClub(Struct, kw_only=True):
    format: Literal[1] = 1
    slug: str
    name: Title
    roster: list[Person]
    members: list[Member]
    house_rules: list[HouseRule]
    seasons: list[ArchivedSeason]
    # Without it, live games have their times in UTC, and the seasons have the zone.
    timezone: str | None = None


# The fields of a season that are kept as they are.
SEASON_SETTINGS = (
    "name",
    "starts_on",
    "ends_on",
    "timezone",
    "points",
    "best_of",
    "games",
    "table_size",
    "move_fuel",
    "format",
    "open_games",
    "entries_close_at",
    "final_size",
    "counts_in_seasons",
)
