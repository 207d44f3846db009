"""A player, its faults and its trials, for the API and the pages."""

from typing import Any

import msgspec
from django.http import HttpRequest
from django.urls import reverse
from msgspec import UNSET, Struct, UnsetType

from games.bots.faults import BotFault
from games.bots.networks.network import NetworkShape
from games.bots.policy import Policy
from games.bots.scripts.trial import Trial
from games.common.times import Instant
from games.players import bots
from games.players.faults import in_words
from games.players.files import FileInfo
from games.players.models import BotVersion, Fault, Player
from games.site.replies import reply


class FaultInfo(Struct, kw_only=True):
    """`kind` is `error`, `illegal` or `timeout`. The same fault came `count` times in its run, and this is the first.

    `view` is what the bot was given, and `printed` what a script printed in that move. `url` is the record of the
    game, in which the move is the event `seq`; for a season's round its events; or else your experiment.
    """

    kind: str
    message: str
    line: int | None
    view: dict[str, Any]
    url: str | None = None
    seq: int | None = None
    traceback: str
    printed: str
    count: int
    version: int | None
    at: Instant | None = None


class TrialInfo(Struct):
    """How a script did in a few games when it was uploaded. `forced_moves` were made for it, after its `faults`.

    It used `fuel_a_move` on average, which takes about `seconds_a_move`, and `most_fuel` in its costliest move.
    A trial from before fuel was counted has null for those two.
    """

    game: str
    moves: int
    forced_moves: int
    seconds_a_move: float
    fuel_a_move: int | None
    most_fuel: int | None
    faults: list[FaultInfo]


def api_root(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("api:table-list")).removesuffix("tables/")


def fault_info(fault: Fault, *, root: str) -> FaultInfo:
    url: str | None
    if fault.table_id:
        url = f"{root}tables/{fault.table_id}/record/"
    elif fault.tournament_game:
        part = "events" if fault.in_a_round else "record"
        url = f"{root}tournaments/{fault.tournament_id}/games/{fault.tournament_game}/{part}/"
    else:
        url = (
            None
            if fault.in_others_experiment or not fault.experiment_id
            else f"{root}experiments/{fault.experiment_id}/"
        )
    about = in_words(fault) | {"view": msgspec.json.decode(fault.view), "at": fault.created_at}
    return reply(FaultInfo, fault, url=url, seq=fault.seq, **about)


def unstored_fault_info(fault: BotFault, version: int | None) -> FaultInfo:
    return reply(FaultInfo, fault, **in_words(fault), version=version)


def trials_of(version: BotVersion) -> list[TrialInfo]:
    return [
        reply(TrialInfo, trial, faults=[unstored_fault_info(fault, version.version) for fault in trial.faults])
        for trial in msgspec.convert(version.trial or [], list[Trial])
    ]


class PlayerInfo(Struct):
    """`kind` is `person`, `bot`, `policy`, `script`, `network`, `remote`, or `local` for a class from a local file.

    `label` is what games and standings call it: its name, with its owner's if another bot could be meant.
    `shown_name` is its name on a page, which for a built-in bot goes by `Accept-Language`.
    A single player has its `aliases`. A single bot shows its `policy`, `network` or `script` to its owner and staff,
    with the other `files` of a script that has any, and a script's `trial` to its owner.
    """

    id: str
    slug: str
    name: str
    label: str
    shown_name: str
    kind: str
    owner: str | None
    games: list[str]
    version: int | None
    description: str
    anonymous: bool
    private: bool
    club: str | None
    aliases: list[str] | UnsetType = UNSET
    policy: Policy | UnsetType = UNSET
    script: str | UnsetType = UNSET
    files: list[FileInfo] | UnsetType = UNSET
    network: NetworkShape | UnsetType = UNSET
    trial: list[TrialInfo] | UnsetType = UNSET


def player_info(player: Player) -> PlayerInfo:
    about = {"games": list(bots.games_of(player)), "description": bots.description_of(player)}
    return reply(PlayerInfo, player, kind=str(player.kind), club=player.club and player.club.slug, **about)
