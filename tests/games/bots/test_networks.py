"""Networks: their files, their arithmetic and their moves."""

import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from games.bots.fitting import check_fits
from games.bots.networks import arithmetic
from games.bots.networks.bot import NetworkBot
from games.bots.networks.network import MOST_BYTES, Network, NetworkError
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.common.errors import InvalidError
from games.learning import env, save_network, solo_env
from games.rules.cards import RANKS
from games.rules.one_card.moves import OneCardMove
from games.rules.registry import GAMES, PRESETS
from tests.support.networks import network_file, random_layers, tensors_of, threshold_network, zipped
from tests.support.service import CHECKOUT

CLASSIC = PRESETS["classic"].rules
GOOD = tensors_of(random_layers())


@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize("game", GAMES)
def test_it_makes_the_legal_action_that_scores_highest_in_the_environment(game, activation, tmp_path):
    variant = next(iter(GAMES[game].presets))
    layers = random_layers(PRESETS[variant].rules, players=4, hidden=(16, 8))
    # In Fortran order, as a transposed array is.
    saved = [(np.asfortranarray(weight), bias) for weight, bias in layers]
    save_network(saved, tmp_path / "mine", game=game, players=4, activation=activation)
    bot, table = NetworkBot(Network((tmp_path / "mine").read_bytes())), env(variant, 4)
    table.reset(seed=1)
    while not (last := table.last())[2]:
        values = last[0]["observation"].astype(float)
        for weight, bias in layers:
            scores = weight @ values + bias
            values = np.tanh(scores) if activation == "tanh" else np.maximum(scores, 0)
        best = np.where(last[0]["action_mask"], scores, -np.inf).argmax()
        assert str(bot.choose(table._episodes.match.view(), Random())) == table.actions[best]
        table.step(best)


def test_scores_are_bit_for_bit_those_of_plain_arithmetic_in_order():
    layers = random_layers(hidden=(40,))
    values = inputs = np.random.default_rng(1).random(layers[0][0].shape[1]).tolist()
    for weight, bias in layers:
        sums = [0.0] * len(bias)
        for value, row in zip(values, weight.T.tolist(), strict=True):
            sums = [total + value * each for total, each in zip(sums, row, strict=True)]
        sums = [total + each for total, each in zip(sums, bias.tolist(), strict=True)]
        values = [max(total, 0) for total in sums]

    network = Network(network_file(tensors_of(layers)))
    assert arithmetic.scores(network.layers, "relu", np.array(inputs)).tolist() == sums


def test_tanh_is_right_to_nine_decimals():
    values = np.append(np.linspace(-30, 30, 6001), [-1e300, 1e300])

    assert np.abs(arithmetic.tanh(values) - np.tanh(values)).max() < 5e-10


def test_of_equal_scores_the_first_action_wins():
    rules = GAMES["krypkille"].default_rules
    zeros = [(weight * 0, bias * 0) for weight, bias in random_layers(rules)]
    bot = NetworkBot(Network(network_file(tensors_of(zeros), game="krypkille")))

    class Lowest(NetworkBot):
        def choose(self, view, rng):
            return min(view.legal, key=lambda card: card.rank)

    assert play_game(rules, [bot] * 3, "a").events == play_game(rules, [Lowest(bot.network)] * 3, "a").events


def test_a_network_that_is_set_to_a_threshold_plays_its_games():
    bot = NetworkBot(Network(threshold_network()))
    for seed in map(str, range(20)):
        assert (
            play_game(CLASSIC, [bot] * 3, seed).events == play_game(CLASSIC, [BUILT_IN["threshold-5"]] * 3, seed).events
        )


def changed(name, array):
    return network_file({key: each for key, each in (GOOD | {name: array}).items() if each is not None})


BAD_FILES = {
    "no safetensors file": [b"", b"hello, world", zipped({"data.pkl": "x"})],
    "damaged or cut short": [network_file()[:-1], network_file() + b"x", b"\xff" * 8 + b"{}"],
    "4 MiB": [bytes(MOST_BYTES + 1)],
    "8 layers": [network_file(tensors_of(random_layers(hidden=[2] * 8)))],
    "has no `game`": [network_file(game=None)],
    "`game` must be .* not 'poker'": [network_file(game="poker")],
    "`players` must be": [network_file(players="14"), network_file(players="three")],
    "relu or tanh": [network_file(activation="gelu")],
    "takes 269 inputs, .* with 4 players has 343": [network_file(players="4")],
    "gives 2 scores": [network_file(tensors_of([(GOOD["layers.0.weight"][:2], np.zeros(2, "f4"))]))],
    "has no tensor layers": [changed("layers.1.bias", None), network_file({})],
    "'value.weight' has no place": [changed("value.weight", np.zeros(1, "f4"))],
    "is F64": [changed("layers.0.bias", np.zeros(8))],
    r"must have \[8\]": [changed("layers.0.bias", np.zeros((8, 1), "f4"))],
    r"must have \[…, 8\]": [changed("layers.1.weight", np.zeros(shape, "f4")) for shape in [(8, 9), (0, 8)]],
    "NaN or infinity": [changed("layers.0.bias", np.full(8, each, "f4")) for each in (np.nan, -np.inf)],
    "overflow": [network_file(tensors_of((w * 0 + 3e38, b) for w, b in random_layers(hidden=[2] * 7)))],
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(words):
    for file in BAD_FILES[words]:
        with pytest.raises(NetworkError, match=words):
            Network(file)


def test_it_fits_one_game_and_one_size_with_any_options():
    cuccu = GAMES["cuccu"].default_rules
    bot = NetworkBot(Network(network_file(tensors_of(random_layers(cuccu)), game="cuccu")))

    check_fits(bot, "mine", older := cuccu.changed({"stake": 5, "lions": False}), 3)
    assert not any(getattr(event, "forced", None) for event in play_game(older, [bot] * 3, "a").events)
    for rules, size, words in [(cuccu, 4, "of 3, not of 4"), (CLASSIC, 3, "does not play")]:
        with pytest.raises(InvalidError, match=words):
            check_fits(bot, "mine", rules, size)


def test_the_example_learns_to_swap_low_cards_sooner_than_high_ones(tmp_path):
    example = [sys.executable, "examples/train_network.py", tmp_path / "mine", "--games", "5000"]
    subprocess.run(example, cwd=CHECKOUT, env={**os.environ, "PYTHONPATH": str(CHECKOUT)}, check=True)
    network = Network((tmp_path / "mine").read_bytes())

    def leaning(card):
        scores = arithmetic.scores(network.layers, "relu", np.eye(network.shape.sizes[0])[card.rank])
        return scores[list(OneCardMove).index("swap")] - scores[list(OneCardMove).index("stand")]

    assert sum(map(leaning, RANKS[:5])) > sum(map(leaning, RANKS[-6:-1])) + 1


def test_what_would_be_refused_is_not_saved(tmp_path):
    with pytest.raises(ValueError, match="with 6 players"):
        save_network(random_layers(players=3), tmp_path / "mine")
    assert list(tmp_path.iterdir()) == []


def test_saving_needs_no_extra(tmp_path):
    code = (
        "import sys; sys.modules['gymnasium'] = sys.modules['pettingzoo'] = None; import games.learning as learning;"
        "learning.save_network([([[0] * 269] * 8, [0] * 8)], sys.argv[1], players=3)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "mine"], cwd=CHECKOUT, check=True)

    assert Network((tmp_path / "mine").read_bytes()).shape.sizes == (269, 8)


def test_it_sits_in_a_learners_field_of_its_size(tmp_path):
    (path := tmp_path / "mine.safetensors").write_bytes(threshold_network())
    own, twin = (solo_env(field=[bot] * 2) for bot in (str(path), "threshold-5"))
    for seat in (own, twin):
        seat.reset(seed=1)
        while not seat.step(seat.action_masks().argmax())[2]:
            pass

    assert own.record() == twin.record()
    with pytest.raises(ValueError, match="tables of 3, not of 4"):
        solo_env(field=[str(path)] * 3)
