"""Games for tests to look at."""

import msgspec
from hypothesis import strategies as st

from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.records.record import Heading
from games.records.writing import as_json, record_of
from games.rules.registry import GAMES, PRESETS

NAMES = ("Ada", "Bo", "Cia", "Dag", "Eva", "Finn", "Gun", "Hal", "Ida", "Jan", "Kaj", "Lo", "Maj")


@st.composite
def tables(draw):
    """Any rules of any game, a table size that it allows, and a seed."""
    game = draw(st.sampled_from(list(GAMES.values())))
    fields = msgspec.structs.fields(game.default_rules)
    options = {field.name: draw(_values(msgspec.inspect.type_info(field.type))) for field in fields}
    return game.default_rules.changed(options), draw(st.sampled_from(game.table_sizes)), str(draw(st.integers()))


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
