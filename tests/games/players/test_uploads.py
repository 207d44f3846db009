"""Networks and scripts of several files, on the API and the site."""

import io
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.activity import actions
from games.activity.models import Action
from games.common import limits
from games.loading.scripts import MOST_BYTES
from games.players import files
from games.players.models import BotFile
from tests.support.bots import CRASHES, STANDS
from tests.support.clubs import found, new_season
from tests.support.networks import network_file, threshold_network, zipped
from tests.support.playing import random_record
from tests.support.tournaments import play_all, run

MAIN = "from helper import MOVE\ndef choose(view):\n    return view[MOVE]\n"
FILES = {"bot.py": MAIN, "helper.py": "MOVE = open('data/key', 'rb').read(7).decode()\n", "data/key": "passive"}
ONE_CARD = {"name": "Mine", "games": ["one_card"]}


def as_form(fields):
    return {
        name: SimpleUploadedFile("upload", each) if isinstance(each, bytes) else each for name, each in fields.items()
    }


def send_form(api, fields, slug="", *, expect=None, **options):
    method, path = ("PATCH", f"/api/v1/players/{slug}/") if slug else ("POST", "/api/v1/players/")
    response = api.client.generic(
        method, path, encode_multipart(BOUNDARY, as_form(fields)), MULTIPART_CONTENT, **options
    )
    assert response.status_code == (expect or (200 if slug else 201)), response.content
    return response.json()


def source(api, slug="ada.mine", **query):
    return api.send("GET", f"players/{slug}/source/", **query).getvalue()


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_files_are_imported_and_read_and_a_new_bot_py_keeps_them(ada):
    made = ada.create("players/", {**ONE_CARD, "files": FILES})
    assert (made["kind"], made["script"], made["trial"][0]["forced_moves"]) == ("script", MAIN, 0)
    assert [(file["path"], file["size"]) for file in made["files"]] == [("data/key", 7), ("helper.py", 47)]

    assert ada.patch("players/ada.mine/", {"script": MAIN + "# two\n"})["files"] == made["files"]
    page = ada.browser().post("/account/bots/ada.mine/", {**ONE_CARD, "script": MAIN + "# three\n"}, follow=True)
    assert "Version 3 is saved." in page.text
    assert "data/key" in page.text
    assert send_form(ada, {"files": source(ada)}, "ada.mine")["version"] == 3
    assert "files" not in ada.patch("players/ada.mine/", {"files": {"bot.py": STANDS}})

    assert unzipped(source(ada, version=1)) == {path: text.encode() for path, text in FILES.items()}
    assert source(ada) == STANDS.encode()
    assert BotFile.objects.count() == 2


def test_four_mebibytes_are_stored_and_no_list_page_or_log_holds_them(ada):
    data = b"passive".ljust(MOST_BYTES - len(MAIN) - len(FILES["helper.py"]), b"\xff")
    assert send_form(ada, {**ONE_CARD, "files": zipped(FILES | {"data/key": data})})["trial"][0]["faults"] == []
    assert "4 MiB in all" in ada.error("PATCH", "players/ada.mine/", {"script": MAIN + "#"})["detail"]
    browser = ada.browser()

    with CaptureQueriesContext(connection) as queries:
        for path in ("/api/v1/players/ada.mine/", "/api/v1/players/ada.mine/versions/", "/account/bots/ada.mine/"):
            assert browser.get(path).status_code == 200
    assert [each["sql"] for each in queries if "games_botfile" in each["sql"]] == []
    ada.delete("players/ada.mine/")
    removal = Action.objects.unscoped().get(kind="remove_player")
    assert len(str(removal.undo)) < 5000

    files.discard_some_unused()
    actions.undo(removal, by=ada.user)
    files.discard_some_unused()
    assert unzipped(source(ada))["data/key"] == data


def test_a_removed_bots_files_go_when_it_cannot_come_back(ada):
    send_form(ada, {"name": "Mine", "network": network_file()})
    ada.delete("players/ada.mine/")
    Action.objects.unscoped().update(at=timezone.now() - limits.UNDO_LIFE)
    actions.expire_some()
    files.discard_some_unused()

    assert BotFile.objects.count() == 0


def test_an_archive_has_every_version_and_the_files_go_with_the_account(ada):
    network = network_file()
    for name in ("Mine", "Removed"):
        send_form(ada, {"name": name, "network": network})
    ada.create("players/", {**ONE_CARD, "name": "Many", "files": FILES})
    ada.delete("players/ada.removed/")

    archive = unzipped(ada.send("GET", "me/export/").getvalue())
    assert archive["bots/ada.mine/version-1.safetensors"] == network
    assert unzipped(archive["bots/ada.many/version-1.zip"]).keys() == FILES.keys()
    ada.delete("me/?confirm=ada")
    assert BotFile.objects.count() == 0


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"network": b"not a network"}, "network", "no safetensors file"),
        ({"network": "text"}, "network", "not a file"),
        ({"network": network_file(), "kind": "script"}, "network", "no other player"),
        ({"network": network_file(), "games": "gnav"}, "games", "Only a script"),
        ({"network": network_file(), "script": STANDS}, "network", "only one of"),
        ({"kind": "network"}, "network", "has a network"),
        ({"files": "text"}, "files", "send a zip"),
        ({"files": zipped({"mine.py": STANDS})}, "files", "needs a bot.py"),
        ({"files": zipped(FILES | {"helper.py": "def ("})}, "files", "SyntaxError"),
        ({"script": zipped(FILES)}, "script", "no text file"),
    ],
    ids=range(10),
)
def test_a_bad_upload_is_refused_at_its_field(ada, fields, field, words):
    (error,) = send_form(ada, {"name": "Mine", **fields}, expect=400)["errors"]

    assert error["attr"] == field
    assert words in error["detail"]
    assert (ada.all("players/", owner="ada"), BotFile.objects.count()) == ([], 0)


def test_a_network_has_versions_that_are_all_for_one_table(ada):
    made = send_form(ada, {"name": "Mine", "network": (first := network_file())})
    assert (made["kind"], made["games"], made["private"]) == ("network", ["one_card"], True)
    assert made["network"] == {"game": "one_card", "players": 3, "activation": "relu", "sizes": [269, 8, 8]}

    once = {"headers": {"Idempotency-Key": "once"}}
    assert send_form(ada, {"network": first}, "ada.mine", **once)["version"] == 1
    send_form(ada, {"network": threshold_network()}, "ada.mine", expect=422, **once)
    assert send_form(ada, {"network": threshold_network()}, "ada.mine")["version"] == 2
    (error,) = send_form(ada, {"network": threshold_network(4)}, "ada.mine", expect=400)["errors"]
    assert "at tables of 3" in error["detail"]
    assert source(ada, version=1) == first


def test_a_network_plays_in_tournaments_and_analyses_of_its_own_size(ada, staff):
    send_form(ada, {"name": "Mine", "network": threshold_network(), "private": "false"})

    def nets(bot):
        standings = staff.get(f"tournaments/{run([bot, 'random', 'counter'], games=9, seed='a').pk}/standings/")
        return [row["mean_net"] for row in standings["results"]]

    assert nets("ada.mine") == nets("threshold-5")
    too_many = {"name": "Four", "entrants": ["ada.mine", *["random"] * 3], "games": 4}
    assert "tables of 3, not of 4" in staff.error("POST", "tournaments/", too_many)["detail"]

    three, four = (ada.upload(random_record(1, size=size))["results"][0]["table"] for size in (3, 4))
    assert ada.post(f"tables/{three}/what-if/", {"deal": 1, "bot": "ada.mine"})["faults"] == []
    reviews = [ada.get(f"tables/{three}/review/", model=model) for model in ("ada.mine", "threshold-5")]
    assert reviews[0] == reviews[1] | {"model": "ada.mine"}
    assert ada.error("POST", f"tables/{four}/what-if/", {"deal": 1, "bot": "ada.mine"})["code"] == "table_size"
    assert ada.error("GET", f"tables/{four}/review/", model="ada.mine")["code"] == "table_size"


def test_uploading_on_the_site(ada):
    browser = ada.browser()

    def upload(path, **fields):
        return browser.post(f"/account/bots/{path}", as_form(fields), follow=True).text

    assert "Choose either" in upload("upload/", name="Net")
    assert "no safetensors file" in upload("upload/", name="Net", network=b"text")
    assert "at tables of 3" in upload("upload/", name="Net", network=network_file(), games="gnav")
    assert "Version 2 is saved." in upload("ada.net/upload/", network=threshold_network())
    assert "it made all of its" in upload("upload/", script=zipped(FILES), **ONE_CARD)
    loose = [SimpleUploadedFile("bot.py", MAIN.encode()), SimpleUploadedFile("helper.py", b"MOVE = 'passive'")]
    assert "Version 2 is saved." in upload("ada.mine/upload/", script=loose)


def test_a_first_save_from_a_season_shows_the_crash_before_it_goes_back(ada):
    browser = ada.browser()

    crashed = browser.post("/account/bots/new/?next=/clubs/", {**ONE_CARD, "script": CRASHES}, follow=True)
    assert "Line 3: " in crashed.text
    assert browser.post(crashed.redirect_chain[-1][0], {**ONE_CARD, "script": STANDS}).url == "/clubs/"


@pytest.mark.parametrize("is_stale", [False, True])
def test_text_that_cannot_be_saved_is_given_back_as_text(db, settings, is_stale):
    settings.KILLE_PRIVATE = True
    sent = {"script": "x = '</textarea>'", "text_to_return": "script"}
    page = Client(enforce_csrf_checks=is_stale).post("/account/bots/new/", sent)

    assert page.status_code == 403
    assert "x = &#x27;&lt;/textarea&gt;&#x27;</textarea>" in page.text


def test_a_network_sits_only_at_live_tables_and_in_experiments_of_its_size(ada):
    send_form(ada, {"name": "Mine", "network": threshold_network()})
    four = ada.create("tables/", {"seats": [None, "random", "random", "random"]})["id"]
    compared = {"kind": "bots", "a": "ada.mine", "b": "random", "games": 3}

    assert ada.create("tables/", {"seats": ["ada.mine", "random", "random"]})["status"] == "finished"
    ada.create("experiments/", {**compared, "table_size": 3})
    for path, body in {
        "tables/": {"seats": ["ada.mine", "random", "random", "random"]},
        f"tables/{four}/join/": {"player": "ada.mine"},
        "experiments/": {**compared, "table_size": 4},
    }.items():
        assert "tables of 3, not of 4" in ada.error("POST", path, body)["detail"]


def test_a_season_leaves_a_network_out_when_its_tables_have_another_size(ada):
    found(ada)
    send_form(ada, {"name": "Mine", "network": threshold_network()})
    season = new_season(ada, "bots", games=6, house_bots=["random", "counter"])

    assert ada.create(f"{season}entries/", {"player": "ada.mine"})["left_out"] is None
    started = ada.create(f"{season}rounds/")
    play_all()
    assert [row["games"] for row in ada.get(f"{season}rounds/{started['id']}/")["results"]] == [6] * 3

    ada.patch(season, {"house_bots": ["random", "counter", "expert"]})
    assert "tables of 3, not of 4" in ada.all(f"{season}entries/")[0]["left_out"]
    assert ada.create(f"{season}rounds/")["status"] == "running"
    ada.patch(season, {"table_size": 4})
    assert ada.error("POST", f"{season}entries/", {"player": "ada.mine"})["code"] == "table_size"
