import json
from copy import deepcopy
from importlib.metadata import EntryPoint
from random import Random

import pytest
from hypothesis import given, settings

from games.bots import registry
from games.bots.policy import PolicyBot, PolicyError, parse_policy
from games.bots.registry import BUILT_IN
from games.bots.runner import generator, play_game
from games.rules.events import Chose
from games.rules.registry import PRESETS
from tests.support.bots import Cheats, Raises
from tests.support.one_card import play
from tests.support.playing import tables
from tests.support.service import CHECKOUT


def choice(bot, cards, moves="", **options):
    return bot.choose(play(cards, moves, **options).view(), Random(0))


@pytest.mark.parametrize("slug", BUILT_IN)
@given(table=tables())
@settings(max_examples=12)
def test_every_bot_plays_legally_and_the_same_from_the_same_seed(slug, table):
    rules, size, seed = table
    bot = BUILT_IN[slug]
    if rules.game not in bot.games or set(bot.named_cards) - rules.pack.by_key.keys():
        rules, size = next(preset.rules for preset in PRESETS.values() if preset.rules.game in bot.games), 4
    bots = [(bot, BUILT_IN["random"])[seat % 2] for seat in range(size)]

    events = play_game(rules, bots, seed).events
    assert not [event for event in events if isinstance(event, Chose) and event.forced]
    assert play_game(rules, bots, seed).events == events


@pytest.mark.parametrize(
    ("slug", "card", "options", "expected"),
    [
        ("threshold-5", "5", {}, "swap"),
        ("threshold-5", "6", {}, "stand"),
        ("threshold-1", "wreath", {}, "swap"),
        ("threshold-12", "inn", {}, "stand"),
        ("threshold-1", "harlequin", {}, "stand"),
        ("threshold-1", "harlequin", {"harlequin": "dealt_low"}, "swap"),
        ("always-stand", "mask", {"redeal_proposal": True}, "stand"),
        ("always-swap", "cuckoo", {"redeal_proposal": True}, "swap"),
    ],
)
def test_the_simple_bots_play_as_named(slug, card, options, expected):
    assert choice(BUILT_IN[slug], f"{card} 7 8", **options) == expected


@pytest.mark.parametrize("slug", ["always-stand", "always-swap", "threshold-7"])
def test_the_simple_bots_decline_and_leave(slug):
    assert choice(BUILT_IN[slug], "1 2 3", "propose_redeal", redeal_proposal=True) == "decline"
    assert choice(BUILT_IN[slug], "1 2 3", "stand stand stand") == "leave"


def test_counter_stands_on_a_low_card_when_it_knows_of_a_lower():
    assert choice(BUILT_IN["counter"], "2 mask 9", "swap") == "stand"
    assert choice(BUILT_IN["counter"], "2 9 9", "swap") == "swap"


def test_counter_re_enters_for_a_stake_and_not_for_the_pot():
    assert choice(BUILT_IN["counter"], "1 5 9", "stand stand stand") == "reenter"
    assert (
        choice(BUILT_IN["counter"], "1 5 9", "stand stand stand", reentry="twice", second_reentry_price="whole_pot")
        == "leave"
    )


@pytest.mark.parametrize("bot", [Raises(), Cheats()])
def test_a_faulty_bot_gets_the_passive_move(bot):
    match = play_game(PRESETS["classic"].rules, [bot, BUILT_IN["random"], BUILT_IN["random"]], "seed")

    own = {(event.choice, event.forced) for event in match.events if isinstance(event, Chose) and event.seat == 0}
    assert match.finished
    assert ("stand", "fault") in own
    assert own <= {("stand", "fault"), ("leave", "fault")}


@pytest.mark.parametrize(
    ("cards", "moves", "expected"),
    [
        ("4 7 7 8", "", "swap"),
        ("5 7 7 8", "", "stand"),
        ("6 7 7", "", "swap"),
        ("7 7 8 5", "stand stand stand", "swap"),
        ("2 1 7 8", "swap", "stand"),
        ("2 3 7 8", "swap", "swap"),
        ("2 3 7 8", "stand stand stand stand", "reenter"),
    ],
)
def test_the_first_rule_of_a_policy_that_fits_decides(cards, moves, expected):
    policy = parse_policy(json.loads((CHECKOUT / "examples/policy.json").read_text()))

    assert choice(PolicyBot(policy), cards, moves) == expected


@pytest.mark.parametrize(
    ("policy", "reason"),
    [
        ({}, "swap"),
        ({"swap": [{"up_to": "13"}]}, r"swap\[0\].up_to"),
        ({"swap": [{"position": [0]}]}, "from 1"),
        ({"swap": [], "code": "x"}, "code"),
    ],
)
def test_a_bad_policy_says_where(policy, reason):
    with pytest.raises(PolicyError, match=reason):
        parse_policy(policy)


def test_a_broken_plug_in_is_left_out_and_cannot_take_a_built_in_name(monkeypatch, caplog):
    entries = {
        "random": "tests.support.bots:Cheats",
        "gone": "no_such_module:Bot",
        "no-bot": "pathlib:Path",
        "cheats": "tests.support.bots:Cheats",
    }
    monkeypatch.setattr(
        registry, "entry_points", lambda group: [EntryPoint(*entry, group) for entry in entries.items()]
    )

    bots = registry.installed_bots.__wrapped__()
    assert bots.keys() - BUILT_IN.keys() == {"cheats"}
    assert bots["random"] is BUILT_IN["random"]
    assert len(caplog.records) == 3


def test_a_bot_s_generator_can_be_saved_restored_and_copied():
    rng = generator("a secret", 0)
    rng.gauss()
    state, twin = rng.getstate(), deepcopy(rng)

    first = [rng.gauss() for _ in range(40)]
    rng.setstate(state)
    assert first == [rng.gauss() for _ in range(40)] == [twin.gauss() for _ in range(40)]
    assert "secret" not in repr(state)
