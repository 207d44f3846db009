"""The figures of docs/strategy.md and docs/analysis.md. Every part is seeded, and needs no database."""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import ceil
from random import Random
from statistics import median

from benchmarks.figures import report
from games.analysis import duel
from games.analysis.measuring import Net, block_nets, net_of
from games.analysis.odds import odds_of
from games.analysis.par import par
from games.analysis.positions import position_at
from games.analysis.review import review_of
from games.analysis.trial_deal import GAME
from games.bots.expert.bot import Expert
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.common.intervals import mean_interval
from games.rules.deals import deals_of
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.one_card.options import PRESETS as ALL_PRESETS
from games.rules.one_card.options import OneCardRules
from games.rules.shuffle import Shuffle, derive_seed, shuffled_order
from games.rules.visibility import Transcript

SEED = "benchmark"
SIZES = (3, 6, 13)
PRESETS = {slug: rules for slug, (_, rules) in ALL_PRESETS.items() if isinstance(rules, OneCardRules)}
EXPERT = BUILT_IN["expert"]
RIVALS = {slug: bot for slug, bot in BUILT_IN.items() if GAME.key in bot.games and bot is not EXPERT}
CUSTOM = {
    "the Pig strikes the asker and undoes a chain": OneCardRules(
        pig_knocks_out="asker", pig_undoes="chain", two_player_rules=False, reentry="none"
    ),
    "matadors are taken, and struck cards do not count": OneCardRules(
        stock_matadors="taken", struck_cards_count=False, ante="per_deal", reentry="none"
    ),
    "the Pig strikes its holder, with proposals": OneCardRules(
        pig_knocks_out="pig_holder", harlequin="dealt_low", redeal_proposal=True, reentry="none"
    ),
}


def duels(_scale: float) -> None:
    for slug, rules in PRESETS.items():
        gain = duel.best_response(rules, EXPERT).gain
        report(f"a best response's gain between two, {slug}", f"{gain:.7f}", "under 0.001", met=gain < 0.001)


def yardstick(scale: float) -> None:
    field = [EXPERT, *[BUILT_IN["threshold-5"]] * 5]
    net = net_of([0], field, PRESETS["no-reentry"], blocks=ceil(50_000 * scale), seed=SEED)
    what = f"net against five threshold-5, no-reentry, {net.games:,} games"
    report(what, str(net), "+0.12 or more", met=net.mean >= 0.12)


def head_to_head(scale: float) -> None:
    """Expert and one rival in alternate seats. Close rivals play on until the interval says something."""
    for slug, rules, size in _tables():
        nets = {}
        for name in RIVALS:
            for blocks in (ceil(scale * 900 / size**1.5), ceil(scale * 9000 / size**1.5)):
                nets[name] = _alternating(name, rules, size, max(blocks, 30))
                if _side(nets[name]) > 0:
                    break
        _report_rivals(f"head to head, {slug}, {size} seats", nets)


def league(scale: float) -> None:
    """Expert among rivals drawn afresh for each block. Each is compared with it in the blocks that they share."""
    for slug, rules, size in _tables():
        leads: dict[str, list[Fraction]] = {name: [] for name in RIVALS}
        for block in range(ceil(scale * 45_000 / size**2)):
            seed = derive_seed(SEED, "league", block)
            rivals = [list(RIVALS)[index] for index in shuffled_order(seed, len(RIVALS))[: size - 1]]
            totals = block_nets([EXPERT, *(RIVALS[name] for name in rivals)], rules, derive_seed(seed, "cards"))
            for name, total in zip(rivals, totals[1:], strict=True):
                leads[name].append(Fraction(totals[0] - total, size))
        _report_rivals(f"league, {slug}, {size} seats", {name: _mean(each, size) for name, each in leads.items()})


def beside_counter(scale: float) -> None:
    """Expert's lead over counter where counter is at home: all the others are the threshold-5 that it assumes."""
    for slug, rules, size in _tables():
        leads = []
        for block in range(ceil(scale * 90_000 / size**2)):
            seed = derive_seed(SEED, "beside", block)
            field = [RIVALS["threshold-5"]] * size
            own, other = shuffled_order(seed, size)[:2]
            field[own], field[other] = EXPERT, RIVALS["counter"]
            totals = block_nets(field, rules, derive_seed(seed, "cards"))
            leads.append(Fraction(totals[own] - totals[other], size))
        lead = _mean(leads, size)
        what = f"lead over counter among threshold-5, {slug}, {size} seats"
        report(what, f"{lead} in {lead.games:,} games", "not beaten", met=_side(lead) >= 0)


def custom(scale: float) -> None:
    for what, rules in CUSTOM.items():
        net = _alternating("counter", rules, 6, ceil(scale * 1500))
        gain = duel.best_response(rules, EXPERT).gain
        report(what, f"{net} against counter at 6 seats; a best response gains {gain:.4f} between two")


def speed(_scale: float) -> None:
    """In CPU time. The odds are those of every choice in a first deal, and the re-entries after it."""
    for size, model in product((13, 3), ("expert", "counter", "random")):
        seconds = []
        for slug, rules in PRESETS.items():
            for player in ("expert", "random"):
                events = play_game(rules, [BUILT_IN[player]] * size, f"{SEED}/{slug}").events
                deal = next(deals_of(events))
                for seq, event in enumerate(deal.events, deal.first_seq):
                    if isinstance(event, Chose):
                        start = time.process_time()
                        odds_of(position_at(Transcript(events), seq), model)
                        seconds.append(time.process_time() - start)
        measured = f"median {median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms of {len(seconds)}"
        target = ("under 300 ms", max(seconds) < 0.3) if size == 13 else ("", None)
        report(f"odds at {size} seats, model {model}", measured, target[0], met=target[1])

    for size in SIZES:
        par.cache_clear()
        events = play_game(PRESETS["classic"], [RIVALS["threshold-7"], *[EXPERT] * (size - 1)], SEED).events
        start = time.process_time()
        review = review_of(Transcript(events), [""] * size)
        choices = sum(player.choices for player in review.players)
        report(f"a first review at {size} seats, {choices} choices", f"{time.process_time() - start:.1f} s")

    views, fresh, rng = [], Expert(), Random(0)
    for game in range(2000):
        match = Match.start(PRESETS["classic"], 6, Shuffle(f"{SEED}/{game}"))
        while match.turn:
            views.append(match.view())
            match.play(match.turn.seat, EXPERT.choose(views[-1], rng))
    start = time.process_time()
    for view in views:
        fresh.choose(view, rng)  # type: ignore[arg-type]
    report("a choice by expert at 6 seats", f"{(time.process_time() - start) / len(views) * 1e6:.1f} µs")


def _tables() -> Iterator[tuple[str, OneCardRules, int]]:
    return ((slug, rules, size) for slug, rules in PRESETS.items() for size in SIZES)


def _alternating(rival: str, rules: OneCardRules, size: int, blocks: int) -> Net:
    own = range(1, size, 2)
    field = [EXPERT if seat in own else RIVALS[rival] for seat in range(size)]
    return net_of(own, field, rules, blocks=blocks, seed=SEED)


def _mean(values: list[Fraction], size: int) -> Net:
    total, squares = sum(values), sum(value * value for value in values)
    return Net(float(total / len(values)), mean_interval(len(values), total, squares), len(values) * size)


def _side(net: Net) -> int:
    low, high = net.interval or (0, 0)
    return (low > 0) - (high < 0)


def _report_rivals(what: str, nets: dict[str, Net]) -> None:
    level, ahead = ([name for name, net in nets.items() if _side(net) == side] for side in (0, -1))
    closest = min(nets, key=lambda name: nets[name].mean)
    measured = (
        f"beats {len(nets) - len(level) - len(ahead)} of {len(nets)}; too close: {', '.join(level) or 'none'}; "
        f"closest {closest}, {nets[closest]} in {nets[closest].games:,} games"
    )
    report(what, measured + "".join(f"; beaten by {name}" for name in ahead), "none beats it", met=not ahead)


PARTS: dict[str, Callable[[float], None]] = {
    part.__name__: part for part in (duels, yardstick, head_to_head, league, beside_counter, custom, speed)
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--scale", type=float, default=1, help="So many times as many games.")
    options = parser.parse_args()
    print("| what | measured | target | |\n|---|---|---|---|", flush=True)
    for part in options.only:
        PARTS[part](options.scale)


if __name__ == "__main__":
    main()
