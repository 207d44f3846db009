"""Making a policy, a script or a network the next version of a bot."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgspec

from games.bots.networks.network import Network, NetworkError, NetworkShape
from games.bots.policy import Policy
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import MAIN, Program, ScriptError
from games.bots.scripts.trial import Trial, try_out
from games.common.errors import InvalidError
from games.common.language import _, gettext_noop
from games.players import files
from games.players.bots import policy_of, version_of
from games.players.models import Player
from games.rules.registry import GAMES
from games.spaces import quotas

Source = Policy | Program | Network

_KINDS: dict[type, str] = {Policy: Player.Kind.POLICY, Program: Player.Kind.SCRIPT, Network: Player.Kind.NETWORK}
_ONLY_ITS_OWN_KIND: dict[str, str] = {
    Player.Kind.POLICY: gettext_noop("A policy bot, and no other player, has a policy."),
    Player.Kind.SCRIPT: gettext_noop("A script bot, and no other player, has a script."),
    Player.Kind.NETWORK: gettext_noop("A network bot, and no other player, has a network."),
}


class Upload(NamedTuple):
    source: Source
    trial: list[Trial] | None = None


def kind_of(source: Source) -> str:
    return _KINDS[type(source)]


def check_is_of_kind(source: Source | None, kind: str) -> None:
    is_wrong = kind in Player.UPLOADED if source is None else kind_of(source) != kind
    if is_wrong:
        field = str(kind if source is None else kind_of(source))
        raise InvalidError(_(_ONLY_ITS_OWN_KIND[field]), code="invalid", field=field)


def tried(source: Source, games: Collection[str]) -> Upload:
    """A script's trial may take a second or two, so no lock should be held for it."""
    if not isinstance(source, Program):
        return Upload(source)
    return Upload(source, try_out(ScriptBot(source, games=[game for game in GAMES if game in games])))


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """A script can come in more than one field, and its refusal is about that one."""
    try:
        yield
    except ScriptError as error:
        error.field = field
        raise


def store(player: Player, upload: Upload) -> None:
    """As a new version, unless the latest is the same. The caller has locked the player, and saves it."""
    source = upload.source
    if isinstance(source, Policy):
        player.games = list(source.games)
        if not player.version or source != policy_of(player):
            add_version(player, policy=msgspec.to_builtins(source))
    elif isinstance(source, Network):
        _check_is_for_the_same_table(player, source.shape)
        player.games = [source.shape.game]
        _store_files(player, {files.NETWORK_FILE: source.file}, script="", network=msgspec.to_builtins(source.shape))
    else:
        others = {path: content for path, content in source.files.items() if path != MAIN}
        _store_files(player, others, script=source.main, trial=msgspec.to_builtins(upload.trial))


def add_version(player: Player, **fields: Any) -> None:
    quotas.check_room_for_a_version(player)
    player.version = (player.version or 0) + 1
    player.versions.create(version=player.version, **fields)


def _store_files(player: Player, contents: Mapping[str, bytes], *, script: str, **fields: Any) -> None:
    described = files.described(contents)
    if player.version and (latest := version_of(player)).script == script and files.files_of(latest) == described:
        player.versions.filter(version=player.version).update(**fields)
        return
    files.keep(player, {file.sha256: contents[file.path] for file in described})
    add_version(player, script=script, files=msgspec.to_builtins(described) or None, **fields)


def _check_is_for_the_same_table(player: Player, new: NetworkShape) -> None:
    """Or an upload could leave it unable to play where it has been seated or entered."""
    old = files.shape_of(version_of(player)) if player.version else new
    if (new.game, new.players) != (old.game, old.players):
        reason = _(
            "{name} plays {game} at tables of {players}, and every version must be for the same game and "
            "number of players. Give this network another name.",
            name=player.name,
            game=GAMES[old.game].label,
            players=old.players,
        )
        raise NetworkError(reason)
