import pytest

from games.tables.models import LogEntry, Table
from tests.support.live import open_table
from tests.support.playing import random_record

pytestmark = pytest.mark.usefixtures("published")

NAMES = ["Ada", "Bo", "Cia"]


def record(cards, moves, stock="", **fields):
    """One deal between three. Its first choice is event 4."""
    deal = {
        "cards": dict(zip(NAMES, cards.split(), strict=True)),
        "stock": stock.split(),
        "moves": [{"player": name, "move": move} for name, move in zip(NAMES, moves.split(), strict=False)],
    }
    return {"players": NAMES, "variant": "no-reentry", "deals": [deal], **fields}


def stored(api, *arguments, **fields):
    api.upload(record(*arguments, **fields))
    return f"tables/{Table.objects.unscoped().latest('pk').pk}/"


def move(api, table, seat, name):
    api.post(f"{table}moves/", {"seat": seat, "move": name, "after": api.get(f"{table}events/")["seq"]})


def test_the_odds_state_their_model_method_and_error(ada, anybody):
    odds = anybody.get(stored(ada, "mask 8 9", "stand stand stand") + "odds/", at=4, model="threshold-5")

    assert (odds["seat"], odds["card"], odds["chosen"], odds["best"]) == (0, "mask", "stand", "swap")
    assert (odds["model"], odds["method"]) == ("threshold-5", "exact")
    assert [(each["move"], each["error"]) for each in odds["moves"]] == [("stand", 0), ("swap", 0)]
    assert odds["cost"] == pytest.approx(odds["moves"][0]["out"] - odds["moves"][1]["out"], abs=1e-5)


@pytest.mark.parametrize(
    ("query", "code", "attr"),
    [
        ({}, "required", "at"),
        ({"at": 3}, "not_a_choice", "at"),
        ({"at": 99}, "max_value", "at"),
        ({"at": 4, "model": "knocker"}, "invalid_choice", "model"),
    ],
)
def test_a_bad_question_about_odds_is_named(ada, query, code, attr):
    error = ada.error("GET", stored(ada, "1 8 9", "stand stand stand") + "odds/", **query)

    assert (error["code"], error["attr"]) == (code, attr)


def test_a_review_names_the_blunder(ada, anybody):
    review = anybody.get(stored(ada, "mask 11 12", "stand stand stand") + "review/", model="threshold-5")

    blunderer, second, _ = review["players"]
    assert (review["deals"], review["next_deal"], blunderer["name"]) == ([1], None, "Ada")
    assert [(each["seq"], each["best"]) for each in blunderer["costliest"]] == [(4, "swap")]
    assert second["costliest"] == []


def test_anybody_may_ask_what_if_and_nothing_is_stored(ada, anybody):
    table = stored(ada, "1 8 9", "stand stand stand")
    before = anybody.get(f"{table}events/"), LogEntry.objects.count()

    reply = anybody.post(f"{table}what-if/", {"at": 4, "move": "swap", "bot": "always-stand"})

    assert (reply["actual"]["out"], reply["result"]["out"]) == ({"Ada": ["lowest"]}, {"Bo": ["lowest"]})
    assert reply["choices"] == [{"seq": 4, "by": "change"}, {"seq": 6, "by": "bot"}, {"seq": 7, "by": "record"}]
    assert [(event["seq"], event["type"]) for event in reply["events"][:2]] == [(3, "dealt"), (4, "offered")]
    assert (anybody.get(f"{table}events/"), LogEntry.objects.count()) == before


@pytest.mark.parametrize("other", [{"variant": "oberg-1967"}, {"rules": {"harlequin": "dealt_low"}}])
def test_what_if_under_other_rules(ada, other):
    table = stored(ada, "8 9 harlequin", "stand stand stand")

    reply = ada.post(f"{table}what-if/", {"deal": 1, "bot": "always-stand", **other})

    assert reply["result"]["out"] == {"Ada": ["lowest"], "Cia": ["low_harlequin"]}


@pytest.mark.parametrize(
    ("body", "code", "attr"),
    [
        ({}, "invalid", "at"),
        ({"at": 4, "deal": 1, "move": "swap"}, "invalid", "at"),
        ({"at": 4}, "invalid", "move"),
        ({"at": 4, "move": "play"}, "invalid", "card"),
        ({"at": 4, "move": "reenter"}, "illegal_move", "move"),
        ({"deal": 2}, "max_value", "deal"),
        ({"deal": 1, "rules": {"pig": 1}}, "invalid_option", "rules.pig"),
    ],
)
def test_a_bad_what_if_is_named(ada, body, code, attr):
    error = ada.error("POST", stored(ada, "1 8 9", "stand stand stand") + "what-if/", body)

    assert (error["code"], error["attr"]) == (code, attr)


def test_a_card_that_nobody_saw(ada):
    table = stored(ada, "1 8 ?", "stand stand swap", "9")

    assert ada.get(f"{table}odds/", at=5)["card"] == "8"
    assert ada.error("GET", f"{table}odds/", at=6)["code"] == "unseen_card"
    assert ada.get(f"{table}review/")["unjudged"] == 1
    assert len(ada.post(f"{table}what-if/", {"at": 6, "move": "stand"})["made_up"]) == 1


def assert_hidden(api, table, at):
    assert api.error("GET", f"{table}odds/", at=at, expect=403)["code"] == "hidden_cards"
    for body in ({"deal": 1}, {"at": at, "move": "swap"}, {"at": at, "move": "no such move"}):
        assert api.error("POST", f"{table}what-if/", body, expect=403)["code"] == "hidden_cards"
    assert api.get(f"{table}review/")["deals"] == []


def test_a_deal_in_play_is_closed_to_all_until_it_ends(ada, bo, staff):
    table = open_table(ada, bo)
    move(ada, table, 0, "stand")
    for api in (ada, bo, staff):
        assert_hidden(api, table, at=4)

    move(bo, table, 1, "stand")
    assert staff.get(f"{table}odds/", at=4)["chosen"] == "stand"
    assert staff.get(f"{table}review/")["deals"] == [1]


def test_a_deal_thrown_in_stays_closed_while_the_game_goes_on(ada, bo):
    for api in (ada, bo):
        api.post("players/", {"name": "Me"}, expect=201)
    opened = ada.create("tables/", {"variant": "oberg-1967", "seats": ["ada.me", "always-stand", None]})
    table = f"tables/{opened['id']}/"
    bo.post(f"{table}join/", {"player": "bo.me"})
    move(ada, table, 0, "propose_redeal")
    move(bo, table, 2, "accept")

    assert_hidden(ada, table, at=4)


def test_the_seed_of_a_table_plays_no_part(ada, bo):
    table = open_table(ada, bo)
    move(ada, table, 0, "stand")
    move(bo, table, 1, "stand")
    first = ada.post(f"{table}what-if/", {"at": 6, "move": "swap"})

    Table.objects.unscoped().update(seed="another")

    assert first["made_up"]
    assert ada.post(f"{table}what-if/", {"at": 6, "move": "swap"}) == first


@pytest.mark.parametrize("variant", ["femkortskille", "krypkille"])
def test_a_game_of_tricks_has_what_ifs_and_no_odds(ada, variant):
    ada.upload(random_record(1, variant=variant))
    table = f"tables/{Table.objects.unscoped().get().pk}/"
    played = next(event for event in ada.all(f"{table}events/") if event["type"] == "card_played")
    other = next(
        card for card in ada.get(f"{table}state/", at=played["seq"] - 1)["legal_cards"] if card != played["card"]
    )

    reply = ada.post(f"{table}what-if/", {"at": played["seq"], "move": "play", "card": other})

    assert reply["bot"] == "sampler"
    assert [event["card"] for event in reply["events"] if event["seq"] == played["seq"]] == [other]
    assert ada.error("GET", f"{table}odds/", at=played["seq"])["code"] == "wrong_game"
    assert ada.error("GET", f"{table}review/")["code"] == "wrong_game"
    for unfit in ({"bot": "expert"}, {"variant": "classic"}):
        assert ada.error("POST", f"{table}what-if/", {"deal": 1, **unfit})["code"] == "wrong_game"


def test_analyses_are_heavy_requests(ada, settings):
    table = stored(ada, "1 8 9", "stand stand stand")
    settings.KILLE_REQUESTS_A_MINUTE = 20
    ada.send("GET", f"{table}review/")

    ada.error("GET", f"{table}review/", expect=429)
    ada.error("POST", f"{table}what-if/", {"deal": 1}, expect=429)
    ada.error("GET", f"{table}odds/", at=6, expect=429)
    ada.get(table)


@pytest.mark.parametrize(
    ("body", "attr"),
    [
        ({"deal": 1, "rules": {"hold_back": False}}, "rules"),
        ({"deal": 1, "rules": {"stake": 100}}, "rules.stake"),
        ({"at": 4, "move": "6"}, "move"),
    ],
)
def test_a_what_if_that_the_deal_cannot_bear_is_refused(ada, body, attr):
    table = ada.create("tables/", {"variant": "krypkille", "seats": ["random"] * 3})

    assert ada.error("POST", f"tables/{table['id']}/what-if/", body)["attr"] == attr
