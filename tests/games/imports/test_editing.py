"""Correcting a game in place."""

import html

import pytest
from django.utils import translation

from games.imports import editing
from games.imports.contents import Content
from games.imports.differences import Version
from games.imports.views import correcting
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.rules.registry import PRESETS
from tests.support.clubs import found, result
from tests.support.files import SHEET, SHOWN_SHEET
from tests.support.importing import filled_in, send
from tests.support.playing import random_record
from tests.support.spaces import assert_the_counts_are_those_of_the_log


def opened(api, table, query=""):
    """Gives a function that saves the form, as it is now, with some fields changed."""
    browser, address = api.browser(), f"/tables/{table}/correct/{query}"
    shown = filled_in(browser.get(address))
    return lambda **changes: html.unescape(
        browser.post(
            address,
            shown
            | {
                name.replace("_", "-", 2 * (name not in ("played_at", "source_url"))): value
                for name, value in changes.items()
            },
            follow=True,
        ).text
    )


@pytest.mark.parametrize("language", ["en", "sv"])
@pytest.mark.parametrize("variant", PRESETS)
def test_the_rows_of_any_game_give_that_game(variant, language):
    for seed in range(6):
        played = replay(parse_record(random_record(seed, variant=variant, size=3 + seed % 3)))
        with translation.override(language):
            cells = editing.cells_of(Version.of(Content.of(played), played.record.players))
        assert (
            editing.edited(played.record, heading={}, names=played.record.players, play=cells).events == played.events
        )


def test_a_card_a_name_and_a_date_are_corrected_as_a_mended_sheet_would(ada, bo):
    table = send(ada, SHEET)["results"][0]["table"]
    send(bo, SHEET.replace("Dag,12", "Dag,11").replace("Cia", "Eva").replace("03-06", "03-13"))

    page = opened(ada, table)(card_2_3="11", name_2="Eva", played_at="13 mars 2026")

    assert ada.exported()[0] | {"id": ""} == bo.exported()[0] | {"id": ""}
    assert ("Deal 2, Dag: from 12, stand to 11, stand" in page, "Eva is a new player" in page) == (True, True)
    assert ada.get("activity/")["results"][0]["text"] == f"Corrected “Friday” (table {table})."
    assert_the_counts_are_those_of_the_log()


def test_a_result_is_corrected(ada):
    table = ada.upload(result("2026-03-06", Åsa=2, Bo=-1, Cia=-1))["results"][0]["table"]
    correct = opened(ada, table)

    assert "for every player, or for none" in correct(net_0="")
    assert "Nothing was changed" in correct()
    correct(place_0=2, place_1=1, net_0=-1, net_1=2)
    assert [(seat["place"], seat["net"]) for seat in ada.get(f"tables/{table}/")["seats"]] == [(2, -1), (1, 2), (2, -1)]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"card_1_0": "Pigg"}, "'Pigg' is no card"),
        ({"card_1_0": "Cuckoo", "card_1_1": "Cuckoo", "card_1_2": "Cuckoo"}, "only two of each card"),
        ({"name_1": "åsa"}, "listed twice"),
        ({"played_at": "03/06/2026"}, "ambiguous"),
    ],
)
def test_a_slip_is_named_and_what_was_typed_stays(ada, change, words):
    table = send(ada, SHEET)["results"][0]["table"]

    page = opened(ada, table)(title="Typed", **change)

    assert (words in page, 'value="Typed"' in page, ada.get(f"tables/{table}/")["revision"]) == (True, True, 1)


@pytest.mark.parametrize("sheet", [SHEET, SHOWN_SHEET], ids=["stopped", "marked"])
def test_a_card_that_nobody_saw_can_be_filled_in(ada, bo, sheet):
    table = send(ada, sheet.replace("Bo,8", "Bo,?"))["results"][0]["table"]
    send(bo, sheet)
    seat = next(
        seat
        for seat, name in enumerate(ada.exported()[0]["players"])
        if ada.exported()[0]["deals"][0]["cards"][name] == "?"
    )

    opened(ada, table)(**{f"card_1_{seat}": "8"})

    assert ada.get(f"tables/{table}/")["seats"][0]["net"] == bo.all("tables/")[0]["seats"][0]["net"] is not None


def test_two_editors_keep_each_other_s_changes_and_are_shown_them(ada, bo):
    ada.patch(f"{found(ada, bo)}members/bo/", {"role": "organiser"})
    table = send(ada, SHEET, club="visby")["results"][0]["table"]
    first, second, third = (opened(api, table) for api in (ada, bo, bo))
    first(notes="Åsa came late")

    assert "“Notes” meanwhile, from nothing to “Åsa came late”. That is kept." in second(title="Fredag")
    assert "Nothing is saved" in third(notes="Mine")
    assert [ada.exported()[0][field] for field in ("title", "notes")] == ["Fredag", "Åsa came late"]


def test_a_long_game_is_edited_some_deals_at_a_time(ada, monkeypatch):
    monkeypatch.setattr(correcting, "MOST_CELLS", 12)
    table = send(ada, SHEET)["results"][0]["table"]

    opened(ada, table, "?from=2")(card_2_3="11")

    assert [deal["cards"]["Dag"] for deal in ada.exported()[0]["deals"]] == ["10", "11", "mask"]


def test_what_was_typed_for_one_player_never_reaches_another(ada):
    table = ada.upload(result("2026-03-06", "A", Åsa=4, Bo=-2, Cia=-2))["results"][0]["table"]
    correct = opened(ada, table)
    ada.upload(result("2026-03-06", "A", Åsa=4, Cia=-2, Bo=-2), replace="true")

    page = correct(net_0=3, net_1=-1, notes="Typed")

    assert ("changed the players meanwhile" in page, "Typed" in page, ada.get(f"tables/{table}/")["revision"]) == (
        True,
        True,
        2,
    )


def test_places_that_followed_from_the_nets_go_on_doing_so_and_an_anonymous_seat_can_be_given_away(ada):
    table = ada.upload(result("2026-03-06", Åsa=2, Bo=-1, Cia=-1))["results"][0]["table"]
    ada.patch("players/ada.cia/", {"anonymous": True})

    opened(ada, table)(name_2="Gunnar")
    opened(ada, table)(net_0=-1, net_2=2)

    assert ada.get(f"tables/{table}/")["winner"] == "Gunnar"
