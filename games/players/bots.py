"""Finding the bot behind a player."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from games.bots.bot import Bot
from games.bots.class_bot import supervised
from games.bots.fitting import check_has_cards
from games.bots.networks.bot import NetworkBot
from games.bots.networks.network import Network
from games.bots.policy import Policy, PolicyBot, parse_policy
from games.bots.registry import installed_bot, installed_bots
from games.bots.scripts.bot import ScriptBot
from games.bots.supervised import Supervised
from games.common.errors import ConflictError, InvalidError, RefusalError
from games.common.language import Message, Reason, _, translatable
from games.players.faults import Author, Occasion, timeouts_so_far
from games.players.files import network_file_of, program_of, shape_of
from games.players.models import BotVersion, Entry, Player
from games.rules.options import Rules
from games.rules.registry import GAMES


class BotMissingError(ConflictError):
    def __init__(self, player: Player, version: int | None) -> None:
        reason = translatable(
            "Version {version} of the bot {slug!r} is not installed.", version=str(version), slug=player.slug
        )
        if player.kind == Player.Kind.LOCAL:
            reason = translatable(
                "The bot {slug!r} is a class from a local file, and plays only when that file is named.",
                slug=player.slug,
            )
        elif not player.is_built_in:
            reason = translatable("The bot {slug!r} is not on this server any more.", slug=player.slug)
        super().__init__(reason, code="bot_missing")


def version_of(player: Player, version: int | None = None) -> BotVersion:
    """A bot whose owner has left has none."""
    if (found := player.versions.filter(version=version or player.version or 1).first()) is None:
        raise BotMissingError(player, version)
    return found


def policy_of(player: Player, version: int | None = None) -> Policy:
    return parse_policy(version_of(player, version).policy)


def descriptions() -> dict[str, str]:
    """What each built-in bot does, in the reader's language."""
    return {name: str(bot.description) for name, bot in installed_bots().items()}


def games_of(player: Player) -> Collection[str]:
    """The keys of the games that the player can sit down to."""
    if player.kind == Player.Kind.BOT:
        bot = installed_bots().get(player.slug)
        return bot.games if bot else ()
    if player.kind == Player.Kind.POLICY:
        # One that was saved before policies played other games does not have them noted.
        return player.games or policy_of(player).games
    return player.games or GAMES


def description_of(player: Player) -> str:
    """In the reader's language. Only a built-in bot or a plug-in has one."""
    bot = installed_bots().get(player.slug)
    return str(bot.description) if bot else ""


def check_plays(player: Player, game: str, *, field: str) -> None:
    if not games_of(player):
        raise InvalidError(
            translatable("The bot {slug!r} is not installed any more.", slug=player.slug),
            code="bot_missing",
            field=field,
        )
    if game not in games_of(player):
        raise InvalidError(
            translatable("The bot {slug!r} does not play {game}.", slug=player.slug, game=Message(GAMES[game].name)),
            code="wrong_game",
            field=field,
        )


def check_fits(player: Player, rules: Rules, size: int, *, field: str) -> None:
    """A network is for one pack and one number of players, which all its versions share. Others may name cards."""
    if player.kind == Player.Kind.NETWORK:
        shape_of(version_of(player)).check_fits(player.slug, rules, size, field=field)
    elif rules.is_own:
        check_has_cards(cards_named_by(player), player.slug, rules, field=field)


def cards_named_by(player: Player) -> Collection[str]:
    if player.kind == Player.Kind.POLICY:
        return {card for version in player.versions.all() for card in parse_policy(version.policy).named_cards}
    bot = installed_bots().get(player.slug)
    return bot.named_cards if bot else ()


def misfits(entries: Sequence[Entry], rules: Rules, size_for: Callable[[int], int]) -> dict[Entry, Reason]:
    """The bots to leave out of a run whose tables follow from its number of entrants, and why."""
    reasons: dict[Entry, Reason] = {}
    for entry in entries:
        try:
            check_fits(entry.player, rules, size_for(len(entries)), field="entrants")
        except RefusalError as refusal:
            reasons[entry] = refusal.reason
    # Without them the tables may be smaller, which may not suit another.
    return reasons and reasons | misfits([each for each in entries if each not in reasons], rules, size_for)


def bot_of(player: Player, version: int | None, occasion: Occasion | None = None) -> Bot[Any]:
    """The bot that makes an automatic player's moves, in the version that a tournament or table pinned.

    With an `occasion`, the time-outs that it has already had in that run count against it.
    """
    bot = _load(player, version)
    if occasion and isinstance(bot, Supervised):
        bot.timeouts = timeouts_so_far(Author(player.pk, version), occasion)
    return bot


def bot_for(entry: Entry, occasion: Occasion | None = None, *, field: str | None = None) -> Bot[Any]:
    """For a use that has no table at which a person or a remote bot could be asked."""
    if not entry.player.is_automatic:
        reason = _("{slug!r} is not a built-in bot, a policy, a script or a network.", slug=entry.player.slug)
        raise InvalidError(reason, code="not_a_bot", field=field)
    return bot_of(entry.player, entry.version, occasion)


def _load(player: Player, version: int | None) -> Bot[Any]:
    if player.kind == Player.Kind.POLICY:
        return PolicyBot(policy_of(player, version), version or 1)
    if player.kind == Player.Kind.SCRIPT:
        return ScriptBot(program_of(version_of(player, version)), version=version or 1, games=games_of(player))
    if player.kind == Player.Kind.NETWORK:
        return NetworkBot(Network(network_file_of(version_of(player, version))), version or 1)
    if player.kind == Player.Kind.BOT and (bot := installed_bot(player.slug, version)):
        return supervised(bot)
    raise BotMissingError(player, version)
