import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.analysis import duel
from games.bots.expert.policy import load
from tests.support.manual import PAGES
from tests.support.service import CHECKOUT


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def test_the_same_seed_trains_the_same_policy_and_it_can_be_measured(tmp_path, monkeypatch):
    shipped = {solved.options: solved for solved in load().duels}
    monkeypatch.setattr(duel, "solve", lambda rules: shipped[duel.deal_options(rules, 2)])
    files = {name: tmp_path / f"{name}.json" for name in ("one", "same", "other")}
    for name, file in files.items():
        run("train_expert", file, "--deals=500", "--games=30", f"--seed={name == 'other'}")

    assert load(files["one"]) == load(files["same"])
    assert load(files["one"]).deals != load(files["other"]).deals
    assert json.loads(run("best_response", files["one"], "--json"))["gain"] < 0.001


def test_a_policy_file_is_measured_exactly_between_two():
    found = json.loads(run("best_response", CHECKOUT / "examples/policy.json", "--json"))

    assert found["method"] == "exact"
    assert found["gain"] == pytest.approx(
        max(found[seat]["best"] - found[seat]["own"] for seat in ("first", "dealer")), abs=1e-5
    )
    assert found["gain"] > 0


def test_a_stored_policy_is_measured_by_its_slug(ada):
    ada.create("players/", {"name": "Idle", "kind": "policy", "policy": {"swap": [], "swap_low_harlequin": False}})

    assert run("best_response", "ada.idle") == run("best_response", "always-stand")


def test_a_trained_responder_bounds_the_gain_among_more():
    arguments = ["always-swap", "--table-size=3", "--deals=1000", "--games=600", "--json"]

    found = json.loads(run("best_response", *arguments))

    assert (found["method"], found["games"]) == ("trained", 600)
    assert 0.2 < found["gain_ci95"][0] < found["gain"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["best_response", "exprt"], "did you mean 'expert'"),
        (["best_response", "missing.json"], "cannot read"),
        (["best_response", CHECKOUT / "Makefile"], "is no policy"),
        (["best_response", "expert", "--table-size=14"], "from 2 to 13"),
        (["best_response", "expert", "--games=0"], "--games"),
        (["strategy_tables", "--variant=clasic"], "did you mean 'classic'"),
        (["strategy_tables", "--rules={"], "--rules"),
        (["strategy_tables", '--rules={"pig": 1}'], "no option 'pig'"),
        (["train_expert", "no/such/folder.json"], "cannot write"),
    ],
)
def test_bad_input_is_named(arguments, reason):
    with pytest.raises(CommandError, match=reason):
        run(*arguments)


def test_the_tables_are_for_the_variant_that_is_named():
    assert run("strategy_tables", "--variant", "no-reentry").split("\n\n")[1] in PAGES["reference/strategy.md"]
