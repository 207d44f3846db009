"""A whole table as a PettingZoo environment, in which the agents take turns."""

import secrets
from collections.abc import Mapping
from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from games.learning.episodes import Episodes, Observation
from games.learning.rendering import RENDER_MODES, Renderer
from games.rules.registry import DEFAULT_VARIANT
from games.rules.shuffle import derive_seed


class TableEnv(AECEnv[str, Observation, int | None]):  # type: ignore[misc]
    """A PettingZoo AEC environment for a whole table. The agents `player_0`, `player_1` and so on take turns.

    An episode is one game of the preset `variant`, with any `rules` that differ. Every agent stays to its end, and is
    then rewarded with its net in stakes.

    An action is an index into `actions`. One that is masked out makes the passive move, and `info` then has `illegal`.
    An observation is a dict of `observation` and `action_mask`, which is all zeros for a seat that is not on turn.

    `view(agent)` gives what a script would get, less `random`, and `record()` the episode as a record. With the
    `render_mode` "ansi", `render()` tells the game as a bystander saw it, and with "human" each step prints that.
    """

    metadata = {"name": "kille_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}

    def __init__(
        self,
        variant: str = DEFAULT_VARIANT,
        players: int = 6,
        *,
        rules: Mapping[str, object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._episodes = episodes = Episodes(variant, players, rules)
        self.render_mode, self._renderer = render_mode, Renderer(episodes, render_mode)
        self.actions = tuple(map(str, episodes.actions))
        self.possible_agents = list(episodes.names)
        self.observation_spaces = {agent: episodes.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: episodes.action_space() for agent in self.possible_agents}
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._seed, self._played = secrets.token_hex(16), 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed settles this episode and all that follow it."""
        if seed is not None:
            self._seed, self._played = str(seed), 0
        while True:
            self._played += 1
            self._episodes.begin(derive_seed(self._seed, "episode", self._played))
            if turn := self._episodes.match.turn:
                break
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[turn.seat]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._renderer.after_reset()

    def step(self, action: int | None) -> None:
        episodes = self._episodes
        if episodes.match.finished:
            self._was_dead_step(action)
            return
        self.infos[self.agent_selection] = {} if episodes.act(action) else {"illegal": True}
        self._renderer.after_step()
        if turn := episodes.match.turn:
            self.agent_selection = self.possible_agents[turn.seat]
        else:
            self.rewards = {agent: episodes.net(seat) for agent, seat in self._seats.items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(self._seats[agent])

    def view(self, agent: str) -> dict[str, Any]:
        """What the agent knows, as a script would get it, less `random`."""
        return self._episodes.view(self._seats[agent])

    def record(self) -> dict[str, Any]:
        """The episode so far, with every card, for `kille replay` or an import."""
        return self._episodes.record()

    def render(self) -> str | None:
        return self._renderer.render()

    def close(self) -> None:
        """It holds nothing open."""


env = TableEnv
