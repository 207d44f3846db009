"""The history that is measured."""

from benchmarks.installation import BOTS
from games.players.players import entry_called
from games.site.scopes import OPERATOR
from games.variants.models import Variant
from tests.support.tournaments import play_a_batch
from tournaments.runs import lifecycle
from tournaments.runs.creating import Settings, create_tournament
from tournaments.runs.models import Tournament


def schedule(games: int, seed: str, bots: list[str] = BOTS, variant: str = "classic") -> Tournament:
    entrants = [entry_called(slug, OPERATOR) for slug in bots]
    return create_tournament(
        Settings(name="Load", entrants=entrants, variant=Variant.objects.unscoped().get(slug=variant), games=games),
        seed=seed,
    )


def play(tournament: Tournament) -> Tournament:
    """As one worker would."""
    lifecycle.start(tournament.pk)
    while play_a_batch():
        pass
    return tournament
