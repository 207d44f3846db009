from games.models.derived import Deal, Elimination, Swap, Tally
from games.models.heartbeat import Heartbeat
from games.models.players import Entry, Player, PolicyVersion
from games.models.tables import LogEntry, Seat, Table
from games.models.variants import Ruleset, Variant

__all__ = [
    "Deal",
    "Elimination",
    "Entry",
    "Heartbeat",
    "LogEntry",
    "Player",
    "PolicyVersion",
    "Ruleset",
    "Seat",
    "Swap",
    "Table",
    "Tally",
    "Variant",
]
