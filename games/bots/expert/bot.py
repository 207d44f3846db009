"""The strongest bot. docs/inside/methods.md says how it was made.

It does not adapt to the table, since its view says too little. To play as `counter` where nobody has bought back in
gains up to 0.009 stakes among `threshold-5`, but loses up to 0.067 among `always-stand`. No single command makes the
policy of version 1.
"""

from functools import cached_property
from random import Random

from games.bots.bot import Bot
from games.bots.expert import situations
from games.bots.expert.network import Network
from games.bots.expert.policy import ACTIVE_MOVES, SHIPPED, ExpertPolicy, load
from games.common.language import translatable
from games.rules.moves import Choice
from games.rules.one_card.moves import REENTER
from games.rules.one_card.views import OneCardView

# A large re-entry is often within noise of an even bet, and adds much to the spread of nets.
_MARGIN = 1.02
_OUTPUTS: dict[Choice, int] = {move: output for output, move in enumerate(ACTIVE_MOVES)}


class Expert(Bot[OneCardView]):
    description = translatable("Plays a solved strategy between two, and one learnt in self-play among more.")
    version = 2

    def __init__(self, policy: ExpertPolicy | None = None) -> None:
        self._given = policy

    @cached_property
    def policy(self) -> ExpertPolicy:
        return self._given or load()

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        chances = self.chances(view)
        left = rng.random() if len(chances) > 1 else 0.0
        for choice, chance in chances.items():
            left -= chance
            if left < 0:
                return choice
        return view.passive

    def chances(self, view: OneCardView) -> dict[Choice, float]:
        """How often it makes each move that it ever makes here."""
        if view.price is not None:
            return {REENTER if self.worth(view) > _MARGIN * view.price else view.passive: 1.0}
        if len(view.order) == 2 and (solved := self._duels.get(situations.deal_options(view.rules, 2))) is not None:
            if shares := solved.get(situations.in_duel(view)):
                return {move: share / sum(shares) for move, share in zip(view.legal, shares, strict=True) if share}
            return {view.passive: 1.0}
        gains = self.gains(view)
        return {view.legal[gains.index(max(gains))]: 1.0}

    def gains(self, view: OneCardView) -> list[float]:
        """What each legal move gains over the passive one. Going out costs about 1."""
        values = self._deals.values(situations.in_deal(view))
        return [0.0, *[values[_OUTPUTS[move]] for move in view.legal[1:]]]

    def worth(self, view: OneCardView) -> float:
        """What it expects to take from the pot if it re-enters, less what it will pay later, in counters."""
        return self._offers.values(situations.offer(view))[0] * even_share(view)

    @cached_property
    def _deals(self) -> Network:
        return Network(self.policy.deals)

    @cached_property
    def _offers(self) -> Network:
        return Network(self.policy.offers)

    @cached_property
    def _duels(self) -> dict[tuple[int, ...], dict[str, tuple[int, ...]]]:
        return {duel.options: duel.shares for duel in self.policy.duels}


class FirstExpert(Expert):
    """Version 1, which release 1.0.0 had."""

    version = 1

    @cached_property
    def policy(self) -> ExpertPolicy:
        return load(SHIPPED.with_name("policy-1.json"))


def even_share(view: OneCardView) -> float:
    """The pot with this seat's price in it, split among those who would then be in."""
    return (view.pot + (view.price or 0)) / (view.players_in + 1)
