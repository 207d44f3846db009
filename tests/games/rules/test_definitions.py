"""A game with lives as data. The shared properties, in the files beside this one, play random definitions too."""

import hashlib
import pickle

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.bots.staged_deal import Layout
from games.records.writing import lives_in, losers_in
from games.rules.deals import deals_of
from games.rules.match import Match
from games.rules.one_card.events import Reentered
from games.rules.refusals import InvalidOptionError
from games.rules.registry import PRESETS, RELATIVES, game_of
from games.rules.relatives.events import LivesLost
from games.rules.sources import Marks, NoCards
from tests.support.playing import BRIDGES, MARKET, own_rules, random_game

GNAV = PRESETS["gnav"].rules


def card(key, copies=2, **more):
    return {"key": key, "name": key.title(), "copies": copies, **more}


PLAIN = [card("1", 4), card("2", 4), card("3", 4)]


@pytest.mark.parametrize(
    ("game", "digest"),
    [("coucou", "2fda20f59f0b"), ("gnav", "3766b28a176d"), ("cuccu", "ef8976d1af18"), ("hexenspiel", "92a4b01f3be0")],
)
def test_a_preset_plays_as_it_always_has_since_its_stored_games_leave_its_definition_out(game, digest):
    definition = RELATIVES[game].default_rules.every_option
    definition = definition | {
        "pack": [[each["key"], each["copies"], each.get("power")] for each in definition["pack"]]
    }

    assert hashlib.sha256(msgspec.json.encode(definition, order="sorted")).hexdigest()[:12] == digest


@pytest.mark.parametrize("game", RELATIVES)
def test_a_presets_definition_on_another_base_gives_the_same_games(game):
    preset, base = RELATIVES[game].default_rules, PRESETS["coucou" if game == "gnav" else "gnav"].rules
    copy = base.changed({name: value for name, value in preset.every_option.items() if name in base.option_types})

    assert (copy.is_own, preset.is_own, preset.changed(preset.every_option) == preset) == (True, False, True)
    for seed in map(str, range(5)):
        assert random_game(copy, 4, seed).events[1:] == random_game(preset, 4, seed).events[1:]


def test_an_option_that_names_a_lacking_card_falls_away():
    bridges, older = GNAV.changed(BRIDGES), PRESETS["cuccu"].rules.changed({"lions": False}).changed({"pack": PLAIN})

    assert (bridges.fool, bridges.announced, list(game_of(bridges).table_sizes)) == (None, set(), [2, 3])
    assert (older.lions, older.never_lose, older.reentry) == (True, set(), "doubling")
    assert GNAV.changed({"pack": [card("fool"), *PLAIN]}).announced == {"fool"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"pack": "big"}, "not well formed"),
        ({"pack": [*PLAIN, card("x", power={"flies": True})]}, "no field 'flies'"),
        ({"pack": PLAIN[:1]}, "2 to 40 kinds"),
        ({"pack": [card(str(number)) for number in range(41)]}, "2 to 40 kinds"),
        ({"pack": [card(str(number), 12) for number in range(11)]}, "at most 120 cards"),
        ({"pack": [*PLAIN, card("x", 13)]}, "1 to 12 copies"),
        ({"pack": [*PLAIN, card("Big X")]}, "a card's key"),
        ({"pack": [*PLAIN, card("swap")]}, "means something else"),
        ({"pack": [*PLAIN, card("x", name="?")]}, "means something else"),
        ({"pack": [*PLAIN, card("x", name="{0}")]}, "no braces"),
        ({"pack": [*PLAIN, card("x", call="a\nb")]}, "printable"),
        ({"pack": [*PLAIN, card("1")]}, "two cards go by '1'"),
        ({"pack": [*PLAIN, card("x", name="Åsna"), card("asna")]}, "two cards go by"),
        ({"pack": [*PLAIN, card("x", power={"costs": 4})]}, "0 to 3 lives"),
        ({"pack": [*PLAIN, card("x", power={"hurt_by": "y"})]}, "'y', which is not in the pack"),
        ({"pack": [*PLAIN, card("x", power={"passes": True, "costs": 1})]}, "no other power"),
        ({"pack": [*PLAIN, *(card(key, power={"shelters": "1"}) for key in "xy")]}, "only one kind"),
        ({"pack": [*PLAIN, card("fool", power={"costs": 1})]}, "the Fool costs"),
        ({"pack": PLAIN, "fool": "joker"}, "'joker', which is not in the pack"),
        ({"pack": PLAIN, "announced": ["cat"]}, "'cat', which is not in the pack"),
        ({"dealers_draws": 3}, "only twice"),
        ({"pack": [card("1", 1), card("2", 1), card("x", 9, power={"passes": True})]}, "stock could run out"),
        ({"pack": [card(key, power={}) for key in "xy"]}, "might never end"),
        ({"pack": PLAIN, "never_lose": ["2", "3"]}, "might never end"),
        ({"pack": [card("fool"), card("1", 6)]}, "might never end"),
        ({"lions": False}, "no option 'lions'"),
        ({"game": "cuccu"}, "no option 'game'"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(options, words):
    with pytest.raises(InvalidOptionError, match=words):
        GNAV.changed(options)


@pytest.mark.parametrize(
    ("options", "dealt", "stock", "losses"),
    [
        ({}, "1 1 2", "", [(0, "lowest"), (1, "lowest")]),
        ({"ties": "earliest"}, "2 1 1", "", [(1, "lowest")]),
        ({"draws_for_ties": True}, "1 1 1", "3 2 2 3 2", [(2, "lowest")]),
        ({"never_lose": ["1"]}, "1 3 2", "", [(2, "lowest")]),
        ({"fool": "3"}, "3 2 1", "", [(0, "3"), (2, "lowest")]),
        ({"fool": "1"}, "1 1 2", "", [(0, "1"), (1, "1")]),
        ({"fool": "1", "two_fools": "rank_high"}, "1 1 3", "", [(2, "lowest")]),
    ],
)
def test_the_showdown(options, dealt, stock, losses):
    rules = GNAV.changed({"pack": PLAIN, **options})
    match = Match.start(
        rules, 3, Layout(*([rules.pack.by_key[key] for key in each.split()] for each in (dealt, stock)))
    )
    for seat in range(3):
        match.play(seat, "stand")

    assert [(event.seat, event.cause) for event in match.events if type(event) is LivesLost] == losses


@given(st.integers(), st.sampled_from(["always-stand", "always-swap", "reckoner"]))
@settings(max_examples=120)
def test_a_definition_that_is_not_refused_ends_however_it_is_played_and_can_be_scored_by_outcomes(seed, bot):
    rules = own_rules(seed)
    size = (sizes := game_of(rules).table_sizes)[seed % min(4, len(sizes))]
    real, scored = play_game(rules, [BUILT_IN[bot]] * size, "seed"), Match.start(rules, size, NoCards())

    for deal in deals_of(real.events):
        scored.conclude(Marks(losers_in(deal.events), lives_in(deal.events)))
        back = {event.seat for event in deal.events if type(event) is Reentered}
        while turn := scored.turn:
            scored.play(turn.seat, "reenter" if turn.seat in back else "leave")
    assert not real.state.result.called_off
    assert scored.state.result == real.state.result


def test_rules_and_cards_reach_another_process_as_themselves():
    match = random_game(rules := GNAV.changed(MARKET), 3, "seed")

    assert pickle.loads(pickle.dumps((rules, match.events))) == (rules, match.events)
    assert pickle.loads(pickle.dumps(rules.fool)) is rules.fool
