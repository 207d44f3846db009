import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from games.bots.registry import installed_bots
from games.tables.models import Table
from tests.support.tournaments import claim_any, play_a_batch, play_all, played, schedule
from tournaments.comparing import of_bots
from tournaments.experiments.models import Experiment
from tournaments.runs import batches, lifecycle
from tournaments.runs.models import Batch, Tournament

BOTS = {"kind": "bots", "a": "always-swap", "b": "threshold-6", "variant": "no-reentry", "table_size": 4, "seed": "s"}
RULES = {"kind": "rules", "change": {"ante": "per_deal"}, "bots": ["random", "counter", "random"], "games": 40}


def printed(*arguments):
    out = io.StringIO()
    call_command(*arguments, "--json", "--jobs=1", "--seed=s", stdout=out)
    return json.loads(out.getvalue())


def outcome(api, body):
    made = api.create("experiments/", body)
    play_all()
    return api.get(f"experiments/{made['id']}/")


def test_the_result_is_what_the_command_prints_and_nothing_is_stored(ada):
    of_bots, of_rules = outcome(ada, BOTS), outcome(ada, {**RULES, "seed": "s", "rules": {"reentry": "none"}})

    assert (of_bots["status"], of_bots["result"]["verdict"]) == ("finished", "worse")
    assert of_bots["result"] == printed(
        "compare", "always-swap", "threshold-6", "--variant=no-reentry", "--table-size=4"
    )
    assert of_rules["result"] == printed(
        "compare_rules", '--change={"ante": "per_deal"}', "--bots=random,counter,random", "--games=40",
        '--rules={"reentry": "none"}',
    )  # fmt: skip
    batches.sweep()
    assert (Table.objects.unscoped().count(), Batch.objects.count()) == (0, 0)


def test_batches_that_come_twice_or_out_of_order_change_nothing(ada, monkeypatch):
    monkeypatch.setattr(of_bots, "CHOICES_A_BATCH", 6000)
    undisturbed = outcome(ada, BOTS)
    made = ada.create("experiments/", BOTS)

    while claims := [claimed for _ in range(3) if (claimed := claim_any())]:
        for claimed in reversed(claims):
            result = played(claimed)
            batches.commit(claimed, result)
            assert not batches.commit(claimed, result)
    assert ada.get(f"experiments/{made['id']}/")["result"] == undisturbed["result"]


def test_a_running_experiment_shows_what_is_known_and_keeps_it_when_cancelled(ada):
    path = f"experiments/{ada.create('experiments/', {**BOTS, 'games': 1_000_000})['id']}/"
    assert (ada.get(path)["status"], ada.get(path)["result"]) == ("running", None)
    play_a_batch()
    so_far, in_hand = ada.get(path)["result"], claim_any()

    cancelled = ada.post(f"{path}cancel/")
    assert not batches.commit(in_hand, played(in_hand))
    assert (cancelled["status"], ada.get(path)["result"]) == ("cancelled", so_far)
    assert so_far["games"] == cancelled["games_played"] > 0
    assert (len(so_far["examples"]), ada.all("experiments/")[0]["result"]) == (3, {**so_far, "examples": []})


def test_a_huge_experiment_does_not_hold_up_a_tournament(ada):
    ada.create("experiments/", {**BOTS, "games": 5_000_000})
    tournament = schedule(["random"] * 3, games=3)
    lifecycle.start_due()

    for _ in range(2):
        play_a_batch()
    assert Tournament.objects.unscoped().get(pk=tournament.pk).status == "finished"
    assert Batch.objects.count() == batches.BATCHES_AHEAD


def test_only_its_owner_lists_it(ada, bo, staff):
    made = ada.create("experiments/", RULES)

    assert [[each["id"] for each in api.all("experiments/")] for api in (ada, bo, staff)] == [[made["id"]], [], []]


def test_a_bot_is_pinned_and_an_earlier_version_can_be_named(ada):
    ada.create("players/", {"name": "Mine", "policy": {"swap": [{"up_to": "12"}]}})
    ada.patch("players/ada.mine/", {"policy": {"swap": [{"up_to": "5"}]}})
    made = ada.create("experiments/", {**BOTS, "a": "ada.mine", "b": "ada.mine@1"})
    ada.patch("players/ada.mine/", {"policy": {"swap": [{"up_to": "12"}]}})
    play_all()

    result = ada.get(f"experiments/{made['id']}/")["result"]
    assert made["versions"] == {"ada.mine": 2, "ada.mine@1": 1}
    assert result["text"].startswith("ada.mine is better than ada.mine@1")
    by_command = printed("compare", "ada.mine@2", "ada.mine@3", "--variant=no-reentry", "--table-size=4")
    assert by_command["difference"] == result["difference"]


def test_it_fails_with_the_reason_if_a_bot_goes_missing(ada, monkeypatch):
    made = ada.create("experiments/", RULES)
    monkeypatch.delitem(installed_bots(), "counter")
    play_all()

    failed = ada.get(f"experiments/{made['id']}/")
    assert (failed["status"], "'counter' is not installed" in failed["failure"]) == ("failed", True)


def test_the_daily_allowance(ada, bo, staff, settings):
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = 100
    first = ada.create("experiments/", {**RULES, "games": 70})

    refused = ada.send("POST", "experiments/", RULES)
    (error,) = refused.json()["errors"]
    assert (refused.status_code, error["code"], "30 left of the 100" in error["detail"]) == (
        429,
        "daily_allowance",
        True,
    )
    assert 0 < int(refused["Retry-After"]) <= 86_401
    second = Experiment.objects.unscoped().get(pk=ada.create("experiments/", BOTS)["id"])
    in_hand = batches.claim(second)
    assert (second.games, batches.commit(in_hand, played(in_hand))) == (28, True)
    ada.post("experiments/", BOTS, expect=429)
    bo.create("experiments/", RULES)
    staff.create("experiments/", {**RULES, "games": 101})

    ada.post(f"experiments/{first['id']}/cancel/")
    ada.create("experiments/", {**RULES, "games": 72})
    Experiment.objects.unscoped().update(created_at=timezone.now() - timedelta(days=1))
    ada.create("experiments/", {**RULES, "games": 100})


def test_a_comparison_that_stops_when_sure_is_charged_as_it_plays(ada, settings, monkeypatch):
    monkeypatch.setattr(of_bots, "CHOICES_A_BATCH", 600)
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = 200
    made = [ada.create("experiments/", BOTS) for _ in range(2)]
    assert [each["games"] for each in made] == [200, 200]

    play_all()
    ended = [ada.get(f"experiments/{each['id']}/") for each in made]
    assert {each["failure"] for each in ended} == {"The daily allowance of ada is used up."}
    assert 200 < sum(each["result"]["games"] for each in ended) < 400


def test_a_limit_of_the_whole_allowance_fits_and_long_games_count_as_several(ada, bo, settings):
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = 1000
    long = {"kind": "bots", "a": "knocker", "b": "random", "variant": "femkortskille", "rules": {"deals": 500}}

    assert ada.create("experiments/", {**BOTS, "table_size": 6, "max_games": 1000})["games"] == 996
    detail = bo.error("POST", "experiments/", {**long, "games": 24}, expect=429)["detail"]
    assert ("each counts as 47" in detail, "midnight" in detail) == (True, False)
    assert bo.create("experiments/", long)["games"] == 18
    bo.create("experiments/", {**long, "games": 18})
    assert "154 left" in bo.error("POST", "experiments/", {**RULES, "games": 155}, expect=429)["detail"]


def test_staff_can_stop_one_in_the_admin_without_seeing_its_question(ada, staff, client):
    made = ada.create("experiments/", BOTS)
    client.force_login(staff.user)
    listing = "/admin/tournaments/experiment/"

    pages = [client.get(listing), client.get(f"{listing}{made['id']}/change/")]
    sent = {"action": "cancel", "_selected_action": made["id"]}
    pages.append(client.post(listing, sent))
    assert ada.get(f"experiments/{made['id']}/")["status"] != "cancelled"
    pages.append(client.post(listing, sent | {"post": "yes"}, follow=True))
    assert [(page.status_code, "threshold" in page.text) for page in pages] == [(200, False)] * 4
    assert ada.get(f"experiments/{made['id']}/")["status"] == "cancelled"


def test_one_user_cannot_have_many_running(ada):
    for _ in range(10):
        ada.create("experiments/", RULES)

    assert "10 experiments" in ada.error("POST", "experiments/", RULES, expect=429)["detail"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"a": "random", "b": "random"}, "kind"),
        ({"kind": "bots", "a": "random"}, "b"),
        ({**BOTS, "a": "randon"}, "a"),
        ({**BOTS, "a": "ada.me"}, "a"),
        ({**BOTS, "b": "counter@7"}, "b"),
        ({**BOTS, "field": ["creeper"]}, "field"),
        ({**BOTS, "table_size": 0}, "table_size"),
        ({**BOTS, "margin": -0.1}, "margin"),
        ({**BOTS, "games": 10, "max_games": 10}, "games"),
        ({**BOTS, "rules": {"stake": 0}}, "rules.stake"),
        ({**BOTS, "change": {}}, "change"),
        ({**RULES, "change": {"ante": "often"}}, "change.ante"),
        ({**RULES, "bots": ["random"]}, "bots"),
        ({**RULES, "table_size": 3}, "table_size"),
    ],
)
def test_impossible_settings_name_the_field(ada, body, field):
    ada.create("players/", {"name": "Me"})

    assert ada.error("POST", "experiments/", body)["attr"] == field
    assert not Experiment.objects.unscoped().exists()
