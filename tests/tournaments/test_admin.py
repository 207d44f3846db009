import pytest

from games.models import Table, Variant
from tests.support.tournaments import play_all, run
from tournaments.models import Schedule, Tournament


@pytest.fixture
def browser(client, staff):
    client.force_login(staff.user)
    return client


def form(**fields):
    variant = Variant.objects.get(slug="classic").pk
    return {
        "name": "<b>Cup</b>",
        "bots": "random, random counter",
        "variant": variant,
        "games": 5,
        "pairing": "league",
        "rank_by": "mean_net",
        "move_seconds": 10,
        **fields,
    }


def act(browser, model, action):
    chosen = list(model.objects.values_list("pk", flat=True))
    return browser.post(
        f"/admin/tournaments/{model._meta.model_name}/", {"action": action, "_selected_action": chosen}, follow=True
    ).text


def test_an_admin_creates_watches_cancels_and_runs_again(browser):
    assert browser.post("/admin/tournaments/tournament/add/", form(seed="hush-hush")).status_code == 302
    page = f"/admin/tournaments/tournament/{Tournament.objects.get().pk}/change/"
    shown = browser.get(page).text
    assert ("0 of 6 games" in shown, "random#2" in shown, "hush-hush" in shown, "<b>Cup" in shown) == (
        True,
        True,
        False,
        False,
    )

    act(browser, Tournament, "cancel")
    act(browser, Tournament, "run_again")
    play_all()
    assert list(Tournament.objects.order_by("pk").values_list("status", flat=True)) == ["cancelled", "finished"]
    assert "hush-hush" in browser.get(page).text
    assert "has finished" in act(browser, Tournament, "cancel")


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"bots": "random randon"}, "did you mean"), ({"bots": "random"}, "3 to 200"), ({"table_size": 14}, "3 to 13")],
)
def test_impossible_settings_are_shown_at_their_field(browser, change, reason):
    assert reason in browser.post("/admin/tournaments/tournament/add/", form(**change)).text


def test_an_admin_schedules_changes_pauses_and_runs_now(browser):
    timing = {"cron": "30 2 * * *", "timezone": "Europe/Stockholm"}
    assert "no cron line" in browser.post("/admin/tournaments/schedule/add/", form(cron="x", timezone="UTC")).text
    browser.post("/admin/tournaments/schedule/add/", form(**timing))
    page = f"/admin/tournaments/schedule/{Schedule.objects.get().pk}/change/"
    assert "02:30 CE" in browser.get(page).text
    browser.post(page, form(games=9, **timing))

    act(browser, Schedule, "pause")
    act(browser, Schedule, "run_now")
    assert (Schedule.objects.get().next_run_at, Tournament.objects.get().games) == (None, 9)


def test_the_log_is_read_only(browser, staff):
    run(["random"] * 3, games=3)
    staff.user.is_superuser = True
    staff.user.save()
    page = f"/admin/games/table/{Table.objects.first().pk}"

    assert "wins the game" in browser.get(f"{page}/change/").text
    assert [browser.post(f"{page}/{action}/", {"post": "yes"}).status_code for action in ("change", "delete")] == [
        403,
        403,
    ]
