"""Bots that misbehave."""

from games.bots.bot import Bot


class Raises(Bot):
    def choose(self, view, rng):
        raise RuntimeError


class Cheats(Bot):
    def choose(self, view, rng):
        return "peek"
