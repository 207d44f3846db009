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
    hidden = len(view.order) * (100 + 15 * len(view.history))
    if rules.is_own:
        # Its pack may have to be built, and may have many more powers than the five or so that the price is for.
        unusual = len(rules.pack.ranks) - len(rules.plain_cards)
        return (600 + 100 * len(rules.pack.ranks) + hidden * (1 + unusual // 5)) * A_MICROSECOND
    return (600 + hidden) * A_MICROSECOND


def to_deal(rules: Rules, view: SwapFields | TrickFields) -> int:
    if isinstance(view, SwapFields):
        return (80 + 3 * len(view.history)) * A_MICROSECOND
    # With the option, each exchange of two unseen cards is checked against every knocker's hand.
    checked = len(view.knockers) if isinstance(view, FiveCardFields) and rules.options["skituppslag"] else 0
    return (80 + 60 * checked) * A_MICROSECOND


def to_choose(rules: Rules, bot: str) -> int:
    thought = _BOTS.get(bot, 0)
    thought = thought * 2 if rules.is_own else _BOTS_IN_GAMES.get((bot, rules.game), thought)
    return (_RULES.get(rules.game, _RULES_OF_A_RELATIVE) + thought) * A_MICROSECOND
