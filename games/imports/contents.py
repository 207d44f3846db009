"""A checked game on its way into a table."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from django.utils import timezone
from msgspec import structs

from games.common import edtf
from games.common.errors import ConflictError
from games.common.language import _
from games.players.players import name_key
from games.records.parsing import parse_record
from games.records.record import Heading, Record, RecordedDeal
from games.records.replaying import Replay, replay
from games.records.writing import as_json
from games.rules.match import fold
from games.rules.one_card.moves import STAND
from games.rules.options import Rules
from games.rules.registry import DEFAULT_VARIANT, GAMES, differences
from games.site.scopes import Reader
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import codec
from games.tables.derived.deriving import Played, Sitter
from games.tables.models import Table
from games.tables.seating import OPEN_SEAT
from games.variants.models import Ruleset, Variant
from games.variants.variants import hold

_OPEN_SEAT = re.compile(rf"{OPEN_SEAT}(?:#[0-9]+)?")


class Content(NamedTuple):
    """All that an import stores of a game but its players."""

    heading: Heading
    hash: str
    events: str
    unplayed: str

    @classmethod
    def of(cls, replay: Replay) -> "Content":
        unplayed = msgspec.json.encode(replay.unplayed).decode() if replay.unplayed else ""
        return cls(replay.record.heading, _hash(replay.record), codec.encode(replay.events), unplayed)

    @classmethod
    def of_export(cls, record: dict[str, Any], content_hash: str) -> "Content":
        """With the hash that it had, so that its sheet is known again though somebody has a new name by now.

        If this version reads its deals otherwise than they were stored, it reads that sheet otherwise too.
        """
        game = replay(parse_record(record))
        content = cls.of(game)
        return content._replace(hash=content_hash) if as_json(game.record)["deals"] == record.get("deals") else content

    def once_more(self, times: int) -> "Content":
        """The same result in another game."""
        return self._replace(hash=_digest(f"{self.hash}/{times}".encode()))


class Incoming(NamedTuple):
    """A record of a file. A name is None for a seat that was never filled."""

    number: int
    line: int | None
    content: Content
    names: tuple[str | None, ...]
    is_finished: bool
    stopped: str | None

    @classmethod
    def of(cls, replay: Replay, *, number: int, line: int | None) -> "Incoming":
        record = replay.record
        has_begun = record.deals or record.result
        names = tuple(name if has_begun or not _OPEN_SEAT.fullmatch(name) else None for name in record.players)
        return cls(number, line, Content.of(replay), names, replay.finished, replay.stopped)

    def __str__(self) -> str:
        title = self.content.heading.title
        if title:
            return _("Record {number} ({title!r})", number=self.number, title=title)
        return _("Record {number}", number=self.number)


def _hash(record: Record) -> str:
    """Of the content less its id. It is stored, so a version that changes it must also mend the stored ones."""
    heading = replace(record.heading, id="", variant="")
    deals = tuple(deal if deal.out is None else _essence(deal) for deal in record.deals)
    content = as_json(replace(record, heading=heading, deals=deals, players=tuple(map(name_key, record.players))))
    content |= {"format": None, "rules": differences(record.rules.game, record.rules.options)}
    return _digest(msgspec.json.encode(content, order="sorted"))


def _essence(deal: RecordedDeal) -> RecordedDeal:
    """Of a deal with something unknown, less what two readings of one sheet may differ in.

    Its stands are kept only if they were written, and an upgrade cannot tell a loser's card dealt from one shown.
    """
    deal = structs.replace(deal, moves=tuple(move for move in deal.moves if move.choice != STAND))
    if deal.ended and not deal.has_cards:
        return structs.replace(deal, hands={seat: (deal.ended.get(seat),) for seat in deal.hands}, ended=None)
    return deal


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class TableMaker:
    def __init__(self, space: Space, reader: Reader) -> None:
        """Make it while the space is being changed or imported to, so that publishing cannot come between."""
        self.space, self.reader, self._is_public = space, reader, spaces.is_public(space.pk)
        self._variants: dict[tuple[Rules, str], tuple[Ruleset, Variant | None]] = {}

    def played(self, content: Content, player_ids: Sequence[int], **fields: object) -> Played:
        """The table is not saved, and has these `fields` too. A player id of 0 is a seat that was never filled."""
        events = codec.decode(content.events)
        state, heading = fold(events), content.heading
        ruleset, variant = self._variant(state.rules, heading.variant)
        table = Table(
            status=Table.Status.FINISHED if state.result else Table.Status.UNFINISHED,
            origin=Table.Origin.IMPORT,
            space_id=self.space.pk,
            public=self._is_public,
            game=ruleset.game,
            ruleset_id=ruleset.pk,
            variant_id=variant.pk if variant else None,
            stake=state.rules.stake,
            size=state.size,
            rules_version=GAMES[state.rules.game].version,
            content_hash=content.hash,
            unplayed=content.unplayed or None,
            variant_label=heading.variant or (variant.slug if variant else ""),
            title=heading.title,
            source=heading.source,
            source_url=heading.source_url or None,
            notes=heading.notes,
            played_at=heading.played_at,
            played_from=edtf.first_moment(heading.played_at),
            **{"created_at": timezone.now(), **fields},
        )
        if heading.played_at and not edtf.names_a_day(heading.played_at):
            table.earliest_day, table.latest_day = edtf.span_of(heading.played_at).closed
        return Played(table, list(map(Sitter, player_ids)), events, state)

    def hold_variants(self) -> None:
        """Call it in the transaction that saves the tables. A user may change their variant until it is played."""
        for ruleset, variant in self._variants.values():
            if variant and not variant.is_preset and hold(variant, for_use_in=self.space.pk).ruleset_id != ruleset.pk:
                raise ConflictError(
                    _("The variant {slug!r} has just been changed.", slug=variant.slug), code="variant_changed"
                )

    def _variant(self, rules: Rules, label: str) -> tuple[Ruleset, Variant | None]:
        """The variant that the record names if its rules were played, or else a preset that has them."""
        if (rules, label) not in self._variants:
            ruleset = Ruleset.objects.of(rules)
            alike = Variant.objects.visible_to(self.reader).filter(ruleset=ruleset)
            variant = alike.filter(slug=label or DEFAULT_VARIANT).first() or alike.filter(space=Space.SITE).first()
            self._variants[rules, label] = ruleset, variant
        return self._variants[rules, label]
