import io
import json
import re
import zipfile

import pytest
from django.db import transaction
from django.test import Client
from openpyxl import load_workbook
from pyarrow import parquet

from games.bots.registry import BUILT_IN, installed_bots
from games.bots.runner import play_game
from games.live import clocks
from games.rules.cards import Card
from games.rules.registry import PRESETS
from games.site.db import bulk
from games.spaces.models import Space
from games.tables import log
from games.tables.derived import recounting
from games.tables.models import Table
from games.tables.store import new_table
from games.variants.models import Variant
from tests.support.live import let_time_run_out, open_table, quiet_seed

pytestmark = pytest.mark.usefixtures("published")


def text_of(reply):
    if "spreadsheetml" in reply["Content-Type"]:
        return str(list(load_workbook(io.BytesIO(reply.getvalue())).active.values))
    if "zip" in reply["Content-Type"]:
        with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
            return archive.read("records.ndjson").decode() + archive.read("games.ndjson").decode()
    if "parquet" in reply["Content-Type"]:
        return json.dumps(parquet.read_table(io.BytesIO(reply.getvalue())).to_pylist(), default=lambda _: "a time")
    return reply.getvalue().decode()


@pytest.fixture
def table(ada, bo):
    return open_table(ada, bo)


def test_a_table_begins_when_it_is_full(ada, bo):
    ada.create("players/", {"name": "Me"})
    bo.create("players/", {"name": "Me"})
    opened = ada.create("tables/", {"seats": [None, "ada.me", "random"]})
    path = f"tables/{opened['id']}/"

    assert (opened["status"], ada.all(f"{path}events/")) == ("open", [])
    assert ada.error("GET", f"{path}state/", expect=409)["code"] == "not_begun"
    joined = bo.post(f"{path}join/", {"player": "bo.me"})
    assert (joined["status"], [seat["name"] for seat in joined["seats"]]) == (
        "playing",
        ["Me (bo)", "Me (ada)", "random"],
    )
    assert ada.error("POST", f"{path}join/", {"player": "random"}, expect=409)["code"] == "not_open"


def test_nobody_seats_another_users_player(ada, bo, staff):
    ada.create("players/", {"name": "Me"})
    ada.create("players/", {"name": "Remote", "kind": "remote", "private": False})
    table = bo.create("tables/", {"seats": [None] * 3})

    for api in (bo, staff):
        api.post("tables/", {"seats": ["ada.remote", None, None]}, expect=403)
        api.post(f"tables/{table['id']}/join/", {"player": "ada.me"}, expect=403)
    assert ada.error("POST", "tables/", {"seats": ["ada.me", "ada.me", None]})["code"] == "already_seated"
    assert ada.error("POST", "tables/", {"seats": ["random"] * 14})["attr"] == "seats"


def test_a_guest_takes_one_seat_and_cannot_fill_the_table(ada, bo):
    for name in ("One", "Two"):
        bo.create("players/", {"name": name, "kind": "remote"})
    path = f"tables/{ada.create('tables/', {'seats': [None] * 3})['id']}/"
    bo.post(f"{path}join/", {"player": "bo.one"})

    for more in ({"player": "bo.two"}, {"player": "bo.one", "seat": 2}, {"player": "random"}):
        assert bo.error("POST", f"{path}join/", more, expect=403)["code"] == "not_your_table"
    assert ada.post(f"{path}cancel/")["status"] == "cancelled"


def test_a_policy_bots_owner_does_not_own_its_seat(ada, bo):
    ada.create("players/", {"name": "Bot", "policy": {"swap": []}, "private": False})
    bo.create("players/", {"name": "Me"})
    table = bo.create("tables/", {"seats": ["bo.me", "ada.bot", "random"]})

    ada.get(f"tables/{table['id']}/state/", seat=1, expect=403)


def test_only_a_seats_owner_moves_for_it_or_sees_its_card(ada, bo, staff, anybody, table):
    (turn,) = ada.all("turns/")

    assert (turn["seat"], turn["after"], turn["legal_moves"], bo.all("turns/")) == (0, 3, ["stand", "swap"], [])
    assert turn["state"] == ada.get(f"{table}state/", seat=0)
    assert [bool(seat["card"]) for seat in turn["state"]["seats"]] == [True, False, False]
    for other in (bo, staff, anybody):
        other.get(f"{table}state/", seat=0, expect=403)
        other.get(f"{table}events/", seat=0, expect=403)
    for other in (bo, staff):
        other.post(f"{table}moves/", {"seat": 0, "move": "stand", "after": 3}, expect=403)


def test_a_retry_changes_nothing_and_any_other_late_move_is_a_conflict(ada, bo, table):
    move = {"seat": 0, "move": "swap", "after": 3}
    made = ada.post(f"{table}moves/", move)

    assert ada.post(f"{table}moves/", move) == made
    late = ada.error("POST", f"{table}moves/", {**move, "move": "stand"}, expect=409)
    assert (late["code"], late["seq"]) == ("stale_move", 5)
    bo.post(f"{table}moves/", {"seat": 1, "move": "stand", "after": 3}, expect=409)
    bo.post(f"{table}moves/", {"seat": 1, "move": "stand", "after": 6}, expect=409)


def test_an_illegal_move_gets_the_legal_ones(ada, bo, table):
    for move in ("reenter", "dance"):
        assert ada.error("POST", f"{table}moves/", {"seat": 0, "move": move, "after": 3})["legal_moves"] == [
            "stand",
            "swap",
        ]
    assert bo.error("POST", f"{table}moves/", {"seat": 1, "move": "stand", "after": 3})["code"] == "out_of_turn"


def test_when_time_runs_out_the_passive_move_is_made_and_marked(ada, table):
    clocks.enforce_deadlines()
    assert ada.get(table)["seq"] == 3

    while ada.get(table)["status"] == "playing":
        let_time_run_out()
    assert ada.get(f"{table}record/")["deals"][0]["moves"][0] == {
        "player": "Me (ada)",
        "move": "stand",
        "forced": "timeout",
    }
    ada.post(f"{table}moves/", {"seat": 0, "move": "stand", "after": 3}, expect=409)


def test_a_game_played_move_by_move_counts_as_if_it_had_been_stored_whole(ada, bo, table):
    while ada.get(table)["status"] == "playing":
        for api in (ada, bo):
            for turn in api.all("turns/"):
                api.post(
                    f"{table}moves/", {"seat": turn["seat"], "move": turn["legal_moves"][-1], "after": turn["after"]}
                )
    paths = [
        "tables/",
        "deals/",
        "swaps/",
        "eliminations/",
        "stats/players/",
        "stats/cards/",
        "stats/seats/",
        "stats/variants/",
    ]
    live = [ada.all(path) for path in paths]

    list(recounting.rebuild())
    assert [ada.all(path) for path in paths] == live
    assert sum(seat["net"] for seat in live[0][0]["seats"]) == 0


def test_a_table_that_never_fills_expires_or_is_cancelled_by_its_creator(ada, bo):
    first, second = (f"tables/{ada.create('tables/', {'seats': [None] * 3})['id']}/" for _ in range(2))

    bo.post(f"{first}cancel/", expect=403)
    assert ada.post(f"{first}cancel/")["status"] == "cancelled"
    let_time_run_out()
    assert ada.get(second)["status"] == "cancelled"


def test_only_staff_cancel_a_game_that_has_begun(ada, staff, table):
    ada.post(f"{table}cancel/", expect=409)

    assert staff.post(f"{table}cancel/")["status"] == "cancelled"
    assert ada.all("turns/") == []


@pytest.mark.parametrize(
    ("variant", "moves"), [("classic", []), ("classic", [(0, "swap")]), ("oberg-1967", [(0, "propose_redeal")])]
)
def test_two_tables_that_differ_only_in_an_unseen_card_give_the_same_replies(
    ada, bo, staff, anybody, settings, variant, moves
):
    """The dealer's card differs. Every route of the OpenAPI document is asked, and the admin too."""
    settings.KILLE_REQUESTS_A_MINUTE = 0
    browser = Client()
    browser.force_login(staff.user)
    routes = {
        path: {each["name"] for each in item["get"].get("parameters", ())}
        for path, item in anybody.get("schema/", format="json")["paths"].items()
        if "get" in item and "{slug}" not in path
    }
    filters = [
        "",
        *(f"?{name}={card}" for name in ("offered", "met", "card") for card in ("7", "8")),
        "?seat=2",
        "?seat=0",
        "?at=3",
        "?at=4",
        "?at=3&seat=2",
    ]

    def replies(dealers_card):
        Table.objects.unscoped().delete()
        table = open_table(
            ada, bo, seed=quiet_seed(lambda cards: cards == [Card.TWO, Card.FIVE, dealers_card]), variant=variant
        )
        table_id = table.split("/")[1]
        for seat, move in moves:
            ada.post(f"{table}moves/", {"seat": seat, "move": move, "after": 3})
        Table.objects.unscoped().update(record_id="same")
        found = {
            (name, route, query): api.client.get(route.replace("{id}", table_id) + query)
            for name, api in {"ada": ada, "staff": staff}.items()
            for route, parameters in routes.items()
            for query in filters
            if set(re.findall(r"(\w+)=", query)) <= parameters
        }
        # Many of the questions are rightly refused. These must not be, or the comparison would be of errors alone.
        for route in (
            "tables/",
            "tables/{id}/events/",
            "tables/{id}/state/",
            "tables/{id}/record/",
            "turns/",
            "swaps/",
        ):
            assert found["ada", f"/api/v1/{route}", ""].status_code == 200
        assert found["ada", "/api/v1/tables/{id}/state/", "?seat=0"].status_code == 200
        assert max(reply.status_code for reply in found.values()) < 429
        found = {key: f"{reply.status_code} {text_of(reply)}" for key, reply in found.items()}
        found["illegal"] = json.dumps(
            bo.error("POST", f"{table}moves/", {"seat": 1, "move": "x", "after": ada.get(table)["seq"]})
        )
        for page in ("/admin/games/table/", f"/admin/games/table/{table_id}/change/"):
            reply = browser.get(page)
            assert reply.status_code == 200
            found[page.replace(table_id, "")] = reply.text
        times = (
            r'\d{4}-\d\d-\d\dT[\d:.]+Z|\w+\.? \d+, \d{4}, [^<]+|name="csrfmiddlewaretoken" value="\w+"|nonce="[^"]+"'
        )
        return {key: re.sub(times, "", text).replace(table_id, "") for key, text in found.items()}

    # Ids so large that they cannot be taken for anything else in a reply.
    with transaction.atomic():
        bulk.reserve_ids(Table, 100_000)
        rules, site = Variant.objects.unscoped().get(slug=variant), Space.objects.unscoped().get(pk=Space.SITE)
        new_table(rules, 3, pk=100_000, history_key=100_000, space=site, status="open").save()
    assert replies(Card.SEVEN) == replies(Card.EIGHT)


def test_the_admin_cannot_be_asked_about_a_seed(staff, table):
    browser = Client()
    browser.force_login(staff.user)

    assert browser.get("/admin/games/table/", {"seed__startswith": "a"}).status_code == 400


def test_only_its_creator_fills_a_table_with_bots(ada, bo, staff):
    bo.create("players/", {"name": "Far", "kind": "remote"})
    bo.create("players/", {"name": "Data", "policy": {"swap": []}, "private": False})
    path = f"tables/{ada.create('tables/', {'seats': [None] * 4})['id']}/"

    bo.post(f"{path}join/", {"player": "bo.far"})
    for api, body in [
        (bo, {"player": "bo.far", "seat": 1}),
        (bo, {"player": "bo.data"}),
        (bo, {"player": "random"}),
        (staff, {"player": "random"}),
    ]:
        assert api.error("POST", f"{path}join/", body, expect=403)["code"] == "not_your_table"
    ada.post(f"{path}join/", {"player": "bo.data"})
    assert ada.post(f"{path}cancel/")["status"] == "cancelled"


@pytest.mark.parametrize("variant", PRESETS)
def test_one_seed_gives_one_game_at_a_live_table_and_in_a_batch(ada, variant):
    ada.create("players/", {"name": "Me"})
    table = ada.create("tables/", {"variant": variant, "seats": [None, "random", "random", "random"]})["id"]
    Table.objects.unscoped().update(seed="seed")
    ada.post(f"tables/{table}/join/", {"player": "ada.me"})

    while turns := ada.all("turns/"):
        card = {"card": turns[0]["legal_cards"][0]} if turns[0]["legal_cards"] else {}
        ada.post(
            f"tables/{table}/moves/",
            {"seat": 0, "move": turns[0]["legal_moves"][0], "after": turns[0]["after"], **card},
        )
    bots = [BUILT_IN["always-stand"], *[BUILT_IN["random"]] * 3]
    assert log.read(int(table)) == play_game(PRESETS[variant].rules, bots, "seed").events


def test_a_game_goes_on_when_an_upgrade_takes_its_bot_away(ada, bo, table, monkeypatch):
    monkeypatch.setattr(installed_bots()["always-stand"], "version", 2)

    while ada.get(table)["status"] == "playing":
        let_time_run_out()
    assert ada.get(table)["status"] == "finished"
    assert ada.get(f"{table}record/")["deals"][0]["moves"][2]["forced"] == "fault"
