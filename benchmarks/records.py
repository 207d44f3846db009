"""Made-up games, as records."""

from collections.abc import Sequence
from typing import Any

from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.records.record import Heading
from games.records.writing import as_json, record_of
from games.rules.registry import PRESETS


def made_up_record(seed: object, names: Sequence[str], *, played_at: str = "") -> dict[str, Any]:
    match = play_game(PRESETS["classic"].rules, [BUILT_IN["random"]] * len(names), str(seed))
    return as_json(record_of(match.events, names, Heading(played_at=played_at)))
