"""Whether a bot that plays a game also fits its variant and its table."""

from collections.abc import Collection
from typing import Any

from games.bots.bot import Bot
from games.bots.networks.bot import NetworkBot
from games.common.errors import InvalidError
from games.common.language import translatable
from games.rules.options import Rules


def check_fits(bot: Bot[Any], name: str, rules: Rules, players: int, *, field: str | None = None) -> None:
    check_has_cards(bot.named_cards, name, rules, field=field)
    if isinstance(bot, NetworkBot):
        bot.network.shape.check_fits(name, rules, players, field=field)


def check_has_cards(named: Collection[str], name: str, rules: Rules, *, field: str | None) -> None:
    if rules.is_own and (lacking := sorted(rules.pack.lacking(named))):
        reason = translatable(
            "The bot {slug!r} goes by the card {card!r}, which this pack lacks.", slug=name, card=str(lacking[0])
        )
        raise InvalidError(reason, code="wrong_game", field=field)
