"""The games that can be played, and their presets."""

from typing import Any

from games.rules.game import Game, Preset
from games.rules.one_card.game import OneCard

GAMES: dict[str, Game[Any]] = {game.key: game for game in [OneCard()]}
PRESETS: dict[str, Preset] = {slug: preset for game in GAMES.values() for slug, preset in game.presets.items()}
DEFAULT_VARIANT = "classic"
