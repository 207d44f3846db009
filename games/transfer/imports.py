"""Bringing files of records into history, whole or not at all."""

import hashlib
import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import islice
from typing import IO, BinaryIO, Literal, NamedTuple

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.catalog.players import name_key, person_called
from games.catalog.variants import hold
from games.common import times
from games.history import codec, rereading, store
from games.history.deriving import Played, Sitter
from games.history.tallies import Tallies
from games.models import Player, Ruleset, Table, Variant
from games.records.faults import Fault, RecordError
from games.records.files import Entry
from games.records.parsing import parse_record
from games.records.record import LONGEST, Heading, Record
from games.records.replaying import Replay
from games.records.writing import as_json
from games.rules.match import fold
from games.rules.options import Rules
from games.rules.registry import DEFAULT_VARIANT, GAMES, differences
from games.transfer.checking import MOST_FAULTS, checked_records
from games.transfer.exports import records_of

# The search for a misspelt name takes time as the product of these.
_NEW_NAMES_CHECKED = 100
_NAMES_COMPARED = 500


class Imported(msgspec.Struct):
    """What became of one record. `table` is null in a dry run; `stopped` says why a replay could not go on."""

    record: int
    id: str
    title: str
    outcome: Literal["created", "replaced", "duplicate"]
    table: str | None
    status: str
    stopped: str | None


class Summary(msgspec.Struct):
    """`unfinished` counts the records that stop before their game does, which count for no wins or nets."""

    dry_run: bool
    created: int = 0
    replaced: int = 0
    duplicates: int = 0
    unfinished: int = 0
    new_players: list[str] = []
    warnings: list[str] = []


class _Checked(NamedTuple):
    """A record that the rules have passed, small enough to put aside until the whole file has."""

    number: int
    line: int | None
    heading: Heading
    content_hash: str
    players: tuple[str, ...]
    events: str
    stopped: str | None


def import_file(
    file: BinaryIO,
    *,
    owner: User,
    dry_run: bool = False,
    replace_changed: bool = False,
    most_records: int | None = None,
    on_checked: Callable[[], None] = lambda: None,
    on_imported: Callable[[Imported], None] = lambda _: None,
) -> Summary:
    """Import every record of a seekable file, or raise RecordError with every fault and import none.

    The file is checked first and stored after, so that the database is locked for the second part only.
    """
    with tempfile.TemporaryFile() as spool:
        for entry, replay in checked_records(file, most_records=most_records):
            pickle.dump(_checked(entry, replay), spool)
            on_checked()
        spool.seek(0)
        with transaction.atomic():
            # One import at a time for each user, or two could both find a record new.
            User.objects.select_for_update(no_key=True).get(pk=owner.pk)
            importer = _Importer(owner, replace_changed, Summary(dry_run))
            records = _unspool(spool)
            while chunk := list(islice(records, rereading.CHUNK)):
                for imported in importer.store(chunk):
                    on_imported(imported)
            if importer.faults:
                raise RecordError(*importer.faults[:MOST_FAULTS])
            importer.tallies.save()
            transaction.set_rollback(dry_run)
    return importer.summary


def remove_import(table: Table, *, by: User) -> None:
    permissions.check_may_remove(by, table)
    store.remove(Table.objects.filter(pk=table.pk))


def _checked(entry: Entry, replay: Replay) -> _Checked:
    record = replay.record
    content_hash = _content_hash(record)
    heading = replace(record.heading, id=record.heading.id or content_hash)
    stopped = replay.stopped and f"{replay.stopped}; what comes after that is not stored"
    return _Checked(
        entry.number, entry.line, heading, content_hash, record.players, codec.encode(replay.events), stopped
    )


def _content_hash(record: Record) -> str:
    """What tells one game from another. It is stored, so nothing that a later version adds may change it."""
    heading = replace(record.heading, id="", variant="")
    content = as_json(replace(record, heading=heading, players=tuple(map(name_key, record.players))))
    content |= {"format": None, "rules": differences(record.rules.game, record.rules.options)}
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:32]


def _is_same_game(table: Table, content_hash: str) -> bool:
    """Whether the content is what was imported, or what the table exports now that a player may have been renamed."""
    if table.content_hash == content_hash or table.origin != Table.Origin.IMPORT:
        return True
    return table.pk is not None and any(_content_hash(parse_record(now)) == content_hash for now in records_of([table]))


def _unspool(spool: IO[bytes]) -> Iterator[_Checked]:
    while True:
        try:
            yield pickle.load(spool)  # noqa: S301 - written by import_file, to a file with no name
        except EOFError:
            return


@dataclass
class _Importer:
    owner: User
    replace_changed: bool
    summary: Summary
    faults: list[Fault] = field(default_factory=list)
    tallies: Tallies = field(default_factory=Tallies)
    _players: dict[str, Player] = field(default_factory=dict)
    _rules: dict[tuple[Rules, str], tuple[Ruleset, Variant | None]] = field(default_factory=dict)
    # Tables from this one on are this import's own.
    _first_stored: int | None = None

    def store(self, chunk: Sequence[_Checked]) -> Iterator[Imported]:
        ids = {each.heading.id for each in chunk}
        stored = list(
            Table.objects.filter(record_id__in=ids | {each.rpartition("~")[0] for each in ids}, owner__isnull=False)
        )
        own = [table for table in stored if table.owner_id == self.owner.pk]
        known = {table.heading.id: table for table in own} | {table.record_id: table for table in own}
        of_others = {table.heading.id: table.content_hash for table in stored if table.owner_id != self.owner.pk}
        new: list[Played] = []
        outdated: list[int] = []
        done: list[tuple[_Checked, Literal["created", "replaced", "duplicate"], Table]] = []
        for record in chunk:
            old = known.get(record.heading.id)
            if old and _is_same_game(old, record.content_hash):
                done.append((record, "duplicate", old))
            elif old is None or self._may_replace(old, record):
                new.append(self._played(record))
                known[record.heading.id] = table = new[-1].table
                table.record_id = old.record_id if old else table.record_id
                # An id is its importer's own, but an export of everybody's games must not have one for two.
                if of_others.get(table.record_id, record.content_hash) != record.content_hash:
                    table.exported_id = f"{table.record_id[: LONGEST['id'] - 9]}~{record.content_hash[:8]}"
                outdated += [old.pk] if old else []
                done.append((record, "replaced" if old else "created", table))
        if outdated:
            store.remove(Table.objects.filter(pk__in=outdated), self.tallies)
        if new:
            store.add(store.prepare(new, self.tallies))
            self._first_stored = self._first_stored or new[0].table.pk

        for record, outcome, table in done:
            self.summary.created += outcome == "created"
            self.summary.replaced += outcome == "replaced"
            self.summary.duplicates += outcome == "duplicate"
            self.summary.unfinished += table.status == Table.Status.UNFINISHED
            table_id = None if self.summary.dry_run else str(table.pk)
            yield Imported(record.number, table.record_id, table.title, outcome, table_id, table.status, record.stopped)

    def _may_replace(self, old: Table, record: _Checked) -> bool:
        if old.pk is None or (self._first_stored is not None and old.pk >= self._first_stored):
            self._fault(
                record, "duplicate_id", f"another record in this file has the id {old.record_id!r}, and differs"
            )
        elif not self.replace_changed:
            self._fault(
                record,
                "changed_record",
                f"the id {old.record_id!r} is stored with other content; ask for `replace` to replace it",
            )
        else:
            return True
        return False

    def _fault(self, record: _Checked, code: str, reason: str) -> None:
        if len(self.faults) < MOST_FAULTS:
            self.faults.append(Fault(code=code, reason=reason, record=record.number, line=record.line))

    def _played(self, record: _Checked) -> Played:
        events = codec.decode(record.events)
        state, heading = fold(events), record.heading
        ruleset, variant = self._variant(state.rules, heading.variant)
        table = Table(
            status=Table.Status.FINISHED if state.result else Table.Status.UNFINISHED,
            origin=Table.Origin.IMPORT,
            owner=self.owner,
            created_at=timezone.now(),
            game=ruleset.game,
            ruleset=ruleset,
            variant=variant,
            stake=state.rules.stake,
            size=state.size,
            rules_version=GAMES[state.rules.game].version,
            record_id=heading.id,
            content_hash=record.content_hash,
            variant_label=heading.variant or (variant.slug if variant else ""),
            title=heading.title,
            source=heading.source,
            notes=heading.notes,
            played_at=heading.played_at,
            played_from=times.start_of(heading.played_at) if heading.played_at else None,
        )
        return Played(table, [Sitter(self._player(name).pk) for name in record.players], events, state)

    def _variant(self, rules: Rules, label: str) -> tuple[Ruleset, Variant | None]:
        """The variant that the record names if its rules were played, or else a preset that has them."""
        if (rules, label) not in self._rules:
            ruleset = Ruleset.objects.of(rules)
            variant = (
                ruleset.variants.filter(slug=label or DEFAULT_VARIANT).first()
                or ruleset.variants.filter(owner=None).first()
            )
            self._rules[rules, label] = ruleset, variant and (hold(variant) if variant.owner_id else variant)
        return self._rules[rules, label]

    def _player(self, name: str) -> Player:
        key = name_key(name)
        if key not in self._players:
            self._players[key], is_new = person_called(self.owner, name)
            if is_new:
                self._note_new(self._players[key])
        return self._players[key]

    def _note_new(self, player: Player) -> None:
        self.summary.new_players.append(player.slug)
        if bot := self.owner.players.filter(name_key=player.name_key).exclude(pk=player.pk).first():
            self.summary.warnings.append(
                f"{player.name!r} is also the name of your bot {bot.slug}. A bot is credited only with games that it "
                f"played here, so these count for a new person, {player.slug}."
            )
        elif len(self.summary.new_players) <= _NEW_NAMES_CHECKED:
            others = (
                self.owner.players.filter(kind=Player.Kind.PERSON)
                .exclude(pk=player.pk)
                .order_by("-pk")
                .values_list("name", flat=True)
            )
            for name in get_close_matches(player.name, list(others[:_NAMES_COMPARED]), n=1, cutoff=0.66):
                self.summary.warnings.append(f"{player.name!r} is a new player. Is it {name!r}, misspelt?")
