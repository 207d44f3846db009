"""What a bot nets in a given field, from whole games."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from games.bots.bot import Bot
from games.bots.runner import play_game
from games.common.intervals import Interval, mean_interval, rounded
from games.rules.options import Rules
from games.rules.shuffle import derive_seed


class Net(NamedTuple):
    """In stakes a game for each seat, with its 95% interval. There is none if every block came out alike."""

    mean: float
    interval: Interval | None
    games: int

    def __str__(self) -> str:
        return f"{self.mean:+.3f}" + (" ({:+.3f} to {:+.3f})".format(*self.interval) if self.interval else "")


def block_nets(field: Sequence[Bot[Any]], rules: Rules, seed: str) -> list[int]:
    """Each member's total, in counters, over a game for each rotation of the field, all on the same cards."""
    totals = [0] * len(field)
    for shift in range(len(field)):
        game = play_game(rules, [*field[shift:], *field[:shift]], derive_seed(seed, shift), shuffle_seed=seed)
        for seat, net in enumerate(game.state.result.net):
            totals[(seat + shift) % len(field)] += net
    return totals


def net_of(own: Collection[int], field: Sequence[Bot[Any]], rules: Rules, *, blocks: int, seed: str) -> Net:
    """The net of those members of the field whose indexes are in `own`. Errors are counted over blocks."""
    size, total, squares = len(field), 0, 0

    def net_in(block: int) -> int:
        nets = block_nets(field, rules, derive_seed(seed, "block", block))
        return sum(nets[member] for member in own)

    for net in map(net_in, range(blocks)):
        total, squares = total + net, squares + net * net
    unit = size * len(own) * rules.stake
    interval = mean_interval(blocks, Fraction(total, unit), Fraction(squares, unit * unit))
    return Net(rounded(Fraction(total, unit * blocks)), interval, blocks * size)
