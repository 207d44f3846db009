"""The learning environments, by their libraries' own tests and against the rules."""

import hashlib
import json
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from pettingzoo.test import api_test, seed_test

from games.bots.networks.encodings import ENCODINGS
from games.learning import env, solo_env
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.rules.cards import Card
from games.rules.events import Chose
from games.rules.one_card.options import OneCardRules
from games.rules.registry import GAMES, PRESETS
from tests.support.bots import CRASHES
from tests.support.one_card import play
from tests.support.playing import tables
from tests.support.service import CHECKOUT

# PettingZoo says these of every environment with an action mask that is not on its own list.
ADVICE = "Observation is not a NumPy array|Observation space for each agent probably should be"


def play_out(table, rng, look=lambda: None):
    """Random legal moves to the end. Gives each agent's reward."""
    rewards = {}
    for agent in table.agent_iter():
        look()
        observation, rewards[agent], over, _, _ = table.last()
        table.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"])))
    return rewards


@pytest.mark.parametrize("variant", PRESETS)
def test_pettingzoos_own_tests_pass(variant):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ADVICE)
        api_test(env(variant, 4), num_cycles=300)
        seed_test(lambda: env(variant, 4), num_cycles=50)


@pytest.mark.parametrize("variant", PRESETS)
def test_gymnasiums_own_test_passes(variant):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*not having a spec")
        check_env(solo_env(variant, ["random"] * 3, render_mode="ansi"))


@pytest.mark.parametrize("make", [env, solo_env])
def test_the_mode_human_prints_what_ansi_tells_and_an_unknown_mode_is_refused(make, capsys):
    printing, telling = make(render_mode="human"), make(render_mode="ansi")
    for seed in (1, 2):
        for each in (printing, telling):
            each.reset(seed=seed)
        at_the_start = capsys.readouterr().out
        assert at_the_start == telling.render() + "\n"
        for each in (printing, telling):
            each.step(0)

        assert printing.render() is None
        assert at_the_start + capsys.readouterr().out == telling.render() + "\n" != at_the_start
    with pytest.raises(ValueError, match="'ansi', 'human' or None, not 'rgb_array'"):
        make(render_mode="rgb_array")


def test_every_game_has_an_encoding():
    assert ENCODINGS.keys() == GAMES.keys()


@settings(max_examples=40)
@given(tables())
def test_an_episode_is_a_game_by_the_rules_and_its_rewards_are_the_nets(case):
    rules, size, seed = case
    table = env(next(iter(GAMES[rules.game].presets)), size, rules=rules.options)
    table.reset(seed=int(seed))

    def look():
        for agent in table.agents:
            observation, view = table.observe(agent), table.view(agent)
            assert table.observation_space(agent)["observation"].contains(observation["observation"])
            assert {table.actions[each] for each in np.flatnonzero(observation["action_mask"])} == set(view["legal"])
            assert bool(view["legal"]) == (agent == table.agent_selection and not table.terminations[agent])

    looks = iter(range(60))
    rewards = play_out(table, np.random.default_rng(0), lambda: next(looks, None) is None or look())
    played = replay(parse_record(table.record()))
    assert [rewards[agent] for agent in table.possible_agents] == [net / rules.stake for net in played.state.result.net]
    assert played.record.rules == rules


def test_a_seat_sees_its_own_cards_and_no_others():
    def seen(cards, seat):
        match = play(cards, "swap stand")
        view = match.game.view(match.state, type(match.turn)(seat, ("stand",)))
        return ENCODINGS[OneCardRules.game](4, OneCardRules()).encode(view).tolist()

    assert seen("1 2 3 4", 2) == seen("7 8 3 9", 2) != seen("1 2 5 4", 2)
    assert seen("1 2 3 4", 0) == seen("1 2 8 9", 0) != seen("1 6 3 4", 0)


@pytest.mark.parametrize("variant", PRESETS)
def test_every_agents_view_at_the_first_move_names_only_its_own_cards(variant):
    table = env(variant, 4)
    table.reset(seed=1)
    deal = table.record()["deals"][-1]

    for agent, dealt in (deal.get("cards") or deal["hands"]).items():
        view = table.view(agent)
        own = sorted(dealt, key=Card) if isinstance(dealt, list) else dealt
        assert (view.get("hand") or view["card"], view.get("history", [])) == (own, [])


def test_the_actions_and_features_that_trained_models_depend_on_do_not_move():
    digests = {}
    for variant in ("oberg-1967", "femkortskille", "krypkille", "coucou", "gnav", "cuccu", "hexenspiel"):
        table, digest = env(variant, 4), hashlib.sha256()
        table.reset(seed=1)
        for step, _ in enumerate(table.agent_iter()):
            observation, _, over, _, _ = table.last()
            digest.update(json.dumps([table.actions, np.round(observation["observation"] * 1000).tolist()]).encode())
            legal = np.flatnonzero(observation["action_mask"])
            table.step(None if over else legal[step % len(legal)])
        digests[variant] = digest.hexdigest()[:8]

    assert digests == {
        "oberg-1967": "efc5a150",
        "femkortskille": "267431da",
        "krypkille": "ea06f753",
        "coucou": "51982468",
        "gnav": "7dbf6033",
        "cuccu": "e310fe0a",
        "hexenspiel": "3d582727",
    }


def test_a_seed_settles_a_run_of_different_episodes():
    def records(seed):
        table, found = env(), []
        for again in (seed, None, None):
            table.reset(seed=again)
            play_out(table, np.random.default_rng(0))
            found.append(json.dumps(table.record()))
        return found

    assert records(1) == records(1)
    assert len({*records(1), *records(2)}) == 6


def test_the_solo_seat_moves_round_and_the_others_play_as_named():
    table, seats = solo_env("no-reentry", ["always-stand", "always-swap"]), set()
    table.reset(seed=0)
    for _ in range(20):
        table.reset()
        over = False
        while not over:
            _, reward, over, _, _ = table.step(table.actions.index("stand"))
        played = replay(parse_record(table.record()))
        made = {((event.seat - table.seat) % 3, event.choice) for event in played.events if isinstance(event, Chose)}
        assert (0, "stand") in made
        assert not made & {(0, "swap"), (1, "swap")}
        assert reward == played.state.result.net[table.seat]
        seats.add(table.seat)
    assert seats == {0, 1, 2}


def test_a_script_may_be_in_the_field_and_its_fault_is_told_once(tmp_path):
    (tmp_path / "crash.py").write_text(CRASHES)
    table = solo_env("krypkille", [str(tmp_path / "crash.py"), "random"])

    with pytest.warns(UserWarning, match="ZeroDivisionError") as told:
        [table.reset(seed=seed) for seed in range(10)]
    assert len(told) == 1


def test_an_environment_can_be_sent_to_another_process():
    table = solo_env()
    table.reset(seed=0)

    assert (
        pickle.loads(pickle.dumps(table)).step(0)[0]["observation"].tolist() == table.step(0)[0]["observation"].tolist()
    )


def test_an_action_that_is_masked_out_is_a_fault_as_for_a_bot():
    table = solo_env(field=["random"] * 3)
    table.reset(seed=0)

    assert table.step(table.actions.index("refer"))[-1]["illegal"]
    assert "fault" in [move.get("forced") for deal in table.record()["deals"] for move in deal["moves"]]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: env("clasic"), "did you mean 'classic'"),
        (lambda: env(players=14), "3 to 13 players"),
        (lambda: env(rules={"pig": 1}), "has no option 'pig'"),
        (lambda: solo_env(field=["random", "treshold-5"]), "did you mean 'threshold-5'"),
        (lambda: solo_env("krypkille", ["random", "expert"]), "does not play Krypkille"),
        (lambda: solo_env(field=[]), "not 1"),
        (lambda: solo_env(field="counter"), "is a list"),
        (lambda: solo_env(field=[dict, dict]), "an instance of Bot"),
    ],
)
def test_what_cannot_be_played_is_refused(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True, text=True, check=False)


def test_it_loads_no_django():
    done = python("import sys, games.learning; games.learning.solo_env().reset(); print('django' in sys.modules)")

    assert done.stdout == "False\n", done.stderr


def test_without_the_extra_the_error_says_what_to_install():
    assert (
        "the extra `learning`"
        in python("import sys; sys.modules['gymnasium'] = None; from games.learning import env").stderr
    )
