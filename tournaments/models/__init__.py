from tournaments.models.batches import Batch
from tournaments.models.setups import Schedule, Setup
from tournaments.models.tournaments import Entrant, Group, Tournament

__all__ = ["Batch", "Entrant", "Group", "Schedule", "Setup", "Tournament"]
