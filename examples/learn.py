"""Learn one-card Kille by trial and error against threshold-5, and write what was learnt as a script.

    python learn.py learnt.py
    kille compare learnt.py threshold-5

The method is Monte Carlo control: keep the mean result of each move in each situation, and mostly make the best.
"""

import argparse
import inspect
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

from games.learning import solo_env

EXPLORING = 0.1


def situation(view: dict[str, Any]) -> str:
    """Views that should be played alike get the same words. The fewer there are, the sooner each is learnt."""
    if view["price"] is not None:
        return f"{view['players_in']} in, pot {min(view['pot'] // view['price'], 8)} times the price"
    card = "low harlequin" if view["low_harlequin"] else view["card"]
    return f"{card} among {min(len(view['order']), 4)}"


def learn(games: int, seed: int) -> dict[str, str]:
    """The best move in each situation."""
    env, rng = solo_env("classic", field=["threshold-5"] * 5), random.Random(seed)
    means = defaultdict[str, dict[str, float]](dict)
    counts = defaultdict[tuple[str, str], int](int)
    env.reset(seed=seed)
    for _ in range(games):
        env.reset()
        made, over = [], False
        while not over:
            view = env.view()
            here = situation(view)
            if len(means[here]) < len(view["legal"]) or rng.random() < EXPLORING:
                move = rng.choice(view["legal"])
            else:
                move = max(means[here], key=means[here].__getitem__)
            made.append((here, move))
            _, net, over, _, _ = env.step(env.actions.index(move))
        for here, move in made:
            counts[here, move] += 1
            mean = means[here].get(move, 0.0)
            means[here][move] = mean + (net - mean) / counts[here, move]
    return {here: max(results, key=results.__getitem__) for here, results in sorted(means.items())}


def as_script(moves: dict[str, str]) -> str:
    rows = "".join(f"    {here!r}: {move!r},\n" for here, move in moves.items())
    return f"""from typing import Any

MOVES = {{
{rows}}}


{inspect.getsource(situation)}

def choose(view):
    move = MOVES.get(situation(view))
    return move if move in view["legal"] else view["passive"]
"""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learn a bot, and write it as a script.")
    parser.add_argument("script", type=Path, nargs="?", default=Path("learnt.py"))
    parser.add_argument("--games", type=int, default=60_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    arguments.script.write_text(as_script(learn(arguments.games, arguments.seed)), encoding="utf-8")
