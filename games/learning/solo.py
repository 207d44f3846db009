"""One seat among bots, as a Gymnasium environment."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from games.bots.bot import Bot
from games.bots.class_bot import supervised
from games.bots.fitting import check_fits
from games.bots.registry import STRONGEST, installed_bot, installed_bots, split_version
from games.bots.runner import generators, take_turn
from games.common.errors import InvalidError
from games.common.text import near_match, quoted
from games.learning.episodes import Episodes, Observation
from games.learning.rendering import RENDER_MODES, Renderer
from games.loading.bots import names_a_bot, read_bot
from games.rules.registry import DEFAULT_VARIANT, GAMES

_USUAL_FIELD = 5


class SoloEnv(gymnasium.Env[Observation, np.int64]):
    """A Gymnasium environment for one seat among bots, with the same actions, observations and reward as `env`.

    `field` has a bot for each other seat, from the learner's left: a slug, the path of a script or network, or a `Bot`.
    By default it is five of the game's strongest. A bot's fault gives a warning, once.

    The learner's seat is drawn for each episode. A game in which it never gets a choice is passed over, so the mean
    reward is not quite its mean net. The mask is also in `info`, and `action_masks()` gives it to Stable-Baselines3.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        variant: str = DEFAULT_VARIANT,
        field: Sequence[str | Bot[Any]] | None = None,
        *,
        rules: Mapping[str, object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        """`field` has a bot for each other seat, from the learner's left. By default five of the strongest."""
        if isinstance(field, str):
            raise ValueError(f"field is a list with a bot for each other seat, such as [{field!r}] * 5")
        self._episodes = episodes = Episodes(variant, 1 + (_USUAL_FIELD if field is None else len(field)), rules)
        game = episodes.rules.game
        self._field = [_bot(each, game) for each in field or [STRONGEST[game]] * _USUAL_FIELD]
        for place, bot in enumerate(self._field):
            try:
                check_fits(bot, f"field[{place}]", episodes.rules, len(self._field) + 1)
            except InvalidError as error:
                raise ValueError(str(error)) from None
        self.render_mode, self._renderer = render_mode, Renderer(episodes, render_mode)
        self.actions = tuple(map(str, episodes.actions))
        self.observation_space, self.action_space = episodes.observation_space(), episodes.action_space()
        self.seat = 0
        self._warned_of: set[tuple[int, str]] = set()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        size = len(self._field) + 1
        while True:
            drawn = int(self.np_random.integers(2**62))
            self.seat, self._rngs = drawn % size, generators(str(drawn), size)
            self._episodes.begin(str(drawn))
            self._play_the_field()
            if self._episodes.match.turn:
                self._renderer.after_reset()
                return self._observed()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        was_legal = self._episodes.act(action)
        self._play_the_field()
        self._renderer.after_step()
        observation, info = self._observed()
        if not was_legal:
            info["illegal"] = True
        return observation, self._episodes.net(self.seat), self._episodes.match.finished, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that Stable-Baselines3 looks for."""
        mask: NDArray[np.bool_] = self._episodes.observe(self.seat)["action_mask"].astype(bool)
        return mask

    def view(self) -> dict[str, Any]:
        """What the seat knows, as a script would get it, less `random`."""
        return self._episodes.view(self.seat)

    def record(self) -> dict[str, Any]:
        """The episode so far, with every card, for `kille replay` or an import."""
        return self._episodes.record()

    def render(self) -> Any:
        return self._renderer.render()

    def _play_the_field(self) -> None:
        match, size = self._episodes.match, len(self._field) + 1
        while (turn := match.turn) and turn.seat != self.seat:
            place = (turn.seat - self.seat) % size - 1
            if (fault := take_turn(match, self._field[place], self._rngs[turn.seat])) and (
                (place, fault.cause) not in self._warned_of
            ):
                self._warned_of.add((place, fault.cause))
                details = fault.traceback or str(fault.message)
                warnings.warn(f"The passive move is made for bot {place} of the field. {details}", stacklevel=3)

    def _observed(self) -> tuple[Observation, dict[str, Any]]:
        observation = self._episodes.observe(self.seat)
        return observation, {"action_mask": observation["action_mask"].copy()}


solo_env = SoloEnv


def _bot(name: str | Bot[Any], game: str) -> Bot[Any]:
    bot: Bot[Any] | None
    if isinstance(name, Bot):
        bot = name
    elif not isinstance(name, str):
        raise ValueError(f"a bot is a slug, the path of a script or network, or an instance of Bot, not {quoted(name)}")
    elif name not in installed_bots() and names_a_bot(name):
        bot = read_bot(name)
    elif (bot := installed_bot(*split_version(name))) is None:
        raise ValueError(f"there is no bot {quoted(name)}{near_match(name, installed_bots())}")
    if game not in bot.games:
        raise ValueError(f"the bot {quoted(name)} does not play {GAMES[game].name}")
    return supervised(bot)
