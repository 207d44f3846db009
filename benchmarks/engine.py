"""The rules against their peers: choices a second, and replay from a file."""

import io
import json
import random
import warnings

import pokerkit
import pyspiel
import rlcard

from benchmarks.figures import rates, report_ratio
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.records.files import replay_file
from games.records.record import Heading
from games.records.writing import as_json, record_of
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.registry import PRESETS

GAMES = 1500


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
    records = [as_json(record_of(match.events, "ABCDEF", Heading())) for match in matches]
    file, hands = "\n".join(map(json.dumps, records)).encode(), poker_hands(150)
    del matches, records

    def kille() -> int:
        for seed in range(GAMES):
            play_game(PRESETS["classic"].rules, [BUILT_IN["random"]] * 6, str(seed))
        return choices

    playing = rates({"kille": kille, "kuhn": kuhn_poker, "leduc": leduc})
    report_ratio("Choices a second, against OpenSpiel's Kuhn poker", playing["kille"], playing["kuhn"], at_least=0.25)
    report_ratio("Choices a second, against RLCard's Leduc", playing["kille"], playing["leduc"], at_least=2)

    replaying = rates(
        {
            "kille": lambda: sum(entry.replay.state.deal for entry in replay_file(io.BytesIO(file)) if entry.replay),
            "phh": lambda: sum(not list(pokerkit.HandHistory.loads(hand))[-1].status for hand in hands),
        }
    )
    report_ratio(
        "Deals a second replayed from a file, against PokerKit", replaying["kille"], replaying["phh"], at_least=15
    )


if __name__ == "__main__":
    main()
