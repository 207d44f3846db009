"""Entries that are alike, in their code and in their choices."""

import re
from html import unescape

import numpy as np
import pytest

from games.bots.scripts.starters import starter
from games.rules.registry import PRESETS
from tests.support.bots import LOOPS, script, script_bot
from tests.support.clubs import entrant, found, new_season, swapping
from tournaments.seasons import shared_choices, shared_code, similarity

ORIGINAL = """
def limit_for(players):
    return max(3, 11 - players) if players < 9 else 2  # </pre><script>alert(1)</script>

def choose(view):
    limit = limit_for(len(view["order"])) if "order" in view else 0
    if "swap" in view["legal"] and view["rank"] < limit + 1:
        return "swap"
    return view["passive"]
"""
RENAMED = '"""All my own."""\n' + re.sub("#.*", "", ORIGINAL).replace("limit", "bar").replace("view", "v").replace(
    '"', "'"
)


@pytest.fixture
def season(ada, monkeypatch):
    monkeypatch.setattr(shared_choices, "VIEWS", 12)
    found(ada)
    return new_season(ada, "bots", variant="no-reentry", table_size=3)


def score_of(one, other):
    prints = [shared_code.prints_of(files) for files in (one, other)]
    return shared_code.score(shared_code.in_common(prints)[0, 1], *prints)


def test_copies_come_first_and_untouched_starters_do_not(ada, season):
    scripts = {"al": starter("one_card"), "bo": starter("one_card"), "cia": ORIGINAL, "dag": ORIGINAL, "eva": RENAMED}
    for name, text in scripts.items():
        entrant(name, ada, season, script=text, games=["one_card"])

    pairs = {(row["a"][:-4], row["b"][:-4]): row for row in ada.all(f"{season}similarity/")}

    assert list(pairs)[:3] == [("cia", "dag"), ("cia", "eva"), ("dag", "eva")]
    assert [row["score"] for row in pairs.values()] == [1] * 3 + [0] * 7
    assert [(pairs[each]["same_choices"], pairs[each]["views"]) for each in (("al", "bo"), ("cia", "eva"))] == [
        (1, 12)
    ] * 2
    page = ada.browser().get(f"/{season}similarity/pair/", {"a": "cia.bot", "b": "eva.bot"}).text
    shown = re.findall(r"<pre[^>]*>(.*?)</pre>", page, re.DOTALL)
    assert [unescape(re.sub("</?mark>", "", each)) for each in shown] == [ORIGINAL, RENAMED]
    assert "<mark>def bar_for(players):" in shown[1]
    assert "<script>alert" not in page


def test_what_there_is_no_time_for_is_left_to_the_next_request(ada, season, monkeypatch):
    monkeypatch.setattr(similarity, "SECONDS", 0)
    students = [entrant(name, ada, season, **swapping(15)) for name in ("bo", "cia")]

    replies = [ada.get(f"{season}similarity/") for _ in range(2)]
    students[0].patch("players/bo.bot/", swapping(1))

    assert [(len(each["results"]), each["pending"]) for each in replies] == [(0, 1), (1, 0)]
    assert replies[1]["results"][0]["same_choices"] == 1
    assert ada.all(f"{season}similarity/")[0]["same_choices"] < 1


def test_code_is_found_in_any_file_and_data_only_if_it_is_the_same():
    moved = {"bot.py": b"from mine import choose", "mine.py": RENAMED.encode(), "broken.py": b"x = ('\n  y\n z"}
    assert score_of({"bot.py": ORIGINAL.encode()}, moved) == 1
    weights = {"network.safetensors": bytes(1000)}
    assert (score_of(weights, weights), score_of(weights, {"network.safetensors": bytes(1001)})) == (1, 0)
    tweaked = {"bot.py": starter("one_card").replace('"4"', '"5"').encode()}
    assert 0 < score_of(tweaked, tweaked) <= 0.5


def test_the_matrix_counts_as_sets_do():
    rng = np.random.default_rng(1)
    prints = [np.unique(rng.integers(0, 60_000, size)) for size in (0, 5, 50_000, 70_000)]

    shared = shared_code.in_common(prints)

    for a, b in ((0, 3), (1, 2), (1, 3), (2, 3)):
        assert shared[a, b] == len(set(prints[a]) & set(prints[b]))


def test_a_script_remembers_and_one_that_loops_is_soon_left_alone(monkeypatch):
    monkeypatch.setattr(shared_choices, "VIEWS", 12)
    rules = PRESETS["no-reentry"].rules
    once = script('asked.append(1)\nreturn view["legal"][len(asked) > 1 and -1]', before="asked = []\n")

    assert {"stand", "swap"} <= set(shared_choices.choices_of(script_bot(once), rules, 3))
    stopped = shared_choices.choices_of(script_bot(LOOPS, budget=10_000_000), rules, 3)
    assert stopped == [""] * 3
    assert shared_choices.agreement(stopped, stopped) == (None, 0)
