"""The moves of one-card Kille."""

from games.rules.moves import Move


class OneCardMove(Move):
    STAND = "stand"
    SWAP = "swap"
    PROPOSE_REDEAL = "propose_redeal"
    ACCEPT = "accept"
    DECLINE = "decline"
    REFER = "refer"
    REENTER = "reenter"
    LEAVE = "leave"


STAND = OneCardMove.STAND
SWAP = OneCardMove.SWAP
PROPOSE_REDEAL = OneCardMove.PROPOSE_REDEAL
ACCEPT = OneCardMove.ACCEPT
DECLINE = OneCardMove.DECLINE
REFER = OneCardMove.REFER
REENTER = OneCardMove.REENTER
LEAVE = OneCardMove.LEAVE
