from tournaments.models.batches import Batch
from tournaments.models.experiments import Experiment
from tournaments.models.runs import Run
from tournaments.models.setups import Schedule, Setup
from tournaments.models.tournaments import Checksums, Entrant, FaultyGame, Group, Tournament

__all__ = [
    "Batch",
    "Checksums",
    "Entrant",
    "Experiment",
    "FaultyGame",
    "Group",
    "Run",
    "Schedule",
    "Setup",
    "Tournament",
]
