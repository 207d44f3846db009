"""Playing a block of a comparison of two bots.

A block has one game for each seat, all with the same shuffles. Each game is played twice, once with A and once with
B in that seat, and each such playing is a *line*. Lines are the same game for as long as their bots choose alike,
so they share one Match, which forks where they part. Between deals, lines whose tables have come to be alike again
are joined, unless a script plays: it remembers how they came there.

The last deals of a game are the quickest to play and decide the most, so each line's ending is played several times,
with other shuffles, and averaged. The result is exactly that of playing every line by itself with `play_line`.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from games.bots.bot import Bot
from games.bots.faults import BotFault
from games.bots.generator import HashedRandom
from games.bots.runner import ask, take_turn
from games.common import pausing
from games.common.language import Message, gettext_noop
from games.rules.cards import Hand, PackCard
from games.rules.match import Match
from games.rules.moves import Choice, Forced
from games.rules.options import Rules
from games.rules.packs import Pack
from games.rules.shuffle import Shuffle, derive_seed, draw_field
from games.rules.state import MOST_SEATS
from games.rules.views import View
from tournaments.comparing.luck import luck_of_deal

A, B = 0, 1
ENDINGS = 4
_PLAYERS_IN_AN_ENDING = 3
# A set of lines, as bits: that of A in seat 0, of B in seat 0, of A in seat 1, and so on.
Lines = int
Table = tuple[Match, Lines]
# For each seat, each bot that sits there and the lines in which it does.
Seating = Sequence[Sequence[tuple[Bot[Any], Lines]]]
_ANOTHER = gettext_noop("a different one")
_BOTH = 0b11
_A_LINES = int("01" * MOST_SEATS, 2)
# By which of a seat's two lines are meant: neither, A's, B's, or both.
_SIGNS = (0, 1, -1, 0)


class _Fault(NamedTuple):
    """In place of a choice. The others see that the move was made for the bot, so its lines go apart."""

    forced: Forced


_Answer = Choice | _Fault


class Dealer:
    """Many matches can be dealt the same `round`, whatever the number of their own next deal."""

    def __init__(self, seed: str, pack: Pack) -> None:
        self.round = 0
        self._shuffle, self._rng = Shuffle(seed, pack), HashedRandom(f"{seed}/bots")
        self._dealing = False

    def deal(self, match: Match) -> None:
        """Deal to a match that is between deals. It will stop again before the next."""
        match.cards, self._dealing = self, True
        match.proceed()

    def rng(self, seat: int, made: int) -> Random:
        """For the seat's next choice, after `made` in this deal. It does not depend on what the others have done."""
        self._rng.setstate((self.round << 52 | seat << 44 | made << 32, None, None))
        return self._rng

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        if not self._dealing:
            return None
        self._dealing = False
        return self._shuffle.hands(self.round, seats, size)

    def draw(self, deal: int, position: int) -> PackCard:
        return self._shuffle.draw(self.round, position)


class Contest(NamedTuple):
    """What is played. The other seats are filled from `field`, in an order that is drawn for each block."""

    rules: Rules
    rivals: tuple[Bot[Any], Bot[Any]]
    field: tuple[Bot[Any], ...]
    size: int
    seed: str


class Parting(NamedTuple):
    situation: str
    a: str
    b: str


@dataclass
class Notes:
    """What was seen on the way. `choices` counts those that A and B both faced."""

    choices: int = 0
    partings: Counter[Parting] = field(default_factory=Counter)
    situations: dict[str, Message] = field(default_factory=dict)
    faults: Counter[Bot[Any]] = field(default_factory=Counter)


class BlockResult(NamedTuple):
    """By seat, in counters: A's net less B's, and how much of that is put down to the cards dealt."""

    leads: list[float]
    luck: list[float]


def play_block(contest: Contest, block: int, notes: Notes) -> BlockResult:
    remembers = any(bot.remembers for bot in (*contest.rivals, *contest.field))
    return (_BlockWithMemory if remembers else _Block)(contest, block, notes).play()


def play_line(contest: Contest, block: int, seat: int, rival: int, ending: int = 0) -> Match:
    """One line by itself, to the end of its game."""
    seed = derive_seed(contest.seed, "block", block)
    bots = _bots_of_line(contest.rivals[rival], seat, _others(contest, seed))
    opening, closing = Dealer(seed, contest.rules.pack), Dealer(f"{seed}/ending/{ending}", contest.rules.pack)
    dealer, match = opening, Match.start(contest.rules, contest.size, opening)
    while not match.finished:
        dealer.round += 1
        dealer.deal(match)
        made = [0] * contest.size
        while turn := match.turn:
            pausing.between_moves()
            take_turn(match, bots[turn.seat], dealer.rng(turn.seat, made[turn.seat]))
            made[turn.seat] += 1
        if _is_at_its_ending(match):
            dealer = closing
    return match


class _Block:
    def __init__(self, contest: Contest, block: int, notes: Notes) -> None:
        self.contest, self.notes = contest, notes
        self.seed = derive_seed(contest.seed, "block", block)
        self.seating = _seating(contest.rivals, _others(contest, self.seed))
        self.result = BlockResult([0.0] * contest.size, [0.0] * contest.size)
        # What the deals that are being played count for, and whether they go into the notes.
        self.weight, self.noting = 1.0, True

    def play(self) -> BlockResult:
        pack, size = self.contest.rules.pack, self.contest.size
        dealer = Dealer(self.seed, pack)
        at_ending: dict[Hashable, Table] = {}
        self._play_on([(Match.start(self.contest.rules, size, dealer), (1 << 2 * size) - 1)], dealer, at_ending)
        for ending in range(ENDINGS if at_ending else 0):
            self.weight, self.noting = 1 / ENDINGS, ending == 0
            tables = [(match.fork(), lines) for match, lines in at_ending.values()]
            self._play_on(tables, Dealer(f"{self.seed}/ending/{ending}", pack), None)
        return self.result

    def _play_on(self, tables: list[Table], dealer: Dealer, at_ending: dict[Hashable, Table] | None) -> None:
        """Play deal after deal. With `at_ending`, the tables that come to their ending are left there."""
        while tables:
            dealer.round += 1
            going_on: dict[Hashable, Table] = {}
            for table in tables:
                table[0].events.clear()
                for match, arrived in self._play_deal(*table, dealer):
                    if lines := self._settle(match, arrived):
                        joined = at_ending if at_ending is not None and _is_at_its_ending(match) else going_on
                        twin, twins_lines = joined.get(key := match.state.carried, (match, 0))
                        joined[key] = twin, twins_lines | lines
            tables = list(going_on.values())

    def _play_deal(self, dealt: Match, dealt_lines: Lines, dealer: Dealer) -> Iterator[Table]:
        dealer.deal(dealt)
        self._note_luck(dealt, dealt_lines)
        seating = self.seating
        branches = [(dealt, dealt_lines, [0] * self.contest.size)]
        while branches:
            match, lines, made = branches.pop()
            while turn := match.turn:
                pausing.between_moves()
                seat, view = turn.seat, match.view()
                chosen: dict[_Answer, Lines] = {}
                for bot, sits_in in seating[seat]:
                    if own := lines & sits_in:
                        answer = ask(bot, view, dealer.rng(seat, made[seat]), match)
                        choice: _Answer = self._fault(bot, answer) if isinstance(answer, BotFault) else answer
                        chosen[choice] = chosen.get(choice, 0) | own
                made[seat] += 1
                if self.noting and lines >> 2 * seat & _BOTH == _BOTH:
                    self._note_choice(view, chosen)
                while len(chosen) > 1:
                    choice, own = chosen.popitem()
                    branches.append((fork := match.fork(), own, made.copy()))
                    fork.choose(*_as_made(choice, view))
                choice, lines = chosen.popitem()
                if isinstance(choice, _Fault):
                    match.choose(view.passive, choice.forced)
                else:
                    match.choose(choice)
            yield match, lines

    def _settle(self, match: Match, lines: Lines) -> Lines:
        """Count the lines whose net is known, and give the rest.

        A seat that is out for good has lost what it paid. That a game may be called off after 1,000 deals is ignored.
        """
        state, leads = match.state, self.result.leads
        for seat in range(state.size) if state.result else state.out:
            if (own := lines >> 2 * seat & _BOTH) and (state.result or state.is_out_for_good(seat)):
                net = state.result.net[seat] if state.result else -state.paid[seat]
                leads[seat] += _SIGNS[own] * self.weight * net
                lines ^= own << 2 * seat
        return lines

    def _note_luck(self, match: Match, lines: Lines) -> None:
        # Where A and B share the table they share the luck, and it cancels.
        if (lines ^ lines >> 1) & _A_LINES:
            for seat, luck in luck_of_deal(match).items():
                self.result.luck[seat] += _SIGNS[lines >> 2 * seat & _BOTH] * self.weight * luck

    def _note_choice(self, view: View, chosen: dict[_Answer, Lines]) -> None:
        self.notes.choices += 1
        if len(chosen) == 1:
            return
        answers = (next(each for each, own in chosen.items() if own >> 2 * view.seat + rival & 1) for rival in (A, B))
        a, b = (_as_made(answer, view)[0] for answer in answers)
        if a is not b:
            first, second, message = view.describe(a), view.describe(b), view.translatable_situation
            self.notes.situations[situation := message.english] = message
            self.notes.partings[Parting(situation, first, _ANOTHER if first == second else second)] += 1

    def _fault(self, bot: Bot[Any], fault: BotFault) -> _Fault:
        self.notes.faults[bot] += 1
        return _Fault(fault.forced)


class _BlockWithMemory(_Block):
    """No lines are joined, and each is played to its end before the next, so that few instances run at a time."""

    def play(self) -> BlockResult:
        pack, size = self.contest.rules.pack, self.contest.size
        dealer = Dealer(self.seed, pack)
        start = Match.start(self.contest.rules, size, dealer), (1 << 2 * size) - 1
        for match, lines in self._play_apart(start, dealer, _is_at_its_ending):
            for ending in range(ENDINGS):
                self.weight, self.noting = 1 / ENDINGS, ending == 0
                closing = Dealer(f"{self.seed}/ending/{ending}", pack)
                list(self._play_apart((match.fork(), lines), closing, lambda _match: False))
            self.weight, self.noting = 1.0, True
        return self.result

    def _play_apart(self, start: Table, dealer: Dealer, is_to_stop: Callable[[Match], bool]) -> Iterator[Table]:
        """Gives the tables that were stopped with lines still to settle."""
        waiting = [(start, 1)]
        while waiting:
            table, dealer.round = waiting.pop()
            ended = [(match, self._settle(match, lines)) for match, lines in self._play_deal(*table, dealer)]
            going_on = [each for each in ended if each[1]]
            waiting += [(each, dealer.round + 1) for each in going_on if not is_to_stop(each[0])]
            yield from (each for each in going_on if is_to_stop(each[0]))


def _as_made(answer: _Answer, view: View) -> tuple[Choice, Forced | None]:
    return (view.passive, answer.forced) if isinstance(answer, _Fault) else (answer, None)


def _is_at_its_ending(match: Match) -> bool:
    size: int = match.state.size
    return size > _PLAYERS_IN_AN_ENDING >= size - len(match.state.out)


def _others(contest: Contest, seed: str) -> tuple[Bot[Any], ...]:
    """The bots from the rival's left, round the table."""
    return draw_field(contest.field, contest.size - 1, seed)


def _bots_of_line(rival: Bot[Any], seat: int, others: Sequence[Bot[Any]]) -> list[Bot[Any]]:
    table = [rival, *others]
    return table[len(table) - seat :] + table[: len(table) - seat]


# It keeps the bots alive, with their files, so it is small.
@lru_cache(maxsize=4)
def _seating(rivals: tuple[Bot[Any], Bot[Any]], others: tuple[Bot[Any], ...]) -> Seating:
    size = len(others) + 1
    seating: list[dict[Bot[Any], Lines]] = [{} for _ in range(size)]
    for line in range(2 * size):
        for sitters, bot in zip(seating, _bots_of_line(rivals[line % 2], line // 2, others), strict=True):
            sitters[bot] = sitters.get(bot, 0) | 1 << line
    return [list(sitters.items()) for sitters in seating]
