"""The files of what is handed in: one version's, and the whole season's as a zip."""

import re
from collections.abc import Iterable, Iterator, Sequence

from games.players.bots import version_of
from games.players.files import NETWORK_FILE, download_of, program_of
from games.players.models import BotVersion
from games.privacy.archives import as_file, zipped
from games.site.db.snapshots import release_connection
from tournaments.seasons.hand_in_reports import faults_of, hand_in_infos
from tournaments.seasons.hand_ins import HandIn, Version
from tournaments.seasons.models import Season

POLICY_FILE = "policy.json"
# In bytes. Three of them must fit in the 255 that a file system allows a name.
_LONGEST_PART = 70


def files_in(stored: BotVersion) -> dict[str, bytes]:
    """By path, whatever the kind of bot."""
    if not stored.script and (download := download_of(stored)):
        return {NETWORK_FILE if stored.network else POLICY_FILE: download.content}
    return program_of(stored).files


def archive_of(season: Season, hand_ins: Sequence[HandIn]) -> Iterator[bytes]:
    """A folder for each member, with the entered version and the graded one. `entries.json` lists everybody."""
    index = hand_in_infos(season, hand_ins)

    def files() -> Iterator[tuple[str, Iterable[bytes]]]:
        yield "entries.json", as_file(index)
        for folder, each in zip(_folders(hand_ins), hand_ins, strict=True):
            if each.current:
                yield from _files_of(season, each.current, f"{folder}/entered")
            if each.graded and each.graded is not each.current:
                yield from _files_of(season, each.graded, f"{folder}/graded")

    return zipped(files())


def _files_of(season: Season, version: Version, start: str) -> Iterator[tuple[str, Iterable[bytes]]]:
    folder = f"{start}-version-{version.number}"
    files, faults = files_in(version_of(version.player, version.number)), faults_of(season, version)
    release_connection()
    yield from ((f"{folder}/{path}", [content]) for path, content in files.items())
    if faults:
        yield f"{folder}-faults.json", as_file(faults)


def _folders(hand_ins: Iterable[HandIn]) -> Iterator[str]:
    """No two differ only in letter case, which many file systems ignore."""
    taken = set()
    for each in hand_ins:
        member = each.member
        parts = map(_as_a_name, (member.full_name, member.reference, member.user.username))
        name = "_".join(filter(None, parts))
        while not name or name.casefold() in taken:
            name += f"_{member.pk}"
        taken.add(name.casefold())
        yield name


def _as_a_name(text: str) -> str:
    return re.sub(r"\W+", "-", text).encode()[:_LONGEST_PART].decode(errors="ignore").strip("-")
