"""Links to a game or a season's table, and invitations to a live table."""

from tests.support.api import Api
from tests.support.clubs import found, new_season, result
from tests.support.live import open_table
from tests.support.playing import random_record

READS = ("", "events/", "state/", "record/", "review/", "odds/")


def test_a_link_opens_one_game_until_it_is_taken_back(anybody, ada):
    one, other = (f"tables/{row['table']}/" for row in ada.upload(random_record(1), random_record(2))["results"])
    link = ada.post(f"{one}share/")

    def statuses(table, key):
        at = {"odds/": {"at": 4}}
        return {anybody.send("GET", table + each, key=key, **at.get(each, {})).status_code for each in READS}

    assert ada.post(f"{one}share/") == link
    assert link["url"] == f"http://testserver/{one}?key={link['key']}"
    assert (statuses(one, link["key"]), statuses(other, link["key"]), statuses(one, "guess")) == ({200}, {404}, {404})
    assert f"record/?key={link['key']}" in anybody.client.get(link["url"]).text
    anybody.post(f"{one}what-if/", {"deal": 1}, key=link["key"])

    ada.delete(f"{one}share/")
    assert (statuses(one, link["key"]), anybody.client.get(link["url"]).status_code) == ({404}, 404)
    assert ada.post(f"{one}share/")["key"] != link["key"]


def test_a_link_follows_a_correction(anybody, ada):
    table = f"tables/{ada.upload(random_record(1, id='one'))['results'][0]['table']}/"
    key = ada.post(f"{table}share/")["key"]
    ada.upload(random_record(1, id="one", title="Mended"), replace="true")

    assert anybody.get(table, key=key)["title"] == "Mended"


def test_a_link_shows_no_card_that_is_in_play(anybody, ada, bo):
    key = ada.post(f"{(table := open_table(ada, bo))}share/")["key"]

    assert {seat["card"] for seat in anybody.get(f"{table}state/", key=key)["seats"]} == {None}
    anybody.get(f"{table}state/", key=key, seat=0, expect=403)


def test_one_press_shares_a_season_s_table_and_one_takes_it_back(anybody, ada):
    found(ada)
    season, browser = new_season(ada, "people"), ada.browser()
    ada.upload(result("2026-03-06", Åsa=2, Bo=-1, Cia=-1), club="visby")

    link = browser.post(f"/{season}share/", follow=True).context["sharing"].link
    key = link.partition("=")[2]
    assert "Åsa" in anybody.client.get(link).text
    assert anybody.get(f"{season}standings/", key=key)["results"][0]["name"] == "Åsa"
    assert "Åsa" in anybody.text(f"{season}standings/", key=key, format="csv")
    assert anybody.client.get(f"/{season}rounds/2026-03-06/", {"key": key}).status_code == 404

    browser.post(f"/{season}share/", {"stop": "yes"})
    assert anybody.client.get(link).status_code == 404


def test_on_a_private_site_a_link_still_needs_a_login(anybody, ada, bo, settings):
    settings.KILLE_PRIVATE = True
    table = f"tables/{ada.upload(random_record(1))['results'][0]['table']}/"
    key = ada.post(f"{table}share/")["key"]

    assert [api.send("GET", table, key=key).status_code for api in (anybody, bo)] == [401, 200]


def test_an_invitation_lets_a_stranger_see_an_open_table_and_sit_down(anybody, ada, bo):
    ada.create("players/", {"name": "Åsa"})
    table = ada.create("tables/", {"seats": ["ada.asa", None, "random"], "kept": True})
    page, guest, late = f"/tables/{table['id']}/", bo.browser(), Api("cia").browser()

    assert guest.get(f"{page}play/").status_code == 404
    for browser in (anybody.browser(), guest, late):
        assert "Åsa" in browser.get(f"{page}play/", {"invite": table["invite"]}).text
    guest.post(f"{page}join/", {"name": "Bo"})

    assert bo.get(f"tables/{table['id']}/")["status"] == "playing"
    assert "This table is full" in late.get(f"{page}play/").text
    anybody.get(f"tables/{table['id']}/", key=table["invite"], expect=404)


def test_a_listed_table_is_public_until_it_begins(anybody, ada, bo):
    bo.create("players/", {"name": "Me"})
    unlisted, listed = (
        ada.create("tables/", {"seats": [None, "random", "random"], "listed": each}) for each in (False, True)
    )

    assert [row["id"] for row in anybody.all("tables/", status="open")] == [listed["id"]]
    for table in (unlisted, listed):
        bo.post(f"tables/{table['id']}/join/", {"player": "bo.me", "invite": table["invite"]})
    assert anybody.all("tables/") == []


def test_each_page_says_who_can_see_it(anybody, ada):
    found(ada)
    table = ada.upload(random_record(1), club="visby")["results"][0]["table"]
    pages = (f"/tables/{table}/", "/clubs/visby/", f"/{new_season(ada, 'people')}", "/players/club.visby.ada/")
    browser = ada.browser()

    assert all("private to the club’s members and the site’s staff" in browser.get(each).text for each in pages)
    ada.patch("clubs/visby/", {"visibility": "public"})
    assert all("Anybody can see this page" in browser.get(each).text for each in pages)
    assert "Only you can see" in browser.get("/account/").text
    assert "has only what is public" in anybody.client.get("/history/").text


def test_the_list_of_clubs_has_pages(anybody, ada, bo, published):
    for number in range(26):
        for api in (ada, bo):
            api.create("clubs/", {"name": f"{api.user.username} {number}"})

    assert 'rel="next"' in anybody.client.get("/clubs/").text
