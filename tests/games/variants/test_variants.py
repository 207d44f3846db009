import pytest

from tests.support.cases import RECORDS

pytestmark = pytest.mark.usefixtures("published")


def test_the_pack_has_its_names_and_calls(anybody):
    cards = anybody.all("cards/")

    assert [card["key"] for card in (cards[0], cards[3], cards[20])] == ["mask", "1", "harlequin"]
    assert (cards[17]["swedish"], cards[17]["call"]["english"]) == ("Husu", "The Pig bites back!")


def test_a_variant_is_another_with_the_options_that_differ(ada, anybody):
    made = ada.create("variants/", {"name": "Fredagsspel på Söder", "based_on": "oberg-1967", "rules": {"stake": 5}})

    assert made["slug"] == "ada.fredagsspel-pa-soder"
    assert made["rules"] == {**anybody.get("variants/oberg-1967/")["rules"], "stake": 5}
    assert anybody.all("variants/", owner="ada") == [made]


@pytest.mark.parametrize("rules", [{"stake": 10_001}, {"pig_undoes": "some"}, {"jokers": 2}])
def test_a_bad_option_is_named(ada, rules):
    assert ada.error("POST", "variants/", {"name": "Bad", "rules": rules})["attr"] == f"rules.{next(iter(rules))}"


def test_a_slug_is_the_owners_and_is_given_once(ada):
    assert ada.create("variants/", {"slug": "classic"})["slug"] == "ada.classic"
    assert ada.error("POST", "variants/", {"slug": "ada.classic"})["code"] == "unique"


def test_only_its_owner_changes_a_variant(ada, bo):
    ada.create("variants/", {"name": "Mine"})

    bo.patch("variants/ada.mine/", {"rules": {"stake": 2}}, expect=403)
    assert ada.patch("variants/ada.mine/", {"rules": {"stake": 2}})["rules"]["stake"] == 2
    ada.delete("variants/ada.mine/")
    ada.get("variants/ada.mine/", expect=404)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("imports/", RECORDS[0]),
        ("tables/", {"seats": ["random"] * 3}),
        ("tournaments/", {"name": "T", "entrants": ["random"] * 3, "games": 3}),
    ],
)
def test_a_variant_that_has_been_played_can_change_only_its_name(staff, path, body):
    staff.create("variants/", {"name": "Mine"})
    staff.create(path, {**body, "variant": "boss.mine"})

    assert staff.error("PATCH", "variants/boss.mine/", {"rules": {"stake": 2}}, expect=409)["code"] == "variant_played"
    staff.delete("variants/boss.mine/", expect=409)
    before = staff.get("variants/boss.mine/")
    assert staff.patch("variants/boss.mine/", {"name": "Ours", "rules": before["rules"]}) == before | {"name": "Ours"}


@pytest.mark.parametrize("base", ["classic", "gnav"])
def test_a_played_house_rule_is_renamed_on_its_page_and_that_is_undone(ada, bo, base):
    for name in ("Mine", "Other"):
        ada.create("variants/", {"name": name, "based_on": base})
    table = ada.create("tables/", {"seats": ["random"] * 3, "variant": "ada.mine"})["id"]
    browser, address = ada.browser(), "/variants/ada.mine/rename/"
    assert [address in each.get("/variants/ada.mine/").text for each in (browser, bo.browser())] == [True, False]

    assert "of that name already" in browser.post(address, {"name": "Other"}).text
    assert browser.post(address, {"name": "Fredag"}).url == "/variants/ada.mine/"
    assert ("Fredag" in browser.get(f"/tables/{table}/").text, ada.get(f"tables/{table}/")["variant"]) == (
        True,
        "ada.mine",
    )
    browser.post(f"/activity/{ada.all('activity/')[0]['id']}/undo/")
    assert ada.get("variants/ada.mine/")["name"] == "Mine"
