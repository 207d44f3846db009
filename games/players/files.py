"""The stored files of a bot's versions. Only playing and downloading read their contents."""

import hashlib
import io
from collections.abc import Mapping
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from msgspec import Struct

from games.bots.networks.network import SUFFIX, NetworkShape
from games.bots.scripts.source import MAIN, Program
from games.players.models import BotFile, BotVersion, Player

NETWORK_FILE = f"network{SUFFIX}"
_DISCARDED_AT_ONCE = 20


class FileInfo(Struct):
    """A file beside `bot.py`. `size` is in bytes."""

    path: str
    size: int
    sha256: str


class Download(NamedTuple):
    suffix: str
    content: bytes


def described(files: Mapping[str, bytes]) -> list[FileInfo]:
    return [FileInfo(path, len(content), hashlib.sha256(content).hexdigest()) for path, content in files.items()]


def keep(player: Player, contents: Mapping[str, bytes]) -> None:
    """`contents` are by digest, and the player is locked."""
    known = set(player.files.filter(sha256__in=contents).values_list("sha256", flat=True))
    BotFile.objects.bulk_create(
        BotFile(player=player, sha256=digest, content=contents[digest]) for digest in contents.keys() - known
    )


def files_of(version: BotVersion) -> list[FileInfo]:
    return msgspec.convert(version.files or [], list[FileInfo])


def shape_of(version: BotVersion) -> NetworkShape:
    return msgspec.convert(version.network, NetworkShape)


def program_of(version: BotVersion) -> Program:
    return Program({MAIN: version.script.encode(), **_contents_of(version)})


def network_file_of(version: BotVersion) -> bytes:
    return _contents_of(version)[NETWORK_FILE]


def download_of(version: BotVersion) -> Download | None:
    """None for a remote bot's version, which is only a number."""
    if version.policy is not None:
        return Download(".json", msgspec.json.format(msgspec.json.encode(version.policy)) + b"\n")
    if version.network is not None:
        return Download(SUFFIX, network_file_of(version))
    if not version.files:
        return Download(".py", version.script.encode()) if version.script else None
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for path, content in program_of(version).files.items():
            archive.writestr(ZipInfo(path, version.created_at.timetuple()[:6]), content, ZIP_DEFLATED)
    return Download(".zip", file.getvalue())


def discard_some_unused() -> None:
    """Those of removed bots that can no longer be brought back."""
    unused = BotFile.objects.filter(player=None, removal__undo__isnull=True)
    if some := list(unused.values_list("pk", flat=True)[:_DISCARDED_AT_ONCE]):
        unused.filter(pk__in=some).delete()


def _contents_of(version: BotVersion) -> dict[str, bytes]:
    files = files_of(version)
    rows = BotFile.objects.filter(player=version.player_id, sha256__in=[file.sha256 for file in files])
    contents = dict(rows.values_list("sha256", "content"))
    return {file.path: bytes(contents[file.sha256]) for file in files}
