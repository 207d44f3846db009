"""What a simulation costs a script. The prices follow the time that the work takes, but no clock is read."""

from games.bots.simulation.reading import FiveCardFields, SwapFields, TrickFields
from games.rules.options import Rules

# About what the sandbox burns in a microsecond on the machine where the prices were measured, by
# `python -m benchmarks.sampler --only prices`.
A_MICROSECOND = 6000
TO_READ = 50 * A_MICROSECOND

# In microseconds: the rules' part of a choice, and the bot's where that is not next to nothing. `counter` and
# `reckoner` keep their sums, so theirs are those of a process that has only begun.
_RULES = {"one_card": 8, "five_card": 12, "krypkille": 12}
_RULES_OF_A_RELATIVE = 14
_BOTS = {"counter": 17, "expert": 15, "reckoner": 70, "sampler": 700}
# Its pack is small and its games are long, so the same sums come again sooner.
_BOTS_IN_GAMES = {("reckoner", "hexenspiel"): 40}


def to_set_up(rules: Rules, view: SwapFields | TrickFields) -> int:
    if isinstance(view, TrickFields):
        return 1000 * A_MICROSECOND + 10 * to_deal(rules, view)
    # The deal so far is played again for each card with a power in each hidden hand.
    return (600 + len(view.order) * (100 + 15 * len(view.history))) * A_MICROSECOND


def to_deal(rules: Rules, view: SwapFields | TrickFields) -> int:
    if isinstance(view, SwapFields):
        return (80 + 3 * len(view.history)) * A_MICROSECOND
    # With the option, each exchange of two unseen cards is checked against every knocker's hand.
    checked = len(view.knockers) if isinstance(view, FiveCardFields) and rules.options["skituppslag"] else 0
    return (80 + 60 * checked) * A_MICROSECOND


def to_choose(game: str, bot: str) -> int:
    thought = _BOTS_IN_GAMES.get((bot, game), _BOTS.get(bot, 0))
    return (_RULES.get(game, _RULES_OF_A_RELATIVE) + thought) * A_MICROSECOND
