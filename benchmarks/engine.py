"""The rules against their peers: choices a second, and replay from a file."""

import json
import random
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pokerkit
import pyspiel
import rlcard

from benchmarks.figures import rates, report_ratio
from benchmarks.installation import CHECKOUT
from benchmarks.records import made_up_record
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.registry import PRESETS

GAMES = 1500
GAMES_IN_THE_FILE = 4000
CLUB = [f"Player {number}" for number in range(40)]


def kille_games() -> list[Match]:
    return [play_game(PRESETS["classic"].rules, [BUILT_IN["random"]] * 6, str(seed)) for seed in range(GAMES)]


def kuhn_poker() -> int:
    """Like our bots, each player is given what it knows and its legal moves."""
    game, rng, choices = pyspiel.load_game("kuhn_poker(players=6)"), random.Random(0), 0
    for _ in range(10_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.information_state_string()
                choices += 1
            state.apply_action(rng.choice(state.legal_actions()))
    return choices


def leduc() -> int:
    table, rng, choices = rlcard.make("leduc-holdem", {"seed": 0}), random.Random(0), 0
    for _ in range(3000):
        state, _ = table.reset()
        while not table.is_over():
            state, _ = table.step(rng.choice(list(state["legal_actions"])))
            choices += 1
    return choices


def poker_hands(count: int) -> list[str]:
    """Made-up hands of six-player hold'em, as PHH."""
    rng, hands = random.Random(0), []
    game = pokerkit.NoLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (1, 2), 2)
    for _ in range(count):
        state = game(200, 6)
        while state.status:
            if state.checking_or_calling_amount and rng.random() < 0.6:
                state.fold()
            elif state.can_complete_bet_or_raise_to() and rng.random() < 0.25:
                state.complete_bet_or_raise_to()
            else:
                state.check_or_call()
        hands.append(pokerkit.HandHistory.from_game_state(game, state).dumps())
    return hands


def main() -> None:
    warnings.simplefilter("ignore")
    matches = kille_games()
    choices = sum(isinstance(event, Chose) for match in matches for event in match.events)
    rng = random.Random(0)
    records = [made_up_record(seed, rng.sample(CLUB, 6)) for seed in range(GAMES_IN_THE_FILE)]
    lines, deals = list(map(json.dumps, records)), sum(len(record["deals"]) for record in records)
    hands = poker_hands(500)
    del matches, records

    def kille() -> int:
        for seed in range(GAMES):
            play_game(PRESETS["classic"].rules, [BUILT_IN["random"]] * 6, str(seed))
        return choices

    playing = rates({"kille": kille, "kuhn": kuhn_poker, "leduc": leduc})
    report_ratio("Choices a second, against OpenSpiel's Kuhn poker", playing["kille"], playing["kuhn"], at_least=0.25)
    report_ratio("Choices a second, against RLCard's Leduc", playing["kille"], playing["leduc"], at_least=2)

    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "games.ndjson")).write_text("\n".join(lines))

        def command() -> int:
            subprocess.run(
                [sys.executable, CHECKOUT / "manage.py", "replay", "--json", file],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            return deals

        def phh() -> int:
            return sum(not list(pokerkit.HandHistory.loads(hand))[-1].status for hand in hands)

        replaying = rates({"kille": command, "phh": phh}, clock=time.perf_counter)
    what = "Deals a second of `kille replay --json`, against PokerKit"
    report_ratio(what, replaying["kille"], replaying["phh"], at_least=10)


if __name__ == "__main__":
    main()
