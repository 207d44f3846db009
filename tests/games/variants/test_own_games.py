"""A user's game with a pack of its own, wherever our games go. All its deals are made up."""

import csv
import io
import re

import pytest

from games.learning import env
from games.rules.registry import PRESETS
from games.tables.models import Table
from games.tables.rereading import difference_from_the_rules
from games.variants.forms import HouseRuleForm, PackForms
from tests.support.bots import script
from tests.support.importing import filled_in, outcomes, send
from tests.support.playing import BRIDGES, MARKET
from tests.support.tournaments import play_all, run

SHEET = """game,variant,deal,player,card,moves,drew
Fair,Market,1,Ada,13,swap,
Fair,Market,1,Bo,Ferry,stand,
Fair,Market,1,Cia,<b>tax</b> man,stand,
Fair,Market,2,Bo,Tiggaren,swap,15
Fair,Market,2,Cia,14,stand,
"""
RECORD = {
    "variant": "ada.market",
    "players": ["Ada", "Bo", "Cia"],
    "deals": [
        {
            "cards": {"Ada": "13", "Bo": "ferry", "Cia": "tax-collector"},
            "moves": [
                {"player": "Ada", "move": "swap"},
                *({"player": name, "move": "stand"} for name in ("Bo", "Cia")),
            ],
        }
    ],
}


@pytest.fixture
def market(ada):
    return ada.create("variants/", {"name": "Market", "based_on": "gnav", "rules": MARKET})


@pytest.fixture
def table(ada, market):
    return ada.upload(RECORD)["results"][0]["table"]


def test_its_cards_and_its_whole_definition_are_given(ada, bo, market):
    cards = ada.get("cards/", variant="ada.market")["results"]

    assert [(card["key"], card["copies"], card.get("power")) for card in cards] == [
        (card["key"], card["copies"], card.get("power")) for card in MARKET["pack"]
    ]
    assert market["rules"] == market["definition"] == market["rules"] | MARKET | {"announced": []}
    assert ada.get("variants/gnav/")["rules"] == {"stake": 1, "lives": 3}
    assert bo.error("GET", "cards/", variant="ada.market")["code"] == "does_not_exist"
    error = ada.error("POST", "variants/", {"name": "Bad", "based_on": "gnav", "rules": {"pack": []}})
    assert (error["attr"], error["code"]) == ("rules.pack", "invalid_option")


def test_a_change_of_pack_is_undone(ada):
    before = ada.create("variants/", {"name": "Mine", "based_on": "gnav", "rules": {"lives": 2}})
    ada.patch("variants/ada.mine/", {"rules": BRIDGES})

    ada.post(f"activity/{ada.all('activity/')[0]['id']}/undo/")

    assert ada.get("variants/ada.mine/") == before


def test_its_record_is_told_in_its_own_words_and_replays_where_the_variant_is_unknown(ada, bo, table):
    events, record = ada.all(f"tables/{table}/events/"), ada.get(f"tables/{table}/record/")

    assert events[0]["rules"]["pack"] == record["rules"]["pack"] == MARKET["pack"]
    assert [event["text"] for event in events[4:7]] == [
        "Bo shows Ada the Ferry.",
        "Cia shows Ada the <b>Tax</b> man: “Pay up!”",
        "Ada loses two lives to the <b>Tax</b> man.",
    ]
    theirs = bo.upload(record)["results"][0]["table"]
    assert bo.all(f"tables/{theirs}/events/") == events
    assert len(bo.all("swaps/", met="ferry")) == 1
    assert "&lt;b&gt;Tax&lt;/b&gt; man" in bo.browser().get(f"/tables/{theirs}/").text


def test_a_record_that_gives_a_presets_few_options_is_still_of_its_variant(ada, market):
    assert ada.post("replay/", RECORD | {"rules": {"stake": 2, "lives": 2}})["deals"][0]["out"] == {
        "Ada": ["lowest", "tax-collector"]
    }


def test_a_scoresheet_and_a_scorecard(ada, market):
    assert outcomes(send(ada, SHEET)) == ["created"]
    (stored,) = ada.exported()
    assert stored["deals"][1] == stored["deals"][1] | {"cards": {"Bo": "beggar", "Cia": "14"}, "stock": ["15"]}
    form = filled_in(ada.browser().get(f"/tables/{ada.all('tables/')[0]['id']}/correct/"))
    assert {"Ferry", "tax-collector"} <= set(form.values())

    people = [ada.create("players/", {"name": name})["slug"] for name in ("Dag", "Eva")]
    card = ada.create("scorecards/", {"players": people, "variant": "ada.market"})
    deal = {"number": 1, "lives_lost": {people[0]: 2}, "causes": {people[0]: "tax-collector"}}
    assert ada.post(f"scorecards/{card['id']}/deals/", deal)["status"] == "finished"
    assert "Ferry" in ada.browser().get(f"/scorecards/{card['id']}/").text


def test_search_finds_its_cards_and_causes_for_those_who_see_them(ada, bo, table):
    (swap,), (exit_,) = ada.all("swaps/"), ada.all("eliminations/")
    assert swap == swap | {"offered": "13", "passed": ["ferry"], "met": "tax-collector", "outcome": "tax-collector"}
    assert exit_ == exit_ | {"card": "13", "causes": ["lowest", "tax-collector"]}

    found = {"offered": "13", "met": "ferry", "outcome": "tax-collector", "cause": "tax-collector", "card": "13"}
    for name, key in [*found.items(), ("met", "tax-collector"), ("cause", "lowest")]:
        assert [row["id"] for row in ada.all("tables/", **{name: key})] == [table]
    for name in found:
        assert ada.all("tables/", **{name: "beggar"}) == []
        assert bo.error("GET", "tables/", **{name: "beggar"})["code"] == "invalid_choice"
    for page in ("swaps", "exits"):
        text = ada.browser().get(f"/history/{page}/", {"variant": "ada.market"}).text
        assert text.count("&lt;b&gt;Tax&lt;/b&gt; man") > 1
        assert "<b>Tax" not in text
    (choice, *_) = csv.DictReader(io.StringIO(ada.text("exports/choices.csv")))
    assert (choice["met"], choice["outcome"], choice["passed"]) == ("tax-collector", "tax-collector", "ferry")


def test_bots_play_it_and_its_cards_are_counted_apart_from_its_presets(ada, staff, market):
    played = run(["reckoner", "random", "threshold-5"], variant="ada.market", games=30)
    run(["random"] * 3, variant="gnav", games=3)

    assert not any(map(difference_from_the_rules, Table.objects.unscoped().filter(tournament_id=played.pk)))
    cards = {row["card"]: row for row in staff.get("stats/cards/", variant="ada.market")["results"]}
    assert list(cards) == [card["key"] for card in MARKET["pack"]]
    assert cards["ferry"]["met"]["count"] == len(staff.all("swaps/", met="ferry")) > 0
    assert staff.get("stats/cards/", game="gnav") == staff.get("stats/cards/", variant="gnav")
    assert staff.get("stats/seats/", game="gnav") == staff.get("stats/seats/", variant="gnav")
    (figures,) = staff.all("stats/players/", player="random", variant="ada.market")
    exits = len(staff.all("eliminations/", player="random", cause="tax-collector"))
    standings = {row["player"]: row for row in staff.get(f"tournaments/{played.pk}/standings/")["results"]}
    assert figures["exits"]["tax-collector"] == standings["random"]["exits"]["tax-collector"] == exits > 0
    assert list(figures["exits"]) == ["lowest", "beggar", "tax-collector"]
    for path in ("/statistics/", "/players/random/"):
        assert "Beggar" in staff.browser().get(path, {"variant": "ada.market"}).text


def test_a_live_table_with_a_script_that_simulates(ada, market):
    body = "assert view['rules']['pack'][0]['key'] == 'beggar'\nimport kille\n"
    body += "return max(view['legal'], key=lambda move: kille.simulate(view, move, games=2))"
    source = script("if 'pack' not in view['rules']: return view['passive']\n" + body)
    ada.create("players/", {"name": "Bot", "games": ["gnav"], "script": source})
    me = ada.create("players/", {"name": "Me"})["slug"]
    table = ada.create("tables/", {"variant": "ada.market", "seats": [me, "ada.bot", "reckoner"]})["id"]

    assert "Beggar" in ada.browser().get(f"/tables/{table}/play/").text
    (turn,) = ada.all("turns/")
    ada.post(f"tables/{table}/moves/", {"seat": 0, "after": turn["after"], "move": "stand"})
    assert any(event.get("seat") == 1 and "forced" in event for event in ada.all(f"tables/{table}/events/"))
    assert ada.all("players/ada.bot/faults/") == []


@pytest.mark.parametrize(
    ("seats", "words"), [(["random"] * 4, "takes 2 to 3 players"), (["random", "threshold-7"], "which this pack lacks")]
)
def test_a_table_that_its_pack_does_not_fit_is_refused(ada, seats, words):
    ada.create("variants/", {"name": "Bridges", "based_on": "gnav", "rules": BRIDGES})
    me = ada.create("players/", {"name": "Me"})["slug"]

    assert words in ada.error("POST", "tables/", {"variant": "ada.bridges", "seats": [me, *seats]})["detail"]


def test_odds_and_a_what_if_with_another_power(ada, table):
    odds = ada.get(f"tables/{table}/odds/", at=4)
    cheaper = [card | {"power": {"costs": 1}} if card["key"] == "tax-collector" else card for card in MARKET["pack"]]
    other = ada.post(f"tables/{table}/what-if/", {"deal": 1, "rules": {"pack": cheaper, "lives": 3}})

    assert (odds["card"], odds["unit"], len(odds["moves"])) == ("13", "lives", 2)
    assert "Ada loses a life to the <b>Tax</b> man." in [event["text"] for event in other["events"]]


def test_its_rules_are_compared_with_those_that_it_began_as(ada):
    body = {"kind": "rules", "variant": "gnav", "change": MARKET, "bots": ["random"] * 3, "games": 20}
    made = ada.create("experiments/", body)
    play_all()

    effects = {row["measure"]: row for row in ada.get(f"experiments/{made['id']}/")["result"]["results"]}
    assert effects["exits_dragoon"]["changed"] == effects["exits_tax-collector"]["base"] == 0
    assert effects["exits_tax-collector"]["changed"] > 0
    assert ada.browser().get(f"/experiments/{made['id']}/").status_code == 200


def test_an_experiment_may_give_an_option_the_value_that_its_preset_has(ada):
    body = {"kind": "bots", "variant": "gnav", "a": "reckoner", "b": "random", "games": 12}
    made = ada.create("experiments/", body | {"rules": {"dealers_draws": 1}})

    assert ada.browser().get(f"/experiments/{made['id']}/").status_code == 200


def test_the_learning_environment():
    table = env("gnav", 3, rules=MARKET)
    table.reset(seed=1)
    for agent in table.agent_iter():
        seen, _reward, is_over, _cut, _info = table.last()
        assert table.observation_space(agent).contains(seen)
        table.step(None if is_over else int(seen["action_mask"].nonzero()[0][-1]))

    assert table.observation_space("player_0") != env("gnav", 3).observation_space("player_0")


def as_sent(variant, **changes):
    """What a browser sends from the form that begins as this variant."""
    rules = PRESETS[variant].rules
    options = HouseRuleForm(base=rules, options=rules.listed_values().keys() | {"lives", "stake", "dealers_draws"})
    fields = [field for form in (options, *PackForms(None, rules).shown) for field in form]
    sent = {field.html_name: field.value() for field in fields if field.value() is not False}
    return {name: "" if value is None else value for name, value in (sent | {"name": "Mine"} | changes).items()}


@pytest.mark.parametrize("variant", ["coucou", "gnav", "cuccu", "hexenspiel"])
def test_the_form_sent_as_it_is_gives_its_preset(variant):
    rules = PRESETS[variant].rules
    cards = PackForms(as_sent(variant), rules)

    assert cards.is_valid()
    assert rules.changed(cards.options()) == rules


def test_the_form_keeps_a_card_that_a_power_names():
    cards = PackForms(as_sent("cuccu", **{"card4-copies": 0}), PRESETS["cuccu"].rules)

    assert not cards.is_valid()
    assert [(form.title, list(form.errors)) for form in cards.forms if form.errors] == [("Inn", ["shelters"])]


def test_the_form_tries_a_game_before_it_saves_it(ada, monkeypatch):
    monkeypatch.setattr("games.analysis.sketch.GAMES", 20)
    new = {"card21-name": "Räv", "card21-place": 2, "card21-asked": "refuses", "card21-costs": 1}
    sent = as_sent("gnav", **new, **{"card1-copies": 0, "card18-name": "Lynx", "lives": 1})

    def post(**more):
        return ada.browser().post("/variants/design/", sent | more)

    assert "two cards go by" in post(**{"card21-name": "Pot"}).text.lower()
    digest = re.search(r'name="save" value="(\w+)"', tried := post().text)[1]
    assert "has played 20 games at 4 seats" in tried
    assert "not saved yet" in post(save=digest, lives=2).text
    assert ada.all("variants/", owner="ada") == []
    page = ada.browser().get(post(save=digest).url).text

    pack = ada.get("variants/ada.mine/")["rules"]["pack"]
    assert [card["key"] for card in pack[:3]] == ["fool", "rav", "pot"]
    assert (pack[-3]["key"], pack[-3]["power"], "swedish" in pack[-3]) == ("lynx", {"costs": 1, "undoes": "all"}, False)
    assert "It refuses the swap. The asker loses 1 life. Everybody gets back the card that they were dealt." in page
    assert re.findall(r"plain\.svg\?name=([^#]+)", page)[:2] == ["R%C3%A4v", "Lynx"]


def test_a_plain_face_keeps_its_name_as_text(client):
    face = client.get("/cards/plain.svg", {"name": "<script>"})

    assert (face["Content-Type"], "&lt;SCRIPT&gt;" in face.text) == ("image/svg+xml", True)
    assert client.get("/cards/plain.svg", {"name": "x" * 25}).status_code == 404


def test_a_new_card_with_a_mistake_and_no_name_is_pointed_out_by_its_place(ada):
    sent = {"name": "Mine", "card0-name": "Fool", "card0-copies": 2, "card30-name": "", "card30-copies": "many"}
    assert "The card 2 needs mending." in ada.browser().post("/variants/design/", sent).text
