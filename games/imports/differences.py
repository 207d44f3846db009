"""Two versions of a game, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from games.common import edtf
from games.common.language import _, ngettext
from games.exports.exports import whole_record
from games.imports.contents import Content
from games.records.record import UNSEEN, Record
from games.rules.cards import Hand
from games.rules.events import Event, GameEnded
from games.rules.registry import game_of
from games.site import dates
from games.site.rules_in_words import about_cards
from games.site.wording import options_in_words, word_for
from games.tables import codec, log
from games.tables.models import Table
from games.tables.seating import OPEN_SEAT, distinct_names, names_at


class Version(NamedTuple):
    """What a game says, now or once or in a file."""

    record: Record
    events: Sequence[Event]

    @classmethod
    def of(cls, content: Content, names: Sequence[str | None]) -> "Version":
        events = codec.decode(content.events)
        named = distinct_names((name or OPEN_SEAT, 1) for name in names)
        return cls(whole_record(events, named, content.heading, content.unplayed), events)

    @classmethod
    def stored(cls, table: Table) -> "Version":
        events = log.read(table.pk)
        return cls(whole_record(events, names_at(table.pk), table.heading, table.unplayed or ""), events)


class Line(NamedTuple):
    label: str
    before: str
    after: str

    @property
    def differs(self) -> bool:
        return self.before != self.after

    def __str__(self) -> str:
        nothing = _("nothing")
        return _(
            "{label}: from {before} to {after}",
            label=self.label,
            before=self.before or nothing,
            after=self.after or nothing,
        )


def side_by_side(old: Version, new: Version) -> list[Line]:
    """What the game is known by and how it ended, and of the rest what differs."""
    was, now = old.record.players, new.record.players
    # A seat that has changed hands is one change, and not one for each of its cards.
    changed = {
        seat: f"{name} → {other}"
        for seat, (name, other) in enumerate(zip(was, now, strict=False))
        if name not in now and other not in was
    }
    before, after = ([changed.get(seat, name) for seat, name in enumerate(names)] for names in (was, now))
    details = _lines(_details(old.record, before), _details(new.record, after))
    return _lines(_summary(old, before), _summary(new, after)) + [line for line in details if line.differs]


def changes(old: Version, new: Version, *, most: int = 20) -> list[str]:
    found = [str(line) for line in side_by_side(old, new) if line.differs]
    if more := len(found[most:]):
        found[most:] = [ngettext("There is {count:,} more change.", "There are {count:,} more changes.", more)]
    return found


def _lines(before: dict[str, str], after: dict[str, str]) -> list[Line]:
    lines = (Line(label, before.get(label, ""), after.get(label, "")) for label in after | before)
    return [line for line in lines if line.before or line.after]


def _summary(game: Version, names: Sequence[str]) -> dict[str, str]:
    record, end = game.record, game.events[-1]
    said = {
        _("Title"): record.heading.title,
        _("Date"): _date(record.heading.played_at),
        _("Players"): ", ".join(record.players),
    }
    if isinstance(end, GameEnded):
        for seat, place in enumerate(end.places):
            with_net = end.net and _("place {place}, net {net:+,}", place=place, net=end.net[seat])
            said[_("{name}, result", name=names[seat])] = with_net or _("place {place}", place=place)
    return said


def _date(played_at: str) -> str:
    """EDTF's signs are explained, and kept since two dates may have the same words."""
    words = dates.in_words(played_at)
    return played_at if edtf.names_a_day(played_at) or words == played_at else f"{words} ({played_at})"


def _details(record: Record, names: Sequence[str]) -> dict[str, str]:
    def cards(hand: Hand) -> str:
        return " ".join(record.rules.pack.name_of(card) if card else UNSEEN for card in hand)

    def word(key: str) -> str:
        return key if key == UNSEEN else word_for(key, game)

    heading, game = record.heading, game_of(record.rules)
    said = {_("Source"): heading.source, _("Link to the source"): heading.source_url, _("Notes"): heading.notes}
    said |= {_("Game"): game.label, **dict(options_in_words(record.rules))}
    if record.rules.is_own:
        said |= {game.pack.name_of(card): text for card, text in about_cards(record.rules)}
    said[_("First dealer")] = names[record.dealer] if record.deals else ""
    for number, deal in enumerate(record.deals, 1):
        for seat, name in enumerate(names):
            moves = " ".join(word(move.choice) for move in deal.moves if move.seat == seat)
            shown, lives = (deal.ended or {}).get(seat), (deal.lives or {}).get(seat)
            parts = (
                cards(deal.hands.get(seat, ())),
                moves,
                _("shows {card}", card=record.rules.pack.a_card(shown)) if shown else "",
                _("out") if seat in (deal.out or ()) else "",
                _("wins") if seat == deal.winner else "",
                "" if lives is None else ngettext("{count} life", "{count} lives", lives),
                *map(word, sorted((deal.causes or {}).get(seat, ()))),
            )
            said[_("Deal {number}, {name}", number=number, name=name)] = ", ".join(filter(None, parts))
        said[_("Deal {number}, the stock", number=number)] = cards(deal.stock)
    return said
