"""The pages of tournaments, seasons and experiments, on a small phone and a desktop, in light and dark."""

import pytest

from tests.support.browser import log_in_as_admin, obstacles
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes

BOTS = ["counter", "random", "always-stand", "threshold-5"]


@pytest.fixture(scope="module")
def paths(site):
    def made(path, **body):
        return ok(site.staff.post(path, json=body))

    cup = made("tournaments/", name="Vårcupen", entrants=BOTS * 2, games=48, pairing="knockout", table_size=6)["id"]
    nightly = made("schedules/", name="Natt", entrants=BOTS, games=8, cron="0 2 1 1 *", timezone="Asia/Tokyo")["id"]
    club = made("clubs/", name="Killeklubben")["slug"]
    bots = made("seasons/", club=club, name="Höst", kind="bots", games=8, house_bots=BOTS, cron="@yearly")["id"]
    ok(site.staff.patch(f"seasons/{bots}/", json={"entries_close_at": "2999-01-01T12:00"}))
    bot = made("players/", name="Försiktig", policy={"swap": [{"up_to": "5"}]})["slug"]
    made(f"seasons/{bots}/entries/", player=bot)
    round_ = made(f"seasons/{bots}/rounds/")
    people = made("seasons/", club=club, name="Vår", kind="people")["id"]
    players = [made("players/", name=name, club=club)["slug"] for name in ("Åsa Öberg", "Bo", "Cia")]
    evening = f"seasons/{people}/rounds/{made(f'seasons/{people}/rounds/', players=players)['id']}/"
    for each in (cup, round_["tournament"], made(f"schedules/{nightly}/run/")["id"]):
        wait_for_tournament(site.staff, each)
    return [
        "", "tournaments/", f"tournaments/{cup}/", f"schedules/{nightly}/", "experiments/", f"clubs/{club}/",
        f"seasons/{bots}/", f"seasons/{bots}/settings/", f"seasons/{bots}/rounds/{round_['id']}/",
        f"seasons/{bots}/entries/", f"seasons/{bots}/entries/{bot}/", f"seasons/{bots}/similarity/",
        f"seasons/{bots}/similarity/pair/?a={bot}&b={bot}",
        f"seasons/{people}/plan/", evening, f"{evening}scoresheets/",
        "tournaments/new/", f"schedules/{nightly}/settings/", "admin/tournaments/tournament/",
        "admin/tournaments/tournament/add/", f"admin/tournaments/tournament/{cup}/change/",
        f"admin/tournaments/schedule/{nightly}/change/",
    ]  # fmt: skip


def experiments(page):
    """One of each kind, played to its end."""
    for kind, fields in {"bots": {"a": "threshold-5", "b": "always-swap"}, "rules": {"bots": "random"}}.items():
        page.goto("/experiments/")
        page.fill("[name=rules-games]", "50")
        for name, value in fields.items():
            page.select_option(f"[name={kind}-{name}]", value)
        page.click(f"button[value={kind}]")
        page.wait_for_selector("h1 .badge.finished")
        yield "/".join(page.url.split("/")[3:])


def test_the_pages_fit_and_pass_axe(screen, site, paths):
    log_in_as_admin(screen, site)

    found = []
    for path in [*paths, *experiments(screen)]:
        assert screen.goto(f"/{path}").ok
        found += obstacles(screen)
    assert found == []
