from random import Random

import numpy as np
import pytest

from games.analysis.measuring import net_of
from games.analysis.training import courses
from games.analysis.training.fitting import Learner, Lessons
from games.analysis.training.lessons import Luck
from games.bots.expert import situations
from games.bots.expert.network import Network
from games.bots.expert.policy import load
from games.bots.registry import BUILT_IN
from games.rules.one_card.options import PRESETS
from tests.support.one_card import play
from tests.support.service import CHECKOUT

EXPERT = BUILT_IN["expert"]
NO_REENTRY = PRESETS["no-reentry"].rules
OBERG = {"harlequin": "dealt_low", "two_player_rules": False, "redeal_proposal": True}


@pytest.mark.parametrize(
    ("cards", "moves", "options", "expected"),
    [
        ("mask 7 8 9", "", {}, "swap"),
        ("11 7 8 9", "", {}, "stand"),
        ("2 mask 8 9", "swap", {}, "stand"),
        ("2 9 8 9", "swap", {}, "swap"),
        ("harlequin 7 8 9", "", {}, "stand"),
        ("harlequin 7 8 9", "", {"harlequin": "dealt_low"}, "swap"),
        ("9 9 hussar", "propose_redeal", OBERG, "decline"),
        ("1 5 9", "stand " * 3, {"stake": 50}, "reenter"),
        ("1 5 9", "stand " * 3, {"reentry": "twice", "second_reentry_price": "whole_pot"}, "leave"),
    ],
)
def test_expert_makes_the_plain_choices(cards, moves, options, expected):
    assert EXPERT.choose(play(cards, moves, **options).view(), Random(0)) == expected


def test_the_shipped_policy_fits_the_situations_and_the_docs_state_its_command():
    policy = load()

    assert (policy.deals.sizes, policy.offers.sizes) == (situations.IN_DEAL_SIZES, situations.OFFER_SIZES)
    assert f"kille {policy.made_by} games/bots/expert/policy.json" in (CHECKOUT / "docs/inside/methods.md").read_text()


def test_a_situation_follows_cards_through_swaps_and_the_pig():
    passed_on = situations.in_deal(play("2 7 9 10", "swap swap").view())
    undone = situations.in_deal(play("2 7 pig 10", "swap swap stand").view())

    assert (passed_on.passed_on, passed_on.swaps, passed_on.lowest_known) == (2, 2, 11)
    assert (undone.passed_on, undone.swaps, undone.undone, undone.struck) == (0, 0, 1, 1)


def test_expert_beats_a_field_of_simple_bots():
    net = net_of([0], [EXPERT, *[BUILT_IN["threshold-5"]] * 5], NO_REENTRY, blocks=600, seed="test")

    assert net.games == 3600
    assert net.interval[0] > 0


def test_like_bots_net_nothing_over_a_block():
    assert net_of([0, 2], [BUILT_IN["threshold-5"]] * 4, NO_REENTRY, blocks=5, seed="test") == (0, None, 20)


def test_luck_is_the_share_of_the_pot_that_a_deal_gave_or_took():
    events = play("1 5 9", "stand stand stand", stake=10).events

    assert [Luck().of(seat, 0, events) for seat in range(3)] == pytest.approx([-10, 5, 5])


def test_fitting_finds_a_function_through_noise_and_gaps():
    rng = np.random.default_rng(0)
    cases = rng.integers(4, size=(20_000, 2)).tolist()
    rows = [((a, b), [(a > b) + rng.normal(0, 0.3), b / 4 if a else np.nan]) for a, b in cases]
    learner = Learner.blank((4, 4), 16, 2, rng)

    learner.fit([Lessons(rows)], passes=60, rate=2e-3)

    network = Network(learner.weights)
    assert network.values((3, 2)) == pytest.approx((1, 0.5), abs=0.06)
    assert network.values((2, 3)) == pytest.approx((0, 0.75), abs=0.06)


def test_a_responder_learns_what_expert_does_not_know():
    # Players who never swap may well hold a poor card, so a dealer can keep a middling one.
    field = BUILT_IN["always-stand"]
    view = play("9 9 5", "stand stand", reentry="none").view()

    responder = courses.train_responder(field, NO_REENTRY, 3, "test", courses.Effort(deals=15_000, games=0))

    assert responder.gains(view)[1] < EXPERT.gains(view)[1] - 0.05
