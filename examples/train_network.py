"""Train a small network to play one-card Kille against threshold-5, with numpy alone, and save it as a bot.

    python train_network.py mine.safetensors
    kille compare mine.safetensors threshold-5

The method is REINFORCE: play some games, then make the moves of those that went well more likely.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from games.learning import SoloEnv, save_network, solo_env

PLAYERS = 6
HIDDEN = 32
GAMES_A_STEP = 50
MOST_GAIN = 15
FIRST_RATE = 0.007
# A reward for staying unsure. Without it the network may settle on always standing before it has learnt the cards.
EXPLORING = 0.1

Array = NDArray[np.float64]


class Learner:
    def __init__(self, inputs: int, actions: int, rng: np.random.Generator) -> None:
        self.rng = rng
        self.layers = [(rng.normal(0, 0.05, (m, n)), np.zeros(m)) for n, m in pairwise([inputs, HIDDEN, actions])]
        self.parameters = [array for layer in self.layers for array in layer]
        self.mean_squares = [np.ones_like(array) for array in self.parameters]

    def forward(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        """The hidden layer and the chance of each action, for one observation or many."""
        (first, first_bias), (last, last_bias) = self.layers
        hidden = np.maximum(observations @ first.T + first_bias, 0)
        scores = np.where(masks, hidden @ last.T + last_bias, -np.inf)
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return hidden, odds / odds.sum(axis=-1, keepdims=True)

    def play(self, env: SoloEnv) -> list[tuple[Array, Array, int, float]]:
        """One game: for each move its observation, mask and action, and the net that the game ended with."""
        (seen, _), moves, over = env.reset(), [], False
        while not over:
            _, chances = self.forward(seen["observation"], seen["action_mask"])
            action = int(self.rng.choice(len(chances), p=chances))
            moves.append((seen["observation"], seen["action_mask"], action))
            seen, net, over, _, _ = env.step(action)
        return [(*move, net) for move in moves]

    def improve(self, observations: Array, masks: Array, actions: NDArray[np.int64], nets: Array, rate: float) -> None:
        """One step of RMSProp up the gradient."""
        hidden, chances = self.forward(observations, masks)
        # Re-entry makes a few pots huge, and those games would drown out the rest.
        gains = np.clip(nets - nets.mean(), -MOST_GAIN, MOST_GAIN)
        by_score = (np.eye(chances.shape[1])[actions] - chances) * gains[:, None]
        surprises = -np.log(chances + 1e-12)
        by_score += EXPLORING * chances * (surprises - (chances * surprises).sum(axis=1, keepdims=True))
        by_hidden = by_score @ self.layers[1][0] * (hidden > 0)
        gradients = [by_hidden.T @ observations, by_hidden.sum(axis=0), by_score.T @ hidden, by_score.sum(axis=0)]
        for array, mean_square, gradient in zip(self.parameters, self.mean_squares, gradients, strict=True):
            mean_square[:] = 0.9 * mean_square + 0.1 * gradient**2
            array += rate * gradient / np.sqrt(mean_square + 1e-8)  # noqa: PLW2901


def train(games: int, seed: int) -> list[tuple[Array, Array]]:
    env = solo_env("classic", field=["threshold-5"] * (PLAYERS - 1))
    seen, _ = env.reset(seed=seed)
    learner = Learner(len(seen["observation"]), len(env.actions), np.random.default_rng(seed))
    for rate in np.linspace(FIRST_RATE, 0, games // GAMES_A_STEP):
        moves = [move for _ in range(GAMES_A_STEP) for move in learner.play(env)]
        observations, masks, actions, nets = map(np.array, zip(*moves, strict=True))
        learner.improve(observations, masks, actions, nets, rate)
    return learner.layers


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a network, and save it as a bot.")
    parser.add_argument("network", type=Path, nargs="?", default=Path("mine.safetensors"))
    parser.add_argument("--games", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    layers = train(arguments.games, arguments.seed)
    save_network(layers, arguments.network, game="one_card", players=PLAYERS, activation="relu")
