"""What the two environments share: one game at a time, stepped by a Match and seen from one seat."""

from collections.abc import Mapping
from operator import index
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces

from games.bots.networks.encodings import ENCODINGS
from games.bots.plain_view import plain_view
from games.common.text import near_match, quoted
from games.records.record import Heading
from games.records.writing import as_json, record_of
from games.rules.match import Match
from games.rules.moves import Turn
from games.rules.narration import tell
from games.rules.refusals import RulesError
from games.rules.registry import PRESETS, game_of
from games.rules.shuffle import Shuffle
from games.rules.views import BYSTANDER, View

Observation = dict[str, Any]


class Episodes:
    def __init__(self, variant: str, players: int, options: Mapping[str, object] | None) -> None:
        """Raises ValueError if that cannot be played."""
        if variant not in PRESETS:
            raise ValueError(f"there is no variant {quoted(variant)}{near_match(variant, PRESETS)}")
        try:
            self.rules = PRESETS[variant].rules.changed(options or {})
            game_of(self.rules).check_size(players)
        except RulesError as error:
            raise ValueError(str(error)) from None
        self.variant, self.names = variant, [f"player_{seat}" for seat in range(players)]
        self._encoding = ENCODINGS[self.rules.game](players, self.rules)
        self.actions = self._encoding.actions
        self._numbers = {choice: number for number, choice in enumerate(self.actions)}
        self._match: Match | None = None

    @property
    def match(self) -> Match:
        if self._match is None:
            raise RuntimeError("call reset() first")
        return self._match

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(len(self.actions))

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(0, 1, (self._encoding.size,), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
        )

    def begin(self, seed: str) -> None:
        self._match = Match.start(self.rules, len(self.names), Shuffle(seed, self.rules.pack))

    def act(self, action: Any) -> bool:
        """Make the move for the seat on turn, and say whether it was legal. If not, the passive move is made."""
        match, number = self.match, index(action)
        if not 0 <= number < len(self.actions):
            raise ValueError(f"the actions are 0 to {len(self.actions) - 1}, not {number}")
        if match.turn is None:
            raise RuntimeError("the game is over; call reset()")
        if (choice := self.actions[number]) in match.turn.legal:
            match.choose(choice)
            return True
        match.choose(match.view().passive, "fault")
        return False

    def observe(self, seat: int) -> Observation:
        view, mask = self._view(seat), np.zeros(len(self.actions), np.int8)
        for choice in view.legal:
            mask[self._numbers[choice]] = 1
        return {"observation": self._encoding.encode(view), "action_mask": mask}

    def view(self, seat: int) -> dict[str, Any]:
        view = plain_view(self._view(seat), self.match.events)
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(view))
        return plain

    def net(self, seat: int) -> float:
        """In stakes, once the game is over."""
        result = self.match.state.result
        return result.net[seat] / self.rules.stake if result else 0.0

    def record(self) -> dict[str, Any]:
        return as_json(record_of(self.match.events, self.names, Heading(variant=self.variant)))

    def story(self, *, since: int = 0) -> str:
        """The game so far, as a bystander has seen it, less the first `since` events."""
        game, events = self.match.game, self.match.events[since:]
        return "\n".join(tell(game, game.conceal(event, BYSTANDER), self.names) for event in events)

    def _view(self, seat: int) -> View:
        match = self.match
        if match.turn and match.turn.seat == seat:
            return match.view()
        # The game makes views for a turn, so a seat that waits is lent one.
        lent = match.game.view(match.state, Turn(seat, self.actions[:1]))
        return msgspec.structs.replace(lent, legal=(), passive=None)
