"""Keeping the sums of ladders and schedules. A tournament is added as it ends, and taken away when it is removed."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from games.site.db import bulk, locks
from tournaments.ratings import reruns
from tournaments.ratings.models import Ladder
from tournaments.runs.models import Run, Tournament
from tournaments.schedules.models import ScheduleSums
from tournaments.scoring import ratings
from tournaments.scoring.evidence import enough_blocks
from tournaments.scoring.totals import Series, Totals

_AT_ONCE = 500


def add(tournament_ids: Sequence[int]) -> None:
    """For ended tournaments that the caller has locked."""
    _count(Tournament.objects.unscoped().filter(pk__in=tournament_ids, summed=False), sign=1)


def take_away(tournament_id: int) -> None:
    _count(Tournament.objects.unscoped().filter(pk=tournament_id, summed=True), sign=-1)


def catch_up(*, say: Callable[[str], None] = lambda _: None, **_: object) -> None:
    """Add those that are in no sums, after an upgrade. It goes in steps, and can be stopped and taken up."""
    behind = Tournament.objects.unscoped().filter(summed=False).exclude(status__in=Run.UNENDED)
    ids = sorted(behind.values_list("pk", flat=True))
    if len(ids) > _AT_ONCE:
        say(f"For this version, {len(ids):,} tournaments are added up again. It is done once.")
    for start in range(0, len(ids), _AT_ONCE):
        with transaction.atomic():
            locked = (
                Tournament.objects.unscoped()
                .select_for_update(no_key=True)
                .filter(pk__in=ids[start : start + _AT_ONCE])
            )
            add(list(locked.order_by("pk").values_list("pk", flat=True)))


def rebuild(**_: object) -> None:
    # A tournament that keeps only totals writes no Table, so it could end meanwhile.
    locks.hold_off_writers(Ladder)
    locks.hold_off_writers(ScheduleSums)
    Tournament.objects.unscoped().filter(summed=True).update(summed=False)
    for model in (Ladder, ScheduleSums):
        model._base_manager.all().delete()
    catch_up()


def _count(chosen: QuerySet[Tournament], *, sign: int) -> None:
    tournaments = list(_with_results(chosen))
    # Those that an earlier version started, or that came from another server.
    unmarked = [each for each in tournaments if each.started_at and not each.fingerprint]
    for each in unmarked:
        each.fingerprint = reruns.fingerprint_of(each)
    bulk.update_values(Tournament, ["fingerprint"], [(each.fingerprint, each.pk) for each in unmarked])
    by_ladder, by_schedule = (
        defaultdict[tuple[int, int], list[Tournament]](list),
        defaultdict[int, list[Tournament]](list),
    )
    for each in tournaments:
        # The games of one that was cancelled or failed were played all the same, and are in the statistics.
        # In a benchmark the entrants never met, so there is nothing to rate.
        if each.games_played and not each.field:
            by_ladder[each.space_id, each.variant.ruleset_id].append(each)
        if each.schedule_id:
            by_schedule[each.schedule_id].append(each)
    for (space_id, ruleset_id), ended in sorted(by_ladder.items()):
        ladder, _ = (
            Ladder.objects.unscoped().select_for_update().get_or_create(space_id=space_id, ruleset_id=ruleset_id)
        )
        _count_in_ladder(ladder, ended, sign)
    for schedule_id, runs in sorted(by_schedule.items()):
        stored, _ = ScheduleSums.objects.select_for_update().get_or_create(schedule_id=schedule_id)
        series = Series.from_json(stored.series)
        for run in runs:
            run.add_to(series, sign=sign)
        stored.series = series.to_json()
        stored.save()
    _mark(tournaments, summed=sign > 0)
    reruns.settle_statistics({each.fingerprint for each in tournaments})


def _mark(tournaments: Sequence[Tournament], *, summed: bool) -> None:
    Tournament.objects.unscoped().filter(pk__in=[each.pk for each in tournaments]).update(summed=summed)


def _count_in_ladder(ladder: Ladder, tournaments: Sequence[Tournament], sign: int) -> None:
    fingerprints = {each.fingerprint for each in tournaments}
    before = reruns.rated_among(fingerprints)
    _mark(tournaments, summed=sign > 0)
    after = reruns.rated_among(fingerprints)

    sums, at_hand = ratings.Sums(ladder.sums), {each.pk: each for each in tournaments}
    at_hand |= _with_results(Tournament.objects.unscoped()).in_bulk((before ^ after) - at_hand.keys())
    for each in before ^ after:
        for results in _group_results(at_hand[each]):
            sums.add(results, sign=1 if each in after else -1)
    variants = Counter(ladder.variants)
    for tournament in tournaments:
        variants[str(tournament.variant_id)] += sign
    ladder.variants, ladder.sums = dict(+variants), str(sums)
    ladder.digest = _digest(ladder.sums)
    ladder.save()


def _group_results(tournament: Tournament) -> Iterable[ratings.GroupResults]:
    rules = tournament.variant.rules
    rated = [(entrant.player_id, entrant.version or 0) for entrant in tournament.entrants.all()]
    for group in tournament.groups.all():
        yield ratings.GroupResults(
            group.table_size, rules.stake, enough_blocks(rules, group.table_size), Totals.from_json(group.totals), rated
        )


def _with_results(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return tournaments.prefetch_related("variant", "entrants", "groups").order_by("pk")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
