"""What a remote bot is given at its turn, and its faults."""

import json

import msgspec
import pytest

from games.bots.runner import ask, generator
from games.rules.match import Match
from games.rules.registry import PRESETS
from games.rules.sources import NoCards
from games.tables import log
from tests.support.bots import script, script_bot
from tests.support.live import let_time_run_out

pytestmark = pytest.mark.usefixtures("published")


@pytest.fixture
def far(ada):
    return ada.create("players/", {"name": "Far", "kind": "remote", "version": 7, "private": False})


@pytest.fixture
def turn(ada, far):
    # In Krypkille nobody is passed by, whatever the cards.
    ada.create("tables/", {"seats": ["ada.far", "creeper", "creeper"], "variant": "krypkille"})
    return ada.all("turns/")[0]


def forced_at(api, turn):
    return api.get(f"tables/{turn['table']}/events/")["results"][turn["after"]].get("forced")


def send(api, turn, expect=200, **move):
    return api.post(f"tables/{turn['table']}/moves/", {"seat": 0, "after": turn["after"], **move}, expect=expect)


@pytest.mark.parametrize("variant", PRESETS)
def test_a_turn_has_the_view_that_a_script_gets_less_its_random_number(ada, far, variant):
    while not (turns := ada.all("turns/")):
        ada.create("tables/", {"seats": ["random", "ada.far", "random", "random"], "variant": variant})
    match = Match(log.read(int(turns[0]["table"])), NoCards())
    view = match.view()

    given = ask(script_bot(script("raise ValueError")), view, generator("seed"), match).view
    assert {**turns[0]["view"], "random": given["random"]} == given
    assert {field.name for field in msgspec.structs.fields(view)} < given.keys()
    assert given["rules"] == json.loads(json.dumps(PRESETS[variant].rules.options))


def test_an_illegal_move_that_is_never_put_right_is_recorded_as_that(ada, turn):
    for _ in range(2):
        send(ada, turn, expect=400, move="stand")
    let_time_run_out()

    (fault,) = ada.all("players/ada.far/faults/")
    assert (fault["kind"], fault["count"], fault["version"], fault["view"]) == ("illegal", 2, 7, turn["view"])
    assert fault["message"].startswith("It answered 'stand'")
    assert forced_at(ada, turn) == "fault"

    (later,) = ada.all("turns/")
    let_time_run_out()
    assert [fault["kind"] for fault in ada.all("players/ada.far/faults/")] == ["timeout", "illegal"]
    assert forced_at(ada, later) == "timeout"


@pytest.mark.parametrize("move", ["play", "5"])
def test_a_card_that_is_sent_in_the_wrong_form_is_an_illegal_move_too(ada, bo, turn, move):
    send(bo, turn, expect=400, move=move)
    assert ada.all("players/ada.far/faults/") == []
    refusal = send(ada, turn, expect=400, move=move)["errors"][0]["detail"]
    let_time_run_out()

    assert [(fault["kind"], fault["message"]) for fault in ada.all("players/ada.far/faults/")] == [("illegal", refusal)]
    assert forced_at(ada, turn) == "fault"


def test_it_may_still_put_an_illegal_move_right(ada, turn):
    send(ada, turn, expect=400, move="stand")
    send(ada, turn, move="play", card=turn["legal_cards"][0])

    assert (forced_at(ada, turn), len(ada.all("players/ada.far/faults/"))) == (None, 1)


def test_a_persons_slips_are_no_faults(ada):
    ada.create("players/", {"name": "Me"})
    ada.create("tables/", {"seats": ["ada.me", "creeper", "creeper"], "variant": "krypkille"})
    (turn,) = ada.all("turns/")
    send(ada, turn, expect=400, move="stand")
    let_time_run_out()

    assert (forced_at(ada, turn), ada.all("players/ada.me/faults/")) == ("timeout", [])


def test_its_stated_version_is_noted_at_its_seats(ada, turn):
    assert ada.patch("players/ada.far/", {"version": 9})["version"] == 9

    assert [row["version"] for row in ada.all("players/ada.far/versions/")] == [9, 7]
    assert ada.get(f"tables/{turn['table']}/")["seats"][0]["bot_version"] == 7
    assert ada.error("POST", "tables/", {"seats": ["ada.far@7", None, None]})["code"] == "no_such_version"


def test_where_a_fault_would_show_a_card_an_illegal_move_left_standing_looks_like_any_time_out(ada, anybody, far):
    table = ada.create("tables/", {"seats": ["ada.far", "always-stand", "always-stand"], "variant": "hexenspiel"})
    (turn,) = ada.all("turns/")
    send(ada, turn, expect=400, move="knock")
    let_time_run_out()

    assert anybody.get(f"tables/{table['id']}/events/", after=turn["after"])["results"][0]["forced"] == "timeout"
    assert [fault["kind"] for fault in ada.all("players/ada.far/faults/")] == ["illegal"]
