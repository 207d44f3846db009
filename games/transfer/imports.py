"""Bringing files of records into history, whole or not at all."""

import pickle
import secrets
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, BinaryIO

import msgspec
from django.contrib.auth.models import User

from games.accounts import permissions
from games.catalog.players import changing_people_of
from games.catalog.variants import variant_finder
from games.history import rereading, store
from games.history.deriving import Played
from games.history.tallies import Tallies
from games.models import Player, Table
from games.records.date_spellings import DateOrder
from games.records.faults import RecordError
from games.records.reading import Reading
from games.records.record import LONGEST
from games.records.replaying import Replay
from games.transfer import revisions
from games.transfer.checking import MOST_FAULTS, checked_records
from games.transfer.contents import Incoming, TableMaker
from games.transfer.planning import Decision, Outcome, Planner
from games.transfer.roster import NewPerson, Roster


class Imported(msgspec.Struct):
    """What became of one record. `table` is null in a dry run; `stopped` says why a replay could not go on.

    `resembles` is the table that it was taken to correct, or might, though no id said so. `played_at` and `variant`
    are as they were read.
    """

    record: int
    id: str
    title: str
    outcome: Outcome
    table: str | None
    status: str
    stopped: str | None
    resembles: str | None
    played_at: str | None
    variant: str | None


class Summary(msgspec.Struct):
    """`unfinished` counts the records that stop before their game does, which count for no wins or nets.

    `warnings` names all that was not read, and what looks wrong.
    """

    dry_run: bool
    created: int = 0
    replaced: int = 0
    duplicates: int = 0
    unfinished: int = 0
    new_players: list[str] = []
    new_people: list[NewPerson] = []
    warnings: list[str] = []


@dataclass(frozen=True, kw_only=True)
class Wishes:
    """What the importer has said of a file."""

    dry_run: bool = False
    replace: bool = False
    # By record number, whether it corrects the table that it resembles. This goes before `replace`.
    answers: Mapping[int, bool] = field(default_factory=dict)
    # For a dry run whose caller will ask for those answers, and so needs no warning of a resemblance.
    will_ask: bool = False
    # Names that are other names of their people, now and in later imports.
    taken_as: Mapping[str, Player] = field(default_factory=dict)


def reading_for(user: permissions.Caller, date_order: DateOrder | None = None, encoding: str | None = None) -> Reading:
    return Reading(variant_finder(user), date_order, encoding)


def import_file(
    file: BinaryIO,
    *,
    owner: User,
    reading: Reading,
    wishes: Wishes,
    most_records: int | None = None,
    on_checked: Callable[[Replay], None] = lambda _: None,
    on_imported: Callable[[Imported], None] = lambda _: None,
) -> Summary:
    """Import every record of a seekable file, or raise RecordError with every fault and import none.

    The file is checked before the database is locked, and a dry run takes no lock.
    """
    with tempfile.TemporaryFile() as spool:
        in_file = _put_aside(file, spool, reading, most_records, on_checked)
        with nullcontext() if wishes.dry_run else changing_people_of(owner):
            roster = Roster(owner, wishes.taken_as, reading.warn)
            planner = Planner(owner, roster, reading.warn, in_file, wishes.replace, wishes.answers, wishes.will_ask)
            decisions = [decision for chunk in _chunks(spool) for decision in planner.decide(chunk)]
            if planner.faults:
                raise RecordError(*planner.faults[:MOST_FAULTS])
            importer = _Importer(owner, roster, decisions, Summary(wishes.dry_run))
            for chunk in _chunks(spool):
                for imported in importer.carry_out(chunk):
                    on_imported(imported)
            if not wishes.dry_run:
                roster.save_aliases()
                importer.tallies.save()
    new_players = [person.slug for person in roster.new_people]
    return msgspec.structs.replace(
        importer.summary, new_players=new_players, new_people=roster.new_people, warnings=reading.warnings
    )


def remove_import(table: Table, *, by: User) -> None:
    permissions.check_may_remove(by, table)
    with changing_people_of(table.owner or by):
        store.remove(Table.objects.filter(pk=table.pk))


def _put_aside(
    file: BinaryIO, spool: IO[bytes], reading: Reading, most_records: int | None, on_checked: Callable[[Replay], None]
) -> Counter[str]:
    """Check the whole file. Gives its records' ids, and the hashes of those that have none."""
    keys = Counter[str]()
    for entry, replay in checked_records(file, reading, most_records=most_records):
        record = Incoming.of(replay, number=entry.number, line=entry.line)
        keys[key := record.content.heading.id or record.content.hash] += 1
        # Two games never have the same cards, but may well have the same result.
        if replay.record.result and not record.content.heading.id and keys[key] > 1:
            reading.warn(f"{record} has the very same result as an earlier one, and is taken as another game.")
            record = record.once_more(keys[key])
            keys[record.content.hash] += 1
        if None in record.names:
            reading.warn(f"{record} is of a table that never filled. Its open seats are no players.")
        pickle.dump(record, spool)
        on_checked(replay)
    return keys


def _chunks(spool: IO[bytes]) -> Iterator[list[Incoming]]:
    def records() -> Iterator[Incoming]:
        while True:
            try:
                yield pickle.load(spool)  # noqa: S301 - written by _put_aside, to a file with no name
            except EOFError:
                return

    spool.seek(0)
    remaining = records()
    while chunk := list(islice(remaining, rereading.CHUNK)):
        yield chunk


class _Importer:
    def __init__(self, owner: User, roster: Roster, decisions: Sequence[Decision], summary: Summary) -> None:
        self.owner, self.roster, self.decisions, self.summary = owner, roster, decisions, summary
        self.tallies, self._maker = Tallies(), TableMaker(owner)
        # Of the records that a later one repeats, by number: the table and its id.
        self._repeated: dict[int, Table | None] = {each.repeats: None for each in decisions if each.repeats}

    def carry_out(self, chunk: Sequence[Incoming]) -> list[Imported]:
        decided = [(record, self.decisions[record.number - 1]) for record in chunk]
        stored = Table.objects.in_bulk([each.table_id for _, each in decided if each.table_id])
        taken = Table.objects.filter(owner__isnull=False, record_id__in=[_id_of(record) for record in chunk])
        holders = list(taken.values_list("record_id", "owner_id", "content_hash"))
        own_ids = {record_id for record_id, owner_id, _ in holders if owner_id == self.owner.pk}
        of_others = {record_id: content for record_id, owner_id, content in holders if owner_id != self.owner.pk}

        new, tables = list[Played](), list[Table]()
        for record, decision in decided:
            if decision.outcome == "duplicate":
                table = self._repeated.get(decision.repeats or 0) or stored[decision.table_id or 0]
            else:
                old = stored[decision.table_id or 0] if decision.outcome == "replaced" else None
                game = self._played(record, decision)
                table = game.table if game else Table(status=_status_of(record))
                _give_id(table, record, old, own_ids, of_others)
                if game and old:
                    self._correct(old, game, decision)
                elif game:
                    table.may_correct = decision.table_id if decision.may_correct else None
                    new.append(game)
            tables.append(table)
            if record.number in self._repeated:
                self._repeated[record.number] = table
        self.roster.announce()
        if new:
            store.add(store.prepare(new, self.tallies))
        return [self._counted(*each, table) for each, table in zip(decided, tables, strict=True)]

    def _played(self, record: Incoming, decision: Decision) -> Played | None:
        """None in a dry run, which only notes the new names."""
        players = [
            decision.anonymous.get(seat) or self.roster.player_id(name, dry_run=self.summary.dry_run)
            for seat, name in enumerate(record.names)
        ]
        return None if self.summary.dry_run else self._maker.played(record.content, players)

    def _correct(self, old: Table, game: Played, decision: Decision) -> None:
        if decision.needless_copy:
            store.remove(Table.objects.filter(pk=decision.needless_copy), self.tallies)
        revisions.correct(old, game, self.tallies)

    def _counted(self, record: Incoming, decision: Decision, table: Table) -> Imported:
        summary, heading = self.summary, record.content.heading
        summary.created += decision.outcome == "created"
        summary.replaced += decision.outcome == "replaced"
        summary.duplicates += decision.outcome == "duplicate"
        summary.unfinished += table.status == Table.Status.UNFINISHED
        return Imported(
            record=record.number,
            id=table.record_id,
            title=heading.title,
            outcome=decision.outcome,
            table=None if summary.dry_run else str(table.pk),
            status=table.status,
            stopped=record.stopped,
            resembles=str(decision.table_id) if decision.is_a_guess else None,
            played_at=heading.played_at or None,
            variant=heading.variant or None,
        )


def _id_of(record: Incoming) -> str:
    return record.content.heading.id or record.content.hash


def _status_of(record: Incoming) -> str:
    return Table.Status.FINISHED if record.is_finished else Table.Status.UNFINISHED


def _give_id(table: Table, record: Incoming, old: Table | None, own: set[str], of_others: Mapping[str, str]) -> None:
    """A corrected game keeps its id, unless it is now given one."""
    given, content_hash = record.content.heading.id, record.content.hash
    if old and given in ("", old.record_id, old.exported_id):
        table.record_id, table.exported_id = old.record_id, old.exported_id
        return
    table.record_id = given or (secrets.token_hex(16) if content_hash in own else content_hash)
    # An export of everybody's games must not have one id for two.
    if of_others.get(table.record_id, content_hash) != content_hash:
        table.exported_id = f"{table.record_id[: LONGEST['id'] - 9]}~{content_hash[:8]}"
