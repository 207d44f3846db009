from games.models.clubs import Club, Membership
from games.models.derived import Deal, Elimination, Swap, Tally
from games.models.faults import Fault
from games.models.heartbeat import Heartbeat
from games.models.players import Alias, BotVersion, Entry, Player
from games.models.revisions import Revision, RevisionSeat
from games.models.tables import LogEntry, Seat, Table
from games.models.variants import Ruleset, Variant

__all__ = [
    "Alias",
    "BotVersion",
    "Club",
    "Deal",
    "Elimination",
    "Entry",
    "Fault",
    "Heartbeat",
    "LogEntry",
    "Membership",
    "Player",
    "Revision",
    "RevisionSeat",
    "Ruleset",
    "Seat",
    "Swap",
    "Table",
    "Tally",
    "Variant",
]
