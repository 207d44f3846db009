"""Showing an episode as text, in the modes that Gymnasium and PettingZoo define."""

from games.common.text import quoted
from games.learning.episodes import Episodes

RENDER_MODES = ["ansi", "human"]


class Renderer:
    """`ansi` gives the game so far when it is asked. `human` prints it as it goes, each line once."""

    def __init__(self, episodes: Episodes, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {quoted(mode)}")
        self._episodes, self._mode, self._printed = episodes, mode, 0

    def after_reset(self) -> None:
        self._printed = 0
        self.after_step()

    def after_step(self) -> None:
        if self._mode == "human" and (news := self._episodes.story(since=self._printed)):
            print(news)  # noqa: T201
            self._printed = len(self._episodes.match.events)

    def render(self) -> str | None:
        return self._episodes.story() if self._mode == "ansi" else None
