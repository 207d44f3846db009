"""Games for tests to look at."""

from contextlib import suppress
from random import Random

import msgspec
from hypothesis import strategies as st

from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.records.record import Heading
from games.records.writing import as_json, record_of
from games.rules.refusals import InvalidOptionError
from games.rules.registry import GAMES, PRESETS, RELATIVES, game_of

NAMES = ("Ada", "Bo", "Cia", "Dag", "Eva", "Finn", "Gun", "Hal", "Ida", "Jan", "Kaj", "Lo", "Maj")


BRIDGES = {
    "lives": 1,
    "pack": [
        {"key": "1", "name": "1", "copies": 2},
        {"key": "2", "name": "2", "copies": 2},
        {"key": "bridge", "name": "Bridge", "copies": 2, "power": {"passes": True}},
    ],
}
# Made up, with a card of each kind that our own games have no code or picture for.
MARKET = {
    "lives": 2,
    "fool": "beggar",
    "pack": [
        {"key": "beggar", "name": "Beggar", "swedish": "Tiggaren", "copies": 2},
        *({"key": str(number), "name": str(number), "copies": 2} for number in (5, 13, 14, 15)),
        {"key": "ferry", "name": "Ferry", "copies": 3, "power": {"passes": True}},
        {"key": "tax-collector", "name": "<b>Tax</b> man", "copies": 3, "power": {"costs": 2}, "call": "Pay up!"},
        {"key": "cat", "name": "Cat", "copies": 1, "power": {"stops": True}},
    ],
}


@st.composite
def tables(draw):
    """Any rules of any game, ours or a user's, a table size that it allows, and a seed."""
    if (game := draw(st.sampled_from([*GAMES.values(), None, None, None]))) is None:
        rules = own_rules(draw(st.integers()))
    else:
        kinds = game.default_rules.option_types
        rules = game.default_rules.changed(
            {name: draw(_values(msgspec.inspect.type_info(kinds[name]))) for name in game.default_rules.options}
        )
    return rules, draw(st.sampled_from(game_of(rules).table_sizes)), str(draw(st.integers()))


def own_rules(seed):
    """A random definition that is not refused."""
    rng = Random(seed)
    while True:
        with suppress(InvalidOptionError):
            return rng.choice(list(RELATIVES.values())).default_rules.changed(_definition(rng))


def _definition(rng):
    keys = rng.sample(["1", "2", "3", "13", "fool", "inn", "cat", "horse", "bridge", "wolf", "king"], rng.randint(2, 9))

    def power():
        effects = {
            "costs": rng.randint(1, 3),
            "undoes": rng.choice(["all", "chain"]),
            "skips": True,
            "stops": True,
            "hurt_by": rng.choice(keys),
        }
        some = {name: value for name, value in effects.items() if rng.random() < 0.35}
        return rng.choice([None] * 5 + [some] * 3 + [{"passes": True}, {"shelters": rng.choice(keys)}])

    listed = PRESETS["gnav"].rules.listed_values()
    return {
        "pack": [
            {"key": key, "name": key.title(), "copies": rng.choice([1, 2, 2, 3, 5]), "power": power()} for key in keys
        ],
        "lives": rng.randint(1, 3),
        "dealers_draws": rng.choice([1, 1, 2, 3]),
        "fool": rng.choice([None, rng.choice(keys)]),
        **{name: [key for key in keys if rng.random() < 0.12] for name in ("announced", "never_offered", "never_lose")},
        **{name: rng.choice(values) for name, values in listed.items()},
    }


def _values(kind):
    match kind:
        case msgspec.inspect.Metadata():
            return _values(kind.type)
        case msgspec.inspect.UnionType():
            return st.one_of(*map(_values, kind.types))
        case msgspec.inspect.LiteralType():
            return st.sampled_from(kind.values)
        case msgspec.inspect.IntType():
            return st.integers(kind.ge, min(kind.le, 12))
        case msgspec.inspect.BoolType():
            return st.booleans()
    return st.none()


def random_game(rules, size, seed):
    return play_game(rules, [BUILT_IN["random"]] * size, seed)


def random_record(seed, *, variant="classic", size=4, names=NAMES, stake=1, **heading):
    match = random_game(PRESETS[variant].rules.changed({"stake": stake}), size, str(seed))
    return as_json(record_of(match.events, names[:size], Heading(variant=variant, **heading)))
