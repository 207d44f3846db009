"""Opening a scorecard, adding a deal to it, and taking one back."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.text import capfirst

from games.activity import actions
from games.common import times
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, translatable
from games.imports.contents import Content, Incoming, TableMaker
from games.imports.planning import checking_games
from games.players import players as catalog
from games.players.models import Player
from games.records import scoring
from games.records.record import Heading
from games.records.replaying import replay
from games.records.scoring import Tapped
from games.records.writing import record_of
from games.rules.deals import DealEvents, deals_of
from games.rules.events import Event
from games.rules.match import Match
from games.rules.refusals import InvalidOptionError, RulesError
from games.rules.registry import check_size
from games.rules.sources import NoCards
from games.scorecards.models import Scorecard
from games.site import versions
from games.site.scopes import OPERATOR
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import log, store
from games.tables.derived.deriving import Played
from games.tables.models import Table
from games.variants.models import Variant
from games.variants.variants import hold


def open_card(
    people: Sequence[Player | str],
    *,
    by: User,
    variant: Variant,
    club: Space | None = None,
    rules: Mapping[str, Any] = {},
    title: str = "",
    record_id: str = "",
    played_at: str | None = None,
) -> Scorecard:
    """The people sit clockwise, and the last deals first. A name that is nobody's makes a new person."""
    space = spaces.space_for(by, club or _club_of(people))
    with spaces.changing(space):
        space, variant = spaces.lock(space), hold(variant, for_use_in=space.pk)
        try:
            check_size(played_by := variant.rules.changed(rules), len(people), field="players")
            match = Match.start(played_by, len(people), NoCards())
        except InvalidOptionError as error:
            raise InvalidError(str(error), code=error.code, field=f"rules.{error.option}") from None
        seated = [catalog.person_called(space, each)[0] if isinstance(each, str) else each for each in people]
        _check_people(seated, space)
        heading = Heading(variant.slug, title=title, played_at=played_at or times.written(timezone.now(), space.zone))
        game = _played(space, match.events, seated, heading, record_id=record_id or uuid.uuid4().hex)
        store.add(prepared := store.prepare([game]))
        card = Scorecard.objects.create(table=game.table)
        actions.note(space, by, "open_scorecard", translatable("Began to keep score of {game}."), table_id=card.pk)
        prepared.tallies.save()
    return card


def warnings_of(card: Scorecard) -> list[str]:
    """Those that an import of its game would get, such as that it counts in no season."""
    table, found = card.table, list[str]()
    record = record_of(log.read(card.pk), [each.name for each in people_at(table)], table.heading)
    game = _ThisGame.of(replay(record), number=1, line=None)
    checking_games.send(Scorecard, space=table.space, games=[game], warn=found.append)
    return found


class _ThisGame(Incoming):
    def __str__(self) -> str:
        return _("This game")


def add_deal(card: Scorecard, number: int, deal: Tapped, *, version: str | None = None) -> None:
    """The same outcome of a deal that is there already changes nothing, whoever sent it first."""
    with _changing(card) as events:
        scored = [each for each in deals_of(events) if each.closed]
        if number > len(scored):
            _check_version(card, version)
            _save(card, with_deal(card, events, number, deal))
        elif not _is_the_same(events, scored[number - 1], deal):
            reason = _("Deal {number} has been scored already, and in another way.", number=number)
            raise ConflictError(reason, code="deal_differs", field="number")


def with_deal(card: Scorecard, events: Sequence[Event], number: int, deal: Tapped) -> list[Event]:
    """What its events would be. It writes nothing."""
    match = scoring.taken_up(events)
    if match.finished:
        raise ConflictError(_("This game is over."), code="game_over")
    if number != (due := match.state.deal + (not match.state.in_play)):
        reason = _("The next deal is number {due}, and not {number}.", due=due, number=number)
        raise ConflictError(reason, code="wrong_deal", field="number")
    try:
        scoring.score(match, deal)
    except RulesError as error:
        seat = getattr(error, "seat", None)
        player = None if seat is None else people_at(card.table)[seat]
        reason = _("{name}: {reason}.", name=player.name, reason=error) if player else f"{capfirst(str(error))}."
        raise InvalidError(reason, code="impossible_deal", **({"player": player.slug} if player else {})) from None
    return match.events


def take_back(card: Scorecard, number: int, *, version: str | None = None) -> None:
    """Only the last deal. One that is not there has been taken back already."""
    with _changing(card) as events:
        last = max((each.number for each in deals_of(events)), default=0)
        if number < last:
            reason = _("Only the last deal, number {last}, can be taken back.", last=last)
            raise ConflictError(reason, code="not_the_last")
        if number == last:
            _check_version(card, version)
            _save(card, scoring.taken_up(scoring.before(events, number)).events)


def people_at(table: Table) -> list[Player]:
    return [seat.player for seat in table.seats.select_related("player").order_by("number") if seat.player]


@contextmanager
def _changing(card: Scorecard) -> Iterator[list[Event]]:
    with spaces.changing(card.table.space):
        table = versions.locked(get_object_or_404(Table.objects.of(card.table.space_id), pk=card.pk))
        card.refresh_from_db()
        card.table = table
        yield log.read(card.pk)


def _check_version(card: Scorecard, version: str | None) -> None:
    if version not in (None, card.version):
        raise ConflictError(_("Somebody else has changed the scorecard meanwhile."), code="changed", field="version")


def _is_the_same(events: Sequence[Event], stored: DealEvents, deal: Tapped) -> bool:
    match = scoring.taken_up(scoring.before(events, stored.number))
    with suppress(RulesError):
        scoring.score(match, deal)
        *_earlier, again = deals_of(match.events)
        return scoring.outcome_of(again) == scoring.outcome_of(stored)
    return False


def _save(card: Scorecard, events: Sequence[Event]) -> None:
    old = card.table
    kept = {
        name: getattr(old, name) for name in ("pk", "created_at", "record_id", "exported_id", "revision", "changeset")
    }
    game = _played(old.space, events, people_at(old), old.heading, **kept)
    card.table, card.changes, card.changed_at = game.table, card.changes + 1, timezone.now()
    card.save()
    store.rewrite(old, game)


def _played(
    space: Space, events: Sequence[Event], people: Sequence[Player], heading: Heading, **fields: object
) -> Played:
    """As the import of its record would be, so that an export of it is known again."""
    content = Content.of(replay(record_of(events, [each.name for each in people], heading)))
    return TableMaker(space, OPERATOR).played(content, [each.pk for each in people], **fields)


def _club_of(people: Sequence[Player | str]) -> Space | None:
    return next((each.space for each in people if isinstance(each, Player) and each.space.is_a_club), None)


def _check_people(people: Sequence[Player], space: Space) -> None:
    for index, person in enumerate(people):
        if person.kind != Player.Kind.PERSON or person.space_id != space.pk:
            if space.is_a_club:
                reason = _("{slug!r} is not on the club's roster.", slug=person.slug)
                raise InvalidError(reason, code="not_on_roster", field="players")
            raise InvalidError(
                _("{slug!r} is not one of your people.", slug=person.slug), code="not_yours", field="players"
            )
        if person in people[:index]:
            raise InvalidError(_("{name} is there twice.", name=person.name), code="duplicate_player", field="players")
    catalog.hold(people)
