from games.models.derived import Deal, Elimination, Swap, Tally
from games.models.faults import Fault
from games.models.heartbeat import Heartbeat
from games.models.players import BotVersion, Entry, Player
from games.models.tables import LogEntry, Seat, Table
from games.models.variants import Ruleset, Variant

__all__ = [
    "BotVersion",
    "Deal",
    "Elimination",
    "Entry",
    "Fault",
    "Heartbeat",
    "LogEntry",
    "Player",
    "Ruleset",
    "Seat",
    "Swap",
    "Table",
    "Tally",
    "Variant",
]
