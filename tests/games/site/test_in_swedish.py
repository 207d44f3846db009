"""A request in Swedish gets its refusals in Swedish, and stores just what one in English would."""

import re

import pytest
from django.test import Client
from django.utils import translation

from games.bots.registry import BUILT_IN
from games.feed.models import Delivery
from games.players.models import Fault
from games.tables.models import Table
from games.variants.models import Variant
from games.variants.variants import variant_with
from tests.support.bots import script
from tests.support.clubs import found, new_season, result
from tests.support.evenings import roster
from tests.support.spaces import text_of

pytestmark = pytest.mark.usefixtures("published")

ENGLISH_WORDS = re.compile(r"\b(the|is|not|be|must|may|has|this|field|expected|valid|invalid|error|failed)\b", re.I)


def speak(api, language):
    api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    return api


def policy(**rule):
    return {"name": "Mine", "policy": {"swap": [rule]}}


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "nowhere/", None),
        ("GET", "players/nobody/", None),
        ("GET", "webhooks/", None),
        ("PUT", "players/", {}),
        ("POST", "players/", {}),
        ("POST", "players/", []),
        ("POST", "players/", b'{"name": 1, "name": 2}'),
        ("POST", "players/", {"name": ["x"], "private": "maybe", "version": "x", "games": [], "kind": "cat"}),
        ("POST", "players/", {"name": "x" * 500, "script": "\0", "version": 0, "games": "x", "club": None}),
        ("POST", "players/", {"name": "Mine", "script": True}),
        ("POST", "players/", policy(position=[0])),
        ("PATCH", "players/random/", {"aliases": ["x"] * 1000}),
        ("PATCH", "players/random/", {"name": "Mine"}),
        ("POST", "variants/", {"name": "", "rules": []}),
        ("POST", "seasons/", {"starts_on": "soon"}),
        ("POST", "experiments/", {"margin": 10**400}),
        ("POST", "auth/login/", {"username": "ada", "password": "wrong"}),
    ],
)
def test_a_refusal_has_the_same_codes_and_other_words(ada, method, path, body):
    english, swedish = (speak(ada, code).send(method, path, body).json()["errors"] for code in ("en", "sv"))

    assert [(each["code"], each["attr"]) for each in swedish] == [(each["code"], each["attr"]) for each in english]
    assert [each["detail"] for each in swedish if ENGLISH_WORDS.search(each["detail"])] == []


@pytest.mark.parametrize("authorization", ["", "Token", "Token a b", "Token wrong", "Token å"])
def test_a_bad_token_is_refused_in_swedish(db, authorization):
    reply = Client().get("/api/v1/me/", headers={"Authorization": authorization, "Accept-Language": "sv"})
    assert (reply.status_code, ENGLISH_WORDS.search(reply.json()["errors"][0]["detail"])) == (401, None)


def test_what_the_libraries_leave_unmarked_is_swedish_too(ada):
    browser = Client(enforce_csrf_checks=True, headers={"Accept-Language": "sv"})
    browser.force_login(ada.user)
    assert browser.post("/api/v1/players/").json()["errors"][0]["detail"].startswith("CSRF-token saknas")


def test_every_built_in_bot_is_described_in_swedish(anybody):
    described = {each["slug"]: each["description"] for each in speak(anybody, "sv").all("players/")}
    assert [slug for slug, bot in BUILT_IN.items() if described[slug] == str(bot.description)] == []
    assert described["threshold-6"] == "Byter en låg Harlekin, och alla kort till och med 6."


@pytest.mark.parametrize(
    ("body", "stored", "shown"),
    [
        ("return 'x'", "It answered 'x', and the legal", "Den svarade 'x', och de tillåtna"),
        ("while True: pass", "over one move. After 3 such", "för ett drag. Efter 3 sådana stopp"),
        ("raise ValueError('Ada is on the roster.')", *["ValueError: Ada is on the roster."] * 2),
    ],
)
def test_a_trials_fault_is_told_in_each_reader_s_language(ada, little_fuel, body, stored, shown):
    made = speak(ada, "sv").create("players/", {"name": "Mine", "script": script(body), "games": ["krypkille"]})

    assert shown in made["trial"][0]["faults"][0]["message"]
    assert "It had got" not in made["trial"][0]["faults"][0]["traceback"]
    assert stored in speak(ada, "en").get("players/ada.mine/")["trial"][0]["faults"][0]["message"]


@pytest.mark.parametrize("move", ["stand", "play"])
def test_a_fault_at_a_table_is_told_in_each_reader_s_language(ada, move):
    speak(ada, "sv").create("players/", {"name": "Far", "kind": "remote"})
    ada.create("tables/", {"seats": ["ada.far", "creeper", "creeper"], "variant": "krypkille"})
    (turn,) = ada.all("turns/")
    ada.error("POST", f"tables/{turn['table']}/moves/", {"seat": 0, "after": turn["after"], "move": move})

    assert ENGLISH_WORDS.search(str(Fault.objects.get().message))
    assert not ENGLISH_WORDS.search(ada.all("players/ada.far/faults/")[0]["message"])


def test_a_game_is_the_same_game_in_both_languages(ada):
    game = result("2026-03-06", Åsa=2, Bo=-1, Cia=-1)
    speak(ada, "sv").upload(game)
    table = ada.create("tables/", {"seats": ["random", None, None]})
    assert table["seats"][1]["name"] == "Open seat"

    swedish = ada.exported(), [ada.text(f"exports/{name}.csv") for name in ("results", "hands", "choices")]
    speak(ada, "en")
    assert swedish == (ada.exported(), [ada.text(f"exports/{name}.csv") for name in ("results", "hands", "choices")])
    assert ada.upload(game, expect=200)["duplicates"] == 1
    assert set(Table.objects.unscoped().values_list("title", flat=True)) == {""}


def test_names_that_the_service_makes_up_are_in_english(ada):
    speak(ada, "sv").create("players/", {"name": "Åsa"})
    assert ada.patch("players/ada.asa/", {"anonymous": True})["slug"].startswith("anonymous.anonymous-")
    assert ada.create("players/", {"name": "?"})["slug"] == "ada.player"
    assert ada.create("clubs/", {"name": "?"})["slug"] == "club"
    assert ada.create("players/", {"name": "random", "kind": "remote"})["label"] == "random (ada)"
    classic = Variant.objects.unscoped().get(slug="classic")
    with translation.override("sv"):
        variant = variant_with(classic.rules.changed({"stake": 1000}), based_on=classic, space=ada.user.space)
    assert variant.name == "Classic with stake 1000"


def test_a_webhooks_body_has_no_words(staff):
    hook = speak(staff, "sv").create("webhooks/", {"url": "https://receiver.example/"})
    player = staff.create("players/", {"name": "Åsa"})
    # A change of its types makes the deliveries in this request. Nothing is sent.
    staff.patch(f"webhooks/{hook['id']}/", {"types": []})

    body = re.sub(r"\d{4}-[^\"]+", "TIME", Delivery.objects.get().body)
    data = f'{{"type":"player.changed","ids":["{player["id"]}"],"at":"TIME"}}'
    assert body == f'{{"type":"player.changed","timestamp":"TIME","data":{data}}}'


def in_swedish(api):
    browser = api.browser()
    browser.defaults["HTTP_ACCEPT_LANGUAGE"] = "sv"
    return browser


def test_a_built_in_bot_has_a_swedish_name_on_pages_and_its_slug_in_data(ada):
    table = speak(ada, "sv").create("tables/", {"seats": ["random", "random", "expert@1"]})
    browser, address = in_swedish(ada), f"tables/{table['id']}/"

    assert browser.get(f"/{address}").context["data"]["names"] == ["slumpen", "slumpen#2", "experten@1"]
    assert "slumpen#2" in ada.get(f"{address}events/")["results"][1]["text"]
    names = ["random", "random#2", "expert@1"]
    assert [seat["name"] for seat in table["seats"]] == ada.get(f"{address}record/")["players"] == names
    assert browser.get("/history/", {"player": "Slumpen"}).context["filters"].values["player"].slug == "random"
    assert [each["shown_name"] for each in ada.all("players/", search="tröskel-12")] == ["tröskel-12"]


def test_nobody_else_gets_a_built_in_bots_swedish_name(ada):
    table = ada.upload(result("2026-03-06", expert=2, Bo=-1, Cia=-1))["results"][0]["table"]

    assert "experten" not in in_swedish(ada).get(f"/tables/{table}/").text
    assert ada.create("players/", {"name": "Slumpen", "kind": "remote"})["label"] == "Slumpen (ada)"


def test_a_person_with_a_bots_swedish_name_is_told_apart_from_it(ada):
    person = ada.create("players/", {"name": "Slumpen"})["slug"]
    tables = [ada.create("tables/", {"seats": [person, bot, "expert"]}) for bot in ("random", "counter")]

    assert [table["seats"][0]["name"] for table in tables] == ["Slumpen (ada)", "Slumpen"]


def test_a_plans_titles_are_in_each_readers_language(ada):
    found(ada)
    season, people = new_season(ada, "people"), roster(ada, ["Åsa", "Bo", "Cia"])
    ada.create(f"{season}rounds/", {"players": people, "date": "2026-03-06", "sittings": 2})
    for sitting, code in ((1, "en"), (2, "sv")):
        speak(ada, code).post(f"{season}rounds/2026-03-06/scorecards/", {"sitting": sitting})
    ada.upload(result("2026-03-06", title="The final at the inn", Åsa=2, Bo=-1, Cia=-1))

    swedish, english = (browser.get("/history/").text for browser in (in_swedish(ada), ada.browser()))
    assert re.findall(r"Sitt\w+ \d, \w+ 1", swedish) == ["Sittning 2, bord 1", "Sittning 1, bord 1"]
    assert re.findall(r"Sitt\w+ \d, \w+ 1", english) == ["Sitting 2, table 1", "Sitting 1, table 1"]
    assert "The final at the inn" in swedish
    assert [len(ada.all("tables/", search=word)) for word in ("sittning", "sitting")] == [2, 2]


def test_a_plans_scoresheets_have_titles_in_the_language_asked_for(ada):
    found(ada)
    season = new_season(ada, "people")
    ada.create(f"{season}rounds/", {"players": roster(ada, ["Åsa", "Bo", "Cia"]), "date": "2026-03-06"})

    assert "Sittning 1, bord 1" in text_of(
        ada.send("GET", f"{season}rounds/2026-03-06/scoresheets.xlsx", headings="sv")
    )
