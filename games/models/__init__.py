from games.models.changes import Change
from games.models.clubs import Club, Membership
from games.models.derived import Deal, Elimination, Swap, Tally
from games.models.faults import Fault
from games.models.heartbeat import Heartbeat
from games.models.players import Alias, BotVersion, Entry, Player
from games.models.revisions import Revision, RevisionSeat
from games.models.tables import LogEntry, Seat, Table
from games.models.variants import Ruleset, Variant
from games.models.webhooks import Delivery, Webhook

__all__ = [
    "Alias",
    "BotVersion",
    "Change",
    "Club",
    "Deal",
    "Delivery",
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
    "Webhook",
]
