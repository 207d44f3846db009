"""What a script may use as it runs.

Work is counted in fuel, which is about one unit for each WebAssembly instruction, and the same on every machine.
"""

from games.common.limits import MEBIBYTE

SCRIPT_BYTES = 64 * 1024
MEMORY_BYTES = 64 * MEBIBYTE
PRINTED_CHARACTERS = 10_000

MOVE_FUEL = 10_000_000_000
# Of one core, for telling people how long something may take. benchmarks/scripts.py measures it.
FUEL_A_SECOND = 5_000_000_000
# Wall time, for all of one request for odds or a what-if.
ANALYSIS_SECONDS = 10.0
