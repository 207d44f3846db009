"""The route that says what a `?` can have been. The deals are made up."""

import pytest

from tests.support.live import open_table
from tests.support.made_up import all_stand, deal, game

MASK = deal("? flowerpot 7", all_stand(), out=["A"])


def stored(api, record):
    return f"tables/{api.upload(record)['results'][0]['table']}/"


def test_a_private_game_is_read_by_its_owner_or_with_its_key(ada, anybody):
    table = stored(ada, game(MASK))

    reply = ada.get(f"{table}unknowns/")

    (only,) = reply["results"]
    assert (only["deal"], only["player"], only["cards"], only["complete"]) == (1, "A", ["mask"], True)
    anybody.get(f"{table}unknowns/", expect=404)
    assert anybody.get(f"{table}unknowns/", key=ada.post(f"{table}share/")["key"]) == reply


def test_deals_that_were_kept_unplayed_can_be_asked_for_alone(ada):
    deals = deal("? flowerpot 7 9", all_stand("ABCD")), deal("- 3 ? 5", all_stand("CDB"))
    table = stored(ada, game(*deals, players="ABCD"))

    def asked(**query):
        return [(each["deal"], len(each["cards"])) for each in ada.get(f"{table}unknowns/", **query)["results"]]

    assert (asked(), asked(to_deal=1), asked(from_deal=2)) == ([(1, 1), (2, 21)], [(1, 1)], [(2, 21)])


@pytest.mark.usefixtures("published")
def test_the_hidden_cards_of_a_game_in_play_are_no_unknowns(ada, bo, anybody):
    table = open_table(ada, bo)

    assert [api.get(f"{table}unknowns/")["results"] for api in (ada, anybody)] == [[], []]


def test_a_game_that_has_only_its_result_has_none(ada):
    table = stored(ada, {"players": ["A", "B", "C"], "result": {"places": {"A": 1, "B": 2, "C": 3}}})

    assert ada.get(f"{table}unknowns/")["results"] == []


def test_an_earlier_revision_keeps_its_own_unknowns(ada):
    table = stored(ada, game(MASK) | {"id": "one"})
    ada.upload(game(deal("mask flowerpot 7", all_stand())) | {"id": "one"}, replace=True)

    assert [len(ada.get(f"{table}unknowns/", revision=number)["results"]) for number in (1, 2)] == [1, 0]
