import pytest
from hypothesis import given, settings

from games.analysis.what_if import Change, what_if
from games.bots.registry import BUILT_IN
from games.common.errors import InvalidError
from games.rules.deals import deals_of
from games.rules.events import Staked, WentOut
from tests.support.one_card import play
from tests.support.playing import random_game, tables


def replayed(match, change=None, *, deal=1, bot="always-stand", seed="seed", **options):
    stored = list(deals_of(match.events))[deal - 1]
    rules = match.state.rules.changed(options)
    return what_if(match.events, stored, rules=rules, change=change, bot=BUILT_IN[bot], seed=seed)


def out(alternative):
    return {event.seat: event.causes for event in alternative.deal.events if type(event) is WentOut}


@given(table=tables())
@settings(max_examples=25)
def test_with_nothing_changed_every_deal_goes_as_it_did(table):
    match = random_game(*table)

    for deal in list(deals_of(match.events))[:6]:
        same = replayed(match, deal=deal.number, bot="random")
        # The stakes for the deal after are paid only if there is one.
        assert [event for event in same.deal.events if type(event) is not Staked] == [
            event for event in deal.events if type(event) is not Staked
        ]
        assert "bot" not in same.authors.values()
        assert same.made_up == []


def test_the_bot_moves_only_for_a_player_whose_card_is_another():
    match = play("1 8 9 10", "swap swap stand stand", reentry="none")

    other = replayed(match, Change(4, "stand"))

    assert list(other.authors.values()) == ["change", "bot", "bot", "record"]
    assert out(other) == {0: ("lowest",)}


def test_another_reading_of_the_pig_puts_out_another_player():
    match = play("3 8 pig 2", "swap swap stand stand", reentry="none")

    assert out(replayed(match)) == {0: ("pig",), 3: ("lowest",)}
    assert out(replayed(match, pig_knocks_out="asker")) == {1: ("pig",), 3: ("lowest",)}


def test_a_card_that_the_record_lacks_comes_from_the_rest_of_the_pack():
    match = play("7 7 8", "stand stand stand", reentry="none")

    drawn = {replayed(match, Change(6, "swap"), seed=str(seed)).made_up[0] for seed in range(150)}

    assert "7" not in drawn
    assert len(drawn) >= 18


def test_rules_that_add_re_entry_deal_the_same_players_in():
    match = play("1 8 9 10", "stand " * 7, deals=2, reentry="none")

    other = replayed(match, deal=2, bot="counter", reentry="three_times")

    assert other.deal.begun == list(deals_of(match.events))[1].begun


def test_a_proposal_that_the_other_rules_lack_is_passed_over():
    match = play("1 8 9", "propose_redeal decline swap stand stand", redeal_proposal=True, reentry="none")

    assert list(replayed(match, redeal_proposal=False).authors.values()) == ["record"] * 3
    with pytest.raises(InvalidError, match="never comes"):
        replayed(match, Change(5, "accept"), redeal_proposal=False)
