"""How often the intervals and ranges of ranks of a season's round hold the truth, in each format."""

import sys
from collections.abc import Hashable

import numpy as np

from benchmarks.figures import report
from games.bots.registry import BUILT_IN
from games.common.parallel import every_core, in_order
from games.rules.registry import PRESETS
from tournaments.scoring.evidence import Evidence, enough_blocks
from tournaments.scoring.pairing import League
from tournaments.scoring.totals import Totals
from tournaments.scoring.uncertainty import Certainty, RoundNets, certainties, errors_of

SIZE = 6
BOTS = [f"threshold-{card}" for card in (2, 4, 4, 6, 7, 9)]
ROUNDS = 100


def one_round(variant: str, form: str, seed: int) -> tuple[list[float], list[Certainty]]:
    """With the fewest games that are not provisional. In a benchmark the house bot is `threshold-5`."""
    rules, count = PRESETS[variant].rules, len(BOTS)
    bots = dict(enumerate(BUILT_IN[slug] for slug in [*BOTS, "threshold-5"]))
    league, totals = League(range(count), SIZE, 1, f"class/{seed}", [count] * (form == "benchmark")), Totals()
    blocks, alike = enough_blocks(rules, SIZE), league.blocks_alike
    for first in range(0, blocks * alike, alike):
        fixtures = [each for block in range(first, first + alike) for each in league.fixtures(block)]
        totals.add_block([(each.counted, each.play(rules, bots).events) for each in fixtures], progress=0)
    evidence, games = Evidence(rules.stake, [(SIZE, totals)]), blocks * SIZE
    errors = errors_of(evidence, count, enough_games=games, unseen=SIZE * (form == "benchmark"))
    assert errors
    nets = [float(evidence.total(each, "mean_net")) for each in range(count)]
    ranks: dict[Hashable, int] = {each: 1 + sum(other > net for other in nets) for each, net in enumerate(nets)}
    found = certainties([RoundNets(range(count), [games] * count, nets, errors)], ranks)
    return [net / games for net in nets], list(found.values())


def coverage(variant: str, form: str, rounds: int) -> None:
    """The truth is the mean over all the rounds."""
    played = list(in_order(lambda seed: one_round(variant, form, seed), range(rounds), jobs=every_core()))
    truth = np.mean([means for means, _ in played], axis=0)
    ranks = [1 + int((truth > mean).sum()) for mean in truth]
    rows = [(truth[bot], ranks[bot], each) for _, found in played for bot, each in enumerate(found)]
    held = np.mean([each.ci95[0] <= mean <= each.ci95[1] for mean, _, each in rows])
    ranges = [(rank, each.rank_range or (0, 0)) for _, rank, each in rows]
    ranked = np.mean([best <= rank <= worst for rank, (best, worst) in ranges])
    what = f"Intervals, and ranges of ranks, that hold the truth: {form}, `{variant}`, {len(rows)} cases"
    report(what, f"{held:.1%}, {ranked:.1%}", "95%", met=bool(min(held, ranked) >= 0.935))


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else ROUNDS
    for variant in ("no-reentry", "classic"):
        for form in ("benchmark", "league"):
            coverage(variant, form, rounds)


if __name__ == "__main__":
    main()
