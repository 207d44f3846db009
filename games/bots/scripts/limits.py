"""What a script may use. docs/bots.md states these."""

from games.common.limits import MEBIBYTE

SCRIPT_BYTES = 64 * 1024
MEMORY_BYTES = 32 * MEBIBYTE
PRINTED_BYTES = 10_000
CALL_DEPTH = 200

MOVE_SECONDS = 0.25
# As on a chess clock: a script starts with a reserve, and gains some time for each move.
RESERVE_SECONDS = 1.5
GAINED_SECONDS = 0.005
# Wall time, for all of one request for odds or a what-if.
ANALYSIS_SECONDS = 10.0
