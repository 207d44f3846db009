from tournaments.models.setups import Schedule, Setup
from tournaments.models.tournaments import Entrant, Group, Tournament
from tournaments.models.work import Batch, Heartbeat

__all__ = ["Batch", "Entrant", "Group", "Heartbeat", "Schedule", "Setup", "Tournament"]
