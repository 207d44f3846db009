"""Tournaments played in this process."""

from games.players.players import entry_called
from games.site.scopes import OPERATOR
from games.variants.models import Variant
from tournaments.runs import batches, lifecycle
from tournaments.runs.creating import Settings, create_tournament
from tournaments.runs.worker import Worker


def schedule(slugs, *, variant="classic", seed="seed", **settings):
    entrants = [entry_called(slug, OPERATOR) for slug in slugs]
    return create_tournament(
        Settings(name="Test", entrants=entrants, variant=Variant.objects.unscoped().get(slug=variant), **settings),
        seed=seed,
    )


def claim_any():
    return next(filter(None, (batches.claim(demand.run) for demand in batches.demands())), None)


def play_a_batch():
    """Says whether there was one."""
    return Worker(turn_seconds=float("inf")).take_turn()


def played(claim):
    return claim.kind.play(claim.run, claim.batch)


def play_all():
    lifecycle.start_due()
    while play_a_batch():
        pass


def run(slugs, **settings):
    tournament = schedule(slugs, **settings)
    play_all()
    tournament.refresh_from_db()
    assert tournament.status == "finished", tournament.failure
    return tournament
