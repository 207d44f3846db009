"""Making and changing players, and finding the bot behind one."""

import secrets
from collections.abc import Collection
from typing import Any, cast

import msgspec
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from games.accounts import permissions
from games.bots.bot import Bot
from games.bots.policy import Policy, PolicyBot, parse_policy
from games.bots.registry import installed_bot, installed_bots, split_version
from games.catalog.slugs import free_slug, own_slug
from games.common.errors import ConflictError, InvalidError
from games.common.text import is_printable, near_match, quoted, tidy_name
from games.models import Entry, Player, PolicyVersion
from games.rules.registry import GAMES


class BotMissingError(ConflictError):
    def __init__(self, player: Player, version: int | None) -> None:
        super().__init__(f"Version {version} of the bot {player.slug!r} is not installed.", code="bot_missing")


def name_key(name: str) -> str:
    return tidy_name(name).casefold()


@transaction.atomic
def create_player(
    *,
    owner: User,
    name: str,
    kind: str = Player.Kind.PERSON,
    policy: Policy | None = None,
    games: list[str] | None = None,
) -> Player:
    if (kind == Player.Kind.POLICY) != (policy is not None):
        raise InvalidError("A policy bot, and no other player, has a policy.", code="invalid", field="policy")
    _check_name_is_free(owner, name)
    player = _new_player(owner, name, kind)
    if policy is not None:
        _add_policy(player, policy)
    if games is not None:
        _set_games(player, games)
    return player


def person_called(owner: User, name: str) -> tuple[Player, bool]:
    """The owner's person of this name, and whether they are new. A bot of that name is somebody else."""
    found = owner.players.filter(name_key=name_key(name), kind=Player.Kind.PERSON).first()
    return found or _new_player(owner, name, Player.Kind.PERSON), not found


@transaction.atomic
def change_player(
    player: Player,
    *,
    by: User,
    name: str | None = None,
    kind: str | None = None,
    policy: Policy | None = None,
    games: list[str] | None = None,
    anonymous: bool = False,
) -> Player:
    """Rename a player, offer it as a remote bot, give it a new version of its policy, or make it anonymous.

    Its slug stays, except that an anonymous player's must lose the name.
    """
    permissions.check_may_change_player(by, player)
    owner = cast("User", player.owner)
    player = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
    if anonymous and name is not None:
        raise InvalidError("An anonymous player cannot be given a name.", code="invalid", field="name")
    if anonymous and not player.anonymous:
        name = f"Anonymous {secrets.token_hex(4)}"
        player.slug = free_slug(Player, own_slug(owner, name, fallback="player"))
    if name is not None:
        if name_key(name) != player.name_key:
            _check_name_is_free(owner, name)
        player.anonymous, player.name, player.name_key = anonymous, tidy_name(name), name_key(name)
        _save(player)
    if kind is not None:
        if player.is_automatic:
            raise InvalidError("A policy bot stays one.", code="invalid", field="kind")
        if owner.players.filter(name_key=player.name_key, kind=kind).exclude(pk=player.pk).exists():
            reason = f"Another player of that kind is called {player.name!r}. Rename one of them first."
            raise InvalidError(reason, code="unique", field="kind")
        player.kind, player.games = kind, player.games if kind == player.kind else None
        _save(player)
    if policy is not None:
        if player.kind != Player.Kind.POLICY:
            raise InvalidError("Only a policy bot has a policy.", code="invalid", field="policy")
        if policy != policy_of(player):
            _add_policy(player, policy)
    if games is not None:
        _set_games(player, games)
    return player


def entry_called(name: str, *, field: str | None = None) -> Entry:
    """The player that a slug names, or the version of a bot that `slug@VERSION` does."""
    slug, version = split_version(name)
    player = Player.objects.filter(slug=slug).first() if is_printable(name) else None
    if player is None:
        built_in = Player.objects.filter(owner=None).values_list("slug", flat=True)
        raise InvalidError(
            f"There is no player {quoted(slug)}{near_match(slug, built_in)}.", code="does_not_exist", field=field
        )
    if version is not None and not _has_version(player, version):
        latest = (
            f"Its latest is {player.version}." if player.version else "Only built-in and policy bots have versions."
        )
        raise InvalidError(f"{slug!r} has no version {version}. {latest}", code="no_such_version", field=field)
    return Entry(player, version)


def _has_version(player: Player, version: int) -> bool:
    if player.kind == Player.Kind.BOT:
        return installed_bot(player.slug, version) is not None
    return player.policies.filter(version=version).exists()


def policy_of(player: Player, version: int | None = None) -> Policy:
    return parse_policy(player.policies.get(version=version or player.version or 1).policy)


def games_of(player: Player) -> Collection[str]:
    """The keys of the games that the player can sit down to."""
    if player.kind == Player.Kind.BOT:
        bot = installed_bots().get(player.slug)
        return bot.games if bot else ()
    return PolicyBot.games if player.kind == Player.Kind.POLICY else player.games or GAMES


def check_plays(player: Player, game: str, *, field: str) -> None:
    if not games_of(player):
        raise InvalidError(f"The bot {player.slug!r} is not installed any more.", code="bot_missing", field=field)
    if game not in games_of(player):
        raise InvalidError(f"The bot {player.slug!r} does not play {GAMES[game].name}.", code="wrong_game", field=field)


def bot_of(player: Player, version: int | None) -> Bot[Any]:
    """The bot that makes an automatic player's moves, in the version that a tournament or table pinned."""
    if player.kind == Player.Kind.POLICY:
        return PolicyBot(policy_of(player, version), version or 1)
    bot = installed_bot(player.slug, version)
    if bot is None:
        raise BotMissingError(player, version)
    return bot


def bot_for(entry: Entry, *, field: str | None = None) -> Bot[Any]:
    """For a use that has no table at which a person or a remote bot could be asked."""
    if not entry.player.is_automatic:
        raise InvalidError(f"{entry.player.slug!r} is not a built-in or policy bot.", code="not_a_bot", field=field)
    return bot_of(entry.player, entry.version)


def _new_player(owner: User, name: str, kind: str) -> Player:
    slug = free_slug(Player, own_slug(owner, name, fallback="player"))
    player = Player(owner=owner, kind=kind, slug=slug, name=tidy_name(name), name_key=name_key(name))
    _save(player)
    return player


def _check_name_is_free(owner: User, name: str) -> None:
    if owner.players.filter(name_key=name_key(name)).exists():
        raise _name_taken(name)


def _save(player: Player) -> None:
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise _name_taken(player.name) from None


def _name_taken(name: str) -> InvalidError:
    return InvalidError(f"There is a player called {tidy_name(name)!r} already.", code="unique", field="name")


def _add_policy(player: Player, policy: Policy) -> None:
    player.version = (player.version or 0) + 1
    player.save(update_fields=["version"])
    PolicyVersion.objects.create(player=player, version=player.version, policy=msgspec.to_builtins(policy))


def _set_games(player: Player, games: list[str]) -> None:
    if player.kind != Player.Kind.REMOTE:
        raise InvalidError("Only a remote bot says which games it plays.", code="invalid", field="games")
    player.games = [game for game in GAMES if game in games]
    player.save(update_fields=["games"])
