from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from msgspec import structs

from games.analysis.training import courses
from games.bots.expert import policy
from games.management import base
from games.management.bots_and_rules import check_counts


class Command(base.Command):
    help = "Solve the deal between two, learn the rest by self-play, and write the policy. Needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        effort = courses.EXPERT_EFFORT
        parser.add_argument("file", type=Path, help="Where to write. `expert` plays by games/bots/expert/policy.json.")
        parser.add_argument("--seed", default="kille", help="The same seed gives the same policy.")
        parser.add_argument("--deals", type=int, default=effort.deals, help="Deals to learn their choices from.")
        parser.add_argument("--games", type=int, default=effort.games, help="Games to learn re-entry from.")

    def handle(self, *, file: Path, seed: str, deals: int, games: int, **_: Any) -> None:
        check_counts(deals=deals, games=games)
        base.check_writable(file)
        with self.progress() as progress:
            task = progress.add_task("Training", total=courses.EXPERT_ROUNDS)
            trained = courses.train_expert(seed, courses.Effort(deals, games), lambda: progress.advance(task))
        made_by = f"train_expert --seed {seed} --deals {deals} --games {games}"
        policy.save(structs.replace(trained, made_by=made_by), file)
        self.say(f"Wrote {file}.")
