"""Making, changing, ending and removing a season."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, cast

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.accounts import permissions
from games.activity import actions, copies
from games.bots.fitting import check_has_cards
from games.bots.registry import STRONGEST
from games.common.errors import ConflictError, InvalidError, NotFoundError
from games.common.language import _, together, translatable
from games.feed.models import Change
from games.players.bots import cards_named_by, check_plays
from games.players.models import Player
from games.players.players import entry_called
from games.rules.registry import check_size, game_of
from games.site import versions
from games.site.db.outages import for_each
from games.site.scopes import OPERATOR
from games.spaces import spaces
from games.spaces.models import Space, new_key
from games.variants.models import Variant
from games.variants.variants import hold, preset
from games.zones import zones
from tournaments.runs import changes
from tournaments.runs.creating import MOST_ENTRANTS
from tournaments.runs.models import Tournament, entries_in, lineup_of
from tournaments.schedules import cron
from tournaments.seasons.models import Round, Season, SeasonLink

# Enough for 25 entrants to be told apart under the classic rules.
DEFAULT_GAMES = 10_000
# For each entry. That is the 400 blocks that an interval needs under the classic rules, and about 0.05 stakes without.
DEFAULT_BENCHMARK_GAMES = 2_400
MOST_SEASONS = 200
MOST_POINTS = 1_000_000
# Far from the ends of the calendar, where a change of time zone overflows.
FIRST_DAY, LAST_DAY = date(1700, 1, 1), date(2999, 12, 31)

_ONLY_FOR_BOTS = ("format", "games", "table_size", "move_fuel", "house_bots", "cron", "open_games", "entries_close_at")
_ONLY_FOR_A_CHAMPIONSHIP = ("final_size", "counts_in_seasons")
_AFTER_THE_END = ("name", "open_games")
_SETTINGS = {
    "name": translatable("name"),
    "variant": translatable("rules"),
    "starts_on": translatable("first day"),
    "ends_on": translatable("last day"),
    "timezone": translatable("time zone"),
    "points": translatable("points by place"),
    "best_of": translatable("rounds that count"),
    "final_size": translatable("size of the final"),
    "counts_in_seasons": translatable("whether it counts in the seasons"),
    "format": translatable("format"),
    "games": translatable("games in a round"),
    "table_size": translatable("table size"),
    "move_fuel": translatable("fuel for a move"),
    "house_bots": translatable("house bots"),
    "cron": translatable("cron line"),
    "open_games": translatable("open games"),
    "entries_close_at": translatable("hand-in time"),
}


@transaction.atomic
def create(*, club: Space, kind: str, by: User, **settings: Any) -> Season:
    """`settings` are fields of a Season, but `house_bots` is a list of entries."""
    permissions.check_may_organise(by, club)
    spaces.lock(club)
    if club.seasons.count() >= MOST_SEASONS:
        raise ConflictError(_("A club may have {most} seasons.", most=MOST_SEASONS), code="too_many_seasons")
    season = _save(Season(club=club, kind=kind, created_by=by, house_bots_score=False), settings)
    zones.suggest(club, season.zone if settings.get("timezone") else None)
    actions.note(club, by, "create_season", translatable("Made the season {name}.", name=season.name))
    return season


@transaction.atomic
def change(season: Season, *, by: User, **settings: Any) -> Season:
    """Change what is given. New points apply to the rounds that have been played too."""
    permissions.check_may_organise(by, season.club)
    season = lock(season.pk)
    if moment := settings.get("entries_close_at"):
        settings["entries_close_at"] = hand_in_time(season, moment, field="entries_close_at")
    changed = {name: value for name, value in settings.items() if _stored(name, value) != getattr(season, name)}
    if season.ended_at:
        for name in sorted(changed.keys() - _AFTER_THE_END):
            raise ConflictError(_("This season has ended, and its table is final."), code="season_over", field=name)
        if changed.get("open_games") is False:
            raise ConflictError(_("Its games have been opened, for good."), code="season_over", field="open_games")
    has_played = season.rounds.exclude(status=Round.Status.SKIPPED).exists()
    last_day = changed.get("ends_on")
    if has_played and last_day and last_day < season.today and changed.get("open_games", season.open_games):
        reason = _(
            "That day is past, so the games would be opened at once, for good. If you mean that, end the season."
        )
        raise InvalidError(reason, code="invalid", field="ends_on")
    if has_played and "variant" in changed:
        reason = _("A season of bots keeps its variant once a round has been played, so that its rounds add up.")
        raise InvalidError(reason, code="fixed", field="variant")
    if has_played and "format" in changed:
        reason = _("A season keeps its format once a round has been played, so that its rounds add up.")
        raise InvalidError(reason, code="fixed", field="format")
    if "format" in changed and "games" not in changed and season.games == _usual_games(season):
        changed["games"] = None
    if "final_size" in changed and season.planned_games.filter(is_final=True).exists():
        raise ConflictError(_("The cut has been made. Discard the final first."), code="cut_made", field="final_size")
    before = settings_as_stored(season, changed)
    _save(season, changed)
    if changed:
        labels = together(*(_SETTINGS[name] for name in changed), between=", ")
        text = translatable("Changed the season {name}: {settings}.", name=season.name, settings=labels)
        undo = {"season": season.pk, "before": before, "now": settings_as_stored(season, changed)}
        actions.note(season.club_id, by, "change_season", text, undo=undo)
    return season


def settings_as_stored(season: Season, names: Iterable[str]) -> dict[str, Any]:
    return {name: msgspec.to_builtins(season.serializable_value(name)) for name in names}


@transaction.atomic
def end(season: Season, *, by: User) -> Season:
    """For bots it is final, though a round that is running still counts. For people, today becomes the last day."""
    permissions.check_may_organise(by, season.club)
    season = lock(season.pk)
    if season.is_of_bots and not season.ended_at:
        season.ended_at = timezone.now()
        actions.note(season.club_id, by, "end_season", translatable("Ended the season {name}.", name=season.name))
    elif season.status == Season.Status.UPCOMING:
        raise ConflictError(_("This season has not begun. Remove it, or change its dates."), code="not_begun")
    elif season.status == Season.Status.RUNNING:
        return change(season, by=by, ends_on=season.today)
    return _settle(season)


@transaction.atomic
def remove(season: Season, *, by: User) -> None:
    """The club's games stay."""
    permissions.check_may_organise(by, season.club)
    season = lock(season.pk)
    if season.rounds.exclude(status=Round.Status.SKIPPED).exists():
        raise ConflictError(_("Rounds of this season have been played. End it instead."), code="season_played")
    _delete_rounds(season)
    text = translatable("Removed the season {name}.", name=season.name)
    actions.note(season.club_id, by, "remove_season", text, undo={"copy": copies.remove([season])})


def delete(season: Season) -> None:
    _delete_rounds(season)
    season.delete()


def _delete_rounds(season: Season) -> None:
    changes.note_rounds(Change.Type.ROUND_REMOVED, list(season.rounds.values_list("pk", flat=True)), season)
    season.rounds.all().delete()


@transaction.atomic
def share(season: Season, *, by: User) -> str:
    """Gives the key to its table of points, which is the same until it is taken back."""
    permissions.check_may_organise(by, season.club)
    return SeasonLink.objects.get_or_create(season=lock(season.pk), defaults={"key": new_key()})[0].key


def stop_sharing(season: Season, *, by: User) -> None:
    permissions.check_may_organise(by, season.club)
    SeasonLink.objects.filter(season=season).delete()


def address_of(season: Season, key: str) -> str:
    return reverse("season", args=[season.pk], query={"key": key})


def end_due() -> None:
    for_each(Season.objects.unscoped().filter(ends_at__lte=timezone.now()).values_list("pk", flat=True), _end_if_due)


def lock(season_id: int) -> Season:
    if (season := Season.objects.unscoped().select_for_update(no_key=True).filter(pk=season_id).first()) is None:
        raise NotFoundError(_("This season has been removed."), code="not_found")
    return versions.locked(season)


def variant_of(season: Season) -> Variant:
    """For a season of bots, which always has one."""
    return cast("Variant", season.variant)


def check_has_not_ended(season: Season) -> None:
    if season.status == Season.Status.ENDED:
        raise ConflictError(_("This season has ended."), code="season_over")


def check_kind(season: Season, kind: Season.Kind, refusal: str) -> None:
    if season.kind != kind:
        raise ConflictError(refusal, code="wrong_kind")


def check_takes_entries(season: Season) -> None:
    check_kind(season, Season.Kind.BOTS, _("Only a season of bots has entries."))


def check_has_plans(season: Season) -> None:
    if season.is_of_bots:
        raise ConflictError(_("Only a season of people has seating plans."), code="wrong_kind")


def check_has_a_final(season: Season) -> None:
    check_kind(season, Season.Kind.CHAMPIONSHIP, _("Only a championship has a final."))


def hand_in_time(season: Season, moment: datetime, *, field: str) -> datetime:
    """In UTC. A time with no offset is one on the club's clock."""
    if not FIRST_DAY <= moment.date() <= LAST_DAY:
        reason = _("The year is from {first} to {last}.", first=FIRST_DAY.year, last=LAST_DAY.year)
        raise InvalidError(reason, code="invalid", field=field)
    if moment.tzinfo:
        return moment.astimezone(UTC)
    found = moment.replace(tzinfo=(zone := season.hand_in_zone)).astimezone(UTC)
    if found.astimezone(zone).replace(tzinfo=None) != moment:
        reason = _("There is no such time in {zone}, since the clocks are put forward then.", zone=zone.key)
        raise InvalidError(reason, code="invalid", field=field)
    return found


def end_of(season: Season) -> datetime | None:
    """When it ended or will, whether or not a worker was there to see to it."""
    after_the_last_day = _start_of(season.ends_on + timedelta(days=1), season) if season.ends_on else None
    return min(filter(None, (season.ended_at, after_the_last_day)), default=None)


def next_round_after(season: Season, moment: datetime) -> datetime | None:
    if not season.cron or season.ended_at:
        return None
    if season.starts_on:
        moment = max(moment, _start_of(season.starts_on, season) - timedelta(seconds=1))
    found = next(cron.occurrences(season.cron, season.timezone, after=moment), None)
    return found if found and season.includes(found.astimezone(season.zone).date()) else None


@transaction.atomic
def _end_if_due(season_id: int) -> None:
    _settle(lock(season_id))


def _stored(name: str, value: Any) -> Any:
    match name:
        case "house_bots":
            return lineup_of(value)
        case "cron":
            return value or ""
        case "points":
            return value or []
    return value


def _save(season: Season, settings: Mapping[str, Any]) -> Season:
    for name, value in settings.items():
        is_set = value and value != Season._meta.get_field(name).get_default()  # type: ignore[union-attr]
        if name in _ONLY_FOR_BOTS and is_set and not season.is_of_bots:
            raise InvalidError(_("This is only for a season of bots."), code="invalid", field=name)
        if name in _ONLY_FOR_A_CHAMPIONSHIP and value and not season.is_a_championship:
            raise InvalidError(_("This is only for a championship."), code="invalid", field=name)
        setattr(season, name, _stored(name, value))
    if season.is_of_bots:
        season.variant = season.variant or preset()
        season.games = season.games or _usual_games(season)
        if season.is_a_benchmark and not season.house_bots:
            season.house_bots = lineup_of([entry_called(STRONGEST[season.variant.game], OPERATOR)])
        season.timezone = season.timezone or season.club.zone.key
    season.variant = season.variant and hold(season.variant, for_use_in=season.club_id)
    _check_dates(season)
    if season.entries_close_at:
        season.entries_close_at = hand_in_time(season, season.entries_close_at, field="entries_close_at")
    if season.is_a_championship:
        rules = (season.variant or preset()).rules
        season.final_size = season.final_size or game_of(rules).usual_table_size
        check_size(rules, season.final_size, field="final_size")
    # Written so that NaN fails it too.
    if not all(0 <= points <= MOST_POINTS for points in season.points):
        raise InvalidError(_("A place scores 0 to {most:,} points.", most=MOST_POINTS), code="invalid", field="points")
    if season.is_of_bots:
        _check_rounds(season, with_house_bots=not {"house_bots", "variant"}.isdisjoint(settings))
    # Only then, or a round that is due this very moment would be lost to a new name.
    if not {"cron", "timezone", "starts_on", "ends_on"}.isdisjoint(settings):
        season.next_round_at = next_round_after(season, timezone.now())
    return _settle(season)


def _usual_games(season: Season) -> int:
    return DEFAULT_BENCHMARK_GAMES if season.is_a_benchmark else DEFAULT_GAMES


def _check_dates(season: Season) -> None:
    if season.timezone:
        cron.check_zone(season.timezone)
    for name in ("starts_on", "ends_on"):
        if (day := getattr(season, name)) and not FIRST_DAY <= day <= LAST_DAY:
            raise InvalidError(
                _("The year is from {first} to {last}.", first=FIRST_DAY.year, last=LAST_DAY.year),
                code="invalid",
                field=name,
            )
    if season.starts_on and season.ends_on and season.ends_on < season.starts_on:
        raise InvalidError(_("The season would end before it starts."), code="invalid", field="ends_on")


def _check_rounds(season: Season, *, with_house_bots: bool) -> None:
    rules = variant_of(season).rules
    if season.cron:
        cron.check(season.cron, season.timezone, now=timezone.now())
    if season.table_size is not None:
        check_size(rules, season.table_size, field="table_size")
    if not with_house_bots:
        return
    for player, _version in entries_in(season.house_bots):
        if player.kind != Player.Kind.BOT:
            reason = _("{slug!r} is not built in. Its owner can enter it as a member.", slug=player.slug)
            raise InvalidError(reason, code="not_built_in", field="house_bots")
        check_plays(player, rules.game, field="house_bots")
        check_has_cards(cards_named_by(player), player.slug, rules, field="house_bots")
    if len(season.house_bots) + (season.entries.count() if season.pk else 0) > MOST_ENTRANTS:
        reason = _("A round takes {most} bots, with the members' entries.", most=MOST_ENTRANTS)
        raise InvalidError(reason, code="entrant_count", field="house_bots")


def _settle(season: Season) -> Season:
    """Save the season, and for bots see to its end. A last day can be put right until the games have been opened."""
    if season.is_of_bots and season.status == Season.Status.ENDED:
        if season.open_games and season.rounds.exclude(tournament=None).exists():
            season.ended_at = season.ended_at or timezone.now()
        season.next_round_at = season.ends_at = None
    elif season.is_of_bots:
        season.ends_at = season.ends_on and _start_of(season.ends_on + timedelta(days=1), season)
    season.save()
    if season.ended_at and season.open_games:
        sealed = Tournament.objects.unscoped().filter(
            pk__in=season.rounds.values("tournament"), sealed=True, games_removed=False
        )
        changes.note_changed(sealed)
        sealed.update(sealed=False)
    return season


def _start_of(day: date, season: Season) -> datetime:
    return datetime.combine(day, time.min, season.zone)
