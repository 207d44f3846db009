"""Steps a second of the PettingZoo environment, against PettingZoo's own Leduc hold'em."""

import random
from functools import partial
from typing import Any

import numpy as np
from pettingzoo.classic.rlcard_envs import leduc_holdem

from benchmarks.figures import rates, report_ratio
from games.learning import env
from games.rules.registry import GAMES

STEPS = 15_000


def steps(table: Any) -> int:
    """The loop of PettingZoo's own docs, with random legal moves. A step after the game's end is not counted."""
    rng, made = random.Random(0), 0
    table.reset(seed=0)
    while made < STEPS:
        table.reset()
        for _ in table.agent_iter():
            observation, _, over, cut_short, _ = table.last()
            if over or cut_short:
                table.step(None)
            else:
                table.step(rng.choice(np.flatnonzero(observation["action_mask"]).tolist()))
                made += 1
    return made


def main() -> None:
    variants = [next(iter(game.presets)) for game in GAMES.values()]
    tables = {"leduc": leduc_holdem.env(), **{variant: env(variant) for variant in variants}}
    found = rates({name: partial(steps, table) for name, table in tables.items()})
    for variant in variants:
        what = f"Learning steps a second under `{variant}`, against PettingZoo's Leduc"
        report_ratio(what, found[variant], found["leduc"], at_least=2)


if __name__ == "__main__":
    main()
