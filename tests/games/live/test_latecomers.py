"""Somebody who came for a seat is told why they got none."""

import pytest

from tests.support.api import Api


def one_seat_free(ada, **options):
    """The table's page, and its invitation."""
    ada.create("players/", {"name": "Åsa"})
    table = ada.create("tables/", {"seats": ["ada.asa", None, "random"], **options})
    return f"/tables/{table['id']}/", {"invite": table["invite"]}


def take_the_seat(api, page, invitation):
    browser = api.browser()
    browser.get(f"{page}play/", invitation)
    return browser.post(f"{page}join/", {"name": "Bo"}, follow=True)


def test_the_link_says_that_the_table_is_full_and_nothing_of_its_game(ada, bo, anybody):
    page, invitation = one_seat_free(ada, kept=True)
    take_the_seat(bo, page, invitation)

    for address in (page, f"{page}play/"):
        reply = anybody.browser().get(address, invitation, follow=True)
        assert reply.status_code == 410
        assert "This table is full" in reply.text
        assert "Log in, if one of the seats is yours" in reply.text
        assert "Åsa" not in reply.text
        assert anybody.browser().get(address, {"invite": "a guess"}).status_code == 404


@pytest.mark.parametrize("is_listed", [False, True])
def test_somebody_who_is_beaten_to_the_last_seat_is_told_once(ada, bo, is_listed):
    page, invitation = one_seat_free(ada, kept=not is_listed, listed=is_listed)
    late = (cia := Api("cia")).browser()
    late.get(f"{page}play/", {} if is_listed else invitation)
    take_the_seat(bo, page, invitation)

    reply = late.post(f"{page}join/", {"name": "Cia"}, follow=True)

    assert "<h1>This table is full</h1>" in reply.text
    assert not list(reply.context["messages"])
    assert not cia.user.space.players.exists()


@pytest.mark.usefixtures("published")
def test_at_a_public_table_only_the_latecomer_is_told_and_may_watch(ada, bo, anybody):
    page, invitation = one_seat_free(ada, kept=True)

    assert "This table is full" not in take_the_seat(bo, page, invitation).text
    assert "This table is full" not in anybody.browser().get(f"{page}play/").text
    assert "began without you. You can watch it." in anybody.browser().get(f"{page}play/", invitation).text


def test_a_table_that_was_cancelled_is_not_called_full(ada, bo):
    page, invitation = one_seat_free(ada, kept=True)
    ada.browser().post(f"{page}cancel/")

    assert "<h1>This table never began</h1>" in bo.browser().get(f"{page}play/", invitation).text
