"""The games that can be played, and their presets."""

from functools import lru_cache
from typing import Any

from msgspec import structs

from games.common.errors import InvalidError
from games.rules.five_card.game import FiveCard
from games.rules.game import Game, Preset
from games.rules.krypkille.game import Krypkille
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.game import OneCard
from games.rules.options import Options, Rules
from games.rules.packs import PACKS_KEPT, Pack
from games.rules.refusals import TableSizeError
from games.rules.relatives.game import Relative
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.presets import BASES

RELATIVES = {key: Relative(RelativeRules.of(key)) for key in BASES}
_GAMES: list[Game[Any]] = [OneCard(), FiveCard(), Krypkille(), *RELATIVES.values()]

# Where there are rules to go by, take the game from `game_of`: a variant may have other cards than the one here.
GAMES: dict[str, Game[Any]] = {game.key: game for game in _GAMES}
# One-card Kille and its relatives.
SWAPPING_GAMES = {game.key: game for game in _GAMES if isinstance(game, SwappingGame)}
# A key may be in several packs.
CARD_KEYS = tuple(dict.fromkeys(key for game in _GAMES for key in game.pack.by_key))
PRESETS: dict[str, Preset] = {slug: preset for game in GAMES.values() for slug, preset in game.presets.items()}
DEFAULT_VARIANT = "classic"

_own_game = lru_cache(maxsize=PACKS_KEPT)(Relative)


def game_of(rules: Rules) -> Game[Any]:
    if isinstance(rules, RelativeRules) and rules.is_own:
        return _own_game(rules if rules.stake == 1 else structs.replace(rules, stake=1))
    return GAMES[rules.game]


def swapping_game_of(rules: Rules) -> SwappingGame[Any]:
    if not isinstance(game := game_of(rules), SwappingGame):
        raise TypeError(f"{rules.game} is a game of tricks")
    return game


def check_size(rules: Rules, size: int, *, field: str, of_record: bool = False) -> None:
    """For a size that a request gives in `field`."""
    try:
        game_of(rules).check_size(size, of_record=of_record)
    except TableSizeError as error:
        raise InvalidError(str(error), code=error.code, field=field) from None


def stored_rules(game: str, options: Options) -> Rules:
    """For options that were checked before they were stored."""
    return GAMES[game].default_rules.as_stored(options)


def stored_pack(game: str, options: Options) -> Pack:
    return stored_rules(game, options).whole_pack if "pack" in options else GAMES[game].pack


def differences(game: str, options: Options) -> Options:
    """The options that are not their game's defaults. A key made of these survives a new option."""
    defaults = GAMES[game].default_rules.every_option
    return {name: value for name, value in options.items() if value != defaults[name]}
