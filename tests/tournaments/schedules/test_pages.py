"""Making, changing and removing a schedule on the site, with no browser."""

import json

import pytest

from games.variants.variants import preset
from tournaments.schedules.models import Schedule

NEW = "/schedules/new/"


@pytest.fixture
def boss(staff):
    return staff.browser()


def form(**fields):
    usual = {"name": "Nightly", "variant": preset().pk, "bots": "random random counter", "games": 3, "move_seconds": 10}
    timing = {"days": "* * *", "at": "02:30", "timezone": "Europe/Stockholm"}
    return usual | {"pairing": "league", "rank_by": "mean_net"} | timing | fields


def as_it_is_shown(boss, address):
    shown = boss.get(address).context["form"].stored()
    return shown | {"as_shown": json.dumps(shown)}


@pytest.mark.parametrize(
    ("timing", "line", "words"),
    [
        ({"at": "00:00"}, "0 0 * * *", "Every day at 00:00 (Europe/Stockholm)"),
        ({"days": "* * fri", "at": "18:05", "cron": "left over"}, "5 18 * * fri", "Every Friday at 18:05"),
        ({"days": "cron", "cron": "0 9 * * 1-5"}, "0 9 * * 1-5", "Monday to Friday at 09:00"),
        ({"days": "cron", "at": "", "cron": "@hourly"}, "@hourly", "<code>@hourly</code>"),
    ],
)
def test_when_it_runs_is_chosen_and_told_in_words(boss, timing, line, words):
    page = boss.post(NEW, form(**timing), follow=True)
    assert (Schedule.objects.unscoped().get().cron, words in page.text) == (line, True)

    settings, due = f"{page.request['PATH_INFO']}settings/", Schedule.objects.unscoped().get().next_run_at
    assert boss.post(settings, as_it_is_shown(boss, settings)).status_code == 302
    assert Schedule.objects.unscoped().get().next_run_at == due


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"at": ""}, "at"),
        ({"at": "25:00"}, "at"),
        ({"days": "cron"}, "cron"),
        ({"days": "cron", "cron": "61 * * * *"}, "cron"),
        ({"days": "never"}, "days"),
        ({"timezone": "Mars"}, "timezone"),
        ({"bots": "random"}, "bots"),
        ({"table_size": 14}, "table_size"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_nothing_is_lost(boss, change, field):
    page = boss.post(NEW, form(**change))

    assert (list(page.context["form"].errors), 'value="Nightly"' in page.text) == ([field], True)
    assert ("<details open>" in page.text) == (field == "table_size")
    assert not Schedule.objects.unscoped().exists()


def test_it_is_changed_run_and_removed_and_keeps_what_others_did_meanwhile(boss, staff):
    page = boss.post(NEW, form()).url
    sent = as_it_is_shown(boss, f"{page}settings/")
    boss.post(f"{page}pause/")
    staff.patch(page[1:], {"cron": "*/5 * * * *"})

    boss.post(f"{page}settings/", sent | {"bots": "expert " * 4, "run": ""})
    now, (run,) = staff.get(page[1:]), staff.all("tournaments/")
    assert (now["paused"], now["cron"], run["entrants"]) == (True, "*/5 * * * *", ["expert"] * 4)

    assert "Its runs stay" in boss.get(f"{page}remove/").text
    boss.post(f"{page}remove/")
    assert (staff.all("schedules/"), [each["name"] for each in staff.all("tournaments/")]) == ([], [run["name"]])
    assert "It is gone already" in boss.post(f"{page}remove/", follow=True).text


def test_when_it_runs_is_one_value_to_two_who_edit_at_once(boss, staff):
    page = boss.post(NEW, form(days="cron", cron="15 3,4 * * *")).url
    mine = as_it_is_shown(boss, f"{page}settings/") | {"cron": "20 6,7 * * *"}
    staff.patch(page[1:], {"cron": "0 5 * * mon"})

    refused = boss.post(f"{page}settings/", mine).context["form"]
    assert ("cron" in refused.errors, staff.get(page[1:])["cron"]) == (True, "0 5 * * mon")
    boss.post(f"{page}settings/", refused.data.dict() | {"as_shown": json.dumps(refused.stored())})
    assert staff.get(page[1:])["cron"] == "20 6,7 * * *"


def test_bots_may_be_typed_by_the_names_that_the_page_shows(boss, staff):
    page = boss.post(NEW, form(bots="Räknaren slumpen experten@1"), headers={"Accept-Language": "sv"}).url

    assert staff.get(page[1:])["entrants"] == ["counter", "random", "expert@1"]
