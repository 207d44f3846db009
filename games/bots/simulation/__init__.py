"""What a move is worth, found by playing the game out from a script's view."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from games.bots.bot import Bot
from games.bots.registry import BUILT_IN
from games.bots.runner import choice_of, generator
from games.bots.simulation import fuel
from games.bots.simulation.reading import SwapFields, TrickFields, read
from games.bots.simulation.swapping import Reentry, SwapDeal
from games.bots.simulation.tables import Tables
from games.bots.simulation.tricks import TrickDeal
from games.bots.thrifty import Thrifty
from games.common.language import _, either
from games.common.text import quoted
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.refusals import RulesError
from games.rules.registry import GAMES, RELATIVES

MOST_GAMES = 10_000
_USUAL_BOTS = {"one_card": "counter", **dict.fromkeys(RELATIVES, "reckoner")}
# A game can be long, so its choices are paid for so many at a time.
_CHOICES_A_CHARGE = 200


def simulate(
    view: Mapping[str, Any],
    move: str,
    *,
    games: int = 100,
    bot: str | None = None,
    charge: Callable[[int], None] | None = None,
) -> float:
    """This seat's mean net in stakes, if it makes the move and `bot` then plays every seat to the end of the game.

    `view` is the dict that `choose` was given, and `games` is 1 to 10,000. `bot` is a built-in bot: by default
    `counter` in one-card Kille, `reckoner` in the games with lives, and quick rules of thumb in the games of tricks.
    Bad input raises ValueError or TypeError.

    The unseen cards are dealt anew for each game. They agree with all that the rules have shown you, but take no hint
    from the others' choices. Every move gets the same deals, which follow from the view and its `random`. For other
    deals, pass `{**view, "random": 0.25}`.

    A script pays for it in fuel. To try every move 100 times at six seats takes 1.4 billion in one-card Kille, 2 to 5
    in the games of tricks and 5 to 8 in the games with lives. Outside a script, `charge` is told the fuel as the work
    goes on, and may raise to stop it.
    """
    charge = charge or _free
    charge(fuel.TO_READ)
    _check(move, games, bot)
    rules, fields, number = read(view)
    player, price = _player(bot, rules)
    charge(fuel.to_set_up(rules, fields))
    tables = tables_of(rules, fields)
    if move not in fields.legal:
        legal = either(fields.legal)
        raise ValueError(_("{move} is not legal here. Choose {legal}.", move=quoted(move), legal=legal))

    total = 0
    for game in range(games):
        charge(fuel.to_deal(rules, fields))
        match = tables.deal(seed := f"simulation/{number.hex()}/{game}")
        match.play(fields.seat, move)
        total += _net(match, fields.seat, player, generator(seed), price, charge)
    return total / (games * rules.stake)


def tables_of(rules: Rules, fields: SwapFields | TrickFields) -> Tables:
    """The view is trusted only once the rules have led to the same view again."""
    try:
        tables: Tables
        if isinstance(fields, TrickFields):
            tables = TrickDeal(rules, fields)
        else:
            tables = Reentry(rules, fields) if fields.offers else SwapDeal(rules, fields)
        fields.check_against(tables.deal("first").view())
    except (LookupError, ValueError, RulesError) as error:
        # Events are folded on trust, so those that no game gives can fail in many ways.
        raise ValueError(_("No game can lead to this view. Pass it on as `choose` was given it.")) from error
    return tables


def _check(move: object, games: object, bot: object) -> None:
    if not isinstance(move, str):
        raise TypeError(_("The move must be a string from the view's `legal`."))
    if not isinstance(bot, str | None):
        raise TypeError(_("`bot` must be the name of a built-in bot."))
    if type(games) is not int or not 1 <= games <= MOST_GAMES:
        error = ValueError if type(games) is int else TypeError
        raise error(_("`games` must be a whole number from 1 to {most:,}.", most=MOST_GAMES))


def _player(slug: str | None, rules: Rules) -> tuple[Bot[Any], int]:
    """The bot, and the fuel that each of its choices takes."""
    if slug is None and (slug := _USUAL_BOTS.get(rules.game)) is None:
        return Thrifty(), fuel.to_choose(rules, "thrifty")
    able = [
        name for name, bot in BUILT_IN.items() if rules.game in bot.games and not rules.pack.lacking(bot.named_cards)
    ]
    if slug not in able:
        raise ValueError(
            _(
                "{game} cannot be simulated with the bot {bot}. Choose {bots}.",
                game=GAMES[rules.game].label,
                bot=quoted(slug),
                bots=either(able),
            )
        )
    return BUILT_IN[slug], fuel.to_choose(rules, slug)


def _net(match: Match, seat: int, bot: Bot[Any], rng: Random, price: int, charge: Callable[[int], None]) -> int:
    """Play on until the seat's net is settled. Between deals it may yet be offered a way back."""
    state, unpaid = match.state, 1
    while match.turn and not (seat in state.out and state.in_play and state.is_out_for_good(seat)):
        match.choose(choice_of(bot, match.view(), rng))
        if (unpaid := unpaid + 1) == _CHOICES_A_CHARGE:
            charge(unpaid * price)
            unpaid = 0
    charge(unpaid * price)
    net: int = state.result.net[seat] if state.result else -state.paid[seat]
    return net


def _free(_fuel: int) -> None:
    """Outside the sandbox nobody counts."""
