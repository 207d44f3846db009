"""How `sampler` does against simple rivals, and what a simulation costs. It is seeded, and needs no database."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from statistics import fmean, stdev
from typing import Any

import msgspec

from benchmarks.figures import report
from games.bots.bot import Bot
from games.bots.registry import BUILT_IN
from games.bots.runner import generator, play_game
from games.bots.simulation import fuel, simulate
from games.bots.thrifty import Thrifty, is_unopposed
from games.rules.cards import Card
from games.rules.five_card.events import Bid
from games.rules.five_card.views import FiveCardView
from games.rules.krypkille.views import KrypkilleView
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.options import Rules
from games.rules.registry import PRESETS
from games.rules.shuffle import Shuffle
from games.rules.views import View

SEED = "benchmark"
SAMPLER = BUILT_IN["sampler"]


class KnocksOn(Bot[FiveCardView]):
    """Knocks on a card of this rank or higher, and plays its lowest. If it `steals`, it knocks whenever it is alone."""

    def __init__(self, card: Card, *, steals: bool) -> None:
        self.rank, self.steals = card.rank, steals

    def choose(self, view: FiveCardView, rng: Random) -> Choice:
        if view.to_bid and (view.hand[-1].rank >= self.rank or (self.steals and is_unopposed(view))):
            return Bid.KNOCK
        return view.legal[0]


class LeadsTheMiddle(Bot[KrypkilleView]):
    """It follows with its highest card, or if it `saves` with the lowest that will do, its very lowest apart."""

    def __init__(self, *, saves: bool) -> None:
        self.saves = saves

    def choose(self, view: KrypkilleView, rng: Random) -> Choice:
        if view.to_beat is None:
            return view.legal[len(view.legal) // 2]
        return view.legal[:2][-1] if self.saves else view.legal[-1]


RIVALS: dict[str, dict[str, Bot[Any]]] = {
    "femkortskille": {
        "knocker": BUILT_IN["knocker"],
        "the starter": KnocksOn(Card.TEN, steals=False),
        "the short script": KnocksOn(Card.INN, steals=True),
        "the rules of thumb": Thrifty(),
    },
    "krypkille": {
        "creeper": BUILT_IN["creeper"],
        "the starter": LeadsTheMiddle(saves=False),
        "the short script": LeadsTheMiddle(saves=True),
        "the rules of thumb": Thrifty(),
    },
}


def lead(rules: Rules, size: int, bot: Bot[Any], field: Bot[Any], games: int) -> str:
    """The bot's mean net in each seat in turn, on the same cards. One of the field would have exactly 0."""

    def net(block: int, seat: int) -> float:
        bots = [bot if each == seat else field for each in range(size)]
        match = play_game(rules, bots, f"{SEED}/{block}/{seat}", shuffle_seed=f"{SEED}/{block}")
        return float(match.state.result.net[seat] / rules.stake)

    blocks = [fmean(net(block, seat) for seat in range(size)) for block in range(-(-games // size))]
    return f"{fmean(blocks):+.2f} ± {1.96 * stdev(blocks) / len(blocks) ** 0.5:.2f}"


def strength(options: Namespace) -> None:
    for variant, rivals in RIVALS.items():
        for name, rival in rivals.items():
            leads = [lead(PRESETS[variant].rules, size, SAMPLER, rival, options.games) for size in range(3, 8)]
            report(f"{variant}, sampler among {name}, at 3 to 7 seats", "; ".join(leads))


def rivals(options: Namespace) -> None:
    for variant, named in RIVALS.items():
        (weakest, field), *others = named.items()
        for name, rival in others:
            leads = [lead(PRESETS[variant].rules, size, rival, field, options.games) for size in (3, 6)]
            report(f"{variant}, {name} among {weakest}, at 3 and 6 seats", "; ".join(leads))


def speed(_options: Namespace) -> None:
    for variant, size in product(RIVALS, (3, 7)):
        seconds, rng = [], generator(SEED)
        for view in _views(PRESETS[variant].rules, size, SAMPLER, games=5):
            start = time.process_time()
            SAMPLER.choose(view, rng)
            seconds.append(time.process_time() - start)
        slow = sorted(seconds)[len(seconds) * 99 // 100]
        report(f"a move, {variant} at {size} seats", f"mean {fmean(seconds) * 1e3:.2f} ms, 99% in {slow * 1e3:.1f} ms")


def prices(_options: Namespace) -> None:
    """The fuel that `simulate` charges for a nanosecond of its work."""
    for (variant, preset), slug in product(PRESETS.items(), (None, "random", "expert", "sampler")):
        if slug and preset.rules.game not in BUILT_IN[slug].games:
            continue
        rates = []
        for size in (3, 7):
            views = list(_views(preset.rules, size, BUILT_IN["random"], games=2))
            for games in (1, 3 if slug == "sampler" else 30):
                bill: list[int] = []
                start = time.process_time()
                for view in views[:: len(views) // 5]:
                    plain = msgspec.to_builtins(view.as_dict())
                    simulate(plain, view.legal[-1], games=games, bot=slug, charge=bill.append)
                rates.append(sum(bill) / (time.process_time() - start) / 1e9)
        measured = " ".join(f"{rate:.1f}" for rate in rates)
        report(f"fuel a nanosecond, {variant}, {slug or 'default'}", measured, f"about {fuel.A_MICROSECOND // 1000}")


def _views(rules: Rules, size: int, bot: Bot[Any], *, games: int) -> Iterator[View]:
    for game in range(games):
        match, rng = Match.start(rules, size, Shuffle(f"{SEED}/{game}", rules.pack)), generator(SEED)
        while match.turn:
            yield (view := match.view())
            match.choose(bot.choose(view, rng))


PARTS: dict[str, Callable[[Namespace], None]] = {part.__name__: part for part in (strength, rivals, speed, prices)}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", type=int, default=840, help="for each figure")
    options = parser.parse_args()
    print("| what | measured | target | |\n|---|---|---|---|", flush=True)
    for part in options.only:
        PARTS[part](options)


if __name__ == "__main__":
    main()
