"""The last step of an import: writing its games in short transactions, hidden, and then showing them all in one.

The tables and tallies of one import share a *changeset* number, and are hidden while it has a `HiddenChangeset` row.
That row is also a lease that keeps the space's other changes waiting, so the plan stays true with no lock held. If the
lease runs out, the hidden rows are cleared away.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, cast

from django.db import IntegrityError, transaction
from django.utils import timezone

from games.activity import actions
from games.common.errors import ConflictError
from games.common.language import _, translatable
from games.common.parallel import rarely_collecting
from games.common.spool import spool
from games.feed.models import Change
from games.imports import revisions
from games.imports.checking import Progress, check, in_chunks
from games.imports.contents import Incoming, TableMaker
from games.imports.planning import Decision, ImportOptions, Plan, Target
from games.imports.replies import ImportReport, report_of
from games.records.reading import Reading, Warnings
from games.site.db import leases
from games.site.db.outages import OUTAGES
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import changesets, store
from games.tables.derived import tallies
from games.tables.derived.deriving import Played
from games.tables.models import HiddenChangeset, Table
from games.tables.rereading import CHUNK

_TRIES = 3
_COUNTS_AT_ONCE = 3000
# An import of the largest size may be ahead of this one.
_PATIENCE_SECONDS = 300
_State = HiddenChangeset.State


class _OvertakenError(Exception):
    """A name was taken meanwhile, or this process stalled until its lease ran out."""


def import_file(
    file: BinaryIO,
    target: Target,
    reading: Reading,
    options: ImportOptions,
    *,
    dry_run: bool = False,
    on_saved: Callable[[Plan], object] = id,
) -> ImportReport:
    """All three steps at once."""
    with spool(Incoming) as games:
        check(file, reading, games)
        plan = carry_out(games, target, options, reading.warnings, dry_run=dry_run, on_saved=on_saved)
        return report_of(plan, dry_run=dry_run)


def carry_out(
    games: Iterable[Incoming],
    target: Target,
    options: ImportOptions,
    warnings: Warnings,
    *,
    dry_run: bool = False,
    on_progress: Progress = float,
    on_saved: Callable[[Plan], object] = id,
) -> Plan:
    """Plan the games as things stand now, and save them all or none. `on_saved` is called in the last transaction."""
    if dry_run:
        (plan := Plan(games, target, options, warnings)).check_is_clear()
        return plan
    for _try in range(_TRIES):
        with suppress(_OvertakenError), _importing(target.space) as changeset, rarely_collecting():
            (plan := Plan(games, target, options, warnings)).check_is_clear()
            _Writer(plan, target, changeset).write(on_progress, on_saved)
            return plan
    reason = _("These games or their people kept changing meanwhile, so nothing was imported. Send the file again.")
    raise ConflictError(reason, code="changed_meanwhile")


def discard(hidden: HiddenChangeset) -> None:
    while _discard_some(hidden):
        pass


def discard_expired() -> None:
    expired = HiddenChangeset.objects.filter(expires_at__lte=timezone.now()).order_by("state", "expires_at")
    for hidden in expired:
        while _discard_some(hidden, if_expired=True):
            pass


@contextmanager
def _importing(space: Space) -> Iterator[int]:
    """Meanwhile nothing else changes the space's games, so the plan stays true with no lock held."""
    with spaces.changing(space, seconds=_PATIENCE_SECONDS):
        hidden = HiddenChangeset.objects.create(space=space, state=_State.IMPORTING, expires_at=leases.expiry())
    own = HiddenChangeset.objects.filter(pk=hidden.pk)
    try:
        with leases.renewing(lambda: own.filter(state=_State.IMPORTING).update(expires_at=leases.expiry())):
            for abandoned in HiddenChangeset.objects.filter(space=space, state=_State.ABANDONED):
                discard(abandoned)
            yield hidden.pk
    except BaseException:
        # What cannot be cleared now is left to the worker.
        with suppress(*OUTAGES):
            own.update(state=_State.ABANDONED, expires_at=timezone.now())
            discard(hidden)
        raise


@transaction.atomic
def _discard_some(hidden: HiddenChangeset, *, if_expired: bool = False) -> bool:
    """Says whether any is left. The games that a failed import has corrected come back first."""
    spaces.lock(hidden.space)
    own = HiddenChangeset.objects.select_for_update().filter(pk=hidden.pk)
    if (now := (own.filter(expires_at__lte=timezone.now()) if if_expired else own).first()) is None:
        return False
    if now.state != _State.REMOVED:
        own.update(state=_State.ABANDONED)
        if corrected := list(changesets.tables_of(now.pk).exclude(revision=None)[:CHUNK]):
            revisions.take_back(corrected)
            return True
    return changesets.delete_some(now)


class _Writer:
    def __init__(self, plan: Plan, target: Target, changeset: int) -> None:
        self.plan, self.space, self.user, self.changeset = plan, *target, changeset
        self.maker = TableMaker(self.space, target.reader)
        # A few corrections are made in the last transaction. More would make it long, so their games are hidden.
        self.hides_corrected = plan.count("replaced") > CHUNK
        self.corrections: list[tuple[Table, Played]] = []
        self.corrected: list[tuple[int, int, str]] = []
        self.by_alias: defaultdict[str, list[tuple[int | None, int, str]]] = defaultdict(list)

    def write(self, on_progress: Progress, on_saved: Callable[[Plan], object]) -> None:
        counts, decisions = tallies.Tallies(), self.plan.decisions
        self.plan.roster.set_ids_aside()
        for chunk in in_chunks(game for game, decision in self.plan if decision.outcome != "duplicate"):
            self._write_chunk(chunk, counts)
            on_progress(chunk[-1].number / len(decisions))
        for part in tallies.in_parts(counts.take(), _COUNTS_AT_ONCE):
            with self._step():
                tallies.add_pending(part)
        totals = tallies.totals_of(self.changeset)
        corrections = self.corrections and revisions.prepare(self.corrections, counts)
        with self._step():
            HiddenChangeset.objects.filter(pk=self.changeset).delete()
            added = self.plan.roster.save()
            if corrections:
                revisions.save(corrections, by=self.user)
            self._tell(added)
            on_saved(self.plan)
            tallies.add_pending(totals)
            counts.save()

    def _write_chunk(self, chunk: Sequence[Incoming], counts: tallies.Tallies) -> None:
        decided = [(game, self.plan.decisions[game.number - 1]) for game in chunk]
        olds = Table.objects.of(self.space).in_bulk([each.table_id for _game, each in decided if each.table_id])
        new = []
        for game, decision in decided:
            played = self._played(game, decision)
            if old := olds.get(decision.table_id):
                played.table.changeset = self.changeset if self.hides_corrected else old.changeset
                self.corrections.append((old, played))
                self.corrected.append((old.pk, old.revision or 1, game.content.hash))
            else:
                new.append((decision, played))
        encoded = [game.content.events for game, decision in decided if decision.outcome == "created"]
        prepared, corrections = store.prepare([played for _decision, played in new], counts, encoded=encoded), None
        if self.hides_corrected and self.corrections:
            corrections = revisions.prepare(self.corrections, counts, uncounted=(uncounted := tallies.Tallies()))
            self.corrections = []
        with self._step():
            self.maker.hold_variants()
            if new:
                store.insert(prepared)
            if corrections:
                revisions.save(corrections, by=self.user)
                uncounted.save()
        for decision, played in new:
            decision.table_id = played.table.pk
        for game, decision in decided:
            for seat, key in enumerate(map(self.plan.roster.alias_used, game.names)):
                if key:
                    self.by_alias[key].append((decision.table_id, seat, game.content.hash))

    def _played(self, game: Incoming, decision: Decision) -> Played:
        anonymous, roster = decision.anonymous or {}, self.plan.roster
        players = [anonymous.get(seat) or roster.player_id(name) for seat, name in enumerate(game.names)]
        ids = {"record_id": decision.record_id, "exported_id": decision.exported_id}
        return self.maker.played(game.content, players, changeset=self.changeset, **ids)

    def _tell(self, added: dict[str, list[int]]) -> None:
        """The feed, and the space's log."""
        new = [cast("int", each.table_id) for each in self.plan.decisions if each.outcome == "created"]
        corrected = [table_id for table_id, *_rest in self.corrected]
        audience: dict[str, Any] = {"space_id": self.space.pk, "was_public": spaces.is_public(self.space.pk)}
        Change.objects.note(Change.Type.TABLE_STORED, new, **audience)
        Change.objects.note(Change.Type.TABLE_REPLACED, corrected if self.hides_corrected else (), **audience)
        undo = {
            "changeset": self.changeset,
            "new": new,
            "corrected": self.corrected,
            "by_alias": self.by_alias,
            **added,
        }
        if len(new) + len(corrected) == 1:
            text, about = (
                translatable("Imported {game}.") if new else translatable("Corrected {game}."),
                (new or corrected)[0],
            )
        else:
            text, about = (
                translatable(
                    "Imported games: {new:,} new, {corrected:,} corrected.", new=len(new), corrected=len(corrected)
                ),
                None,
            )
        if new or corrected:
            actions.note(self.space, self.user, "import" if new else "correct", text, table_id=about, undo=undo)

    @contextmanager
    def _step(self) -> Iterator[None]:
        try:
            with transaction.atomic():
                spaces.lock(self.space)
                own = HiddenChangeset.objects.filter(pk=self.changeset, state=_State.IMPORTING)
                if not own.update(expires_at=leases.expiry()):
                    raise _OvertakenError
                yield
        except (IntegrityError, ConflictError) as error:  # A name or slug is taken by now, or a variant is changed.
            raise _OvertakenError from error
