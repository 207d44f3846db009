"""The data that `expert` plays by."""

from pathlib import Path

import msgspec
from msgspec import Struct

from games.bots.expert.network import Weights
from games.rules.one_card.moves import ACCEPT, PROPOSE_REDEAL, REFER, SWAP

SHIPPED = Path(__file__).with_name("policy.json")
# The outputs of the network for a deal: what each of these gains over the passive move.
ACTIVE_MOVES = (SWAP, PROPOSE_REDEAL, ACCEPT, REFER)


class SolvedDuel(Struct, frozen=True):
    """Play in a deal between two, under these `deal_options`.

    `shares` is keyed by `in_duel`, with a weight for each legal move. Where it has no entry the move is passive.
    """

    options: tuple[int, ...]
    shares: dict[str, tuple[int, ...]]


class ExpertPolicy(Struct, frozen=True):
    """`offers` has one output: what a seat is worth after re-entry, in even shares of the pot."""

    deals: Weights
    offers: Weights
    duels: list[SolvedDuel]
    made_by: str = ""


def load(path: Path = SHIPPED) -> ExpertPolicy:
    return msgspec.json.decode(path.read_bytes(), type=ExpertPolicy)


def save(policy: ExpertPolicy, path: Path) -> None:
    path.write_bytes(msgspec.json.encode(policy) + b"\n")
