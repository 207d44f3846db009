"""A table as it is now, or as it was in one revision. Its page and its routes read both through an `Edition`."""

from functools import cached_property
from typing import Any

from msgspec import structs

from games.common import edtf
from games.common.errors import NotFoundError
from games.common.language import _
from games.exports import exports
from games.imports import revisions
from games.imports.contents import TableMaker
from games.imports.models import Revision
from games.rules.events import Event
from games.rules.visibility import Transcript
from games.site.roles import Caller
from games.site.scopes import Reader
from games.tables import finding, log, store
from games.tables.listings import TableInfo
from games.tables.models import Table
from games.tables.seating import OPEN_SEAT, Seated, distinct_names, seated_at


class Edition:
    """The table as it is now. Its events and seats are read when they are first asked for."""

    def __init__(self, table: Table) -> None:
        self.table = table

    @property
    def number(self) -> int:
        return self.table.revision or 1

    @cached_property
    def events(self) -> list[Event]:
        return log.read(self.table.pk)[: self.table.seq]

    @cached_property
    def seats(self) -> list[Seated]:
        return seated_at([self.table.pk])[self.table.pk]

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def shown_names(self) -> list[str]:
        return [seat.shown_name for seat in self.seats]

    def transcript(self, user: Caller) -> Transcript:
        return finding.transcript_of(self.table, user, self.events)

    def log(self, user: Caller) -> Transcript:
        """Also for a game that has only its result."""
        return finding.log_of(self.table, user, self.events)

    def record(self) -> dict[str, Any] | None:
        """None if the table has just been removed."""
        return exports.record_of_table(self.table.pk)

    def info(self, present: TableInfo) -> TableInfo:
        return present


class _Pinned(Edition):
    """Its record is made from the events that it has read, which a later correction cannot change."""

    def record(self) -> dict[str, Any]:
        return exports.record_of_events(self.table, self.names, self.events)


class _Earlier(_Pinned):
    """Its `table` is the row that the revision had, made anew and never saved."""

    def __init__(self, present: Table, revision: Revision, reader: Reader) -> None:
        content, seats = revisions.content_of(revision), revisions.seats_of(revision)
        game = TableMaker(present.space, reader).played(
            content,
            [seat.player_id or 0 for seat in seats],
            record_id=present.heading.id,
            revision=revision.number,
        )
        results = store.prepare([game], encoded=[content.events]).rows.seats
        game.table.pk = present.pk
        super().__init__(game.table)
        self._rules, self.events = game.state.rules, list(game.events)
        names = distinct_names(
            (seat.player.name if seat.player else seat.removed_name or OPEN_SEAT, 1) for seat in seats
        )
        self.seats = [
            Seated(row.number, name, who.slug, who.kind, None, row.net, row.place, str(who.pk))
            if who
            else Seated(row.number, name, None, None, None, row.net, row.place, None)
            for row, name, who in zip(results, names, (seat.player for seat in seats), strict=True)
        ]

    def info(self, present: TableInfo) -> TableInfo:
        table, span = self.table, edtf.span_of(self.table.played_at)
        return structs.replace(
            present,
            status=str(table.status),
            title=table.title,
            source=table.source,
            source_url=table.source_url,
            notes=table.notes,
            game=table.game,
            variant=table.variant and table.variant.slug,
            rules=self._rules.options,
            seats=self.seats,
            winner=None if table.winner_seat is None else self.names[table.winner_seat],
            winner_seat=table.winner_seat,
            won_after_reentry=table.won_after_reentry if table.has_replay else None,
            pot=table.pot if table.has_replay else None,
            deals=table.deal_count,
            seq=table.seq,
            played_at=table.played_at or None,
            day=table.day,
            earliest_day=span.earliest,
            latest_day=span.latest,
            has_replay=table.has_replay,
            revision=self.number,
        )


def edition_of(table: Table, number: int | None, reader: Reader) -> Edition:
    """With no number, the latest. The reader has found the table, if only by the key of a shared link."""
    if number is None:
        return Edition(table)
    present = _Pinned(table)
    if number == present.number:
        # Read before the revision is looked for, so that a correction cannot come between.
        present.events, present.seats  # noqa: B018
    if revision := table.revisions.filter(number=number).first():
        if not shows_revisions(table, reader):
            reason = _(
                "This game has been corrected since revision {number}. A shared link opens only the game as it is "
                "now, so take the revision out of the address, or ask whoever shared it.",
                number=number,
            )
            raise NotFoundError(reason, code="not_found", field="revision")
        return _Earlier(table, revision, reader)
    if number != present.number:
        reason = _("This table has no revision {number}.", number=number)
        raise NotFoundError(reason, code="not_found", field="revision")
    return present


def shows_revisions(table: Table, reader: Reader) -> bool:
    """Not to somebody who has only its link, since a correction may have taken out what was not meant for them."""
    return Table.objects.visible_to(reader).contains(table)
