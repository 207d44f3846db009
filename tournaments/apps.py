from importlib import import_module

from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        import_module("tournaments.engine.director").register()
        import_module("tournaments.experiments.guarding").register()
        batches = import_module("tournaments.engine.batches")
        batches.register(import_module("tournaments.engine.playing").TournamentWork())
        batches.register(import_module("tournaments.experiments.running").ExperimentWork())
