import random
from types import SimpleNamespace

import pytest

from tournaments.runs import creating
from tournaments.seasons import finals, plans


@pytest.fixture(autouse=True)
def repeatable_draws(monkeypatch):
    """Nobody may choose a season's seeds, so without this a test would now and then meet a tie or an upset."""
    rng = random.Random(1)
    seeded = SimpleNamespace(token_hex=lambda size: rng.randbytes(size).hex(), SystemRandom=lambda: rng)
    for module in (creating, finals, plans):
        monkeypatch.setattr(module, "secrets", seeded)
