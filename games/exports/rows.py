"""From tables to the rows of the flat tables, in the order of their columns."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from django.db.models import Count, QuerySet, Sum

from games.common import edtf, workbooks
from games.exports import exports
from games.exports.exports import Exported
from games.rules.cards import Hand, Seen
from games.rules.deals import DealEvents, deals_of
from games.rules.events import UNKNOWN, Chose, MoveNoted, WentOut
from games.rules.game import Game
from games.rules.match import opening, rules_of
from games.rules.moves import PLAY, Move
from games.rules.one_card.events import Dealt, Offered, Reentered
from games.rules.registry import RELATIVES, SWAPPING_GAMES, game_of
from games.rules.relatives.events import LivesCounted, lives_lost_in
from games.rules.state import MOST_SEATS
from games.rules.tricks.events import CardPlayed
from games.rules.tricks.game import TrickGame
from games.rules.visibility import Transcript
from games.site.writers import check_rows
from games.tables.codes import EVENT_TYPES, key_of
from games.tables.derived import one_card
from games.tables.derived.models import Deal, Swap, cards_passed
from games.tables.derived.rows import SwapRow
from games.tables.models import Table

Row = tuple[Any, ...]
Rows = dict[str, list[Row]]

_CHOICES = frozenset(kind for kind in EVENT_TYPES.values() if issubclass(kind, Chose | MoveNoted))
_NO_SWAP: Row = (None,) * 6
_NO_LIVES: Row = (None,) * MOST_SEATS
_NO_PLAYER_IDS = (0,) * MOST_SEATS


class _Cards(NamedTuple):
    """A deal's cards as its own game has them, by seat. A hand of several is written with spaces between."""

    dealt: Mapping[int, str | None]
    held: Mapping[int, str | None]
    # These two are by `seq`.
    turns: Mapping[int, tuple[int, Seen, Move]] = {}
    offers: Mapping[int, SwapRow] = {}


def rows_of(chunk: Sequence[Exported], names: Collection[str]) -> Rows:
    """Of the flat tables that are named. Several at once share the work."""
    rows: Rows = {name: [] for name in names}
    for exported in chunk:
        if "results" in rows:
            _add_results(exported, rows["results"])
        if exported.events:
            _add_deals(exported, rows.get("hands"), rows.get("choices"))
    return rows


def read_for(table_ids: Sequence[int], names: Collection[str]) -> list[Exported]:
    return exports.read(table_ids, with_events=set(names) != {"results"})


def check_fits_a_sheet(tables: QuerySet[Table], name: str) -> None:
    """Before the first byte, since a download cannot be refused halfway. Only choices may have to be counted."""
    sums = tables.aggregate(seats=Sum("size", default=0), events=Sum("seq", default=0))
    deals = Deal.objects.unscoped().filter(table__in=tables)
    if name == "results":
        check_rows(sums["seats"])
    elif name == "hands":
        by_company = deals.values_list("dealt_in").annotate(count=Count("seq"))
        check_rows(sum(dealt_in.bit_count() * count for dealt_in, count in by_company))
    elif sums["events"] >= workbooks.MOST_ROWS:
        # Each swap is a choice, and so is something in every deal that is known to have been played out.
        swaps = Swap.objects.unscoped().filter(table__in=tables)[: workbooks.MOST_ROWS].count()
        check_rows(max(swaps, deals.exclude(ending__in=["redeal", UNKNOWN])[: workbooks.MOST_ROWS].count()))
        counted = 0
        for ids in exports.ids_in_chunks(tables):
            check_rows(counted := counted + len(rows_of(read_for(ids, [name]), [name])[name]))


def _add_results(exported: Exported, results: list[Row]) -> None:
    table = exported.table
    variant, day = table.variant and table.variant.slug, table.day
    head = (table.pk, table.heading.id, table.played_at or None, table.status, table.game, variant, table.stake)
    tail = (table.source or None, table.source_url, table.notes or None, *edtf.span_of(table.played_at))
    is_finished = table.status == Table.Status.FINISHED
    results += [
        (
            *head, table.tournament_id, seat.seat, seat.player, seat.name,
            seat.seat == table.winner_seat if is_finished else None, seat.net, seat.place,
            table.block, table.origin, day, table.size, seat.bot_version, table.title or None, *tail,
        )
        for seat in exported.seats
    ]  # fmt: skip


def _add_deals(exported: Exported, hands: list[Row] | None, choices: list[Row] | None) -> None:
    """Only deals that have ended, as in search. While a game is in play, it is as a bystander sees it."""
    table, slugs = exported.table, [seat.player for seat in exported.seats]
    head = (table.pk, table.tournament_id, table.block, table.game, table.variant and table.variant.slug)
    events = (
        [step.event for step in Transcript(exported.events, live=True).steps()] if table.is_live else exported.events
    )
    cards_of = _of_one_card if table.game in SWAPPING_GAMES else _of_tricks
    game = game_of(rules_of(opening(events)))
    pack, lost, lives = game.pack, _NO_LIVES, _NO_LIVES
    for deal in deals_of(events):
        if deal.closed is None:
            continue
        seats, taker = deal.begun.seats, deal.closed.taker
        ending = deal.closed.ending if deal.closed.is_play_known else None
        dealt, held, turns, offers = cards_of(deal, game)
        if table.game in RELATIVES:
            lost, lives = _lives(deal)
        out = {event.seat: " ".join(event.causes) or None for event in deal.events if type(event) is WentOut}
        of_deal = (*head, deal.number, len(seats))
        who = {seat: (*of_deal, seat, slugs[seat], position) for position, seat in enumerate(seats, 1)}
        if hands is not None:
            hands += [
                (
                    *who[seat],
                    ending,
                    dealt[seat],
                    held[seat],
                    None if taker is None else seat == taker,
                    seat in out,
                    out.get(seat),
                    lost[seat],
                    lives[seat],
                )
                for seat in seats
            ]
        if choices is None:
            continue
        made: list[Any] = [each for each in enumerate(deal.events, deal.first_seq) if type(each[1]) in _CHOICES]
        for seq, event in made:
            seat, card, price, swap, passed = event.seat, None, None, _NO_SWAP, None
            move, forced = event.move, getattr(event, "forced", None)
            if move is None:
                continue
            if type(event) is Offered:
                card, offer = turns[seq][1], offers[seq]
                swap = (
                    key_of(offer.met, offer.met_key),
                    offer.passed_inn,
                    offer.passed_cavalier,
                    offer.holder,
                    offer.outcome or offer.met_key,
                    offer.undone,
                )
                if offer.passed is not None or offer.passed_inn or offer.passed_cavalier:
                    passed = " ".join(cards_passed(offer))
            elif seq in turns:
                card = turns[seq][1]
            elif type(event) is CardPlayed:
                card = event.card
            elif type(event) is Reentered:
                price = event.price
            elif move in pack.by_key:
                move, card = PLAY, pack.by_key[move]
            # Somebody who went out in an earlier deal may be asked to buy back in after this one.
            chooser = who.get(seat) or (*of_deal, seat, slugs[seat], None)
            choices.append((*chooser, seq, move, card, forced, price, *swap, seat in out, passed, lost[seat]))


def _lives(deal: DealEvents) -> tuple[Row, Row]:
    """By seat: those lost in the deal, and those left after it."""
    left, lost = next(event.lives for event in deal.events if type(event) is LivesCounted), lives_lost_in(deal.events)
    return tuple(lost[seat] for seat in range(len(left))), left


def _of_one_card(deal: DealEvents, game: Game[Any]) -> _Cards:
    turns, offers, held, _ = one_card.course_of(deal, game, 0, _NO_PLAYER_IDS)
    return _Cards(dict(zip(deal.begun.seats, cast("Dealt", deal.begun).cards, strict=True)), held, turns, offers)


def _of_tricks(deal: DealEvents, game: Game[Any]) -> _Cards:
    """What is held is the whole hand that was played from, with any further cards."""
    dealt, whole_hand = (
        dict(zip(deal.begun.seats, deal.begun.dealt, strict=True)),
        cast("TrickGame[Any]", game).whole_hand,
    )
    return _Cards(
        {seat: _written(hand) for seat, hand in dealt.items()},
        {seat: _written(whole_hand(seat, hand, deal.events)) for seat, hand in dealt.items()},
    )


def _written(hand: Hand) -> str | None:
    return " ".join(card or "?" for card in hand) if any(hand) else None
